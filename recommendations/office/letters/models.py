from django.db import models

from recommendations.office.terms.models import Enrolment, Instructor
from records.models import Examinee, Record


class Letter(Record):
    """What one instructor is asked to do for one student in one course. It never changes."""

    class State(models.TextChoices):
        CURRENT = "current"
        SUPERSEDED = "superseded"  # the same instructor has a newer one
        WITHDRAWN = "withdrawn"

    enrolment = models.ForeignKey(Enrolment, on_delete=models.CASCADE, related_name="letters")
    instructor = models.ForeignKey(Instructor, on_delete=models.PROTECT, related_name="letters")
    # Wording from the catalogue with its amounts, by the kind of accommodation.
    lines = models.JSONField()
    last_day = models.DateField()
    state = models.CharField(max_length=10, choices=State, default=State.CURRENT)
    replaces_one = models.BooleanField(default=False)
    # Whether the instructor may have read it or one that it replaces, and so must hear of its end.
    is_known = models.BooleanField(default=False)
    is_news = models.BooleanField(default=True)  # the instructor has yet to be told of its state
    sent_at = models.DateTimeField(null=True)
    acknowledged_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["enrolment", "instructor"],
                condition=models.Q(state="current"),
                name="one_current_letter",
            )
        ]
        indexes = [models.Index(fields=["organisation", "last_day"], name="letters_in_date")]

    def __str__(self) -> str:
        return f"Letter {self.reference}"

    @property
    def examinee(self) -> Examinee:
        return self.enrolment.student.examinee
