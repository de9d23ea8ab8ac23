from datetime import date

from django.db import models

from recommendations.office.terms.models import Enrolment, Instructor
from records.models import Examinee, Record


class Letter(Record):
    """What one instructor is asked to do for one student in one course. A change is a new row."""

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
    # An e-mail names nobody, so sending one does not count.
    is_known = models.BooleanField(default=False)
    is_news = models.BooleanField(default=True)  # the instructor has yet to be told of its state
    sent_at = models.DateTimeField(null=True)
    acknowledged_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["enrolment", "instructor"],
                condition=models.Q(state="current"),
                name="one_current_letter",
            )
        ]

    def __str__(self) -> str:
        return f"Letter {self.reference}"

    @property
    def examinee(self) -> Examinee:
        return self.enrolment.student.examinee

    def settle_merge(self, other: "Letter") -> "Letter":
        """The instructor goes on with the letter that they know, or else the later one."""
        loser = min(self, other, key=lambda letter: (letter.is_known, letter.created_at))
        Letter.objects.filter(pk=loser.pk).update(state=self.State.SUPERSEDED, is_news=False)
        return loser

    def applies_on(self, day: date) -> bool:
        return self.state == self.State.CURRENT and day <= self.last_day
