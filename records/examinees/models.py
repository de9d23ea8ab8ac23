from datetime import date
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from records.examinees.ages import age_on
from records.examinees.likeness import Identity, plain_words
from records.languages import language_choices
from records.members.models import Member
from records.organisations.models import Record


class Background(models.Model):
    """What changes how a result is read. An examinee has it, and each sitting keeps a copy."""

    class Sex(models.TextChoices):
        FEMALE = "female"
        MALE = "male"
        OTHER = "other"

    class Sense(models.TextChoices):
        UNKNOWN = "unknown", "Not known"
        FINE = "fine", "No known problem"
        CORRECTED = "corrected", "A problem, corrected"
        UNCORRECTED = "uncorrected", "A problem, not corrected"

    class Setting(models.TextChoices):
        PRIMARY = "primary", "Primary school"
        SECONDARY = "secondary", "Secondary school"
        UNIVERSITY = "university", "University or college"
        WORK = "work", "Work"

    setting = models.CharField(
        "where they study or work",
        max_length=10,
        choices=Setting,
        blank=True,
        help_text="It chooses the advice in reports, and never changes a score. "
        "If it is empty, advice goes by age.",
    )
    sex = models.CharField(
        max_length=6,
        choices=Sex,
        blank=True,
        help_text="Used only to check that scores are fair. It never changes a score.",
    )
    first_language = models.CharField(max_length=8, choices=language_choices, blank=True)
    schooling_years = models.FloatField(
        "years of schooling in the test's language",
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(30)],
    )
    hearing = models.CharField(max_length=12, choices=Sense, default=Sense.UNKNOWN)
    vision = models.CharField(max_length=12, choices=Sense, default=Sense.UNKNOWN)
    attention = models.BooleanField("known difficulties with attention", default=False)

    class Meta:
        abstract = True


BACKGROUND_FIELDS = [field.name for field in Background._meta.fields]


class Examinee(Record, Background):
    """A person who is screened. One that came from an imported sample may have only an id."""

    given_name = models.CharField(max_length=100, blank=True)
    family_name = models.CharField(max_length=100, blank=True)
    date_of_birth = models.DateField(null=True, blank=True)
    external_id = models.CharField(
        "external id",
        max_length=100,
        blank=True,
        help_text="Your own id for this person. Imported responses are matched to it.",
    )
    email = models.EmailField("e-mail address", blank=True)
    concern = models.BooleanField("family or teachers have a continuing concern", default=False)
    history = models.TextField(
        blank=True,
        max_length=4000,
        help_text="Development, schooling, family history and help so far. "
        "Raters see it, and it is printed in reports.",
    )
    # Set for people whom an import created. It stands in for consent until a decision is recorded.
    legal_basis = models.CharField(max_length=300, blank=True, editable=False)
    unnamed = models.BooleanField(default=False, editable=False)
    # Registered by the disability office, and hidden from the clinic.
    office_only = models.BooleanField(default=False, editable=False)
    awaits_consent = models.BooleanField(default=False, editable=False)  # for the work queue
    # True of all who have finished no sitting, and of few others. It spares that queue a scan.
    unscreened = models.BooleanField(default=True, editable=False)
    former_names = models.TextField(editable=False)  # and ids, of records merged into this one
    search_text = models.TextField(editable=False)
    given_key = models.BigIntegerField(null=True, editable=False)  # see `Identity.keys`
    family_key = models.BigIntegerField(null=True, editable=False)
    name_key = models.BigIntegerField(null=True, editable=False)

    KEYS = ("given_key", "family_key", "name_key")
    INDEXED = ("unnamed", "search_text", *KEYS)
    has_namesake = False  # in the list that is on show: see `roll_of`

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["external_id", "organisation"],
                condition=~models.Q(external_id=""),
                name="one_examinee_an_external_id",
            )
        ]
        indexes = [
            # With the organisation first, SQLite would scan this instead of looking up ids.
            # The last three let a search or a filter pass over people without reading their rows.
            models.Index(
                fields=[
                    "unnamed",
                    "search_text",
                    "organisation",
                    "office_only",
                    "date_of_birth",
                    "id",
                ],
                name="examinee_order",
            ),
            models.Index(fields=["created_at"], name="examinees_by_arrival"),
            models.Index(
                fields=["organisation", "created_at"],
                condition=models.Q(unscreened=True, awaits_consent=False, office_only=False),
                name="examinees_to_invite",
            ),
            models.Index(fields=["external_id"], name="examinee_external_id"),
            models.Index(
                fields=["organisation", "created_at"],
                condition=models.Q(awaits_consent=True),
                name="examinees_to_ask",
            ),
            *(
                models.Index(
                    fields=["organisation", f"{part}_key"],
                    condition=models.Q(**{f"{part}_key__isnull": False}),
                    name=f"alike_by_{part}",
                )
                for part in ("given", "family", "name")
            ),
        ]

    def __str__(self) -> str:
        return self.name or f"Examinee {self.external_id}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.index()
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.pk])

    def index(self) -> None:
        """Fill the fields by which lists sort and search."""
        self.unnamed = not self.name
        words = [self.family_name, self.given_name, self.external_id, self.former_names]
        self.search_text = " ".join(plain_words(" ".join(words)))
        keys = (None, None, None) if self.office_only else self.identity.keys()
        self.given_key, self.family_key, self.name_key = keys

    @property
    def identity(self) -> Identity:
        return Identity(self.given_name, self.family_name, self.date_of_birth)

    @property
    def name(self) -> str:
        return self.identity.name

    @property
    def consents_alone(self) -> bool:
        """Whether they have reached the organisation's age of consent."""
        return (self.age_on(self.organisation.today()) or 0) >= self.organisation.age_of_consent

    @property
    def is_minor(self) -> bool:
        """Known to be under that age. Without a date of birth, neither this nor that holds."""
        return self.date_of_birth is not None and not self.consents_alone

    def is_barred_address(self, address: str) -> bool:
        """Whoever else it is given for, what is sent there reaches a barred guardian."""
        barred = self.guardianships.filter(barred=True, guardian__email__iexact=address)
        return bool(address) and barred.exists()

    def age_on(self, day: date) -> int | None:
        return age_on(day, self.date_of_birth) if self.date_of_birth else None


class Guardian(Record):
    """A parent or carer. Siblings share one."""

    name = models.CharField(max_length=200)
    email = models.EmailField("e-mail address", blank=True, db_index=True)
    phone = models.CharField(max_length=40, blank=True)

    MOST_CHILDREN = 6  # an address that is given for more is not taken for a family's

    def __str__(self) -> str:
        return self.name or self.email or self.phone  # a roster may give no name

    @classmethod
    def within_reach(cls, member: Member) -> models.Q:
        return models.Q(pk__in=Guardianship.objects.values("guardian"))


class Guardianship(Record):
    examinee = models.ForeignKey(Examinee, on_delete=models.CASCADE, related_name="guardianships")
    guardian = models.ForeignKey(Guardian, on_delete=models.PROTECT, related_name="guardianships")
    relationship = models.CharField(max_length=60, blank=True)
    barred = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["examinee", "guardian"], name="one_guardianship_a_pair")
        ]

    def __str__(self) -> str:
        return f"{self.guardian} ({self.relationship})" if self.relationship else str(self.guardian)


class OutsideScore(Record):
    """A result from another instrument, such as the WISC or the TOWRE."""

    examinee = models.ForeignKey(Examinee, on_delete=models.CASCADE, related_name="outside_scores")
    instrument = models.CharField(
        max_length=120, help_text="With the subtest, such as TOWRE-2 Sight Word Efficiency."
    )
    taken_on = models.DateField("date")
    standard_score = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MaxValueValidator(200)]
    )
    percentile = models.FloatField(
        null=True, blank=True, validators=[MinValueValidator(0), MaxValueValidator(100)]
    )
    recorded_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")

    class Meta:
        ordering = ["-taken_on", "instrument"]

    def __str__(self) -> str:
        return self.instrument
