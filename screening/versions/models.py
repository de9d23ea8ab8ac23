from django.db import models
from django.urls import reverse

from records.consent.models import Purpose
from records.files import private_file
from records.languages import language_choices
from records.models import Member, Record


class TestVersion(Record):
    """A test in one language.

    One that is taken in the browser has content, which never changes. An imported one is known
    only by its items' names, and can gain more.
    """

    __test__ = False  # tells pytest that this is no test case

    class Kind(models.TextChoices):
        """Each kind but the colour task is also the name of the method that calibrates it."""

        BATTERY = "battery", "Battery"
        GAME = "game", "Game"
        COLOUR = "colour", "Colour task"
        GAZE = "gaze", "Reading with an eye tracker"
        SUPPORTS = "supports", "Study questionnaire"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.BATTERY)
    name = models.CharField(max_length=120)
    language = models.CharField(max_length=8, choices=language_choices)
    items = models.JSONField(default=list)  # `<subtest>.<item>`, in the order given
    content_file = private_file()  # a ZIP of its folder

    class Meta:
        ordering = ["kind", "language", "name"]
        constraints = [
            models.UniqueConstraint(
                fields=["organisation", "name", "language"], name="one_test_a_name_and_language"
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.get_language_display()})"

    def get_absolute_url(self) -> str:
        return reverse("test", args=[self.pk])

    def subtests(self) -> dict[str, list[str]]:
        grouped: dict[str, list[str]] = {}
        for name in self.items:
            subtest, _, item = name.partition(".")
            grouped.setdefault(subtest, []).append(item)
        return grouped

    @property
    def rated(self) -> bool:
        """Whether diagnosticians rate its sittings, each of which can then have a report."""
        return self.kind == self.Kind.BATTERY

    @property
    def purposes(self) -> list[Purpose]:
        """The consents that any use of its sittings needs."""
        return [Purpose.SCREENING, *[Purpose.EYE_TRACKING] * (self.kind == self.Kind.GAZE)]

    @property
    def playable(self) -> bool:
        return bool(self.content_file)

    def open_flags(self) -> "models.QuerySet[ItemFlag]":
        return self.flags.filter(cleared_by=None).order_by("item")

    def approved_items(self) -> set[str]:
        approved = {item for approval in self.approvals.all() for item in approval.items}
        return approved - set(self.open_flags().values_list("item", flat=True))


class ItemApproval(Record):
    """A diagnostician's word that these items are fit for screening."""

    test = models.ForeignKey(TestVersion, on_delete=models.CASCADE, related_name="approvals")
    items = models.JSONField()
    approved_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"Approval of {len(self.items)} items"


class ItemFlag(Record):
    """A diagnostician's doubt about an item, which is not approved until the flag is cleared."""

    test = models.ForeignKey(TestVersion, on_delete=models.CASCADE, related_name="flags")
    item = models.CharField(max_length=100)
    note = models.CharField(max_length=500)
    raised_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    cleared_by = models.ForeignKey(Member, on_delete=models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Flag on {self.item}"
