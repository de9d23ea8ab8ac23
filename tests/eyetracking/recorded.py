"""Set-ups and recordings for tests."""

from eyetracking.recordings.services import store_recording
from eyetracking.setups.services import setup_for
from tests.clinic import USUAL_PURPOSES


def reader(clinic, **details):
    """An examinee who has consented to eye tracking too."""
    return clinic.register(purposes=(*USUAL_PURPOSES, "eye_tracking"), **details)


def a_setup(clinic, *, format="table", rate_hz=60, text_name="The lighthouse"):
    return setup_for(
        text_name=text_name,
        language="en",
        tracker="Desk tracker",
        format=format,
        rate_hz=rate_hz,
        by=clinic.staff,
    )


def recorded(clinic, gaze, examinee=None, *, setup=None, rate_hz=60):
    """An accepted recording, whose jobs are left queued."""
    setup = setup or a_setup(clinic, format=gaze.format, rate_hz=rate_hz)
    return store_recording(examinee or reader(clinic), gaze, setup=setup, by=clinic.staff)
