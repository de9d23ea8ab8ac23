from django.core.exceptions import ValidationError
from django.db import models

from recommendations.office.discretion import check_wording
from recommendations.office.words import words
from records.models import Record
from records.wording import Language

AMOUNT = "{amount}"


class Accommodation(Record):
    """Something that a plan can grant. Its wording is the same for every student."""

    class Kind(models.TextChoices):
        EXAM = "exam", "In exams"
        COURSE = "course", "In teaching and coursework"
        STUDY = "study", "For study, never told to instructors"

    class Unit(models.TextChoices):
        EXTRA_TIME = "extra_time", "% extra time"
        REST = "rest", "minutes of rest an hour"
        DAYS = "days", "days"
        POINTS = "points", "point type"

    MOST = {"extra_time": 200, "rest": 30, "days": 60, "points": 72}

    code = models.CharField(max_length=40, editable=False)
    kind = models.CharField("where it applies", max_length=6, choices=Kind)
    name_en = models.CharField("name", max_length=160, help_text="For advisers and the student.")
    name_es = models.CharField("name in Spanish", max_length=160, blank=True)
    wording_en = models.CharField(
        "wording in letters",
        max_length=300,
        blank=True,
        validators=[check_wording],
        help_text="Say what to do, never why. Write {amount} where the amount goes.",
    )
    wording_es = models.CharField(
        "wording in Spanish letters", max_length=300, blank=True, validators=[check_wording]
    )
    unit = models.CharField(
        max_length=10,
        choices=Unit,
        blank=True,
        help_text="Extra time and rest change the end of an exam.",
    )
    usual_amount = models.PositiveSmallIntegerField(null=True, blank=True)
    support = models.CharField("support in the ranking", max_length=3, blank=True)
    is_offered = models.BooleanField("offered in new plans", default=True)
    position = models.PositiveSmallIntegerField(default=1000, editable=False)

    class Meta:
        ordering = ["position", "name_en"]
        constraints = [
            models.UniqueConstraint(fields=["organisation", "code"], name="one_entry_a_code")
        ]

    def __str__(self) -> str:
        return self.name_en

    @property
    def is_told(self) -> bool:
        return self.kind != self.Kind.STUDY

    def name_in(self, language: str) -> str:
        return (self.name_es if language == Language.SPANISH else "") or self.name_en

    def wording_in(self, language: str, amount: int | None) -> str:
        """The only text that a plan contributes to a letter or to an exam's list."""
        wording = (self.wording_es if language == Language.SPANISH else "") or self.wording_en
        try:
            check_wording(wording)
        except ValidationError:
            return words(language)["letter"]["withheld"]
        return wording.replace(AMOUNT, str(amount))

    def clean(self) -> None:
        faults = {}
        if self.is_told and not self.wording_en:
            faults["wording_en"] = "Instructors are told of this, so it needs wording."
        for field in ("wording_en", "wording_es"):
            if (wording := getattr(self, field)) and (AMOUNT in wording) != bool(self.unit):
                faults[field] = "Write {amount} in the wording if, and only if, there is a unit."
        if self.unit in (self.Unit.EXTRA_TIME, self.Unit.REST) and self.kind != self.Kind.EXAM:
            faults["kind"] = "Extra time and rest are counted only in exams."
        if fault := self.fault_in(self.usual_amount):
            faults["usual_amount"] = fault
        if faults:
            raise ValidationError(faults)

    def fault_in(self, amount: int | None) -> str:
        if not self.unit:
            return "" if amount is None else "There is no unit, so there is no amount."
        most = self.MOST[self.unit]
        return "" if amount and 0 < amount <= most else f"Give an amount from 1 to {most}."
