from django.db import models

from eyetracking.recordings.models import Recording
from records.models import Record


class LiveFeed(Record):
    """A live recording so far. It goes, with its batches, once they are in the samples' file."""

    LINK = "gaze_samples"

    recording = models.OneToOneField(Recording, on_delete=models.CASCADE, related_name="feed")
    source = models.JSONField(null=True)
    batch_count = models.PositiveIntegerField(default=0)
    sample_count = models.PositiveIntegerField(default=0)
    trial_count = models.PositiveIntegerField(default=0)
    trial_label = models.PositiveIntegerField(null=True)  # the sender's, in its latest batch
    last_second = models.FloatField(null=True)  # on the tracker's clock
    heard_at = models.DateTimeField(null=True)
    running = models.JSONField(null=True)  # a `Running`, from a trial's or a text's start
    # Of a text that Lexiscope shows itself.
    layout = models.JSONField(null=True)
    shown_at = models.DateTimeField(null=True)
    hidden_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Live feed {self.reference}"


class LiveBatch(Record):
    feed = models.ForeignKey(
        LiveFeed, on_delete=models.CASCADE, related_name="batches", db_index=False
    )
    number = models.PositiveIntegerField()
    trial = models.PositiveIntegerField()  # as `RecordedTrial.number`
    last_second = models.FloatField()
    # Rows of doubles: seconds, x and y; and what the batch added to the scores, as `Increments`.
    samples = models.BinaryField()
    increments = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["feed", "number"], name="one_batch_a_number")
        ]

    def __str__(self) -> str:
        return f"Batch {self.number}"
