from datetime import date

from django.db import models
from django.urls import reverse
from django.utils import timezone

from recommendations.office.discretion import check_name, discreet
from recommendations.office.models import Addressee
from recommendations.office.students.models import OfStudent, Student
from records.models import Record


class Term(Record):
    name = models.CharField(max_length=60, validators=[check_name])
    starts_on = models.DateField("first day")
    ends_on = models.DateField("last day", help_text="Include the exams: letters end on this day.")
    feedback_asked = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["-starts_on"]
        constraints = [
            models.UniqueConstraint(fields=["organisation", "name"], name="one_term_a_name"),
            models.CheckConstraint(
                condition=models.Q(ends_on__gte=models.F("starts_on")), name="term_runs_forward"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("office_term", args=[self.pk])

    @classmethod
    def live(cls) -> "models.QuerySet[Term]":
        """Terms that have not ended, soonest first."""
        return cls.objects.filter(ends_on__gte=timezone.localdate()).order_by("starts_on")

    def takes_feedback(self, today: date) -> bool:
        return self.feedback_asked or self.ends_on < today


class Instructor(Addressee):
    name = models.CharField(max_length=200, blank=True)
    # Addresses that were corrected, which the next enrolment file may well repeat.
    former_addresses = models.JSONField(default=list, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["organisation", "email"], name="one_instructor_an_address"
            )
        ]

    def __str__(self) -> str:
        return self.name or self.email

    def get_absolute_url(self) -> str:
        return reverse("office_instructor", args=[self.pk])


class Course(Record):
    """A course, or one section of it, in one term."""

    term = models.ForeignKey(Term, on_delete=models.CASCADE, related_name="courses")
    code = models.CharField("course code", max_length=40)
    section = models.CharField(max_length=40, blank=True)
    title = models.CharField(max_length=200, blank=True)
    instructors = models.ManyToManyField(Instructor, related_name="courses")

    class Meta:
        ordering = ["code", "section"]
        constraints = [
            models.UniqueConstraint(fields=["term", "code", "section"], name="one_course_a_code")
        ]

    def __str__(self) -> str:
        return f"{self.label} {self.title}".strip()

    @property
    def label(self) -> str:
        return f"{self.code} ({self.section})" if self.section else self.code

    @property
    def public_name(self) -> str:
        """A course about dyslexia goes by its code, so that no letter holds the word."""
        return f"{discreet(self.label)} {discreet(self.title)}".strip() or self.reference


class Enrolment(OfStudent):
    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="enrolments")
    course = models.ForeignKey(Course, on_delete=models.PROTECT, related_name="enrolments")
    is_dropped = models.BooleanField(default=False)
    # The student's choice. It is None until they make one, and only True makes a letter.
    tell = models.BooleanField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["student", "course"], name="one_enrolment_a_course")
        ]

    def __str__(self) -> str:
        return f"Enrolment {self.reference}"

    def settle_merge(self, other: "Enrolment") -> "Enrolment":
        """A no to telling the course holds over a yes."""
        choices = {self.tell, other.tell} - {None}
        self.tell = other.tell = all(choices) if choices else None
        self.is_dropped = other.is_dropped = self.is_dropped and other.is_dropped
        return other
