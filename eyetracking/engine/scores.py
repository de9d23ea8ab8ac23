"""The two scores of Vajs and others (2023), for a whole trial or a stream, from one implementation.

A trigger is four consecutive points whose path crosses itself (score 1) or reverses vertically
twice (score 2). It adds the number of vertical reversals in the 250 ms from its fourth point.

Points are always recorded samples: a faster tracker is thinned, and a slower one keeps its own
rate, since interpolating would invent movement.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from eyetracking.engine.gaze import Trial
from psychometrics.engine.arrays import Flags, Floats, Integers

RATES = (60, 30)
WINDOW = 0.251  # 250 ms, and one more for clocks that round
LONG_GAP = WINDOW  # so that no window can reach across one
# A smaller step is rounding, not movement. The finer limit holds near 0, where the coordinates may
# be shares of the screen: it is then a tenth of a pixel.
ROUNDING, FINE_ROUNDING, NEAR_ZERO = 0.005, 0.0001, 4
EARLY = 1 / 9  # a sample this share of a period early still opens the next period


@dataclass(frozen=True)
class Increments:
    """Each trigger that raised a score: the time and place of its fourth point, and what it added.

    `first` and `second` are the additions to score 1 and score 2. One of them may be 0.
    """

    seconds: Floats
    x: Floats
    y: Floats
    first: Integers
    second: Integers

    @property
    def totals(self) -> tuple[int, int]:
        return int(self.first.sum()), int(self.second.sum())

    def where(self, chosen: Flags) -> "Increments":
        return Increments(*(column[chosen] for column in vars(self).values()))

    @staticmethod
    def joined(parts: Sequence["Increments"]) -> "Increments":
        columns = zip(*(vars(part).values() for part in (NOTHING, *parts)), strict=True)
        return Increments(*(np.concatenate(column) for column in columns))


NOTHING = Increments(np.empty(0), np.empty(0), np.empty(0), np.empty(0, int), np.empty(0, int))


@dataclass(frozen=True)
class Stream:
    """What a trial in progress must remember: about twenty points, however long it runs.

    `dataclasses.asdict(stream)` is plain JSON, and `Stream(**saved)` restores it.
    """

    rate: int = 60
    origin: float | None = None  # the first valid sample's time
    last_valid: float | None = None
    last_seen: float | None = None
    waiting: list[list[float]] = field(default_factory=lambda: [[], [], []])  # seconds, x and y


def score_trial(trial: Trial, rate: int = 60) -> Increments:
    return feed(Stream(rate), trial.seconds, trial.x, trial.y, last=True)[1]


def feed(
    stream: Stream, seconds: Floats, x: Floats, y: Floats, *, last: bool = False
) -> tuple[Stream, Increments]:
    """Take a batch of samples, NaN where lost, and give the increments whose 250 ms have passed.

    `last` ends the trial: the open windows count as far as they got, and the stream that comes
    back is fresh, ready for another trial. Raises ValueError if the clock goes backwards.
    """
    origin, last_valid, last_seen = stream.origin, stream.last_valid, stream.last_seen
    if seconds.size:
        steps = seconds[1:] - seconds[:-1]
        if np.count_nonzero(steps < 0) or (last_seen is not None and seconds[0] < last_seen):
            raise ValueError("The samples' times go backwards within a trial.")
        last_seen = float(seconds[-1])
        valid = np.isfinite(x + y)
        if np.count_nonzero(valid) < valid.size:
            seconds, x, y = seconds[valid], x[valid], y[valid]
    if seconds.size:
        origin = float(seconds[0]) if origin is None else origin
        kept = _thinned(seconds, stream.rate, origin, last_valid)
        last_valid = float(seconds[-1])
        if kept is not None:
            seconds, x, y = seconds[kept], x[kept], y[kept]
    if stream.waiting[0]:
        seconds, x, y = np.concatenate((stream.waiting, (seconds, x, y)), axis=1)
    if last or last_seen is None:
        return Stream(stream.rate), _increments(seconds, x, y, seconds.size)
    settled = int(np.count_nonzero(seconds + WINDOW < last_seen))
    waiting = [column[max(settled - 3, 0) :].tolist() for column in (seconds, x, y)]
    following = Stream(stream.rate, origin, last_valid, last_seen, waiting)
    return following, _increments(seconds, x, y, settled)


def _thinned(seconds: Floats, rate: int, origin: float, before: float | None) -> Flags | None:
    """The first sample of each period, or None for all of them.

    A sample most of a period after the one before it is always kept, so that a tracker at the
    wanted rate loses nothing to an uneven clock.
    """
    times = np.concatenate(((origin - 1 if before is None else before,), seconds))
    kept = times[1:] - times[:-1] >= (1 - EARLY) / rate
    if np.count_nonzero(kept) == kept.size:
        return None
    period = np.floor((times - origin) * rate + EARLY)
    kept |= period[1:] > period[:-1]
    return kept


def _increments(seconds: Floats, x: Floats, y: Floats, settled: int) -> Increments:
    """The increments of triggers whose fourth point is among the first `settled`."""
    if settled < 4:
        return NOTHING
    dx, dy = x[1:] - x[:-1], y[1:] - y[:-1]
    dy[seconds[1:] > seconds[:-1] + WINDOW] = np.nan  # across a long gap every comparison fails
    rounding = np.where(np.abs(x[1:]) + np.abs(y[1:]) > NEAR_ZERO, ROUNDING, FINE_ROUNDING)
    down, up = dy > rounding, dy < -rounding
    reverses = (down[:-1] & up[1:]) | (up[:-1] & down[1:])  # entry i is about point i + 1
    zigzags = reverses[:-1] & reverses[1:]
    crosses = _crosses(dx, dy, rounding)

    trigger = (zigzags | crosses)[: settled - 3].nonzero()[0]
    times = seconds[3:][trigger]
    # Entry i counts the reversals before point i, so the last point of a window is left out.
    before = np.zeros(seconds.size + 1, np.intp)
    before[2:-1] = reverses
    before = before.cumsum()
    added = before[seconds[1:].searchsorted(times + WINDOW, "right")] - before[4:][trigger]
    grew = (added > 0).nonzero()[0]
    trigger, added = trigger[grew], added[grew]
    return Increments(
        times[grew],
        x[3:][trigger],
        y[3:][trigger],
        added * crosses[trigger],
        added * zigzags[trigger],
    )


def _crosses(dx: Floats, dy: Floats, rounding: Floats) -> Flags:
    """Whether the first and third of each three steps cross, by more than rounding.

    With steps a, b and c, the ends of c lie on opposite sides of a when the cross products ab and
    ab + ac differ in sign, which is |2ab + ac| < |ac|. The same goes for the ends of a, with bc.
    """
    adjacent = dx[:-1] * dy[1:] - dy[:-1] * dx[1:]
    adjacent += adjacent
    outer = dx[:-2] * dy[2:] - dy[:-2] * dx[2:]
    margin = (np.abs(dx) + np.abs(dy)) * (rounding + rounding)
    first = np.abs(adjacent[:-1] + outer) + margin[:-2]
    third = np.abs(adjacent[1:] + outer) + margin[2:]
    return np.maximum(first, third) < np.abs(outer)
