"""Each item's fit, and whether it behaves alike in every age group."""

from dataclasses import dataclass

import numpy as np

from psychometrics.engine.ages import GROUPS, age_groups
from psychometrics.engine.arrays import Floats
from psychometrics.engine.battery.evidence.schema import Drift, Item
from psychometrics.engine.battery.layout import MARKS
from psychometrics.engine.battery.measurement_fitting import MeasurementFit
from psychometrics.engine.battery.observations import TIME_SUFFIX, Responses, item_of
from psychometrics.engine.figures import FEWEST_REPORTED, figure, mean, rounded

FEWEST_IN_AGE_GROUP = 20
# Large on the ETS scale of differential item functioning: 1.5 deltas, in logits.
LARGE_DRIFT = 0.64
# In standard errors. It is strict because hundreds of items are compared.
BEYOND_CHANCE = 3.8
LEAST_SLOPE = 0.1


@dataclass(frozen=True)
class _Residuals:
    """Mean squares by column; and age groups by columns, each group's shift and its variance."""

    infit: Floats
    outfit: Floats
    shifts: Floats
    variances: Floats


def describe_items(responses: Responses, fit: MeasurementFit) -> list[Item]:
    """Every item of the sample, banked or not, by name."""
    residuals = _residuals(responses.ages[fit.fitting], fit)
    banked = {column: place for place, column in enumerate(fit.measurement.bank.layout.columns)}
    cells = dict(zip(responses.columns, responses.values.T, strict=True))
    items = []
    for name in sorted({item_of(column) for column in responses.columns}):
        timed = name + TIME_SUFFIX
        item = _unbanked(name, cells.get(name, np.empty(0)), cells.get(timed, np.empty(0)))
        if aside := fit.set_aside.get(name if name in cells else timed):
            item["set_aside"], item["restorable"] = aside.reason, aside.restorable
        if (column := banked.get(name, banked.get(timed))) is not None:
            _add_fit(item, column, fit, residuals)
            if aside:
                item["set_aside"] += " Only its time is used."
        items.append(item)
    return items


def summarise_drift(items: list[Item]) -> Drift:
    """The items that drift, among those that could be compared."""
    return {
        "items_compared": sum(item["drift"] is not None for item in items),
        "drifting": [item["name"] for item in items if item["drifts"]],
        "limit": LARGE_DRIFT,
    }


def _unbanked(name: str, scores: Floats, seconds: Floats) -> Item:
    scores, seconds = scores[np.isfinite(scores)], seconds[seconds > 0]
    timed = seconds.size >= FEWEST_REPORTED
    return {
        "name": name,
        "answers": max(scores.size, seconds.size),
        "accuracy": mean(scores),
        "median_seconds": figure(float(np.median(seconds))) if timed else None,
        "difficulty": None,
        "discrimination": None,
        "guessing": None,
        "infit": None,
        "outfit": None,
        "drift": None,
        "drift_by_age": {},
        "drifts": False,
        "banked": False,
        "set_aside": "",
        "restorable": False,
    }


def _add_fit(item: Item, column: int, fit: MeasurementFit, residuals: _Residuals) -> None:
    bank = fit.measurement.bank
    slope = bank.slopes[column] / np.sqrt(bank.noises[column])
    item["banked"], item["discrimination"] = True, figure(slope)
    item["infit"], item["outfit"] = (
        figure(residuals.infit[column]),
        figure(residuals.outfit[column]),
    )
    if bank.layout.column_kinds[column] == MARKS and slope >= LEAST_SLOPE:
        item["difficulty"] = figure(-bank.intercepts[column] / slope)
        item["guessing"] = figure(bank.floors[column])
    groups = np.flatnonzero(~np.isnan(residuals.shifts[:, column]))
    if groups.size > 1:
        shifts, variances = residuals.shifts[groups, column], residuals.variances[groups, column]
        gaps = np.abs(shifts[:, None] - shifts)
        least = np.maximum(LARGE_DRIFT, BEYOND_CHANCE * np.sqrt(variances[:, None] + variances))
        item["drift"], item["drifts"] = figure(gaps.max()), bool((gaps > least).any())
        item["drift_by_age"] = {GROUPS[g]: rounded(s) for g, s in zip(groups, shifts, strict=True)}


def _residuals(ages: Floats, fit: MeasurementFit) -> _Residuals:
    """Infit and outfit are those of Wright and Masters (1982)."""
    bank, sheet = fit.measurement.bank, fit.sheet.take(fit.fitting)
    placement = fit.measurement.place(sheet, ages)
    traits = placement.norms + placement.offsets
    expected = bank.expect(traits)
    residuals = sheet.given * (sheet.values - expected)
    marks = bank.layout.column_kinds == MARKS
    variances = np.where(marks, np.maximum(expected * (1 - expected), 1e-4), bank.noises)
    # The share of a right answer's chance that is knowledge, not luck; 1 for points and times.
    pulls = np.ones_like(expected)
    pulls[:, marks] = (1 - bank.floors[marks] / expected[:, marks]) / (1 - bank.floors[marks])
    spreads, strands = np.sqrt(bank.noises), bank.layout.strands
    weights = sheet.given * variances * pulls**2 / bank.noises
    # An answer has pulled its own trait towards it, by the trait's variance. Take that back.
    unsure = np.diagonal(placement.covariance, axis1=1, axis2=2)[:, -traits.shape[1] :]
    gradients = residuals * pulls / spreads
    others = traits[:, strands] - unsure[:, strands] * gradients * bank.slopes / spreads
    shifts, shift_variances = _shifts(ages, sheet.given, others, gradients, weights)
    answered = np.where(sheet.given.any(axis=0), 1, np.nan)
    return _Residuals(
        infit=np.sum(residuals**2, axis=0) / (np.sum(sheet.given * variances, axis=0) * answered),
        outfit=np.sum(residuals**2 / variances, axis=0) / (sheet.given.sum(axis=0) * answered),
        shifts=shifts,
        variances=shift_variances,
    )


def _shifts(
    ages: Floats, given: Floats, traits: Floats, gradients: Floats, weights: Floats
) -> tuple[Floats, Floats]:
    """One Newton step of a regression on age group and trait (Swaminathan and Rogers, 1990).

    The slope is freed too: older people are abler, so it has already soaked up some of a drift.
    """
    members = (age_groups(ages) == np.arange(len(GROUPS))[:, None]).astype(np.float64)
    traits = traits - np.sum(weights * traits, axis=0) / (weights.sum(axis=0) + 1e-9)
    # A weak prior keeps the step finite where a whole group got the item right.
    totals, pulls = members @ weights + 1, members @ gradients
    levels = members @ (weights * traits) / totals
    within = np.sum(members @ (weights * traits**2) - totals * levels**2, axis=0) + 1
    tilt = np.sum(members @ (gradients * traits) - levels * pulls, axis=0) / within
    shifts = np.where(
        members @ given >= FEWEST_IN_AGE_GROUP, pulls / totals - levels * tilt, np.nan
    )
    return shifts, 1 / totals + 2 * levels**2 / within
