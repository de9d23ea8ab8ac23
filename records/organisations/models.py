import uuid
import zoneinfo
from datetime import date
from typing import ClassVar, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from records.organisations.managers import OrganisationManager


def time_zone_choices() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(zoneinfo.available_timezones())]


def _percentage(label: str, default: int, help_text: str) -> "models.IntegerField[int, int]":
    return models.PositiveSmallIntegerField(
        label, default=default, validators=[MaxValueValidator(100)], help_text=help_text
    )


# With 8 characters, two of 100,000 examinees would probably share a case reference.
REFERENCE_LENGTH = 12
BOOKKEEPING = ("id", "organisation", "created_at")  # the fields of every Record


class Organisation(models.Model):
    """A clinic, school or disability office, with its policies."""

    class Paper(models.TextChoices):
        A4 = "a4", "A4"
        LETTER = "letter", "US Letter"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=120, unique=True)
    is_demonstration = models.BooleanField(default=False, editable=False)
    time_zone = models.CharField(
        max_length=64,
        default="UTC",
        choices=time_zone_choices,
        help_text="Ages and the end of a consent follow the calendar day here.",
    )
    age_of_consent = models.PositiveSmallIntegerField(
        default=16,
        validators=[MinValueValidator(12), MaxValueValidator(21)],
        help_text="Below this age a guardian consents and the child assents.",
    )
    prevalence = models.PositiveSmallIntegerField(
        "People with dyslexia among those you screen (%)",
        default=10,
        validators=[MinValueValidator(1), MaxValueValidator(90)],
        help_text="Reports use it to say what a positive result means. "
        "It is about 10 for whole classes, and far higher for referred people.",
    )
    second_rating_share = _percentage(
        "Cases sent to a second rater (%)", 30, "It applies once there are two diagnosticians."
    )
    monitoring_share = _percentage(
        "Cases still rated once a calibration is in clinical use (%)",
        20,
        "These ratings check the calibration and feed the next one.",
    )
    retest_months = models.PositiveSmallIntegerField(
        "Retest interval (months)",
        default=6,
        validators=[MaxValueValidator(60)],
        help_text="A new sitting sooner than this needs a reason.",
    )
    paper = models.CharField("Paper size", max_length=8, choices=Paper, default=Paper.A4)

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> zoneinfo.ZoneInfo:
        return zoneinfo.ZoneInfo(self.time_zone)

    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)


class Record(models.Model):
    """A row that belongs to one organisation. A query outside `working_in` raises."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # Every query names the organisation, so an index on it would lure SQLite from better ones.
    organisation = models.ForeignKey(
        Organisation, on_delete=models.PROTECT, related_name="+", db_index=False, editable=False
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects: ClassVar[OrganisationManager[Self]] = OrganisationManager()

    class Meta:
        abstract = True

    @property
    def reference(self) -> str:
        """A short code by which pages and the audit log can name the record."""
        return self.id.hex[:REFERENCE_LENGTH]
