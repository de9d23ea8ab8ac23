"""Recordings of gaze, their set-ups, and the live view."""

from dataclasses import replace

from eyetracking.engine.analysis import between
from eyetracking.live.services import start
from eyetracking.recordings.services import reopen
from eyetracking.setups.services import set_text
from tests.access.rows import CLINICAL, button, form, page
from tests.eyetracking.recorded import a_reading, a_setup, reader, recorded

TABLE = {
    "recordings": page(CLINICAL),
    "recording_upload": form(CLINICAL, "gaze_reader"),
    "recording_start": form(CLINICAL, "gaze_reader"),
    "recording": form(CLINICAL, "gaze_accepted"),
    "recording_columns": form(CLINICAL, "gaze_previewed"),
    "recording_setup_add": form(CLINICAL, "gaze_previewed"),
    "recording_reopen": form(CLINICAL, "gaze_accepted", reason="Wrong marks"),
    "recording_discard": form(CLINICAL, "gaze_previewed"),
    "recording_marks": form(CLINICAL, "gaze_previewed", "gaze_trial", start=1),
    "recording_replay": page(CLINICAL, "gaze_accepted", "gaze_trial"),
    "recording_words": form(CLINICAL, "gaze_accepted", "gaze_trial"),
    "recording_live": page(CLINICAL, "gaze_live"),
    "recording_watch": page(CLINICAL, "gaze_live"),
    "recording_command": button(CLINICAL, "gaze_live"),
    "recording_show": form(CLINICAL, "gaze_live"),
    "recording_finish": button(CLINICAL, "gaze_live"),
    "gaze_setup_add": form(CLINICAL),
    "gaze_setup": page(CLINICAL, "gaze_setup"),
    "gaze_setup_text": form(CLINICAL, "gaze_setup", text="Another text"),
    "gaze_setup_words": form(CLINICAL, "gaze_setup"),
    "gaze_setup_show": form(CLINICAL, "gaze_setup"),
}
NOT_BY_ROLE = {"gaze_samples": ((), 401)}


def records(clinic, known):
    examinee, setup, gaze = reader(clinic), a_setup(clinic), a_reading()
    gaze = replace(gaze, trials=(between(gaze.trials[0], 0, 6),))
    set_text(setup, "A short text", by=clinic.staff)
    accepted, previewed = (recorded(clinic, gaze, examinee, setup=setup) for _ in range(2))
    reopen(previewed, reason="Wrong marks", by=clinic.staff)
    return {
        "gaze_reader": examinee,
        "gaze_setup": setup,
        "gaze_accepted": accepted,
        "gaze_previewed": previewed,
        "gaze_live": start(examinee, setup, by=clinic.staff),
        "gaze_trial": 0,
    }
