"""Finding the passages in gaze that has a clock of its own.

The player puts each passage at the top of the screen and its question below. So the gaze sinks
line by line, stays low, and leaps back, in a rhythm that is this sitting's alone. The best shift
is the one at which that pattern correlates most with the gaze's height. No unit need be known.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from psychometrics.engine.arrays import Floats

STEP = 0.1  # seconds
LONGEST = 6 * 3600
LOOKING_AT_THE_DOT = 0.8  # seconds before a passage
QUESTION_HEIGHT = 2  # where the first line is 0 and the last 1
FEWEST_PASSAGES = 6
WEAKEST_MATCH = 0.7
# No shift further than this from the best may fit nearly as well.
RIVALS_BEYOND, STRONGEST_RIVAL = 3, 0.9


@dataclass(frozen=True)
class Shown:
    """When a passage appeared, went, and had its question answered, in seconds."""

    start: float
    end: float
    answered: float


@dataclass(frozen=True)
class Match:
    start: float  # what time 0 of the passages is on the gaze's clock
    correlation: float


def find(seconds: Floats, y: Floats, passages: Sequence[Shown]) -> Match | None:
    """The one shift that fits, if there is one. Both clocks count from 0, up to `LONGEST`."""
    if len(passages) < FEWEST_PASSAGES or not np.isfinite(y).any():
        return None
    heights, pattern = _heights(seconds, y), _pattern(passages)
    correlation, shared = _correlations(heights, pattern)
    enough = shared >= np.isfinite(pattern).sum() * FEWEST_PASSAGES / len(passages)
    # A short overlap fits by chance more easily than a long one.
    evidence = np.where(enough, correlation * np.sqrt(shared), 0)
    best = int(evidence.argmax())
    rivals = np.abs(np.arange(evidence.size) - best) > RIVALS_BEYOND / STEP
    alone = evidence.max(where=rivals, initial=0) < STRONGEST_RIVAL * evidence[best]
    if not alone or correlation[best] < WEAKEST_MATCH:
        return None
    shift = (best - pattern.size + 1) * STEP
    return Match(shift + LOOKING_AT_THE_DOT, float(correlation[best]))


def _heights(seconds: Floats, y: Floats) -> Floats:
    """The mean in each step, with glances off the screen reined in."""
    valid = np.isfinite(y)
    steps = (seconds[valid] / STEP).astype(int)
    tamed = np.clip(y[valid], *np.percentile(y[valid], [2, 98]))
    counts = np.bincount(steps)
    return np.bincount(steps, tamed - tamed.mean()) / np.where(counts, counts, np.nan)


def _pattern(passages: Sequence[Shown]) -> Floats:
    """The expected height in each step, from the first dot on. It is NaN between passages."""
    times = np.arange(STEP / 2 - LOOKING_AT_THE_DOT, max(p.answered for p in passages), STEP)
    pattern = np.full(times.size, np.nan)
    for each in passages:
        reading = (times >= each.start - LOOKING_AT_THE_DOT) & (times < each.end)
        pattern[reading] = np.interp(times[reading], (each.start, each.end), (0, 1))
        pattern[(times >= each.end) & (times < each.answered)] = QUESTION_HEIGHT
    return pattern


def _correlations(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """Pearson's r at every shift over the steps that both have, and their number.

    It is the masked cross-correlation of Padfield (2012), IEEE Transactions on Image Processing.
    """
    size = one.size + other.size - 1
    ours, theirs = (
        np.fft.rfft([np.isfinite(each), *np.nan_to_num([each, each**2])], size)
        for each in (one, other[::-1])
    )
    count, a, b, aa, bb, ab = np.fft.irfft(
        ours[[0, 1, 0, 2, 0, 1]] * theirs[[0, 0, 1, 0, 2, 1]], size
    )
    count = count.round().clip(min=1)
    spread = np.sqrt(((aa - a * a / count) * (bb - b * b / count)).clip(min=0))
    return (ab - a * b / count) / np.where(spread > 1e-6 * spread.max(), spread, np.inf), count
