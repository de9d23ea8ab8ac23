"""From a person's answers and age to their traits. Ratings play no part in it."""

from dataclasses import dataclass

import numpy as np

from psychometrics.engine.arrays import Floats
from psychometrics.engine.battery.age_curve import AgeCurve
from psychometrics.engine.battery.bank import Bank, Readings
from psychometrics.engine.battery.layout import Sheet
from psychometrics.engine.battery.population import Population

UNLIKELY_AGE = 0.01


@dataclass(frozen=True)
class Placement:
    """Where people stand. `means` and `covariance` run over the age terms, then the offsets.

    An offset is a trait less the mean for the person's age, which is in `norms`. `distance` and
    `freedom` tell how unusual the profile is.
    """

    readings: Readings
    means: Floats
    covariance: Floats
    norms: Floats
    distance: Floats
    freedom: Floats

    @property
    def offsets(self) -> Floats:
        """People by strands."""
        return self.means[:, -self.norms.shape[1] :]


@dataclass(frozen=True)
class Measurement:
    """The part of a model that comes from responses alone.

    `forms` is guessed ages by columns: how usual it is to be given that column at that age, from
    0 to 1. With no stated age, the items that a person was given are a clue to it.
    """

    curve: AgeCurve
    bank: Bank
    population: Population
    forms: Floats

    def place(self, sheet: Sheet, ages: Floats) -> Placement:
        """Estimate traits. An unknown age is averaged over, which widens the covariance."""
        readings = self.bank.read(sheet)
        people, terms = ages.size, len(self.population.by_age)
        size = terms + readings.shift.shape[1]
        means, covariance = np.empty((people, size)), np.empty((people, size, size))
        distance, freedom = np.empty(people), np.empty(people)
        settled = self.curve.is_settled(ages)
        for rows in (settled, ~settled):
            if not rows.any():
                continue
            if rows is settled:
                tried, log_prior = self.curve.terms(ages[rows])[:, None], None
            else:
                tried = np.tile(self.curve.guess_terms, (int(rows.sum()), 1, 1))
                log_prior = self._age_clues(sheet.given[rows])
            posterior = self.population.posterior(readings.take(rows), tried, log_prior)
            means[rows], covariance[rows] = posterior.moments()
            distance[rows], freedom[rows] = posterior.distance, posterior.freedom
        norms = means[:, :terms] @ self.population.by_age
        return Placement(readings, means, covariance, norms, distance, freedom)

    def _age_clues(self, given: Floats) -> Floats:
        """An age is as likely as the least usual, at that age, of the columns given."""
        unusual = np.column_stack([(given * (1 - form)).max(axis=1) for form in self.forms])
        clues: Floats = np.log(np.maximum(1 - unusual, UNLIKELY_AGE))
        return clues


def find_forms(curve: AgeCurve, sheet: Sheet, ages: Floats) -> Floats:
    """How usual each column is near each guessed age, against the age at which it is most so."""
    known = ~np.isnan(ages)
    nearest = np.abs(np.log(ages[known, None] / curve.guesses)).argmin(axis=1)
    bands = np.eye(curve.guesses.size)[nearest]
    shares = (bands.T @ sheet.given[known] + 0.01) / (bands.sum(axis=0)[:, None] + 0.01)
    forms: Floats = np.minimum(shares / shares.max(axis=0) / 0.8, 1)
    return forms
