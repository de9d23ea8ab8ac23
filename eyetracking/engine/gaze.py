"""Gaze samples, as every reader gives them and every measure takes them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Units: TypeAlias = Literal["pixels", "screen", "unknown"]

PAUSE_SECONDS = 0.25  # A longer step between samples says nothing of the tracker's rate.


@dataclass(frozen=True)
class Trial:
    """One stretch of a recording. No measure runs from one trial into the next.

    `seconds` never falls, and is on the tracker's clock. `x` grows to the right and `y` downwards.
    Both are the mean of the valid eyes, and NaN where the sample was lost.
    """

    seconds: NDArray[np.float64]
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    name: str = ""
    follows: bool = False  # whether the recording ran on from the trial before

    @property
    def samples(self) -> int:
        """How many samples there are, lost ones included."""
        return len(self.seconds)

    @property
    def duration(self) -> float:
        """The seconds from the first sample to the last."""
        return float(self.seconds[-1] - self.seconds[0]) if self.samples else 0.0

    @property
    def rate_hz(self) -> float:
        return _rate_hz([self])

    @property
    def lost_share(self) -> float:
        return _lost_share([self])


@dataclass(frozen=True)
class Gaze:
    """A tracker's export. With "screen" units, 0 and 1 are the screen's edges."""

    format: str
    trials: tuple[Trial, ...]
    units: Units = "unknown"
    screen: tuple[float, float] | None = None  # width and height in pixels, if the file says
    marks: tuple[tuple[float, str], ...] = ()  # messages and events, on the trials' clock
    notes: tuple[str, ...] = ()  # what the reader assumed, for the user to check

    @property
    def samples(self) -> int:
        """How many samples there are, lost ones included."""
        return sum(trial.samples for trial in self.trials)

    @property
    def seconds(self) -> float:
        """From first sample to last, summed over the times that the tracker was started."""
        between = sum(
            float(trial.seconds[0] - before.seconds[-1])
            for before, trial in pairwise(self.trials)
            if trial.follows and trial.samples and before.samples
        )
        return sum(trial.duration for trial in self.trials) + between

    @property
    def rate_hz(self) -> float:
        return _rate_hz(self.trials)

    @property
    def lost_share(self) -> float:
        return _lost_share(self.trials)


def _rate_hz(trials: Iterable[Trial]) -> float:
    """One over the mean step, or 0 without one. The median misleads if samples come in bursts."""
    count, total = 0, 0.0
    for trial in trials:
        steps = np.diff(trial.seconds)
        short = steps <= PAUSE_SECONDS
        count += int(np.count_nonzero(short))
        total += float(steps.sum(where=short))
    return count / total if total else 0.0


def _lost_share(trials: Iterable[Trial]) -> float:
    lost = samples = 0
    for trial in trials:
        lost += int(np.count_nonzero(np.isnan(trial.x)))
        samples += trial.samples
    return lost / samples if samples else 0.0
