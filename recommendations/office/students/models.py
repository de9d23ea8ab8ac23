from typing import Any

from django.db import models
from django.urls import reverse

from recommendations.office.discretion import check_name, discreet
from recommendations.office.models import Addressee
from records.examinees.likeness import searchable
from records.files import private_file
from records.models import Examinee, Member, Record
from records.wording import Language


class Student(Addressee):
    """An examinee as the office knows them.

    The office keeps its own name, number and address, so that it neither reads nor changes the
    clinic's, and registering someone does not show whether the clinic knows them.
    """

    class Need(models.TextChoices):
        READING = "reading", "Dyslexia or reading difficulties"
        LEARNING = "learning", "Another learning difficulty"
        ATTENTION = "attention", "Attention"
        AUTISM = "autism", "Autism"
        HEARING = "hearing", "Hearing"
        VISION = "vision", "Vision"
        MOBILITY = "mobility", "Mobility or dexterity"
        MENTAL_HEALTH = "mental_health", "Mental health"
        ILLNESS = "illness", "Long-term illness"
        OTHER = "other", "Another need"

    examinee = models.OneToOneField(Examinee, on_delete=models.CASCADE, related_name="student")
    name = models.CharField("name on letters", max_length=201, validators=[check_name])
    number = models.CharField(
        "student number",
        max_length=100,
        validators=[check_name],
        help_text="As the enrolment files give it.",
    )
    language = models.CharField(
        "language of their page", max_length=2, choices=Language, default=Language.ENGLISH
    )
    need = models.CharField(
        "main need",
        max_length=14,
        choices=Need,
        default=Need.READING,
        help_text="Only advisers see it. Supports are ranked only for reading difficulties.",
    )
    has_left = models.BooleanField("has left, or no longer uses the office", default=False)
    # False while the office holds nothing of its own, so that the student goes with the referral.
    taken_on = models.BooleanField(default=False, editable=False)
    search_text = models.TextField(editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["number", "organisation"],
                condition=~models.Q(number=""),
                name="one_student_a_number",
            )
        ]
        indexes = [models.Index(fields=["organisation", "search_text"], name="student_order")]

    def __str__(self) -> str:
        return self.name or self.number or self.reference

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.search_text = searchable(f"{self.name} {self.number}")
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("office_student", args=[self.pk])

    def settle_merge(self, other: "Student") -> "Student":
        """What differs goes into a note, as the merge's own account is open to clinic staff."""
        differing = []
        for name in ("name", "number", "email", "language", "need"):
            ours, theirs = getattr(self, name), getattr(other, name)
            if ours and theirs and ours != theirs:
                differing.append(f"{name}: {theirs}")
                setattr(other, name, ours)
        if differing:
            text = f"A second record was merged into this one. It had {'; '.join(differing)}."
            self.notes.create(organisation_id=self.organisation_id, text=text)
        self.taken_on |= other.taken_on
        self.has_news |= other.has_news
        self.has_left = other.has_left = self.has_left and other.has_left
        return other

    @property
    def is_ranked(self) -> bool:
        return self.need == self.Need.READING

    @property
    def public_name(self) -> str:
        name, number = discreet(self.name), discreet(self.number)
        return f"{name} ({number})" if name and number else name or number or self.reference


class OfStudent(Record):
    """A record about one student, which the audit log files under their case."""

    student: "models.ForeignKey[Student, Student]"

    class Meta:
        abstract = True

    @property
    def examinee(self) -> Examinee:
        return self.student.examinee


class Referral(OfStudent):
    """A copy of a shared report's accommodations. It is a screening, never a diagnosis."""

    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="referrals")
    source = models.UUIDField(unique=True)  # the sitting, as a bare id
    # Each has a `title`, a `text` and `amounts`: the catalogue's codes, with their values.
    accommodations = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Referral {self.reference}"


class Document(OfStudent):
    """Evidence from outside. An office that keeps no copy records that it saw one."""

    class Kind(models.TextChoices):
        ASSESSMENT = "assessment", "A full assessment"
        MEDICAL = "medical", "A letter from a health professional"
        EARLIER_PLAN = "earlier_plan", "A formal plan from a school or college"
        SCREENING = "screening", "A screening"
        OTHER = "other", "Something else"

    FULL_EVIDENCE = (Kind.ASSESSMENT, Kind.MEDICAL, Kind.EARLIER_PLAN)

    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="documents")
    kind = models.CharField("what it is", max_length=12, choices=Kind)
    issuer = models.CharField("who wrote it", max_length=200)
    dated = models.DateField("its date")
    file = private_file()
    added_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.get_kind_display()


class Note(OfStudent):
    """Only advisers read it."""

    student = models.ForeignKey(Student, on_delete=models.CASCADE, related_name="notes")
    text = models.TextField(max_length=4000)
    written_by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Note {self.reference}"
