from datetime import date
from typing import TYPE_CHECKING

from django.core.files.base import File
from django.db import transaction

from eyetracking.models import RecordedTrial, Recording, Setup
from records.audit import log as audit
from records.consent.checks import require_consent
from records.consent.models import Purpose
from records.errors import Refused
from records.examinees.ages import exact_age_on
from records.examinees.models import BACKGROUND_FIELDS
from records.members.roles import require
from records.models import Examinee, Member
from screening.models import Sitting
from screening.sittings.models import Device
from screening.sittings.services import sittings_finished

if TYPE_CHECKING:
    from eyetracking.engine.gaze import Gaze


@transaction.atomic
def store_recording(
    examinee: Examinee, gaze: "Gaze", *, setup: Setup, taken_on: date | None = None, by: Member
) -> Recording:
    """Keep and accept gaze that has been read already."""
    import numpy as np

    from eyetracking.recordings.arrays import packed

    require(by, "gaze.record", examinee)
    require_consent(examinee, Purpose.EYE_TRACKING)
    rate = float(1 / np.median(np.diff(gaze.trials[0].seconds)))
    if mismatch := setup.mismatch(gaze.format, rate):
        raise Refused(mismatch, field="setup")
    taken_on = taken_on or by.organisation.today()
    born = examinee.date_of_birth
    sitting = Sitting.objects.create(
        organisation=by.organisation,
        examinee=examinee,
        test=setup.test,
        age=exact_age_on(taken_on, born) if born else None,
        taken_on=taken_on,
        device=Device.OTHER,
        **{name: getattr(examinee, name) for name in BACKGROUND_FIELDS},
    )
    recording = Recording.objects.create(
        organisation=by.organisation,
        examinee=examinee,
        setup=setup,
        sitting=sitting,
        state=Recording.State.ACCEPTED,
        taken_on=taken_on,
        recorded_by=by,
        samples_file=File(packed(gaze), "samples.npz"),
        format=gaze.format,
        rate_hz=rate,
    )
    RecordedTrial.objects.bulk_create(
        RecordedTrial(
            organisation=by.organisation, recording=recording, number=number, name=trial.name[:200]
        )
        for number, trial in enumerate(gaze.trials)
    )
    audit.record(by, "recording.accepted", recording)
    sittings_finished.send(Sitting, test=setup.test, sittings=[sitting])
    return recording
