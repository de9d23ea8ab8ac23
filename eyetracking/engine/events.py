"""Fixations and saccades in left-to-right reading, found without knowing the tracker's units.

Only horizontal movement decides, as blinks and drift disturb the vertical most. Every threshold
is a multiple of the trace's own noise or of its typical forward saccade.
"""

from dataclasses import dataclass

import numpy as np

from eyetracking.engine.gaze import Trial
from eyetracking.engine.scores import FINE_ROUNDING, LONG_GAP
from psychometrics.engine.arrays import Flags, Floats, Integers

WORKING_RATE = 60  # much faster trackers are averaged down to this
NOISES = 4  # a saccade's step is this many times the median step around it
SMALLEST = 0.25  # and this share of the typical forward saccade
SHORTEST_FIXATION = 0.055
IDLE = 2.0  # seconds without a saccade


@dataclass(frozen=True)
class Fixations:
    """`leap` is the horizontal saccade that ended each fixation, or NaN if none was seen."""

    start: Floats
    end: Floats
    x: Floats
    y: Floats
    leap: Floats


class Trace:
    """A trial's valid samples, with single-sample spikes removed."""

    def __init__(self, trial: Trial) -> None:
        self.seconds, raw, self.y = _working_samples(trial)
        self.gaps = np.diff(self.seconds) > LONG_GAP
        self.x = raw.copy()
        middle = np.clip(raw[1:-1], np.minimum(raw[:-2], raw[2:]), np.maximum(raw[:-2], raw[2:]))
        self.x[1:-1] = np.where(self.gaps[:-1] | self.gaps[1:], raw[1:-1], middle)
        self.steps = np.where(self.gaps, 0, np.diff(self.x))
        self.period = float(np.median(np.diff(self.seconds))) if self.steps.size else 1.0
        self.clear = self._clear(np.abs(np.diff(raw)))

    def _clear(self, raw_steps: Floats) -> Flags:
        """Steps that stand out from the second around them, so noisy idle gaze has none."""
        reach = int(np.clip(round(0.5 / self.period), 2, WORKING_RATE))
        around, sizes = np.pad(NOISES * raw_steps, reach), np.abs(self.steps)
        beaten = sum(sizes > around[shift : shift + sizes.size] for shift in range(2 * reach + 1))
        return (beaten > reach) & (sizes > FINE_ROUNDING)

    def typical_saccade(self, first: int = 0, last: int | None = None) -> float:
        """The median forward step between two samples' positions, or infinity without any."""
        steps = np.where(self.clear, self.steps, 0)[first:last]
        edged = np.pad(steps, 1)
        peaks = np.sort(steps[(steps > 0) & (steps >= edged[:-2]) & (steps > edged[2:])])
        if not peaks.size:
            return np.inf
        # A coarse tracker flickers by its last digit: often, but over little of the distance.
        travelled = peaks.cumsum()
        bulk = peaks[travelled.searchsorted(travelled[-1] / 2)]
        return float(np.median(peaks[peaks > bulk / 10]))

    def saccades(self, typical: float) -> tuple[Integers, Integers]:
        """The samples at which each saccade takes off and lands."""
        moving = np.flatnonzero(self.clear & (np.abs(self.steps) > SMALLEST * typical))
        if not moving.size:
            return moving, moving
        rests = self.seconds[moving[1:]] - self.seconds[moving[:-1] + 1] >= SHORTEST_FIXATION
        off, on = moving[np.r_[True, rests]], moving[np.r_[rests, True]] + 1
        went = np.abs(self.x[on] - self.x[off]) > SMALLEST * typical  # a blink comes back
        return off[went], on[went]


def reading_span(trial: Trial) -> tuple[float, float] | None:
    """When reading begins and ends: at the first and last pair of word-sized forward saccades.

    Gaze that rests, drifts, shakes or is lost has no such pair, and neither has a jump to the text.
    """
    trace = Trace(trial)
    first, last = 0, trace.seconds.size
    # Each round takes its measure from the last round's reading alone, and so forgets the rest.
    for _ in range(3):
        typical = trace.typical_saccade(first, last)
        off, on = trace.saccades(typical)
        leap, rise = trace.x[on] - trace.x[off], np.abs(trace.y[on] - trace.y[off])
        forward = (leap > typical / 2) & (leap < 4 * typical) & (rise < leap)
        soon = trace.seconds[off[1:]] - trace.seconds[on[:-1]] < IDLE / 2
        pairs = np.flatnonzero(forward[:-1] & forward[1:] & soon)
        if pairs.size < 2:
            return None
        first, last = int(off[pairs[0]]), int(on[pairs[-1] + 1])
    return float(trace.seconds[first]), float(trace.seconds[last])


def find_fixations(trial: Trial) -> Fixations:
    """The fixations of a stretch of reading. Idle stretches and long gaps belong to none."""
    trace = Trace(trial)
    if trace.seconds.size < 2:
        return Fixations(*np.empty((5, 0)))
    off, on = trace.saccades(trace.typical_saccade())
    gaps = np.flatnonzero(trace.gaps)
    first = np.sort(np.r_[0, on, gaps + 1])
    last = np.sort(np.r_[off, gaps, trace.seconds.size - 1])
    leap = np.full(trace.seconds.size, np.nan)
    leap[off] = trace.x[on] - trace.x[off]
    held = trace.seconds[last] - trace.seconds[first]
    kept = (held >= SHORTEST_FIXATION) & (held < IDLE)
    first, last = first[kept], last[kept]

    def means(values: Floats) -> Floats:
        sums = np.r_[0, values.cumsum()]
        return np.asarray((sums[last + 1] - sums[first]) / (last + 1 - first))

    start, end = trace.seconds[first] - trace.period / 2, trace.seconds[last] + trace.period / 2
    return Fixations(start, end, means(trace.x), means(trace.y), leap[last])


def _working_samples(trial: Trial) -> tuple[Floats, Floats, Floats]:
    valid = np.isfinite(trial.x) & np.isfinite(trial.y)
    seconds, x, y = trial.seconds[valid], trial.x[valid], trial.y[valid]
    if seconds.size < 2:
        return seconds, x, y
    steps = np.diff(seconds)
    fast = np.count_nonzero(steps < 1 / (1.5 * WORKING_RATE)) > steps.size / 2
    moves_on = np.diff(np.floor(seconds * WORKING_RATE + 0.01)) > 0 if fast else steps > 0
    starts = np.r_[0, np.flatnonzero(moves_on) + 1]
    counts = np.diff(starts, append=seconds.size)
    middles = (seconds[starts] + seconds[starts + counts - 1]) / 2
    return middles, np.add.reduceat(x, starts) / counts, np.add.reduceat(y, starts) / counts
