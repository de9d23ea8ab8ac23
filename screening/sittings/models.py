import statistics
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Self

from django.db import models
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.timezone import localdate

from records.examinees.models import Background
from records.files import private_file
from records.languages import language_choices
from records.models import Examinee, Member, Organisation, Record
from records.organisations.managers import OrganisationManager
from screening.versions.models import TestVersion


class Device(models.TextChoices):
    DESKTOP = "desktop", "Desktop or laptop"
    TABLET = "tablet", "Tablet"
    PAPER = "paper", "Paper, or with an examiner"
    OTHER = "other", "Other, or mixed"


class Sample(Record):
    """An uploaded table of results, with any ratings. Its files go once it is imported."""

    class Source(models.TextChoices):
        EXPERTS = "experts", "Experts' own judgements, made without seeing a score or each other's"
        INFORMED = "informed", "Experts' judgements, made after seeing a score or each other's"
        DERIVED = "derived", "Not experts' judgements: worked out from something else"

    kind = models.CharField(
        max_length=10, choices=TestVersion.Kind, default=TestVersion.Kind.BATTERY
    )
    test_name = models.CharField(max_length=120)
    language = models.CharField(max_length=8, choices=language_choices)
    device = models.CharField(max_length=10, choices=Device)
    legal_basis = models.CharField(max_length=300)
    real_people = models.BooleanField()
    taken_on = models.DateField(null=True, blank=True)
    ratings_source = models.CharField(max_length=10, choices=Source, blank=True)
    ratings_note = models.CharField(max_length=120, blank=True)  # what derived ratings are
    responses_file = private_file()
    responses_name = models.CharField(max_length=255)
    ratings_file = private_file()
    ratings_name = models.CharField(max_length=255, blank=True)
    preview = models.JSONField(null=True)
    faults = models.JSONField(default=list)
    uploaded_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    confirmed_at = models.DateTimeField(null=True)
    imported_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.responses_name

    def get_absolute_url(self) -> str:
        return reverse("sample", args=[self.pk])


# The order in which rows were imported says nothing of when they were taken.
# Left to themselves, SQLite puts a sitting without a date first and PostgreSQL last.
AS_TAKEN = (models.F("taken_on").asc(nulls_first=True), "created_at")

# A little more than `Sitting.held_back`, which also asks for the test's language.
MAYBE_HELD_BACK = models.Q(released_by__isnull=True) & (
    models.Q(hearing="uncorrected")
    | models.Q(vision="uncorrected")
    | models.Q(schooling_years__lt=2)
)


class FinishedSittings(OrganisationManager["Sitting"]):
    def get_queryset(self) -> "models.QuerySet[Sitting]":
        return super().get_queryset().filter(state=Sitting.State.FINISHED)


class Sitting(Record, Background):
    """One examinee's go at one test, with their background as it was then.

    `objects` and `examinee.sittings` give finished sittings only, so that nothing rates, scores
    or samples one that is in hand or void. `everything` gives all.
    """

    class State(models.TextChoices):
        IN_HAND = "in_hand"
        FINISHED = "finished"
        VOID = "void"

    examinee = models.ForeignKey(
        Examinee, on_delete=models.CASCADE, related_name="sittings", db_index=False
    )
    test = models.ForeignKey(
        TestVersion, on_delete=models.PROTECT, related_name="+", db_index=False
    )
    sample = models.ForeignKey(Sample, on_delete=models.PROTECT, null=True, related_name="sittings")
    sample_row = models.PositiveIntegerField(null=True)
    fingerprint = models.CharField(max_length=32, blank=True)  # to know a row imported before
    state = models.CharField(max_length=10, choices=State, default=State.FINISHED)
    void_reason = models.CharField(max_length=300, blank=True)
    form = models.CharField(max_length=20, blank=True)  # the age form, if taken in the browser
    age = models.FloatField(null=True)
    taken_on = models.DateField(null=True)
    device = models.CharField(max_length=10, choices=Device)
    unratable_reason = models.CharField(max_length=300, blank=True)
    released_by = models.ForeignKey(
        Member, on_delete=models.PROTECT, null=True, related_name="+", db_index=False
    )
    release_reason = models.CharField(max_length=300, blank=True)

    objects: ClassVar[FinishedSittings] = FinishedSittings()
    everything: ClassVar[OrganisationManager[Self]] = OrganisationManager()

    class Meta:
        indexes = [
            models.Index(
                fields=["test", "age", "state", "organisation", "id"], name="sitting_peers"
            ),
            models.Index(fields=["examinee", "test", "created_at"], name="sittings_of_examinee"),
            models.Index(fields=["test", "id"], name="sitting_batches"),
            models.Index(
                fields=["organisation", "created_at"], condition=MAYBE_HELD_BACK, name="held_back"
            ),
            models.Index(
                fields=["organisation", "created_at"],
                condition=models.Q(unratable_reason__gt=""),
                name="unratable_sittings",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["examinee", "test", "fingerprint"],
                condition=~models.Q(fingerprint=""),
                name="one_sitting_an_imported_row",
            )
        ]

    def __str__(self) -> str:
        return f"Sitting {self.reference}"

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.examinee_id])

    @property
    def when(self) -> str:
        """An imported sitting may have no date of its own."""
        word = "Taken" if self.taken_on else "Imported"
        return f"{word} {date_format(self.taken_on or localdate(self.created_at), 'j M Y')}"

    @property
    def second_language(self) -> bool:
        return self.first_language not in ("", self.test.language)

    @property
    def little_schooling(self) -> bool:
        """Under a year in the test's language, or under two when it is not the first language."""
        enough = 2 if self.second_language else 1
        return self.schooling_years is not None and self.schooling_years < enough

    @property
    def obstacles(self) -> list[str]:
        """What could explain poor answers without any dyslexia."""
        found = {
            "too little schooling in the test's language": self.little_schooling,
            "a hearing problem that was not corrected": self.hearing == self.Sense.UNCORRECTED,
            "a vision problem that was not corrected": self.vision == self.Sense.UNCORRECTED,
        }
        return [obstacle for obstacle, present in found.items() if present]

    @property
    def held_back(self) -> bool:
        return bool(self.obstacles) and self.released_by_id is None


class Answer(NamedTuple):
    """One item's outcome. An imported answer has only the first three fields.

    A timed-out item scores 0 and has no time. One that was not reached has no score.
    """

    item: str
    score: float | None
    seconds: float | None
    outcome: str = "answered"
    response: Any = None
    spent_ms: int = 0

    @property
    def label(self) -> str:
        if self.outcome != "answered":
            return self.outcome.replace("_", " ")
        parts = [] if self.seconds is None else [f"{self.seconds:.1f} s"]
        if self.score is not None:
            parts.insert(
                0, {0.0: "wrong", 1.0: "right"}.get(self.score, f"scored {self.score:.2g}")
            )
        return ", ".join(parts)


class SubtestAnswers(models.Model):
    """A sitting's answers to one subtest. An item that was not given has no answer here."""

    organisation = models.ForeignKey(
        Organisation, on_delete=models.PROTECT, related_name="+", db_index=False
    )
    sitting = models.ForeignKey(
        Sitting, on_delete=models.CASCADE, related_name="subtests", db_index=False
    )
    subtest = models.CharField(max_length=200)
    rows = models.JSONField()  # `Answer`s as lists, in the order given
    counts = models.JSONField(null=True)  # of a game's exercise: clicks, hits and misses
    mean_score = models.FloatField(null=True)
    median_seconds = models.FloatField(null=True)

    objects: ClassVar[OrganisationManager[Self]] = OrganisationManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sitting", "subtest"], name="one_row_a_subtest")
        ]

    def __str__(self) -> str:
        return self.subtest

    @classmethod
    def of(cls, sitting: Sitting, subtest: str, answers: Sequence[Answer]) -> Self:
        scores = [answer.score for answer in answers if answer.score is not None]
        times = [answer.seconds for answer in answers if answer.seconds is not None]
        return cls(
            organisation_id=sitting.organisation_id,
            sitting=sitting,
            subtest=subtest,
            rows=answers if sitting.form else [answer[:3] for answer in answers],
            mean_score=statistics.fmean(scores) if scores else None,
            median_seconds=statistics.median(times) if times else None,
        )

    @property
    def answers(self) -> list[Answer]:
        return [Answer(*row) for row in self.rows]
