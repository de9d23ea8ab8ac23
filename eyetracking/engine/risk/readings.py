"""What the model and its evidence take from a person's recordings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eyetracking.engine.analysis import SHORTEST_TRIAL, TrialAnalysis, analyse, between
from eyetracking.engine.events import Fixations, find_fixations
from eyetracking.engine.gaze import Gaze, Trial
from eyetracking.engine.measures import MEASURES, reading_measures
from eyetracking.engine.scores import RATES
from psychometrics.engine.arrays import Floats

# Averages and shares only: a count or a total would learn how long the recording is.
PREDICTORS = ("fixation_ms", "forward_length", "regression_share")
OPENING = 15.0  # seconds of each trial's reading; later, a quick reader is looking about
PAPER = {
    **{name: measure.label for name, measure in MEASURES.items() if name.startswith("score_")},
    "trial_seconds": "Reading time, as the trial's length",
}


class Unusable(ValueError):
    """A recording that cannot be scored. The message says why."""


@dataclass(frozen=True)
class Reading:
    """One usable recording: for each trial, its opening's fixations and a row of `PAPER`."""

    format: str
    rate_hz: float
    openings: tuple[Fixations, ...]
    paper: Floats


def reading_of(gaze: Gaze) -> Reading:
    analysis = analyse(gaze)
    pairs = zip(gaze.trials, analysis.trials, strict=True)
    read = [(found, _opening(trial, found)) for trial, found in pairs if not found.reason]
    if not read:
        raise Unusable(analysis.reason)
    read = [
        (found, opening)
        for found, opening in read
        if reading_measures([opening]).get("reading_seconds", 0) >= SHORTEST_TRIAL
    ]
    if not read:
        raise Unusable(
            f"It shows less than {SHORTEST_TRIAL:g} s of reading, or the tracker is too noisy "
            "for saccades to be seen. A slow reader may need a recording of 20 s or more."
        )
    return Reading(
        gaze.format,
        float(np.median([found.rate_hz for found, _ in read])),
        tuple(opening for _, opening in read),
        np.array([_paper_row(found) for found, _ in read]),
    )


def predictors_of(readings: Sequence[Reading]) -> Floats:
    """`PREDICTORS` over all of one person's trials."""
    measures = reading_measures([opening for each in readings for opening in each.openings])
    return np.array([measures[name] for name in PREDICTORS])


def _opening(trial: Trial, found: TrialAnalysis) -> Fixations:
    """Found afresh, so that what follows the opening does not set its thresholds."""
    fixations = found.fixations
    within = int(np.count_nonzero(fixations.clock.round(6) < OPENING))
    if not found.reading or not 0 < within < fixations.end.size:
        return fixations
    return find_fixations(between(trial, found.reading[0], fixations.end[within]))


def _paper_row(found: TrialAnalysis) -> list[float]:
    return [*(total for rate in RATES for total in found.increments[rate].totals), found.seconds]
