"""Starting a live recording, showing its text, and making an ordinary recording of it."""

import secrets
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from eyetracking import consent
from eyetracking.models import LiveFeed, RecordedTrial, Recording, Setup
from eyetracking.recordings import keeping
from eyetracking.recordings.services import hold, new_recording
from records.audit import log as audit
from records.errors import Refused
from records.jobs import queueing as jobs
from records.jobs.running import Run
from records.links import services as links
from records.members.roles import require
from records.models import Examinee, Member

if TYPE_CHECKING:
    from eyetracking.engine.gaze import Gaze

TOKEN_HOURS = 3
State = Recording.State


@transaction.atomic
def start(examinee: Examinee, setup: Setup | None, *, by: Member) -> Recording:
    """Without a set-up, it is for the colour task."""
    require(by, "gaze.record", setup)
    recording = new_recording(examinee, State.LIVE, by=by)
    consent.require(examinee)
    if examinee.recordings.filter(state=State.LIVE).exists():
        raise Refused("This examinee has a live recording already. Finish or discard it first.")
    recording.setup, recording.for_colour = setup, setup is None
    recording.save()
    LiveFeed.objects.create(organisation=by.organisation, recording=recording)
    audit.record(by, "recording.begun", recording)
    return recording


@transaction.atomic
def bridge_command(recording: Recording, *, by: Member) -> str:
    """A command with a new token, which cannot be recovered later. Any earlier one is closed."""
    hold(recording, State.LIVE, by=by)
    links.close(LiveFeed.LINK, recording.pk)
    token = secrets.token_hex(24)  # never begins with a dash, which would make it an option
    links.keep(LiveFeed.LINK, recording, token, lifetime=timedelta(hours=TOKEN_HOURS))
    audit.record(by, "recording.linked", recording)
    return f"lexiscope gaze_bridge {settings.PUBLIC_URL}{reverse(LiveFeed.LINK)} {token}"


@transaction.atomic
def note_showing(recording: Recording, layout: dict[str, Any] | None, *, by: Member) -> None:
    """The text has appeared with this layout, so the running scores restart; or it has gone."""
    hold(recording, State.LIVE, by=by)
    feed = LiveFeed.objects.filter(recording=recording)
    if layout:
        feed.update(layout=layout, shown_at=timezone.now(), hidden_at=None, running=None)
        audit.record(by, "recording.laid_out", recording)
    else:
        feed.exclude(shown_at=None).filter(hidden_at=None).update(hidden_at=timezone.now())


@transaction.atomic
def finish(recording: Recording, *, by: Member) -> None:
    hold(recording, State.LIVE, by=by)
    if not recording.feed.batch_count:
        raise Refused("No gaze has arrived yet, so there is nothing to keep.")
    links.close(LiveFeed.LINK, recording.pk)
    recording.state = State.READING
    recording.save(update_fields=["state"])
    audit.record(by, "recording.finished", recording)
    jobs.enqueue(gather_batches, recording)


@jobs.job("Putting the recording together", permission="cases.read")
def gather_batches(run: Run) -> None:
    recording = keeping.subject_of(run)
    if recording is None or recording.state != State.READING:
        return
    feed, rows = recording.feed, list(recording.trials.all())
    gaze = _gaze_of(feed)
    for row, trial in zip(rows, gaze.trials, strict=True):
        _mark_showing(row, feed, *trial.seconds[[0, -1]].tolist())
    with keeping.keeping_samples(recording, gaze, rows, run.finishing):
        feed.delete()


def _gaze_of(feed: LiveFeed) -> "Gaze":
    from eyetracking.engine.gaze import Gaze, Trial
    from eyetracking.live.running import unpacked

    parts: list[list[bytes | memoryview]] = [[] for _ in range(feed.trial_count)]
    for trial, samples in feed.batches.order_by("number").values_list("trial", "samples"):
        parts[trial].append(samples)
    trials = tuple(Trial(*unpacked(part, 3).copy()) for part in parts)
    source: dict[str, Any] = feed.source or {}
    screen = tuple(source["screen"]) if source["screen"] else None
    return Gaze(source["format"], trials, source["units"], screen)


def _mark_showing(row: RecordedTrial, feed: LiveFeed, first: float, last: float) -> None:
    """Limit the trial to the time for which Lexiscope showed the text, if it did."""
    if feed.shown_at is None or row.clock_offset is None:
        return
    began = first + row.clock_offset
    start = feed.shown_at.timestamp() - began
    end = feed.hidden_at.timestamp() - began if feed.hidden_at else last - first
    row.layout, row.kept = feed.layout, start < last - first and end > 0
    if row.kept:
        row.start, row.end = round(max(start, 0), 2), round(end, 2) if end < last - first else None
