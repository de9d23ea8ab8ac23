"""The method as published (Moulton, 2019), kept as the baseline for the product's own model.

Its faults are left in on purpose, and no examinee is scored with it:

- the ratings are columns of the matrix, so they leak into the coordinates;
- age is one log dimension, and the stated age is not used in scoring;
- the factors are blind to subtests;
- the scale is linear, and subscales are rescaled to the overall mean and SD;
- misfit and standard errors both come from the size of the residuals.
"""

from dataclasses import dataclass

import numpy as np

from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.battery.dimensionality import search_dimensionality
from psychometrics.engine.battery.layout import cells_of
from psychometrics.engine.battery.observations import Ratings, Responses
from psychometrics.engine.errors import CannotCalibrate
from psychometrics.engine.factorization import factorize
from psychometrics.engine.least_squares import solve_rows
from psychometrics.engine.threads import one_blas_thread

WORKING_RANK = 5
"""The dimensionality that the paper's search led it to, not counting age."""

MISFIT_SHARE = 0.08
"""The paper gives no threshold, only that it flagged from 1% to 10% of the calibrating sample."""


@dataclass(frozen=True)
class PublishedModel:
    """The bank. Age is the first dimension of `items` and of `weights`."""

    columns: tuple[str, ...]
    centres: Floats
    spreads: Floats
    items: Floats
    item_errors: Floats
    scales: tuple[str, ...]
    weights: Floats
    intercepts: Floats
    scale_errors: Floats
    misfit_limit: float

    @property
    def rank(self) -> int:
        """The number of dimensions, not counting age."""
        return int(self.items.shape[1]) - 1


@dataclass(frozen=True)
class PublishedScores:
    """A row a person and a column a scale. Someone with too few answers has NaN."""

    measures: Floats
    errors: Floats
    misfit: Flags


@one_blas_thread()
def calibrate_as_published(
    responses: Responses, ratings: Ratings, *, rank: int | None = WORKING_RANK, seed: int = 0
) -> PublishedModel:
    """Calibrate on everyone. With `rank=None`, objectivity picks the dimensionality.

    Objectivity picks too few dimensions on correlated data, so the default is the kinder baseline.
    """
    rated = _mean_ratings(responses.persons, ratings)
    raw = np.column_stack([cells_of(responses), rated])
    varied = np.fmax.reduce(raw) > np.fmin.reduce(raw)
    count = int(varied[: len(responses.columns)].sum())
    if not count or not varied[len(responses.columns) :].all():
        raise CannotCalibrate("The published method needs responses and ratings that vary.")
    raw = raw[:, varied]
    centres, spreads = np.nanmean(raw, axis=0), np.nanstd(raw, axis=0)
    table = (raw - centres) / spreads

    persons, bank = _three_factorisations(table, responses.ages, rank, seed)
    residuals = table - persons @ bank.T
    errors = np.sqrt(np.nanmean(residuals**2, axis=0))
    estimates = persons @ bank[count:].T
    stretch = spreads[count] * estimates[:, 0].std() / estimates.std(axis=0)
    _, misfit = _place(table[:, :count], bank[:count], errors[:count])
    return PublishedModel(
        columns=tuple(name for name, kept in zip(responses.columns, varied, strict=False) if kept),
        centres=centres[:count],
        spreads=spreads[:count],
        items=bank[:count],
        item_errors=errors[:count],
        scales=ratings.scales,
        weights=bank[count:] * stretch[:, None],
        intercepts=centres[count] - estimates.mean(axis=0) * stretch,
        scale_errors=errors[count:] * stretch,
        misfit_limit=float(np.nanquantile(misfit, 1 - MISFIT_SHARE)),
    )


def score_as_published(model: PublishedModel, responses: Responses) -> PublishedScores:
    """Score from whichever banked items were given, without ratings and without age."""
    raw = cells_of(responses.select(model.columns))
    persons, misfit = _place((raw - model.centres) / model.spreads, model.items, model.item_errors)
    return PublishedScores(
        measures=persons @ model.weights.T + model.intercepts,
        errors=np.outer(np.sqrt(misfit), model.scale_errors),
        misfit=misfit > model.misfit_limit,
    )


def _three_factorisations(
    table: Floats, ages: Floats, rank: int | None, seed: int
) -> tuple[Floats, Floats]:
    """The paper's steps under "Accounting for Age": persons' and columns' coordinates."""
    log_age = np.ma.masked_invalid(np.log(ages)).anom().filled(0)[:, None]
    residuals = table - log_age @ solve_rows(table.T, log_age).T
    if rank is None:
        trials = search_dimensionality(residuals, seed=seed)
        rank = max(trials, key=lambda trial: trial.objectivity).rank if trials else 1
    if min(table.shape) <= 2 * (rank + 1):
        raise CannotCalibrate("There are too few people or items for the published method.")
    bank = solve_rows(table.T, np.column_stack([log_age, factorize(residuals, rank).persons]))
    return solve_rows(table, bank), bank


def _place(table: Floats, items: Floats, item_errors: Floats) -> tuple[Floats, Floats]:
    """Each person's coordinates, and the mean square of their standardised residuals."""
    answers = (~np.isnan(table)).sum(axis=1)
    placed = answers > items.shape[1]
    persons = np.where(placed[:, None], solve_rows(table, items), np.nan)
    squares = np.nansum(((table - persons @ items.T) / item_errors) ** 2, axis=1)
    return persons, squares / np.where(placed, answers, np.nan)


def _mean_ratings(persons: tuple[str, ...], ratings: Ratings) -> Floats:
    """A row a person. The paper had one expert, so it makes no allowance for leniency."""
    row_of = {person: row for row, person in enumerate(persons)}
    sums, counts = np.zeros((2, len(persons), len(ratings.scales)))
    for person, values in zip(ratings.persons, ratings.values, strict=True):
        if person in row_of:
            sums[row_of[person]] += np.nan_to_num(values)
            counts[row_of[person]] += ~np.isnan(values)
    means: Floats = sums / np.where(counts > 0, counts, np.nan)
    return means
