"""What children did in the game, and whether that is enough to judge."""

from dataclasses import dataclass

import numpy as np

from psychometrics.engine.arrays import Flags, Floats, Integers
from screening.content.exercises import EXERCISES

# The paper's sixth measure, the score, repeats the hits.
MEASURES = ("clicks", "hits", "misses", "accuracy", "miss rate")
CLICKS, HITS, MISSES, ACCURACY, MISS_RATE = range(len(MEASURES))
SKILLS = tuple(dict.fromkeys(exercise.skill for exercise in EXERCISES))
IN_SKILL = np.array([[exercise.skill == skill for skill in SKILLS] for exercise in EXERCISES])

FEWEST_EXERCISES = 15  # the shortest form has 19
FEWEST_TRIED = 5


@dataclass(frozen=True)
class Plays:
    """`counts` is children by exercises by clicks, hits and misses. NaN is not given, or no age."""

    ages: Floats
    counts: Floats

    def __len__(self) -> int:
        return self.ages.size

    def __getitem__(self, rows: Integers | Flags | slice) -> "Plays":
        return Plays(self.ages[rows], self.counts[rows])

    @property
    def years(self) -> Floats:
        return np.floor(self.ages)

    @property
    def given(self) -> Flags:
        return ~np.isnan(self.counts[..., CLICKS])

    def measures(self) -> Floats:
        """Children by exercises by `MEASURES`. Without a click both ratios are 0."""
        counts = self.counts.astype(np.float32)
        return np.concatenate([counts, counts[..., 1:] / np.maximum(counts[..., :1], 1)], axis=2)

    def notes(self) -> list[str]:
        """For each child, why no model could judge them, or nothing."""
        tried = (self.counts[..., CLICKS] > 0).sum(axis=1)
        return list(map(_note, self.ages.tolist(), self.given.sum(axis=1), tried))


def too_few(exercises: int, done: str) -> str:
    return f"Too few exercises: {exercises} {done}, and {FEWEST_EXERCISES} are needed."


def mean_given(values: Floats, axis: int) -> Floats:
    """The mean of the values that are not NaN, or NaN if there are none."""
    known = (~np.isnan(values)).sum(axis, dtype=values.dtype)
    means: Floats = np.nansum(values, axis) / np.where(known, known, np.nan)
    return means


def _note(age: float, given: int, tried: int) -> str:
    if given < FEWEST_EXERCISES:
        return too_few(given, "given")
    if tried < FEWEST_TRIED:
        return f"The game was hardly played: fewer than {FEWEST_TRIED} exercises have a click."
    return "The age is not known." if np.isnan(age) else ""
