"""From a preview to a sitting, and back.

A score is never overwritten, so nothing that it rests on changes while a recording is accepted.
Reopening voids the sitting, and accepting again makes a new one with a score of its own.
"""

from datetime import date
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import F

from eyetracking import consent
from eyetracking.models import RecordedTrial, Recording, Setup
from eyetracking.recordings import keeping
from records import files
from records.audit import log as audit
from records.consent.checks import lock_case
from records.errors import Refused
from records.examinees.ages import exact_age_on
from records.examinees.models import BACKGROUND_FIELDS
from records.jobs import queueing as jobs
from records.jobs.running import Run
from records.members.roles import require
from records.models import Examinee, Member
from screening.models import Sitting
from screening.sittings.models import Device
from screening.sittings.services import sittings_finished, void_sitting

if TYPE_CHECKING:
    from eyetracking.engine.gaze import Gaze

State = Recording.State


def new_recording(
    examinee: Examinee, state: str, *, taken_on: date | None = None, by: Member
) -> Recording:
    """A recording that is not yet saved."""
    require(by, "gaze.record", examinee)
    consent.check(examinee)
    today = by.organisation.today()
    taken_on = taken_on or today
    if taken_on > today:
        raise Refused("This date is in the future.", field="taken_on")
    if examinee.date_of_birth and taken_on < examinee.date_of_birth:
        raise Refused("This is before the examinee was born.", field="taken_on")
    return Recording(
        organisation=by.organisation,
        examinee=examinee,
        state=state,
        taken_on=taken_on,
        recorded_by=by,
    )


def store_recording(
    examinee: Examinee, gaze: "Gaze", *, setup: Setup, taken_on: date | None = None, by: Member
) -> Recording:
    """Keep and accept gaze that has been read already."""
    from eyetracking.recordings.marks import rows_for

    recording = new_recording(examinee, State.READING, taken_on=taken_on, by=by)
    recording.setup = setup
    with keeping.keeping_samples(recording, gaze, rows_for(recording, gaze), transaction.atomic):
        accept(recording, setup, by=by)
    return recording


def hold(recording: Recording, *states: str, by: Member) -> None:
    """Begin a change that needs one of these states, inside the caller's transaction."""
    require(by, "gaze.record", recording)
    consent.require(recording.examinee)
    if not Recording.objects.filter(pk=recording.pk, state__in=states).exists():
        raise Refused("This recording has moved on since the page was opened.")
    recording.refresh_from_db()


@transaction.atomic
def accept(recording: Recording, setup: Setup, *, by: Member) -> None:
    hold(recording, State.PREVIEW, by=by)
    require(by, "gaze.record", setup)
    if recording.for_colour:
        raise Refused("This gaze is from the colour task, so it belongs to no set-up's text.")
    if not recording.measured:
        raise Refused("The recording is being measured again. Wait a moment.")
    if not recording.results["used"]:
        raise Refused("No trial of this recording can be used.")
    if mismatch := setup.mismatch(recording.format, recording.results["rate_hz"]):
        raise Refused(mismatch, field="setup")
    examinee, born = recording.examinee, recording.examinee.date_of_birth
    background = recording.sitting or examinee
    recording.sitting = Sitting.objects.create(
        organisation=by.organisation,
        examinee=examinee,
        test=setup.test,
        age=exact_age_on(recording.taken_on, born) if born else None,
        taken_on=recording.taken_on,
        device=Device.OTHER,
        **{name: getattr(background, name) for name in BACKGROUND_FIELDS},
    )
    another_layout = setup.layout != (recording.setup.layout if recording.setup else None)
    recording.setup, recording.state = setup, State.ACCEPTED
    files.drop(recording.upload)
    recording.save(update_fields=["sitting", "setup", "state", "upload"])
    if another_layout:
        measure_again(recording)
    audit.record(by, "recording.accepted", recording)
    sittings_finished.send(Sitting, test=setup.test, sittings=[recording.sitting])


@transaction.atomic
def reopen(recording: Recording, *, reason: str, by: Member) -> None:
    hold(recording, State.ACCEPTED, by=by)
    if not (recording.usable and recording.sitting):
        raise Refused("This recording has been voided.")
    void_sitting(recording.sitting, reason=f"Reopened: {reason}", by=by)
    recording.state = State.PREVIEW
    recording.save(update_fields=["state"])
    audit.record(by, "recording.reopened", recording)


@transaction.atomic
def discard(recording: Recording, *, by: Member) -> None:
    require(by, "gaze.record", recording)
    lock_case(recording.examinee)
    if current := Recording.objects.filter(pk=recording.pk).first():
        if current.state == State.ACCEPTED:
            raise Refused("This recording has been accepted. Void it instead.")
        keeping.erase(current, by=by)


@transaction.atomic
def set_marks(
    trial: RecordedTrial, *, start: float | None, end: float | None, kept: bool, by: Member
) -> None:
    hold(trial.recording, State.PREVIEW, by=by)
    if start and start >= trial.seconds:
        raise Refused(f"The trial lasts {trial.seconds:.1f} s.", field="start")
    if end is not None and end <= (start or 0):
        raise Refused("The end must come after the start.", field="end")
    trial.start, trial.end, trial.kept = start, end, kept
    trial.save(update_fields=["start", "end", "kept"])
    audit.record(by, "recording.marked", trial.recording)
    measure_again(trial.recording)


@transaction.atomic
def set_trial_layout(trial: RecordedTrial, layout: dict[str, Any], *, by: Member) -> None:
    """Give one trial words of its own. They name places, and change no score."""
    require(by, "gaze.record", trial)
    consent.require(trial.recording.examinee)
    trial.layout = layout
    trial.save(update_fields=["layout"])
    audit.record(by, "recording.laid_out", trial.recording)
    measure_again(trial.recording)


def measure_again(recording: Recording) -> None:
    Recording.objects.filter(pk=recording.pk).update(measured=False, revision=F("revision") + 1)
    jobs.enqueue(measure_recording, recording)


@jobs.job("Measuring the gaze", permission="cases.read")
def measure_recording(run: Run) -> None:
    from eyetracking.recordings.measuring import measure

    recording = keeping.subject_of(run)
    if recording is None or recording.measured or not recording.samples_file:
        return
    rows = list(recording.trials.defer("results", "replay"))
    measure(recording, recording.gaze(), rows)
    with run.finishing():
        consent.require(recording.examinee)
        # After a later change, the job that it queued has the last word.
        unchanged = Recording.objects.filter(pk=recording.pk, revision=recording.revision)
        if unchanged.update(measured=True, results=recording.results):
            RecordedTrial.objects.bulk_update(rows, ["quality", "results", "replay"], batch_size=50)
