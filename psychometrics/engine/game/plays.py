"""What children did in the game, and whether that is enough to judge."""

import math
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

    @property
    def exercises_given(self) -> Integers:
        """The places of those that anyone was given."""
        return np.flatnonzero(self.given.any(axis=0))

    def measures(self) -> Floats:
        """Children by exercises by `MEASURES`. Without a click both ratios are 0."""
        counts = self.counts.astype(np.float32)
        return np.concatenate([counts, counts[..., 1:] / np.maximum(counts[..., :1], 1)], axis=2)

    def notes(self, youngest: float = 0, oldest: float = math.inf) -> list[str]:
        """For each child, why a model of these ages could not judge them, or nothing."""
        given, tried = self.given.sum(axis=1), (self.counts[..., CLICKS] > 0).sum(axis=1)
        return [
            _note(*child, youngest, oldest) for child in zip(self.years, given, tried, strict=True)
        ]


def too_few(exercises: int, done: str = "could be compared with other children's") -> str:
    """The note for a child with fewer exercises than are needed, or nothing."""
    if exercises >= FEWEST_EXERCISES:
        return ""
    return f"Too few exercises {done}: {exercises}, where {FEWEST_EXERCISES} are needed."


def mean_given(values: Floats, axis: int) -> Floats:
    """The mean of the values that are not NaN, or NaN if there are none."""
    known = (~np.isnan(values)).sum(axis, dtype=values.dtype)
    means: Floats = np.nansum(values, axis) / np.where(known, known, np.nan)
    return means


def _note(year: float, given: int, tried: int, youngest: float, oldest: float) -> str:
    if note := too_few(given, "were given"):
        return note
    if tried < FEWEST_TRIED:
        return f"The game was hardly played: fewer than {FEWEST_TRIED} exercises have a click."
    if math.isnan(year):
        return "The age is not known."
    if not youngest <= year <= oldest:
        return f"The age ({year:g}) is outside the model's ages, {youngest:g} to {oldest:g}."
    return ""
