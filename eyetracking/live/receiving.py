"""Taking batches. One is acknowledged only after the transaction that keeps it has committed."""

from dataclasses import asdict

import msgspec
from django.db import transaction
from django.db.models.functions import Least
from django.utils import timezone

from eyetracking import consent
from eyetracking.engine.formats.limits import MOST_SAMPLES
from eyetracking.live.batch import Batch, Source
from eyetracking.live.running import Running, packed
from eyetracking.models import LiveBatch, LiveFeed, RecordedTrial, Recording
from records.audit import log as audit
from records.consent.checks import lock_case
from records.errors import Refused
from records.links import services as links
from records.models import Link

CLOSED = "This token opens no recording: it has been finished, or the token replaced or closed."


class Closed(Refused):
    """The token, or the consent behind it, no longer holds."""


@transaction.atomic
def receive(link: Link, batch: Batch | None) -> LiveFeed:
    """Keep the batch, if there is one and it is new."""
    recording = Recording.objects.select_related("examinee").filter(pk=link.subject_id).first()
    if recording is None:
        raise Closed(CLOSED)
    lock_case(recording.examinee)
    # Finishing and withdrawal take the same lock, and close the link under it.
    if not links.still_open(LiveFeed.LINK, str(link.pk)) or consent.lacking(recording.examinee):
        raise Closed(CLOSED)
    feed = LiveFeed.objects.defer("layout").get(recording=recording)
    if batch:
        _take(feed, batch, recording)
    return feed


def _take(feed: LiveFeed, batch: Batch, recording: Recording) -> None:
    samples = packed(batch.seconds, batch.x, batch.y)
    if batch.number < feed.batch_count:
        if bytes(feed.batches.get(number=batch.number).samples) != samples:
            raise Refused(
                f"Batch {batch.number} has come before, with other samples. "
                "Is a second bridge running?"
            )
        return
    if batch.number > feed.batch_count:
        raise Refused(f"Batch {feed.batch_count} must come before batch {batch.number}.")
    if feed.source and msgspec.convert(feed.source, Source) != batch.source:
        raise Refused("The source differs from that of this recording's earlier batches.")
    if feed.sample_count + len(batch.seconds) > MOST_SAMPLES:
        raise Refused(f"A recording holds at most {MOST_SAMPLES:,} samples. Finish this one.")
    if not feed.batch_count:
        audit.record(None, "recording.fed", recording)
    _follow_trials(feed, batch)
    running = Running(**feed.running) if feed.running else Running(batch.number, batch.seconds[0])
    LiveBatch.objects.create(
        organisation_id=feed.organisation_id,
        feed=feed,
        number=batch.number,
        trial=feed.trial_count - 1,
        last_second=batch.seconds[-1],
        samples=samples,
        increments=running.take(samples),
    )
    feed.running, feed.source = asdict(running), msgspec.to_builtins(batch.source)
    feed.batch_count += 1
    feed.sample_count += len(batch.seconds)
    feed.trial_label, feed.last_second = batch.trial, batch.seconds[-1]
    feed.save()


def _follow_trials(feed: LiveFeed, batch: Batch) -> None:
    """Begin a trial if this batch does, and refine the offset between the two clocks."""
    feed.heard_at = timezone.now()
    offset = feed.heard_at.timestamp() - batch.seconds[-1]
    goes_on = feed.last_second is not None and batch.seconds[0] >= feed.last_second
    if goes_on and batch.trial == feed.trial_label:
        in_hand = RecordedTrial.objects.filter(
            recording=feed.recording_id, number=feed.trial_count - 1
        )
        in_hand.update(clock_offset=Least("clock_offset", offset))
        return
    if feed.trial_count == Recording.MOST_TRIALS:
        raise Refused(f"A recording holds at most {Recording.MOST_TRIALS} trials. Finish this one.")
    RecordedTrial.objects.create(
        organisation_id=feed.organisation_id,
        recording_id=feed.recording_id,
        number=feed.trial_count,
        clock_offset=offset,
    )
    feed.trial_count += 1
    feed.running = None
