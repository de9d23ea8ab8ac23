"""Fixations and saccades in left-to-right reading, found without knowing the tracker's units.

Saccades are found in x, as blinks and drift disturb the vertical most. Every threshold
is a multiple of the trace's own noise or of its typical forward saccade.
"""

from dataclasses import dataclass

import numpy as np

from eyetracking.engine.gaze import Trial
from eyetracking.engine.scores import FINE_ROUNDING, LONG_GAP
from psychometrics.engine.arrays import Flags, Floats, Integers

WORKING_RATE = 60  # much faster trackers are averaged down to this
NOISES = 4  # a saccade's step is this many times the median step around it
SMALLEST = 0.2  # and this share of the typical forward saccade
SHORTEST_FIXATION = 0.055
IDLE = 1.999  # seconds without a saccade: just under 2, so that a clock's rounding decides nothing


@dataclass(frozen=True)
class Fixations:
    """`leap` is the horizontal saccade that ended each fixation, or NaN if none was seen."""

    start: Floats
    end: Floats
    x: Floats
    y: Floats
    leap: Floats

    @property
    def clock(self) -> Floats:
        """The reading time by each fixation's end: saccades and blinks count, and pauses do not."""
        between = self.start - np.r_[self.start[:1], self.end[:-1]]
        return np.cumsum(self.end - self.start + np.where(between < IDLE / 2, between, 0))


class Trace:
    """A trial's valid samples, with single-sample spikes removed."""

    def __init__(self, trial: Trial) -> None:
        self.seconds, raw, self.y = _working_samples(trial)
        self.gaps = np.diff(self.seconds) > LONG_GAP
        self.x = raw.copy()
        middle = np.clip(raw[1:-1], np.minimum(raw[:-2], raw[2:]), np.maximum(raw[:-2], raw[2:]))
        self.x[1:-1] = np.where(self.gaps[:-1] | self.gaps[1:], raw[1:-1], middle)
        self.steps = np.where(self.gaps, 0, np.diff(self.x))
        self.period = _period(self.seconds)
        self.raw_steps = np.abs(np.diff(raw))
        self.clear = self._clear()

    def _clear(self) -> Flags:
        """Steps that stand out from the second around them, so noisy idle gaze has none."""
        reach = int(np.clip(0.505 / self.period, 2, WORKING_RATE))
        sizes = np.abs(self.steps)
        around = np.pad(NOISES * self.raw_steps, reach, "symmetric" if sizes.size else "constant")
        beaten = sum(sizes > around[shift : shift + sizes.size] for shift in range(2 * reach + 1))
        return (beaten > reach) & (sizes > FINE_ROUNDING)

    def typical_saccade(self, first: int = 0, last: float = np.inf) -> float:
        """The middling forward saccade between two samples' positions, or infinity without any."""
        off, on = self.saccades(0)
        forward = self.forward(off, on) & (off >= first) & (on <= last)
        off, sizes = off[forward], (self.x[on] - self.x[off])[forward]
        # Only those that further ones follow count: a glitch or a glance away has no such sequel.
        later = self.seconds.searchsorted(self.seconds[off] + IDLE / 2, "right") - 1
        furthest = np.maximum.reduceat(self.x, np.column_stack((off, later)).ravel())[::2]
        sizes = np.sort(sizes[furthest - self.x[off] > 1.5 * sizes])
        if not sizes.size:
            return np.inf
        # A still eye's flicker in the last digit stays small, however long it lasts.
        sizes = sizes[sizes > np.median(sizes[-5:]) / 12]
        # Unweighted, many tremors could outvote the reading; weighted by size, a few glances away.
        weights = np.sqrt(sizes).cumsum()
        return float(sizes[weights.searchsorted(weights[-1] / 2)])

    def forward(self, off: Integers, on: Integers) -> Flags:
        """Which saccades go rightwards along a line, and not up or down the page."""
        return self.x[on] - self.x[off] > 1.5 * np.abs(self.y[on] - self.y[off])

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

    Gaze that rests, drifts, shakes or is lost has none. A jump to the text seldom makes one.
    """
    trace = Trace(trial)
    first, last = 0, trace.seconds.size
    # The second round takes its measure from the reading alone, and so forgets the rest.
    for _ in range(2):
        typical = trace.typical_saccade(first, last)
        off, on = trace.saccades(typical)
        leap = trace.x[on] - trace.x[off]
        forward = trace.forward(off, on) & (leap > typical / 4) & (leap < 3 * typical)
        soon = trace.seconds[off[1:]] - trace.seconds[on[:-1]] < IDLE / 2
        pairs = np.flatnonzero(forward[:-1] & forward[1:] & soon)
        if pairs.size < 2:
            return None
        first, last = int(off[pairs[0]]), int(on[pairs[-1] + 1])
    start, end = float(trace.seconds[first]), float(trace.seconds[last])
    # With so much noise, ordinary saccades go unseen and every measure would be wrong.
    drowned = NOISES * np.median(trace.raw_steps[first:last]) > 0.75 * typical
    return None if drowned or end - start < IDLE else (start, end)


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


def _period(seconds: Floats) -> float:
    """The mean step apart from gaps. The median alone is unsteady when steps alternate."""
    steps = np.diff(seconds)
    return float(steps[steps < 2.5 * np.median(steps)].mean()) if steps.size else 1.0


def _working_samples(trial: Trial) -> tuple[Floats, Floats, Floats]:
    """Valid samples at distinct times, without the ends where the gaze stands quite still."""
    valid = np.isfinite(trial.x) & np.isfinite(trial.y)
    moves = np.abs(np.diff(trial.x[valid])) > FINE_ROUNDING
    if not moves.any():
        return np.empty(0), np.empty(0), np.empty(0)
    part = slice(moves.argmax(), moves.size + 1 - moves[::-1].argmax())
    seconds, x, y = trial.seconds[valid][part], trial.x[valid][part], trial.y[valid][part]
    steps = np.diff(seconds)
    fast = np.count_nonzero(steps < 1 / (1.5 * WORKING_RATE)) > steps.size / 2
    moves_on = np.diff(np.floor(seconds * WORKING_RATE + 0.01)) > 0 if fast else steps > 0
    starts = np.r_[0, np.flatnonzero(moves_on) + 1]
    counts = np.diff(starts, append=seconds.size)
    middles = (seconds[starts] + seconds[starts + counts - 1]) / 2
    return middles, np.add.reduceat(x, starts) / counts, np.add.reduceat(y, starts) / counts
