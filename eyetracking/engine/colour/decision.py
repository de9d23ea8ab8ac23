"""Whether a colour helps. The first round only picks a candidate; fresh passages then test it.

Speed alone decides. Every further measure would be another chance of a false advice.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log, sqrt
from statistics import median
from typing import Literal, TypeAlias

from eyetracking.engine.colour.palette import WHITE

# Six characters, spaces included, are a standard word (Carver 1990, Reading Rate).
STANDARD_WORD = 6
# Faster than this, or than this many times the reader's own usual speed, is skimming.
FASTEST_WORDS_A_MINUTE = 600
FASTEST_RATIO = 2
FEWEST_OF_EACH = 4
MOST_ERRORS_AT_FIRST = 4  # with more, the level is too hard or the reader is not reading
ALPHA = 0.035  # one-sided, and short of 5% because reading times are not quite log-normal
SMALLEST_GAIN = 0.05

Verdict: TypeAlias = Literal["helps", "no_gain", "less_understood", "too_few"]
NOT_GIVEN, TIMED_OUT, MISUNDERSTOOD = "Not given", "Timed out", "Wrong answer"
INTERRUPTED, SKIMMED = "Interrupted", "Too fast to have been read"
ERRORS = (MISUNDERSTOOD, SKIMMED, TIMED_OUT)


@dataclass(frozen=True)
class Reading:
    """One passage. `seconds` is None if its time is void."""

    colour: str
    characters: int
    seconds: float | None = None
    outcome: Literal["right", "wrong", "timed_out", "not_given"] = "not_given"

    @property
    def speed(self) -> float | None:
        """Standard words a minute."""
        return 60 * self.characters / STANDARD_WORD / self.seconds if self.seconds else None


@dataclass(frozen=True)
class Comparison:
    """`gain` is the share by which the colour was faster, and `low` and `high` its 95% interval."""

    gain: float
    low: float
    high: float
    p: float


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    comparison: Comparison | None = None


def reasons(readings: Sequence[Reading]) -> list[str]:
    """Why each passage of a round does not count, or nothing if it does."""
    speeds = [speed for each in readings if each.outcome == "right" and (speed := each.speed)]
    fastest = min(FASTEST_WORDS_A_MINUTE, FASTEST_RATIO * median(speeds or [float("inf")]))
    failed = {"wrong": MISUNDERSTOOD, "timed_out": TIMED_OUT, "not_given": NOT_GIVEN}
    return [
        failed.get(each.outcome)
        or (INTERRUPTED if each.speed is None else SKIMMED if each.speed > fastest else "")
        for each in readings
    ]


def candidate(first: Sequence[Reading]) -> str | None:
    """The fastest colour that counts, apart from white, if enough was understood."""
    counted = list(zip(first, reasons(first), strict=True))
    if sum(why in ERRORS for _, why in counted) > MOST_ERRORS_AT_FIRST:
        return None
    speeds = {
        each.colour: each.speed or 0 for each, why in counted if not why and each.colour != WHITE
    }
    return max(speeds, key=speeds.__getitem__, default=None)


def decide(confirming: Sequence[Reading]) -> Decision:
    """Judge a confirming round, given in the order in which it was read."""
    rows, errors = [], {True: 0, False: 0}
    for place, (each, why) in enumerate(zip(confirming, reasons(confirming), strict=True)):
        coloured = each.colour != WHITE
        errors[coloured] += why in ERRORS
        if each.speed and not why:
            rows.append((coloured, place, log(each.speed)))
    in_colour = sum(coloured for coloured, _, _ in rows)
    if min(in_colour, len(rows) - in_colour) < FEWEST_OF_EACH:
        return Decision("too_few")
    found = _compared(rows)
    if found.p >= ALPHA or found.gain < SMALLEST_GAIN:
        return Decision("no_gain", found)
    return Decision("less_understood" if errors[True] > errors[False] else "helps", found)


def _compared(rows: Sequence[tuple[bool, int, float]]) -> Comparison:
    """The t test of colour in a regression of log speed on colour and place in the order."""
    import numpy as np
    from scipy.special import stdtr, stdtrit

    table = np.array(rows, float)
    design, speeds = np.column_stack((table[:, :2], np.ones(len(rows)))), table[:, 2]
    inverse, freedom = np.linalg.inv(design.T @ design), len(rows) - 3
    weights = inverse @ design.T @ speeds
    variance = float(np.sum((speeds - design @ weights) ** 2)) / freedom
    effect, error = float(weights[0]), sqrt(variance * inverse[0, 0]) or 1e-12
    reach = float(stdtrit(freedom, 0.975)) * error
    gain, low, high = (exp(effect + step) - 1 for step in (0, -reach, reach))
    return Comparison(gain, low, high, float(stdtr(freedom, -effect / error)))
