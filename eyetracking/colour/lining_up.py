"""Lining a recording up with a colour sitting, so that each passage becomes a trial of it.

The samples stay as they came. `Recording.alignment` says how to cut them:

    clocks   what to add to each original trial's clock, to count from the first sample
    unix     the first sample's time, which is Unix time if the gaze is live, and in some files
    unbroken whether the trials' clocks are known against each other
    spans    each passage's start and end; `start` is the first passage's, in or out of the gaze
    source   "pattern" with its `correlation`, "clocks" or "staff"; or else there is a `fault`
    trace    the whole recording, of `seconds`, as it is drawn
"""

from itertools import pairwise
from typing import TYPE_CHECKING, Any

from django.db import transaction

from eyetracking import consent
from eyetracking.colour.rounds import Passage, rounds_of
from eyetracking.models import RecordedTrial, Recording
from eyetracking.recordings import keeping
from eyetracking.recordings.services import hold
from records import files
from records.audit import log as audit
from records.errors import Refused
from records.jobs import queueing as jobs
from records.jobs.running import Run
from records.models import Member
from screening.models import Sitting, TestVersion

if TYPE_CHECKING:
    from eyetracking.engine.colour.alignment import Shown
    from eyetracking.engine.gaze import Gaze, Trial

State = Recording.State
LEAST_COVERED = 0.9  # of a passage's time
RESTARTS = (
    "The tracker's clock restarts or leaps in this file, so the time between its parts is unknown. "
    "Export one unbroken recording."
)
NOT_FOUND = (
    "The passages could not be found in this gaze. Check that it is this examinee's, and from "
    "this sitting. If it is, enter when the first passage appeared."
)
OUTSIDE = "With this start, no passage falls within the recording."


@transaction.atomic
def line_up(
    recording: Recording, sitting: Sitting, *, start: float | None = None, by: Member
) -> None:
    """`start` is when the first timed passage appeared, in seconds from the first sample."""
    hold(recording, State.PREVIEW, State.COLOUR, by=by)
    if recording.sitting_id:
        raise Refused("This recording has been used as the reading of another text.")
    theirs = recording.examinee.sittings.filter(test__kind=TestVersion.Kind.COLOUR)
    if not theirs.filter(pk=sitting.pk).exists():
        raise Refused("This is not a finished colour task of this examinee.", field="sitting")
    if not any(each.showing for each in rounds_of(sitting).passages):
        raise Refused("No passage of this sitting was timed.", field="sitting")
    recording.for_colour, recording.colour_sitting, recording.setup = True, sitting, None
    recording.state, recording.measured = State.PREVIEW, False
    recording.revision += 1
    recording.save()
    audit.record(by, "recording.lined_up", recording)
    jobs.enqueue(place_passages, recording, start=start, revision=recording.revision)


@transaction.atomic
def use(recording: Recording, *, by: Member) -> None:
    """Staff's word that the passages are where the trace shows them."""
    hold(recording, State.PREVIEW, by=by)
    if not (recording.alignment and recording.measured and recording.results["used"]):
        raise Refused("No passage of this recording can be used yet.")
    recording.state = State.COLOUR
    files.drop(recording.upload)
    recording.save(update_fields=["state", "upload"])
    audit.record(by, "recording.accepted", recording)


@jobs.job("Lining the gaze up with the passages", permission="cases.read")
def place_passages(run: Run) -> None:
    from eyetracking.engine.colour.timeline import cut
    from eyetracking.recordings import measuring

    recording, revision = keeping.subject_of(run), run.job.arguments["revision"]
    if recording is None or recording.colour_sitting is None or recording.revision != revision:
        return
    gaze = recording.samples()
    timed = [each for each in rounds_of(recording.colour_sitting).passages if each.showing]
    lined, placed = _alignment(recording, gaze, timed, run.job.arguments["start"])
    rows = [
        RecordedTrial(
            organisation_id=recording.organisation_id,
            recording=recording,
            number=number,
            name=passage.name,
            layout=_layout(passage),
        )
        for number, passage in enumerate(placed)
    ]
    by_passage = cut(gaze, lined["clocks"], lined["spans"])
    measuring.describe(recording, by_passage, rows)
    measuring.measure(recording, by_passage, rows)
    with run.finishing():
        consent.require(recording.examinee)
        unchanged = Recording.objects.filter(pk=recording.pk, revision=revision)
        if unchanged.update(measured=True, results=recording.results, alignment=lined):
            recording.trials.all().delete()
            RecordedTrial.objects.bulk_create(rows)


def _alignment(
    recording: Recording, gaze: "Gaze", timed: list[Passage], start: float | None
) -> tuple[dict[str, Any], list[Passage]]:
    """The alignment, and the passages that the gaze covers."""
    from eyetracking.engine.colour import alignment, timeline
    from eyetracking.recordings.curves import trace_of

    clocks = recording.alignment or _clocks(recording, gaze)
    lined: dict[str, Any] = {name: clocks[name] for name in ("clocks", "unix", "unbroken")}
    lined["spans"] = []
    whole = timeline.joined(gaze, lined["clocks"])
    if not lined["unbroken"] or whole.duration > alignment.LONGEST:
        return lined | {"fault": RESTARTS}, []
    lined |= {"trace": trace_of(whole), "seconds": whole.duration}
    began, shown = _times(timed)
    by_clocks = began - lined["unix"]
    if start is not None:
        lined |= {"source": "staff", "start": start}
    elif match := alignment.find(whole.seconds, whole.y, list(shown.values())):
        lined |= {"source": "pattern", "start": match.start, "correlation": match.correlation}
    elif _spans(whole, shown, by_clocks):
        lined |= {"source": "clocks", "start": by_clocks}
    else:
        return lined | {"fault": NOT_FOUND}, []
    spans = _spans(whole, shown, lined["start"])
    lined |= {"spans": list(spans.values()), "fault": "" if spans else OUTSIDE}
    return lined, [each for each in timed if each.name in spans]


def _clocks(recording: Recording, gaze: "Gaze") -> dict[str, Any]:
    """A live trial's clock is known against the server's. A file's may be Unix time itself."""
    offsets = [row or 0 for row in recording.trials.values_list("clock_offset", flat=True)]
    edges = [
        (trial.seconds[[0, -1]] + offset).tolist()
        for trial, offset in zip(gaze.trials, offsets, strict=True)
        if trial.samples
    ]
    unix = min(first for first, _ in edges)
    unbroken = any(offsets) or all(one[1] <= later[0] for one, later in pairwise(edges))
    return {"clocks": [offset - unix for offset in offsets], "unix": unix, "unbroken": unbroken}


def _times(timed: list[Passage]) -> tuple[float, dict[str, "Shown"]]:
    """The first passage's Unix time, and each one's from then. Another day's are left out."""
    from eyetracking.engine.colour.alignment import LONGEST, Shown

    starts = [(each.showing or {})["at"] / 1000 for each in timed]
    shown = {}
    for each, at in zip(timed, starts, strict=True):
        if each.answer and each.answer.seconds and 0 <= (start := at - starts[0]) < LONGEST:
            spent = max(each.answer.spent_ms / 1000, each.answer.seconds)
            shown[each.name] = Shown(start, start + each.answer.seconds, start + spent)
    return starts[0], shown


def _spans(whole: "Trial", shown: dict[str, "Shown"], start: float) -> dict[str, list[float]]:
    """Those that the samples cover. A part of a passage would score better than the whole."""
    spans = {}
    for name, each in shown.items():
        span = [start + each.start, start + each.end]
        within = whole.seconds[slice(*whole.seconds.searchsorted(span))]
        if within.size and within[-1] - within[0] >= LEAST_COVERED * (each.end - each.start):
            spans[name] = span
    return spans


def _layout(passage: Passage) -> dict[str, Any] | None:
    from eyetracking.setups import layouts

    showing = passage.showing or {}
    pairs = zip(passage.item.text.split(), showing["boxes"], strict=True)
    try:
        return layouts.checked({"screen": showing["screen"], "words": [[w, *b] for w, b in pairs]})
    except ValueError:
        return None  # the scores need no layout
