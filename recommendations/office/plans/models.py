from datetime import date

from django.db import models

from recommendations.office.catalogue.models import Accommodation
from recommendations.office.students.models import OfStudent, Student
from recommendations.office.terms.models import Term
from recommendations.office.words import words
from records.models import Member, Record


class Plan(OfStudent):
    """An adviser's decision for one term. A change is a new row."""

    class Status(models.TextChoices):
        APPROVED = "approved", "Approved"
        PROVISIONAL = "provisional", "Provisional"
        DECLINED = "declined", "Declined"

    class Ground(models.TextChoices):
        """Why a plan can be declined. A ranking is not among them."""

        NO_EVIDENCE = "no_evidence", "The evidence that was asked for has not come"
        NO_NEED = "no_need", "The evidence does not show a need for what was asked"
        ESSENTIAL = "essential", "It would change what the course must assess"
        NOT_ENROLLED = "not_enrolled", "The student is not enrolled this term"
        NOT_WANTED = "not_wanted", "The student no longer wants a plan"

    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="plans")
    term = models.ForeignKey(Term, on_delete=models.PROTECT, related_name="plans")
    status = models.CharField(max_length=12, choices=Status)
    until = models.DateField(null=True)
    ground = models.CharField(max_length=12, choices=Ground, blank=True)
    message = models.TextField(blank=True)  # to the student
    is_current = models.BooleanField(default=True)
    decided_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["student", "term"],
                condition=models.Q(is_current=True),
                name="one_current_plan",
            ),
            models.CheckConstraint(
                condition=models.Q(status="approved", until=None, ground="")
                | models.Q(status="provisional", until__isnull=False, ground="")
                | (models.Q(status="declined", until=None) & ~models.Q(ground="")),
                name="plan_has_its_date_or_ground",
            ),
        ]

    def __str__(self) -> str:
        return f"Plan {self.reference}"

    @property
    def last_day(self) -> date:
        return min(self.until or date.max, self.term.ends_on)

    def holds_on(self, day: date) -> bool:
        """A plan holds from its decision, so that letters can go out before the term."""
        return self.status != self.Status.DECLINED and day <= self.last_day

    def has_lapsed(self, day: date) -> bool:
        return self.until is not None and self.until < min(day, self.term.ends_on)


class Grant(Record):
    """One accommodation in a plan."""

    plan = models.ForeignKey(Plan, on_delete=models.CASCADE, related_name="grants")
    accommodation = models.ForeignKey(Accommodation, on_delete=models.PROTECT, related_name="+")
    amount = models.PositiveSmallIntegerField(null=True)
    only_in = models.JSONField(default=list)  # course codes; empty for every course

    class Meta:
        ordering = ["accommodation__position", "accommodation__name_en"]
        constraints = [
            models.UniqueConstraint(fields=["plan", "accommodation"], name="granted_once")
        ]

    def __str__(self) -> str:
        return self.name_in("en")

    def name_in(self, language: str) -> str:
        name, unit = self.accommodation.name_in(language), self.accommodation.unit
        return f"{name}: {words(language)['units'][unit].format(self.amount)}" if unit else name

    def copy_for(self, plan: Plan) -> "Grant":
        return Grant(
            organisation_id=plan.organisation_id,
            plan=plan,
            accommodation=self.accommodation,
            amount=self.amount,
            only_in=self.only_in,
        )

    def applies_to(self, course_code: str) -> bool:
        return not self.only_in or course_code in self.only_in


class Feedback(OfStudent):
    """How much an accommodation helped in one term, from 0 to 5, or None if it was not used.

    A change of mind is a new row.
    """

    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="feedback")
    term = models.ForeignKey(Term, on_delete=models.PROTECT, related_name="feedback")
    accommodation = models.ForeignKey(Accommodation, on_delete=models.PROTECT, related_name="+")
    rating = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(rating__lte=5), name="feedback_in_range"),
        ]

    def __str__(self) -> str:
        return f"Feedback {self.reference}"
