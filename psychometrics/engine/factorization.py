"""Low-rank factors of a matrix with missing cells, by alternating least squares.

Noisy data settles within a few sweeps in single precision. Data that does not, that fits too
closely for single precision to measure, or whose forms share few items, is fitted in double
precision under a ridge that is lowered gradually. Every penalty follows the residual noise, so
there is nothing to tune, and exactly low-rank data is recovered to rounding.
"""

import math
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from psychometrics.engine.arrays import Floats
from psychometrics.engine.least_squares import (
    Cells,
    Equations,
    normal_equations,
    product,
    split_cells,
)
from psychometrics.engine.threads import one_blas_thread

QUICK_SWEEPS = 10
CAREFUL_SWEEPS = 500
COOLING = 0.64
SPARE_STARTING_AXES = 10
SPARE_AXES = 2
SAMPLED_CELLS_PER_COORDINATE = 100
LEAST_SHARE_KEPT = 0.3
ROWS_COMPARED = 32
MOST_UNEVEN_OVERLAP = 0.08

# Changes in a sweep, as a share of the noise.
QUICK_TOLERANCE = 3e-3
CAREFUL_TOLERANCE = 1e-4

# Noise, as a share of the data's mean square.
SINGLE_PRECISION_NOISE = 3e-4
NO_NOISE = 1e-22


@dataclass(frozen=True)
class Factors:
    """Coordinates, a row a person or an item, such that `persons @ items.T` estimates the data.

    The dimensions are principal axes, strongest first. The items carry the data's units, and the
    persons have a mean square near 1 on each dimension that stands clear of the noise.
    """

    persons: Floats
    items: Floats


@dataclass(frozen=True)
class _Side:
    """Persons or items: orthonormal axes, their squared singular values, the residual variance."""

    axes: Floats
    strengths: Floats
    noise: float


@dataclass(frozen=True)
class _Fit:
    """The final items, and the persons' equations on them."""

    items: _Side
    equations: Equations


def factorize(data: ArrayLike, rank: int) -> Factors:
    """Fit `rank` dimensions to the cells of `data` that are not NaN (or masked).

    Nothing is centred, so a mean far from zero takes up a dimension. A row or column with no
    cells gets zero coordinates. The same input always gives the same result.

    Raises `ValueError` unless `data` is a table of real numbers, none infinite, and `rank` is a
    whole number from 1 to the length of its shorter side.
    """
    table = _as_table(data, rank)
    with one_blas_thread():
        cells, unit = split_cells(table, np.float32), 1.0
        if not 1e-12 * cells.count < cells.squares < 1e12 * cells.count:
            unit = _largest(table)
            if unit == 0:
                return Factors(np.zeros((len(table), rank)), np.zeros((table.shape[1], rank)))
            table = table / unit
            cells = split_cells(table, np.float32)
        fit = None if _overlaps_little(cells) else _fit_quickly(cells, rank)
        if fit is None:
            cells = split_cells(table, np.float64)
            fit = _converge(cells, _anneal(cells, rank))
    persons = fit.equations.solve(_shrinking_ridge(cells, fit.items))
    spreads = np.sqrt(fit.items.strengths / len(table))
    return Factors(persons.T / spreads, fit.items.axes.T * spreads * unit)


def _as_table(data: ArrayLike, rank: int) -> NDArray[Any]:
    table = np.asarray(data)
    if table.dtype.kind not in "biuf":
        raise ValueError(f"The data must be real numbers, not {table.dtype}.")
    if table.ndim != 2 or table.size == 0:
        raise ValueError(f"The data must have rows and columns, but its shape is {table.shape}.")
    if not isinstance(rank, Integral) or not 1 <= rank <= min(table.shape):
        raise ValueError(
            f"The rank must be a whole number from 1 to {min(table.shape)}, not {rank!r}."
        )
    mask = getattr(data, "mask", None)
    return np.where(mask, np.nan, table) if isinstance(mask, np.ndarray) else table


def _largest(table: NDArray[Any]) -> float:
    largest = float(np.fmax.reduce(np.abs(table, dtype=np.float64), axis=None, initial=0))
    if math.isinf(largest):
        raise ValueError("The data has infinite values. Mark a missing cell with NaN.")
    return largest


def _overlaps_little(cells: Cells) -> bool:
    """Whether some rows share far fewer columns than others, as forms with few links do.

    Quick sweeps would then settle with a strong axis split between the forms, which fits the
    cells that were seen and misses the rest. The measure is the relative variance of the overlaps,
    beyond chance: 0.44 for three forms of half the items, and 0.02 for three quarters.
    """
    golden_steps = np.arange(ROWS_COMPARED) * (math.sqrt(5) - 1) / 2 % 1  # follow no row pattern
    seen = cells.seen[(golden_steps * len(cells.seen)).astype(int)]
    shared = seen @ seen.T
    sizes = shared.diagonal().copy()
    expected = np.outer(sizes, sizes)
    np.fill_diagonal(shared, 0)
    np.fill_diagonal(expected, 0)
    if not shared.any():
        return True
    expected *= shared.sum() / expected.sum()
    excess = np.sum((shared - expected) ** 2) - shared.sum()
    return bool(excess > MOST_UNEVEN_OVERLAP * np.sum(expected**2))


def _start(cells: Cells, rank: int) -> _Side:
    """First persons, by randomised subspace iteration (Halko, Martinsson and Tropp, 2011)."""
    width = min(rank + SPARE_STARTING_AXES, *cells.values.shape)
    axes: Floats = np.random.default_rng(0).random((width, cells.values.shape[1])) - 0.5
    for table in (cells.values.T, cells.values):
        axes, _ = _principal_axes(product(axes, table))
    axes, strengths = _principal_axes(product(axes[: rank + SPARE_AXES], cells.values.T))
    return _Side(axes[:rank], strengths[:rank] / cells.density**2, cells.mean_square)


def _fit_quickly(cells: Cells, rank: int) -> _Fit | None:
    """A tall table starts from items that were fitted to a sample of its rows."""
    rows = len(cells.values)
    enough = math.ceil(SAMPLED_CELLS_PER_COORDINATE * rank / cells.density)
    if rows >= 3 * enough:
        sample = cells.take(np.random.default_rng(0).choice(rows, enough, replace=False))
        if sample.squares and (fit := _settle(sample, _start(sample, rank))):
            items = replace(fit.items, strengths=fit.items.strengths * rows / enough)
            sampling_error = 1 / SAMPLED_CELLS_PER_COORDINATE
            return _settle(cells, _solve_side(cells, items)[0], items, sampling_error)
    return _settle(cells, _start(cells, rank))


def _settle(
    cells: Cells, persons: _Side, items: _Side | None = None, last_move: float = 0
) -> _Fit | None:
    """Sweep until the estimates would barely move. Give up if slow, or short of precision.

    The residuals are a poorer guide: they can stand still while missing cells' estimates drift.
    """
    for _sweep in range(QUICK_SWEEPS):
        before = persons.axes
        solved, _ = _solve_side(cells.transposed(), persons)
        items = _overshoot(cells, items, solved) if items else solved
        persons, equations = _solve_side(cells, items)
        if persons.noise < SINGLE_PRECISION_NOISE * cells.mean_square:
            return None
        turned = 1 - np.sum((before @ persons.axes.T) ** 2, axis=0)
        move = float(persons.strengths @ turned) / cells.values.size / persons.noise
        next_move = move**2 / last_move if last_move > move > 0 else move
        # Axes can be right from the start, while the noise that sets the ridge is still falling.
        if next_move < QUICK_TOLERANCE and items.noise < 1.05 * persons.noise:
            return _Fit(items, equations)
        last_move = move
    return None


def _overshoot(cells: Cells, before: _Side, after: _Side) -> _Side:
    """Lengthen the step of each weak axis, which its own noise holds near where it was.

    A sweep is a step of power iteration, and this shifts it to the centre of the noise's spectrum.
    """
    centre = sum(_noise_strengths(cells, after)) / 2
    stretch = centre / np.maximum(after.strengths - centre, centre)
    step = after.axes - after.axes @ before.axes.T @ before.axes
    axes = after.axes + stretch[:, None] * step
    lengths = np.sqrt(after.strengths / np.maximum(np.sum(axes**2, axis=1), 1))
    return _Side(*_principal_axes(axes * lengths[:, None]), after.noise)


def _anneal(cells: Cells, rank: int) -> _Side:
    """First persons for hard data: let the axes in gradually, strongest first.

    Let in together, weak axes attach themselves to blocks of missing cells and stay there. Spare
    axes give one that has split between blocks the room to join up again.
    """
    persons = _start(cells, rank + SPARE_AXES)
    threshold = float(persons.strengths[0]) / 4
    while threshold > max(_noise_strengths(cells, persons)[1] / 25, persons.strengths[0] * 1e-14):
        items, _ = _solve_side(cells.transposed(), persons, threshold)
        persons, _ = _solve_side(cells, items, threshold)
        threshold *= COOLING
    return _Side(persons.axes[:rank], persons.strengths[:rank], persons.noise)


def _converge(cells: Cells, persons: _Side) -> _Fit:
    for _sweep in range(CAREFUL_SWEEPS):
        before = persons.noise
        items, _ = _solve_side(cells.transposed(), persons)
        persons, equations = _solve_side(cells, items)
        exact = persons.noise < NO_NOISE * cells.mean_square
        if exact or abs(before - persons.noise) < CAREFUL_TOLERANCE * persons.noise:
            break
    return _Fit(items, equations)


def _solve_side(cells: Cells, columns: _Side, threshold: float = 0) -> tuple[_Side, Equations]:
    """Solve the rows on the columns' axes, holding back any axis weaker than `threshold`."""
    if threshold:
        damping = np.minimum(threshold / columns.strengths, 3)
    else:
        # The ridge of a normal prior with each axis's own variance, capped so that none dies out.
        blur = len(cells.values) * columns.noise / cells.density
        damping = blur / (columns.strengths + blur)
    ridge = cells.density * damping
    equations = normal_equations(cells, columns.axes)
    solved = equations.solve(ridge)
    residual = cells.squares - np.vdot(solved, equations.moments + ridge[:, None] * solved)
    if residual < 1e-9 * cells.squares and cells.values.dtype == np.float64:
        # The subtraction has lost most of its digits.
        residual = np.sum((cells.values - cells.seen * (solved.T @ columns.axes)) ** 2)
    rank = len(solved)
    freedom = max(cells.count - rank * (sum(cells.values.shape) - rank), cells.count / 4)
    noise = max(float(residual) / freedom, NO_NOISE * cells.mean_square / 100)
    if not threshold:
        # Undo the average shrinkage, which would otherwise compound from sweep to sweep.
        solved *= 1 + damping[:, None]
    return _Side(*_principal_axes(solved), noise), equations


def _principal_axes(coordinates: Floats) -> tuple[Floats, Floats]:
    """Orthonormal rows with the same span, strongest first, and the sum of squares along each."""
    coordinates = coordinates.astype(np.float64, copy=False)
    strengths, turn = np.linalg.eigh(coordinates @ coordinates.T)
    strengths = np.maximum(strengths[::-1], max(strengths[-1] * 1e-16, 1e-200))
    return (turn[:, ::-1] / np.sqrt(strengths)).T @ coordinates, strengths


def _noise_strengths(cells: Cells, side: _Side) -> tuple[float, float]:
    """The weakest and strongest axes that noise alone would give (Marchenko and Pastur, 1967)."""
    rows, columns = map(math.sqrt, cells.values.shape)
    variance = side.noise / cells.density
    return variance * (rows - columns) ** 2, variance * (rows + columns) ** 2


def _shrinking_ridge(cells: Cells, side: _Side) -> Floats:
    """Shrink each axis as is best for unseen cells (Gavish and Donoho, 2017, Frobenius loss).

    That rule would drop an axis as weak as noise. Some is kept, since the caller asked for it.
    """
    low, high = (np.maximum(1 - edge / side.strengths, 0) for edge in _noise_strengths(cells, side))
    ridge: Floats = cells.density * (1 / np.maximum(np.sqrt(low * high), LEAST_SHARE_KEPT) - 1)
    return ridge
