from typing import Any

from django.db import models

from psychometrics.calibrations.models import Calibration
from records.models import Examinee, Member, Record
from screening.models import Sitting


class Score(Record):
    """What one calibration makes of one sitting. It is never overwritten."""

    sitting = models.ForeignKey(
        Sitting, on_delete=models.CASCADE, related_name="scores", db_index=False
    )
    calibration = models.ForeignKey(
        Calibration, on_delete=models.PROTECT, related_name="scores", db_index=False
    )
    value = models.FloatField(null=True)
    error = models.FloatField(null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    range = models.CharField(max_length=12, blank=True)
    misfit_reason = models.TextField(blank=True)
    note = models.TextField(blank=True)  # why there is no value, when it is not misfit
    details = models.JSONField(default=dict)  # the method's own, such as subscales

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["sitting", "calibration"], name="one_score_a_calibration"
            ),
            models.CheckConstraint(
                condition=models.Q(misfit_reason="") | models.Q(value=None, range=""),
                name="misfit_has_no_range",
            ),
        ]
        indexes = [
            models.Index(
                fields=["calibration", "created_at", "organisation"], name="scores_of_calibration"
            ),
            models.Index(
                fields=["calibration", "organisation", "created_at"],
                condition=models.Q(value=None),
                name="scores_without_value",
            ),
        ]

    def __str__(self) -> str:
        return f"Score {self.reference}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise ValueError("A score is never overwritten.")
        super().save(*args, **kwargs)

    @property
    def misfit(self) -> bool:
        return bool(self.misfit_reason)


class MisfitResolution(Record):
    """What a diagnostician decided about answers that the model could not interpret."""

    class Outcome(models.TextChoices):
        SIT_AGAIN = "sit_again", "Sit the test again"
        RATE = "rate", "Rate it by hand"
        REFER = "refer", "Refer for a full assessment"

    sitting = models.ForeignKey(Sitting, on_delete=models.CASCADE, related_name="resolutions")
    outcome = models.CharField(max_length=10, choices=Outcome)
    note = models.CharField(max_length=500, blank=True)
    member = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")

    class Meta:
        verbose_name = "review"  # as the audit log names it to administrators
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.get_outcome_display()

    @property
    def examinee(self) -> Examinee:
        return self.sitting.examinee
