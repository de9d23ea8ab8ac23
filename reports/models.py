"""A report's models, and this app's others gathered for Django."""

from typing import Any

from django.db import models
from django.urls import reverse

from psychometrics.scores.wording import RANGE_NAMES
from records.files import private_file
from records.models import Examinee, Member, Organisation, Record
from records.wording import Language
from reports.delivery.bundles.models import Bundle, LeftOut
from reports.delivery.links.models import ReportLink
from reports.game.models import FollowUp
from reports.letterhead.models import Letterhead
from reports.work.models import Errand
from screening.models import Sitting

__all__ = [
    "Audience",
    "Bundle",
    "Edition",
    "Errand",
    "FollowUp",
    "LeftOut",
    "Letterhead",
    "Report",
    "ReportLink",
]


class Audience(models.TextChoices):
    PROFESSIONAL = "professional", "Professional version"
    FAMILY = "family", "Family version"


class Report(Record):
    """A sitting's report. A draft follows the record as it changes; signing freezes it."""

    class State(models.TextChoices):
        DRAFT = "draft"
        SIGNED = "signed"
        SUPERSEDED = "superseded"
        WITHDRAWN = "withdrawn"  # its sitting was voided

    sitting = models.ForeignKey(
        Sitting, on_delete=models.CASCADE, related_name="reports", db_index=False
    )
    version = models.PositiveSmallIntegerField(default=1)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    # Whether a draft belongs in the signing queue, which an archive's nameless rows would bury.
    listed = models.BooleanField(default=True)
    professional_language = models.CharField(max_length=2, choices=Language, default="en")
    # While empty, these follow the examinee and the organisation. Signing fills them.
    family_language = models.CharField(max_length=2, choices=Language, blank=True)
    paper = models.CharField(max_length=8, choices=Organisation.Paper, blank=True)
    comment = models.TextField(blank=True)
    family_comment = models.TextField(blank=True)  # takes the comment's place for the family
    override_range = models.CharField(max_length=10, choices=RANGE_NAMES, blank=True)
    overridden_range = models.CharField(max_length=10, choices=RANGE_NAMES, blank=True)
    override_reason = models.TextField(blank=True)
    advice_edits = models.JSONField(default=list)  # of `contents.advice_edits.Edit`
    correction_reason = models.TextField(blank=True)
    content = models.JSONField(default=dict)  # the findings and advice, frozen at signing
    signed_by = models.ForeignKey(
        Member, on_delete=models.PROTECT, null=True, related_name="+", db_index=False
    )
    signed_at = models.DateTimeField(null=True)
    shared_at = models.DateTimeField(null=True)  # with the disability office

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sitting", "version"], name="one_report_a_version"),
            models.UniqueConstraint(
                fields=["sitting", "state"],
                condition=models.Q(state__in=["draft", "signed"]),
                name="one_draft_and_one_signed",
            ),
            models.CheckConstraint(
                condition=models.Q(state="draft", signed_by=None, shared_at=None)
                | (~models.Q(state="draft") & ~models.Q(paper="") & ~models.Q(signed_by=None)),
                name="signed_report_is_frozen",
            ),
        ]
        indexes = [
            # Without its condition, SQLite would read all of this to find one sitting's reports.
            models.Index(
                fields=["organisation", "state", "-signed_at"],
                condition=models.Q(signed_at__isnull=False),
                name="reports_by_state",
            ),
            models.Index(
                fields=["organisation", "created_at"],
                condition=models.Q(signed_at__isnull=True, listed=True),
                name="listed_drafts",
            ),
            *(
                models.Index(
                    fields=["organisation", f"-{event}_at"],
                    condition=models.Q(**{f"{event}_at__isnull": False}),
                    name=f"{event}_reports",
                )
                for event in ("signed", "shared")
            ),
        ]

    def __str__(self) -> str:
        return f"Report {self.reference}"

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.pk])

    @classmethod
    def draft_of(cls, sitting: Sitting, **fields: Any) -> "Report":
        fields = {"listed": not sitting.examinee.unnamed} | fields
        return cls(organisation_id=sitting.organisation_id, sitting=sitting, **fields)

    @property
    def examinee(self) -> Examinee:
        return self.sitting.examinee

    @property
    def is_draft(self) -> bool:
        return self.state == self.State.DRAFT

    @property
    def paper_size(self) -> str:
        return self.paper or self.organisation.paper

    def language_for(self, audience: str) -> str:
        if audience == Audience.PROFESSIONAL:
            return self.professional_language
        wanted = (self.family_language, self.examinee.first_language)
        known = next((code for code in wanted if code in Language.values), "")
        return known or ("es" if self.sitting.test.language == "es" else "en")

    def comment_for(self, audience: str) -> str:
        return (audience == Audience.FAMILY and self.family_comment) or self.comment


class Edition(Record):
    """A report as one audience reads it. A draft has one only to keep its latest PDF."""

    report = models.ForeignKey(
        Report, on_delete=models.CASCADE, related_name="editions", db_index=False
    )
    audience = models.CharField(max_length=12, choices=Audience)
    html = models.TextField(blank=True)  # frozen at signing
    pdf = private_file()
    pdf_digest = models.CharField(max_length=64, blank=True)  # of the page that the PDF shows

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["report", "audience"], name="one_edition_an_audience")
        ]

    def __str__(self) -> str:
        return self.get_audience_display()
