from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.db import models
from django.urls import reverse

from psychometrics.calibrations.provenance import Provenance
from psychometrics.methods import Headline, Method, method_named
from records.files import private_file
from records.models import Examinee, Member, Record
from screening.models import Sitting, TestVersion
from screening.sittings.models import Device

if TYPE_CHECKING:
    from psychometrics.engine.model_file import ModelFile


class Calibration(Record):
    """A model with its evidence. Only its state ever changes."""

    class State(models.TextChoices):
        CANDIDATE = "candidate", "Candidate"
        APPROVED = "approved", "In use"
        RETIRED = "retired", "Retired"

    class Origin(models.TextChoices):
        CALIBRATED = "calibrated", "Calibrated here"
        EQUATED = "equated", "New items equated here"
        IMPORTED = "imported", "Imported from a model file"

    method = models.CharField(max_length=20)
    test = models.ForeignKey(TestVersion, on_delete=models.PROTECT, related_name="calibrations")
    device = models.CharField(max_length=10, choices=Device, blank=True)  # blank for any
    number = models.PositiveIntegerField()
    origin = models.CharField(max_length=12, choices=Origin)
    base = models.ForeignKey("self", on_delete=models.PROTECT, null=True, related_name="+")
    # Copies of parts of the model file, so that a page need not unpack it.
    stored_provenance = models.JSONField()
    summary = models.JSONField()
    # In the database, so that it appears with its row and every worker's host can read it.
    file_bytes = models.BinaryField()
    made_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.CANDIDATE)
    approved_as_clinical = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organisation", "number"], name="calibration_number"),
            models.UniqueConstraint(
                fields=["test", "device"],
                condition=models.Q(state="approved"),
                name="one_calibration_in_use",
            ),
        ]

    def __str__(self) -> str:
        return f"Calibration {self.number}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        changed = set(kwargs.get("update_fields") or ["everything"])
        if not self._state.adding and not changed <= {"state", "approved_as_clinical"}:
            raise ValueError("A calibration is immutable.")
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("calibration", args=[self.pk])

    @classmethod
    def in_use_for(cls, test: TestVersion, device: str = "") -> "Calibration | None":
        in_use = cls.objects.filter(test=test, device__in={device, ""}, state=cls.State.APPROVED)
        return in_use.select_related("test").defer("file_bytes").first()

    @classmethod
    def scoring(cls, sitting: Sitting) -> "Calibration | None":
        return cls.in_use_for(sitting.test, sitting.device)

    @property
    def in_scope(self) -> models.Q:
        """A filter for the sittings of its test and device."""
        return models.Q(test=self.test_id, **({"device": self.device} if self.device else {}))

    @property
    def headline(self) -> Headline:
        return self.plugin.headline(self.summary)

    @property
    def in_use(self) -> bool:
        return self.state == self.State.APPROVED

    @property
    def relied_on(self) -> bool:
        """Whether it is meant to carry reports with no rating. Its standing says if it can."""
        return self.in_use and (self.approved_as_clinical or self.organisation.is_demonstration)

    @property
    def plugin(self) -> Method:
        return method_named(self.method)

    @cached_property
    def provenance(self) -> Provenance:
        return Provenance.read(self.stored_provenance)

    @cached_property
    def model_file(self) -> "ModelFile":
        from psychometrics.engine.model_file import load

        return load(bytes(self.file_bytes))


class CalibrationEvent(Record):
    """A change in a calibration's state: who, when and why."""

    class Action(models.TextChoices):
        CLINICAL = "clinical", "Approved for clinical use"
        TRIAL = "trial", "Approved for trial use only"
        RETIRED = "retired", "Retired"

    calibration = models.ForeignKey(Calibration, on_delete=models.CASCADE, related_name="events")
    action = models.CharField(max_length=10, choices=Action)
    note = models.CharField(max_length=500, blank=True)
    member = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.get_action_display()


class SampleMember(Record):
    """Someone in a calibration's sample, with their result from a fit that did not see them."""

    calibration = models.ForeignKey(
        Calibration, on_delete=models.CASCADE, related_name="sample", db_index=False
    )
    examinee = models.ForeignKey(Examinee, on_delete=models.CASCADE, related_name="+")
    sitting = models.ForeignKey(Sitting, on_delete=models.CASCADE, null=True, related_name="+")
    value = models.FloatField(null=True)
    range = models.CharField(max_length=12, blank=True)
    set_aside = models.TextField(blank=True)  # the reason

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["calibration", "sitting"], name="once_in_a_sample")
        ]

    def __str__(self) -> str:
        return f"Sample member {self.reference}"


class Comparison(Record):
    """How many people each pair of ranges holds, under the calibration in use and under another."""

    calibration = models.ForeignKey(
        Calibration, on_delete=models.CASCADE, related_name="comparisons"
    )
    against = models.ForeignKey(Calibration, on_delete=models.CASCADE, related_name="+")
    counts = models.JSONField()  # [outcome under `against`, outcome under `calibration`, people]

    def __str__(self) -> str:
        return f"Comparison {self.reference}"


class EvidenceFile(Record):
    """The review page as a PDF, which holds for as long as the page's `digest` does."""

    calibration = models.OneToOneField(Calibration, on_delete=models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    pdf = private_file()

    def __str__(self) -> str:
        return f"Evidence {self.reference}"
