"""Sheets of answers as arrays, in which whatever is not a rating is NaN."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from psychometrics.engine.arrays import Flags, Floats, Integers
from recommendations.engine.supports.items import DIFFICULTIES, ITEMS, SUPPORT_COLUMNS, Answer

ROWS_AT_ONCE = 2000


def as_array(sheets: Iterable[Mapping[str, Answer]]) -> Floats:
    cells = [
        answer if isinstance(answer := sheet.get(item), int) else np.nan
        for sheet in sheets
        for item in ITEMS
    ]
    return np.array(cells, dtype=float).reshape(-1, len(ITEMS))


def unanswered(answers: Floats) -> Flags:
    return np.asarray(np.isnan(answers).all(axis=1))


def same_throughout(answers: Floats) -> Flags:
    """Which sheets give one rating to everything, in a dozen ratings or more."""
    enough: Flags = np.isfinite(answers).sum(axis=1) >= len(DIFFICULTIES)
    alike: Flags = np.fmin.reduce(answers, axis=1) == np.fmax.reduce(answers, axis=1)
    return enough & alike


def by_count(marked: Flags) -> Iterator[tuple[Integers, Integers]]:
    """Rows with equally many marks, and their marked columns, so that they are solved together."""
    counts = marked.sum(axis=1)
    for count in set(counts.tolist()) - {0}:
        alike = np.flatnonzero(counts == count)
        for start in range(0, alike.size, ROWS_AT_ONCE):
            rows = alike[start : start + ROWS_AT_ONCE]
            yield rows, marked[rows].nonzero()[1].reshape(-1, count)


def keeping(answers: Floats, known: int, rng: np.random.Generator) -> Floats:
    """The difficulties, and up to `known` of each student's supports, leaving one to predict."""
    rated = np.isfinite(answers[:, SUPPORT_COLUMNS])
    turns = np.where(rated, rng.random(rated.shape), np.inf).argsort(axis=1).argsort(axis=1)
    kept = answers.copy()
    kept[:, SUPPORT_COLUMNS][turns >= np.minimum(known, rated.sum(axis=1) - 1)[:, None]] = np.nan
    return kept
