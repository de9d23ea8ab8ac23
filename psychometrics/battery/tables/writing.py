"""Writing responses and ratings in the clean form of their files."""

import csv
from pathlib import Path

import numpy as np

from psychometrics.engine.arrays import Floats
from psychometrics.engine.battery.observations import Ratings, Responses, is_time
from records.tables import as_cell, write_csv

BLOCK_ROWS = 2_000
TIME_DECIMALS = 3

_EMPTY, _ZERO, _ONE = (np.array(text, dtype=object) for text in ("", "0", "1"))


def write_responses(responses: Responses, path: Path) -> None:
    """Write CSV, with times to the millisecond."""
    timed = np.array([is_time(name) for name in responses.columns])
    with path.open("w", encoding="utf-8", newline="") as stream:
        write_csv(stream, ["person", "age", *responses.columns], [])
        # Only the ids can be formulas, and guarding every number would take ten times as long.
        writer = csv.writer(stream, lineterminator="\n")
        for start in range(0, len(responses.persons), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            values = responses.values[rows].astype(np.float64)
            values = np.where(timed, values.round(TIME_DECIMALS), values)
            cells = _spell(np.column_stack([responses.ages[rows], values]))
            writer.writerows(
                [as_cell(person), *row]
                for person, row in zip(responses.persons[rows], cells, strict=True)
            )


def write_ratings(ratings: Ratings, path: Path) -> None:
    rows = zip(ratings.persons, ratings.raters, _spell(ratings.values), strict=True)
    with path.open("w", encoding="utf-8", newline="") as stream:
        write_csv(
            stream,
            ["person", "rater", *ratings.scales],
            ([person, rater, *cells] for person, rater, cells in rows),
        )


def _spell(values: Floats) -> list[list[str]]:
    """Each value's shortest text that reads back as the same float32, and NaN as empty."""
    single = values.astype(np.float32)
    cells = np.where(single == 1, _ONE, np.where(single == 0, _ZERO, _EMPTY))
    # Most cells are 0, 1 or empty, and leaving them out makes the sort several times shorter.
    others = ~np.isnan(single) & (single != 0) & (single != 1)
    distinct, positions = np.unique(single[others], return_inverse=True)
    texts = [np.format_float_positional(value, trim="-") for value in distinct]
    cells[others] = np.array(texts, dtype=object)[positions]
    rows: list[list[str]] = cells.tolist()
    return rows
