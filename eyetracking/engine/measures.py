"""The named measures of a reading. None depends on the tracker's units."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eyetracking.engine.events import Fixations
from psychometrics.engine.arrays import Flags, Floats


@dataclass(frozen=True)
class Measure:
    label: str
    unit: str = ""
    decimals: int = 0


MEASURES = {
    "reading_seconds": Measure("Reading time", "s", 1),
    "fixations": Measure("Fixations"),
    "fixation_ms": Measure("Mean fixation", "ms"),
    "saccades": Measure("Saccades"),
    "forward_length": Measure("Median forward saccade", "% of the text's width", 1),
    "regressions": Measure("Regressions"),
    "regression_share": Measure("Share of regressions", "% of saccades within lines", 1),
    "return_sweeps": Measure("Returns to the start of a line"),
    "score_1_60hz": Measure("Score 1 (path crossings) at 60 Hz"),
    "score_2_60hz": Measure("Score 2 (vertical reversals) at 60 Hz"),
    "score_1_30hz": Measure("Score 1 (path crossings) at 30 Hz"),
    "score_2_30hz": Measure("Score 2 (vertical reversals) at 30 Hz"),
}


def reading_measures(trials: Sequence[Fixations]) -> dict[str, float]:
    """The measures of several trials' fixations together. Empty without a forward saccade."""
    trials = [trial for trial in trials if np.any(trial.leap > 0) and _width(trial) > 0]
    if not trials:
        return {}
    durations = np.concatenate([trial.end - trial.start for trial in trials])
    leaps = [trial.leap / _width(trial) for trial in trials]
    sweeps = [_return_sweeps(leap) for leap in leaps]
    leap, sweeping = np.concatenate(leaps), np.concatenate(sweeps)
    forward, regressions = leap[leap > 0], np.count_nonzero((leap < 0) & ~sweeping)
    return {
        "reading_seconds": sum(float(trial.clock[-1]) for trial in trials),
        "fixations": durations.size,
        "fixation_ms": 1000 * float(durations.mean()),
        "saccades": int(np.isfinite(leap).sum()),
        "forward_length": 100 * float(np.median(forward)),
        "regressions": int(regressions),
        "regression_share": 100 * int(regressions) / (int(regressions) + forward.size),
        "return_sweeps": sum(
            int((np.diff(sweep, prepend=False) & sweep).sum()) for sweep in sweeps
        ),
    }


def _width(fixations: Fixations) -> float:
    return float(np.ptp(np.percentile(fixations.x, [5, 95])))


def _return_sweeps(leaps: Floats) -> Flags:
    """Leftward saccades that together cross half the text: a return often falls short at first."""
    back = leaps < 0
    run = np.cumsum(~back)
    return back & (np.bincount(run, np.where(back, -leaps, 0))[run] > 0.5)
