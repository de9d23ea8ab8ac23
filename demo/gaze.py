"""Simulated recordings for the demonstration, made through the ordinary services."""

from collections.abc import Iterable
from dataclasses import replace

from demo.simulators import gaze as simulator
from eyetracking.models import Recording, Setup
from eyetracking.recordings.services import store_recording
from eyetracking.setups import layouts, services
from records.models import Examinee, Member

HARD_WORDS = ("scraping", "afternoon,", "curious", "heron")


def demonstration_setup(*, by: Member) -> Setup:
    setup = services.setup_for(
        text_name="The wooden boat",
        language="en",
        tracker="Simulated tracker",
        format="Table",
        rate_hz=60,
        by=by,
    )
    if not setup.text:
        services.set_text(setup, simulator.TEXT, by=by)
        layout = layouts.stored_form(simulator.lay_out(), simulator.SCREEN)
        services.set_layout(setup, layout, by=by)
    return setup


def seed_recordings(readers: Iterable[tuple[Examinee, float]], *, by: Member) -> list[Recording]:
    """An accepted reading for each examinee, from fluent (0) to struggling (1).

    Each needs consent to screening and to eye tracking.
    """
    setup, words = demonstration_setup(by=by), simulator.lay_out()
    hard = [place for place, word in enumerate(words) if word.text in HARD_WORDS]
    recordings = []
    for seed, (examinee, difficulty) in enumerate(readers):
        gaze = simulator.simulate_reading(
            words,
            seed=seed,
            difficulty=difficulty,
            hard_words=hard[: round(difficulty * len(hard))],
        )
        recordings.append(
            store_recording(examinee, replace(gaze, format=setup.format), setup=setup, by=by)
        )
    return recordings
