"""Simulated children playing the game, for the demonstration, tests and timings.

The effects are set by hand, to be about as large as in the published data. They prove nothing.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.game.plays import IN_SKILL, Plays
from psychometrics.engine.game.sample import Sample
from psychometrics.engine.logistic import logistic
from records.tables import write_csv
from screening.content.exercises import EXERCISES, Counts

# The exercises of each form, by the age at which it starts.
FORMS = {
    7: [*range(1, 13), *range(14, 18), 22, 23, 30],
    9: [*range(1, 21), 22, 23, 24, 26, 27, 28, 30],
    12: [*range(1, 29), 30, 31, 32],
}
FIRST_BUILT = 27  # from here on, several clicks build one answer
DEFICIT = 1.6  # in standard deviations of skill


@dataclass(frozen=True)
class Population:
    plays: Plays
    dyslexia: Flags
    sexes: list[str]

    @property
    def sample(self) -> Sample:
        return Sample(self.plays, self.dyslexia, {"sex": self.sexes})

    def counts_of(self, child: int) -> dict[str, Counts]:
        """By the name of each exercise given."""
        return {
            exercise.name: Counts(*map(int, own))
            for exercise, own in zip(EXERCISES, self.plays.counts[child], strict=True)
            if not np.isnan(own[0])
        }

    def write(self, path: Path) -> None:
        """A table in the published format, with a person column and without the ratios."""
        counts = [f"{name.title()}{each.number}" for each in EXERCISES for name in Counts._fields]
        cells = self.plays.counts.reshape(len(self.plays), -1)
        rows = (
            [
                f"child-{row + 1}",
                sex,
                int(age),
                *(None if np.isnan(n) else int(n) for n in own),
                label,
            ]
            for row, (sex, age, own, label) in enumerate(
                zip(self.sexes, self.plays.ages, cells, self.dyslexia, strict=True)
            )
        )
        with path.open("w", encoding="utf-8", newline="") as stream:
            write_csv(stream, ["person", "Gender", "Age", *counts, "Dyslexia"], rows)


def simulate(
    children: int,
    *,
    seed: int = 0,
    prevalence: float = 0.11,
    ages: tuple[int, int] = (7, 17),
    full_form: bool = False,
) -> Population:
    rng = np.random.default_rng(seed)
    exact = rng.uniform(ages[0], ages[1] + 1, children)
    dyslexia = rng.permutation(children) < round(prevalence * children)
    sexes = rng.choice(["female", "male"], children).tolist()
    return Population(play(exact, dyslexia, rng, full_form=full_form), dyslexia, sexes)


def play(
    ages: Floats, dyslexia: Flags, rng: np.random.Generator, *, full_form: bool = False
) -> Plays:
    """These children's counts, each in the form for their age."""
    numbers = np.arange(1, len(EXERCISES) + 1)
    general = rng.normal(size=ages.size) - DEFICIT * dyslexia + 2.2 * np.log(ages / 10)
    skill = general[:, None] + rng.normal(0, 0.6, (ages.size, IN_SKILL.shape[1])) @ IN_SKILL.T
    pace = rng.normal(0, 0.15, (ages.size, 1))
    tries = rng.poisson(np.exp(1.9 - 0.015 * numbers + 0.15 * skill + pace))
    hits = rng.binomial(tries, logistic(2 - 0.05 * numbers + 0.6 * skill))
    building = rng.poisson(4 * tries * (numbers >= FIRST_BUILT))
    counts = np.stack([tries + building, hits, tries - hits], axis=2).astype(np.float32)
    if not full_form:
        form = np.searchsorted(list(FORMS)[1:], ages, side="right")
        counts[~np.array([np.isin(numbers, own) for own in FORMS.values()])[form]] = np.nan
    return Plays(ages, counts)
