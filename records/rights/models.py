"""The register holds no free text, so that it names nobody once they are erased."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from records.examinees.models import Examinee
from records.files import private_file
from records.members.models import Member
from records.organisations.models import REFERENCE_LENGTH, Record


class Side(models.TextChoices):
    """Who, besides the person, may see a record."""

    CLINIC = "clinic", "The clinic's records"
    OFFICE = "office", "The disability office's records"
    NEITHER = "neither", "Other records"


class Erasure(Record):
    """That some people were erased, and the files that are still to go."""

    people = models.PositiveIntegerField()
    files = models.JSONField(default=list)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Erasure {self.reference}"


class DataRequest(Record):
    """Someone's request about their data."""

    class Kind(models.TextChoices):
        COPY = "copy", "A copy of their data"
        ERASURE = "erasure", "Erasure"
        OTHER = "other", "A correction, a restriction or an objection"

    class Asker(models.TextChoices):
        PERSON = "person", "The person"
        GUARDIAN = "guardian", "A guardian"
        AGENT = "agent", "Someone with their written authority"

    class Outcome(models.TextChoices):
        MET = "met", "Done as asked"
        NOTHING_HELD = "nothing_held", "Told that nothing is held"
        WITHDRAWN = "withdrawn", "Withdrawn, or entered by mistake"
        MUST_KEEP = "must_keep", "Refused: the records must be kept"
        NO_RIGHT = "no_right", "Refused: the asker has no right to it"
        EXCESSIVE = "excessive", "Refused: unfounded or excessive"

    examinee = models.ForeignKey(Examinee, on_delete=models.SET_NULL, null=True, related_name="+")
    case = models.CharField(max_length=REFERENCE_LENGTH, blank=True)  # as the audit log has it
    # Whose records there were, so that the register tells neither side of the other's people.
    in_clinic = models.BooleanField(default=True)
    in_office = models.BooleanField(default=True)
    kind = models.CharField("what is asked for", max_length=10, choices=Kind)
    asked_by = models.CharField("who asks", max_length=10, choices=Asker)
    received_on = models.DateField()
    due_on = models.DateField()
    extended = models.BooleanField(default=False)
    outcome = models.CharField(max_length=14, choices=Outcome, blank=True)
    closed_on = models.DateField(null=True)
    erasure = models.ForeignKey(Erasure, on_delete=models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Request {self.reference}"

    def get_absolute_url(self) -> str:
        return reverse("data_request", args=[self.pk])

    @property
    def overdue(self) -> bool:
        return not self.outcome and self.due_on < timezone.localdate()


class Copy(Record):
    """Everything about one person, for a short time."""

    examinee = models.ForeignKey(Examinee, on_delete=models.CASCADE, related_name="+")
    request = models.ForeignKey(DataRequest, on_delete=models.CASCADE, related_name="copies")
    expires_at = models.DateTimeField()
    file = private_file()
    sent_to = models.EmailField(blank=True)
    fetched_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "copy of data"

    def __str__(self) -> str:
        return f"Copy {self.reference}"


class CopyPart(Record):
    """What a member can hand over: one side's share of a copy or, with no side, the whole."""

    copy = models.ForeignKey(Copy, on_delete=models.CASCADE, related_name="parts")
    side = models.CharField(max_length=10, choices=Side, blank=True)
    name = models.CharField(max_length=255)  # as that side knows the person
    file = private_file()
    fetched_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.get_side_display() or "Everything"


class Hold(Record):
    """While it stands, the examinee is erased neither on request nor by retention."""

    class Reason(models.TextChoices):
        CLAIM = "claim", "A complaint or a legal claim"
        LAW = "law", "The law requires longer keeping"
        CARE = "care", "They are still being helped"

    examinee = models.ForeignKey(Examinee, on_delete=models.CASCADE, related_name="+")
    reason = models.CharField(max_length=10, choices=Reason)
    placed_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return self.get_reason_display()


class RetentionPolicy(Record):
    years = models.PositiveSmallIntegerField(
        "Years after the last activity",
        validators=[MinValueValidator(1), MaxValueValidator(50)],
        help_text="Such as a sitting, a consent, a signed report or a support plan.",
    )
    until_age = models.PositiveSmallIntegerField(
        "And at least until the age of",
        default=25,
        validators=[MaxValueValidator(50)],
        help_text="Without a date of birth, only the years count.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation"], name="one_retention")]

    def __str__(self) -> str:
        return "Retention periods"


class ResearchExport(Record):
    """That data was made ready for researchers. It outlives its file."""

    recipient = models.CharField(
        "who it is for", max_length=200, help_text="The study, and who is responsible for it."
    )
    made_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    people = models.PositiveIntegerField(null=True)  # once it is made

    def __str__(self) -> str:
        return f"Research export {self.reference}"


class ResearchFile(Record):
    """It knows who is in it, but not which row is whose."""

    export = models.OneToOneField(ResearchExport, on_delete=models.CASCADE, related_name="made")
    file = private_file()
    examinees = models.ManyToManyField(Examinee, related_name="+")
    sources = models.JSONField(default=list)  # ids of what was read, to check again at download
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Research file {self.reference}"
