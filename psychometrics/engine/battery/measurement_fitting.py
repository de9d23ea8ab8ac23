"""Fit the bank and the population, set aside what misfits, and fit again."""

from dataclasses import dataclass, replace

import numpy as np

from psychometrics.engine.arrays import Flags, Floats, Integers
from psychometrics.engine.battery.age_curve import AgeCurve, fit_age_curve
from psychometrics.engine.battery.bank_fitting import BankFit, improve_bank, start_bank
from psychometrics.engine.battery.item_fit import SetAside, misfitting_items, unusable_columns
from psychometrics.engine.battery.layout import Sheet, plan_layout
from psychometrics.engine.battery.observations import Responses, item_of
from psychometrics.engine.battery.person_fit import SIGNS, FitLimits, Signs, read_signs, set_limits
from psychometrics.engine.battery.placement import Measurement, find_forms
from psychometrics.engine.battery.population import (
    improve_population,
    split_population,
    start_population,
)
from psychometrics.engine.battery.sample import require_items
from psychometrics.engine.battery.settings import Settings
from psychometrics.engine.folds import assign_folds

INNER_FOLDS = 4


@dataclass(frozen=True)
class MeasurementFit:
    """A measurement, the sample as it reads it, each person's misfit and the columns left out."""

    measurement: Measurement
    limits: FitLimits
    sheet: Sheet
    signs: Integers
    set_aside: dict[str, SetAside]

    @property
    def fitting(self) -> Flags:
        """Who shows no sign of misfit."""
        return self.signs < 0


@dataclass(frozen=True)
class _Stage:
    """A sample under one layout, and the bank so far."""

    curve: AgeCurve
    sheet: Sheet
    ages: Floats
    fit: BankFit

    @property
    def terms(self) -> Floats:
        return self.curve.terms_or_average(self.ages)

    def improved(self, rows: Flags, rounds: int) -> "_Stage":
        fit = improve_bank(self.fit, self.sheet.take(rows), self.terms[rows], rounds=rounds)
        return replace(self, fit=fit)

    def measurement(
        self, rows: Flags, rounds: int, start: Measurement | None = None
    ) -> Measurement:
        rows = rows & self.curve.is_settled(self.ages)
        readings = self.fit.bank.read(self.sheet.take(rows))
        first = start.population if start else start_population(self.fit.by_age, self.fit.variances)
        population = improve_population(first, readings, self.terms[rows], rounds=rounds)
        forms = start.forms if start else find_forms(self.curve, self.sheet, self.ages)
        return Measurement(self.curve, self.fit.bank, population, forms)

    def signs(self, measurement: Measurement, rows: Flags) -> Signs:
        sheet = self.sheet.take(rows)
        return read_signs(measurement, sheet, measurement.place(sheet, self.ages[rows]))


def fit_measurement(responses: Responses, settings: Settings) -> MeasurementFit:
    """Everything that a calibration learns without the ratings."""
    set_aside = unusable_columns(responses, settings.drop_items)
    everyone = np.ones(len(responses.persons), dtype=bool)
    stage, fitting = _begin(responses, set_aside), everyone
    for rounds in (5, 4):
        stage = stage.improved(fitting, rounds)
        signs = stage.signs(stage.measurement(fitting, rounds=3), everyone)
        fitting = set_limits(signs).judge(signs) < 0

    sheet, terms = stage.sheet.take(fitting), stage.terms[fitting]
    if items := misfitting_items(stage.fit, sheet, terms, settings.keep_items):
        set_aside |= {c: items[item_of(c)] for c in responses.columns if item_of(c) in items}
        stage = _begin(responses, set_aside).improved(fitting, rounds=6)
    stage = stage.improved(fitting, rounds=4)
    single = stage.measurement(fitting, rounds=4)
    split = split_population(single.population, stage.fit.bank.read(stage.sheet.take(fitting)))
    measurement = stage.measurement(fitting, rounds=8, start=replace(single, population=split))

    signs = _held_out_signs(stage, measurement, fitting, responses.persons, settings.seed)
    limits = set_limits(signs)
    return MeasurementFit(measurement, limits, stage.sheet, limits.judge(signs), set_aside)


def _begin(responses: Responses, set_aside: dict[str, SetAside]) -> _Stage:
    usable = [column for column in responses.columns if column not in set_aside]
    require_items(usable)
    layout = plan_layout(responses.select(usable))
    sheet, _ = layout.read(responses)
    curve = fit_age_curve(responses.ages)
    fit = start_bank(layout, sheet, curve.terms_or_average(responses.ages))
    return _Stage(curve, sheet, responses.ages, fit)


def _held_out_signs(
    stage: _Stage, measurement: Measurement, fitting: Flags, persons: tuple[str, ...], seed: int
) -> Signs:
    """Each person's signs under items refitted without them.

    People always fit better the items that they helped to place, most of all in a small sample.
    Limits set on that would flag too many newcomers.
    """
    folds = assign_folds(persons, INNER_FOLDS, seed=seed + 1)
    values, levels = np.empty((len(persons), len(SIGNS))), np.empty(len(persons))
    for fold in range(INNER_FOLDS):
        left_out = folds == fold
        others = fitting & ~left_out
        without = stage.improved(others, rounds=2).measurement(others, rounds=2, start=measurement)
        signs = stage.signs(without, left_out)
        values[left_out], levels[left_out] = signs.values, signs.levels
    return Signs(values, levels)
