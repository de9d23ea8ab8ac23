from datetime import datetime

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from recommendations.office.discretion import check_name
from recommendations.office.students.models import OfStudent, Student
from recommendations.office.terms.models import Term
from records.models import Record

SHORTEST, LONGEST = 10, 720


class Exam(Record):
    """A row of the timetable. It names its course by code, so that a late enrolment finds it."""

    term = models.ForeignKey(Term, on_delete=models.CASCADE, related_name="exams")
    code = models.CharField("course code", max_length=40)
    section = models.CharField(
        max_length=40, blank=True, help_text="Leave it empty if every section sits it."
    )
    paper = models.CharField(max_length=120, blank=True, help_text="Such as Midterm or Paper 2.")
    day = models.DateField("date")
    start = models.TimeField()
    minutes = models.PositiveSmallIntegerField(
        "length in minutes", validators=[MinValueValidator(SHORTEST), MaxValueValidator(LONGEST)]
    )
    room = models.CharField(
        "room for these arrangements", max_length=120, blank=True, validators=[check_name]
    )
    is_cancelled = models.BooleanField("cancelled", default=False)
    is_imported = models.BooleanField(default=False, editable=False)
    exported_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["day", "start", "code", "section", "paper"]

    def __str__(self) -> str:
        return " ".join(filter(None, [self.code, self.section and f"({self.section})", self.paper]))

    def get_absolute_url(self) -> str:
        return reverse("office_exam", args=[self.pk])

    @property
    def starts_at(self) -> datetime:
        return datetime.combine(self.day, self.start)


class ExportedSeat(OfStudent):
    """What the last export said of one student in one exam, against which changes are found."""

    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="exported_seats")
    exam = models.ForeignKey(Exam, on_delete=models.CASCADE, related_name="exported_seats")
    details = models.TextField()

    def __str__(self) -> str:
        return f"Seat {self.reference}"
