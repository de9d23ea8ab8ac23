from django.db import models
from django.urls import reverse

from records.models import Record
from screening.models import TestVersion

ITEMS = ("reading.text",)  # a set-up's test has one thing for a diagnostician to approve
# A tracker's measured rate strays from its nominal one, but never as far as the next usual rate.
RATE_TOLERANCE = 0.08
# As `Gaze.format` names them.
FORMATS = (
    "Gazepoint",
    "Tobii Pro Lab",
    "Tobii Studio",
    "EyeLink ASC",
    "SMI",
    "Pupil Core",
    "Pupil Cloud",
    "jsPsych WebGazer",
    "Table",
)


def is_coarse(format: str) -> bool:
    """Webcams and head-worn trackers miss by more than a word, however steady their gaze looks."""
    return format.startswith(("jsPsych", "Pupil"))


class Setup(Record):
    """One text, in one language, read on one tracker at one rate: the scope of a calibration."""

    test = models.OneToOneField(TestVersion, on_delete=models.PROTECT, related_name="gaze_setup")
    text_name = models.CharField("name of the text", max_length=60)
    tracker = models.CharField(max_length=40)
    format = models.CharField(max_length=40)
    rate_hz = models.PositiveSmallIntegerField("rate (Hz)")
    text = models.TextField(blank=True)  # for Lexiscope to show
    layout = models.JSONField(null=True)  # where its words stand on the screen

    class Meta:
        verbose_name = "eye-tracking set-up"
        ordering = ["text_name", "tracker", "rate_hz"]

    def __str__(self) -> str:
        return str(self.test)

    def get_absolute_url(self) -> str:
        return reverse("gaze_setup", args=[self.pk])

    def mismatch(self, format: str, rate_hz: float) -> str:
        """Why gaze of this format and rate does not belong here, if it does not."""
        if format != self.format:
            return f"This set-up is for {self.format} data, and the recording is {format} data."
        if abs(rate_hz - self.rate_hz) > RATE_TOLERANCE * self.rate_hz:
            return f"This set-up is for {self.rate_hz} Hz, and the recording has {rate_hz:.0f} Hz."
        return ""
