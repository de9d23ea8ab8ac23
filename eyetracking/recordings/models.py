from dataclasses import replace
from typing import TYPE_CHECKING

from django.db import models
from django.urls import reverse

from eyetracking.setups.models import Setup
from records.files import private_file
from records.models import Examinee, Member, Record
from screening.models import Sitting

if TYPE_CHECKING:
    from eyetracking.engine.gaze import Gaze, Trial


class Recording(Record):
    """An examinee's gaze while reading. Once accepted, it is a sitting of its set-up's test."""

    class State(models.TextChoices):
        LIVE = "live", "Live"
        READING = "reading", "Being read"
        COLUMNS = "columns", "Columns to choose"
        REFUSED = "refused", "Could not be read"
        PREVIEW = "preview", "To check"
        ACCEPTED = "accepted", "Accepted"

    examinee = models.ForeignKey(Examinee, on_delete=models.CASCADE, related_name="recordings")
    setup = models.ForeignKey(Setup, on_delete=models.PROTECT, null=True, related_name="+")
    sitting = models.OneToOneField(
        Sitting, on_delete=models.CASCADE, null=True, related_name="recording"
    )
    state = models.CharField(max_length=10, choices=State)
    taken_on = models.DateField()
    recorded_by = models.ForeignKey(Member, on_delete=models.PROTECT, related_name="+")
    samples_file = private_file()
    format = models.CharField(max_length=40, blank=True)
    rate_hz = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"Recording {self.reference}"

    def get_absolute_url(self) -> str:
        return reverse("recording", args=[self.pk])

    def gaze(self) -> "Gaze":
        """Every sample. The start and end marks are in `trials`."""
        from eyetracking.recordings.arrays import unpacked

        with self.samples_file.storage.open(self.samples_file.name) as file:
            return unpacked(file)

    def reading(self) -> "Gaze":
        """What is measured and scored: the trials that staff kept, each between its marks."""
        gaze = self.gaze()
        kept = (row.cut(gaze.trials[row.number]) for row in self.trials.all() if row.kept)
        return replace(gaze, trials=tuple(kept))


class RecordedTrial(Record):
    """One trial of a recording, with its marks in seconds from its first sample."""

    recording = models.ForeignKey(
        Recording, on_delete=models.CASCADE, related_name="trials", db_index=False
    )
    number = models.PositiveIntegerField()  # its place in `Gaze.trials`
    name = models.CharField(max_length=200, blank=True)
    kept = models.BooleanField(default=True)
    start = models.FloatField(null=True)
    end = models.FloatField(null=True)
    layout = models.JSONField(null=True)  # its own, in place of the set-up's

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["recording", "number"], name="one_row_a_trial")
        ]

    def __str__(self) -> str:
        return self.name or f"Trial {self.number + 1}"

    def cut(self, trial: "Trial") -> "Trial":
        since = trial.seconds - trial.seconds[:1]
        first = None if self.start is None else since.searchsorted(self.start)
        last = None if self.end is None else since.searchsorted(self.end, side="right")
        part = slice(first, last)
        return replace(trial, seconds=trial.seconds[part], x=trial.x[part], y=trial.y[part])
