"""The item bank, and what a person's answers say about each strand's trait.

A marked answer follows the three-parameter logistic model (Birnbaum, 1968), whose floor keeps a
weak reader's lucky guesses from counting as skill or as misfit. Points and log times are linear in
the trait with normal noise. Every trait has mean 0 and SD 1 over the calibration sample, all ages
together, and rises with the column's values.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from psychometrics.engine.arrays import Flags, Floats, Integers
from psychometrics.engine.battery.layout import Layout, Sheet
from psychometrics.engine.logistic import logistic

LARGEST_LOGIT = 15
GRID_STEP = 0.25
GRID = np.arange(-18, 19) * GRID_STEP
POWERS = np.vander(GRID, 3, increasing=True)


@dataclass(frozen=True)
class Readings:
    """The likelihood of each person's trait on each strand, as a normal curve.

    Its peak is `shift / precision`. Both are 0 for a strand with no answers.
    """

    precision: Floats
    shift: Floats

    @property
    def traits(self) -> Floats:
        """Each trait from its own strand alone, under a standard normal prior."""
        return self.shift / (1 + self.precision)

    def take(self, rows: Integers | Flags) -> "Readings":
        """Some of the people."""
        return Readings(self.precision[rows], self.shift[rows])


@dataclass(frozen=True)
class Bank:
    """Each column's line in its trait.

    `noises` are variances, and 1 for marks. `floors` are the chance of a right answer by luck,
    and 0 for points and times.
    """

    layout: Layout
    intercepts: Floats
    slopes: Floats
    noises: Floats
    floors: Floats

    @cached_property
    def grid_chances(self) -> tuple[Floats, Floats]:
        """Marked columns by grid points: the chance of knowing the answer, and of being right."""
        knowing, right = self.chances(self.intercepts + self.slopes * GRID[:, None])
        return knowing.T, right.T

    @cached_property
    def _grid_logs(self) -> tuple[Floats, Floats]:
        """Grid points by marked columns: the log chance of being wrong, and the log odds."""
        right = self.grid_chances[1].T
        return np.log1p(-right), np.log(right / (1 - right))

    @cached_property
    def _column_weights(self) -> tuple[Floats, Floats, Floats]:
        """Points and times by strands: their weights, and those times slope and intercept."""
        weights = self.layout.membership * (self.slopes / self.noises)[:, None]
        measured = self.layout.measured
        return (
            weights[measured],
            weights[measured] * self.slopes[measured, None],
            weights[measured] * self.intercepts[measured, None],
        )

    def lines(self, traits: Floats) -> Floats:
        """People by columns: the logit of knowing the answer, or the expected value in SD."""
        return traits[:, self.layout.strands] * self.slopes + self.intercepts

    def chances(self, lines: Floats) -> tuple[Floats, Floats]:
        """For the marked columns of `lines`: the chance of knowing, and of being right."""
        marked = self.layout.marked
        knowing = logistic(np.minimum(lines[:, marked], LARGEST_LOGIT))
        return knowing, knowing + self.floors[marked] * (1 - knowing)

    def expect(self, traits: Floats) -> Floats:
        """The mean of every cell, for people with these traits."""
        means = self.lines(traits)
        means[:, self.layout.marked] = self.chances(means)[1]
        return means

    def linear_terms(self, sheet: Sheet) -> Readings:
        """The readings of points and times, which are exact; those of marks are left at 0."""
        measured, (weights, precisions, expected) = self.layout.measured, self._column_weights
        given = sheet.given[:, measured]
        return Readings(given @ precisions, sheet.values[:, measured] @ weights - given @ expected)

    def grid_posterior(self, sheet: Sheet, shifts: Floats, precisions: Floats) -> Floats:
        """Strands of marks by grid points by people.

        The prior is normal, and `shifts` are its means times its `precisions`.
        """
        count, (wrong, odds) = self.layout.marked_strands, self._grid_logs
        logs = GRID[:, None] * np.ascontiguousarray(shifts.T[:count, None])
        logs -= precisions[:count, None, None] * (POWERS[:, 2:] / 2)
        for strand, columns in enumerate(self.layout.slices[:count]):
            logs[strand] += wrong[:, columns] @ sheet.given[:, columns].T
            logs[strand] += odds[:, columns] @ sheet.values[:, columns].T
        return normalise(logs, axis=1)

    def read(self, sheet: Sheet) -> Readings:
        """Reduce answers to one normal curve a strand.

        For marks, it is the curve that reproduces the posterior's mean and variance, as in
        expectation propagation (Minka, 2001). That stays finite when every answer is right.
        """
        readings = self.linear_terms(sheet)
        count = self.layout.marked_strands
        _, means, squares = grid_moments(self.grid_posterior(sheet, readings.shift, np.ones(count)))
        # A lucky guess can move the mean without narrowing it, which no normal curve can do.
        variances = np.clip(squares - means**2, GRID_STEP**2 / 6, 1 / (1 + np.abs(means) / 3))
        taken = sheet.given @ self.layout.membership[:, :count] > 0
        readings.precision[:, :count] = taken * (1 / variances - 1)
        readings.shift[:, :count] = taken * means / variances
        return readings


def grid_moments(posterior: Floats) -> Floats:
    """The means of 1, the trait and its square, each as people by strands."""
    return (POWERS.T @ posterior).transpose(1, 2, 0)


def normalise(logs: Floats, axis: int = -1) -> Floats:
    """Turn log weights into shares. They stop short of underflow, where arithmetic is slow."""
    weights: Floats = logs - logs.max(axis=axis, keepdims=True)
    np.exp(np.maximum(weights, -200, out=weights), out=weights)
    weights /= weights.sum(axis=axis, keepdims=True)
    return weights
