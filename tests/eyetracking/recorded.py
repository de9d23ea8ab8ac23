"""Set-ups and recordings for tests."""

from dataclasses import replace

import numpy as np
from django.core.files.base import ContentFile

from demo.simulators import gaze as simulator
from eyetracking.models import Recording
from eyetracking.recordings.services import store_recording
from eyetracking.recordings.uploads import upload_recording
from eyetracking.setups import layouts, services
from tests.clinic import USUAL_PURPOSES
from tests.visiting import run_jobs

WORDS = simulator.lay_out()
LAYOUT = layouts.stored_form(WORDS, simulator.SCREEN)
HARD = "scraping"
HARDEST = f"1 {HARD} (line {next(word.line for word in WORDS if word.text == HARD) + 1})"


def reader(clinic, **details):
    """An examinee who has consented to eye tracking too."""
    return clinic.register(purposes=(*USUAL_PURPOSES, "eye_tracking"), **details)


def a_setup(clinic, *, format="Table", rate_hz=60, text_name="The lighthouse", layout=None):
    setup = services.setup_for(
        text_name=text_name,
        language="en",
        tracker="Desk tracker",
        format=format,
        rate_hz=rate_hz,
        by=clinic.staff,
    )
    if layout:
        services.set_layout(setup, layout, by=clinic.staff)
    return setup


def a_reading(*, seed=1, **options):
    """A simulated reader who gets stuck at one word."""
    stuck = [[word.text for word in WORDS].index(HARD)]
    gaze = simulator.simulate_reading(WORDS, seed=seed, hard_words=stuck, **options)
    return replace(gaze, format="Table")


def recorded(clinic, gaze, examinee=None, *, setup=None, rate_hz=60):
    """An accepted recording, whose jobs are left queued."""
    setup = setup or a_setup(clinic, format=gaze.format, rate_hz=rate_hz)
    return store_recording(examinee or reader(clinic), gaze, setup=setup, by=clinic.staff)


def uploaded(clinic, content, examinee=None):
    """A recording whose file has been read."""
    file = ContentFile(content.encode(), "reading.csv")
    recording = upload_recording(examinee or reader(clinic), file, by=clinic.staff)
    run_jobs()
    return Recording.objects.get(pk=recording.pk)


def same_samples(one, other):
    return len(one.trials) == len(other.trials) and all(
        np.array_equal(getattr(ours, axis), getattr(theirs, axis), equal_nan=True)
        for ours, theirs in zip(one.trials, other.trials, strict=True)
        for axis in ("seconds", "x", "y")
    )
