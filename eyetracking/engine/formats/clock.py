"""The unit of a table's times."""

import numpy as np
import polars as pl

from eyetracking.engine.formats import headings
from eyetracking.engine.formats.columns import PER_SECOND, Columns
from eyetracking.engine.formats.errors import GazeError, UnknownTimeUnit
from eyetracking.engine.formats.sheet import Sheet
from records.tables import quote

# The rates at which a unit is believed. They do not overlap, so at most one unit fits. Slow
# rates are not believed of the fine units, where they are more likely ticks of 100 ns.
_RATES = {"s": (8, 2_600), "ms": (8, 2_600), "us": (28, 2_600), "ns": (20, 2_600)}
_NAMES = {"s": "seconds", "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}
_COUNTERS = {"cnt", "count", "frame", "index", "n", "row", "sample"}


def in_seconds(
    samples: pl.DataFrame, sheet: Sheet, column: int, stated: Columns
) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """The samples with `time` in seconds, and a note if its unit had to be worked out."""
    heading = sheet.header[column]
    unit, notes = stated.time_unit or headings.unit_in(heading), list[str]()
    if unit and unit not in PER_SECOND:
        raise GazeError(f"The time unit must be one of {', '.join(PER_SECOND)}.")
    if not unit and (step := _usual_step(samples["time"])):
        unit = _unit_for(step, heading, sheet)
        notes.append(
            f"The file does not give the unit of {quote(heading)}. It was read as {_NAMES[unit]}, "
            "the only unit that gives an eye tracker's rate."
        )
    return samples.with_columns(pl.col("time") / PER_SECOND[unit or "s"]), tuple(notes)


def _usual_step(times: pl.Series) -> float:
    """The mean step without pauses and restarts. Repeats count, as a clock may be coarse."""
    steps = np.diff(times.drop_nulls().to_numpy())
    if not (steps > 0).any():
        return 0.0
    longest = 5 * np.quantile(steps[steps > 0], 0.75, method="lower")
    return float(steps[(steps >= 0) & (steps <= longest)].mean())


def _unit_for(step: float, heading: str, sheet: Sheet) -> str:
    counts = not headings.is_time(heading) and _COUNTERS.intersection(headings.words(heading))
    for unit, (slowest, fastest) in _RATES.items():
        if slowest <= PER_SECOND[unit] / step <= fastest and not counts:
            return unit
    raise UnknownTimeUnit(
        f"The time unit is not clear: {quote(heading)} rises by about {step:.3g} a row. State "
        f"the unit ({', '.join(PER_SECOND)}). If the rows are events such as fixations, "
        "export the gaze samples instead.",
        sheet.header,
    )
