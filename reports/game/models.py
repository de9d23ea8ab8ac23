from django.db import models

from records.models import Group, Member, Record
from screening.models import Sitting


class FollowUp(Record):
    """What a school did about a child's game."""

    class Step(models.TextChoices):
        LETTER = "letter", "Letter printed"
        REFERRAL = "referral", "Referred to the battery"

    sitting = models.ForeignKey(Sitting, on_delete=models.CASCADE, related_name="follow_ups")
    step = models.CharField(max_length=10, choices=Step)
    # The follow-up rank that led to it. A rank belongs to a class, which changes.
    rank = models.FloatField(null=True)
    referred_to = models.ForeignKey(Group, on_delete=models.PROTECT, null=True, related_name="+")
    member = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")

    class Meta:
        verbose_name = "next step"  # as the audit log names it to administrators
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(fields=["sitting", "step"], name="one_follow_up_a_step")
        ]

    def __str__(self) -> str:
        return self.get_step_display()
