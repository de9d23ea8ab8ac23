"""Least squares for every row of a table at once, leaving its missing cells out.

Coordinates here have a row a dimension and a column a person or item, so that each step of the
elimination is one operation on a long contiguous row.
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from psychometrics.engine.arrays import Floats, Integers
from psychometrics.engine.threads import in_parts

CACHED_CELLS = 262_144
SIMD_WIDTH = 8
HUGE_PAGE = 2**21


@dataclass(frozen=True)
class Cells:
    """A table ready for matrix products: `values` and `seen` are both 0 in a missing cell."""

    values: Floats
    seen: Floats
    count: int
    squares: float

    @property
    def density(self) -> float:
        return self.count / self.values.size

    @property
    def mean_square(self) -> float:
        return self.squares / self.count

    def transposed(self) -> "Cells":
        return Cells(self.values.T, self.seen.T, self.count, self.squares)

    def take(self, rows: Integers) -> "Cells":
        values, seen = _allocate((2, len(rows), self.values.shape[1]), self.values.dtype)
        # The default mode copies through a buffer.
        self.values.take(rows, axis=0, out=values, mode="clip")
        self.seen.take(rows, axis=0, out=seen, mode="clip")
        return Cells(values, seen, int(np.count_nonzero(seen > 0)), float(np.vdot(values, values)))


def split_cells(table: NDArray[Any], precision: type[np.floating[Any]]) -> Cells:
    """Copy a table with NaN in its missing cells. A value too large makes `squares` infinite."""
    values, seen = _allocate((2, *table.shape), np.dtype(precision))
    bits = values.view(f"i{values.itemsize}")
    step = max(1, CACHED_CELLS // table.shape[1])

    def copy(part: slice) -> tuple[int, float]:
        count, squares = 0, 0.0
        with np.errstate(over="ignore", under="ignore"):
            for start in range(part.start, part.stop, step):
                rows = slice(start, min(start + step, part.stop))
                values[rows] = table[rows]
                seen[rows] = given = values[rows] == values[rows]
                # Multiplying the bit patterns clears NaN without a branch for each cell.
                bits[rows] *= given
                count += int(np.count_nonzero(given))
                squares += float(np.vdot(values[rows], values[rows]))
        return count, squares

    counts, squares = zip(*in_parts(copy, *table.shape), strict=True)
    return Cells(values, seen, sum(counts), sum(squares))


@dataclass(frozen=True)
class Equations:
    """The normal equations of each row of a table, as a column of both arrays.

    `grams` holds the upper triangles, row after row.
    """

    grams: Floats
    moments: Floats

    def solve(self, ridge: Floats) -> Floats:
        """Solve them all by LDL' elimination, with a penalty on each axis."""
        grams, solved = self.grams.copy(), self.moments.copy()
        ridge = (ridge + 8 * np.finfo(grams.dtype).eps).astype(grams.dtype)
        edges = accumulate(range(len(solved), 0, -1), initial=0)
        triangle = [grams[start:stop] for start, stop in pairwise(edges)]
        for step, row in enumerate(triangle):
            # Only rounding can make a Gram matrix's pivot negative.
            pivot = np.abs(row[0]) + ridge[step]
            ratios = row[1:] / pivot
            for offset, later in enumerate(triangle[step + 1 :]):
                later -= ratios[offset] * row[offset + 1 :]
            solved[step + 1 :] -= ratios * solved[step]
            solved[step] /= pivot
            row[1:] = ratios
        for step in reversed(range(len(solved) - 1)):
            solved[step] -= (triangle[step][1:] * solved[step + 1 :]).sum(axis=0)
        return solved.astype(np.float64, copy=False)


def normal_equations(cells: Cells, axes: Floats) -> Equations:
    """Regress every row on `axes`, which have unit length. One product gives every Gram matrix."""
    axes = axes.astype(cells.values.dtype)
    first, second = _pairs(len(axes))
    pairs = axes[first] * axes[second]

    def multiply(rows: slice) -> tuple[Floats, Floats]:
        return product(pairs, cells.seen[rows].T), product(axes, cells.values[rows].T)

    parts = in_parts(multiply, *cells.values.shape)
    return Equations(*(parts[0] if len(parts) == 1 else map(np.hstack, zip(*parts, strict=True))))


def product(few_rows: Floats, table: Floats) -> Floats:
    """`few_rows @ table` in the table's precision. BLAS is faster on whole registers of rows."""
    count = len(few_rows)
    padded = np.zeros((count + -count % SIMD_WIDTH, len(table)), table.dtype)
    padded[:count] = few_rows
    return (padded @ table)[:count]


@cache
def _pairs(rank: int) -> tuple[Integers, Integers]:
    return np.triu_indices(rank)


def solve_rows(data: Floats, anchors: Floats) -> Floats:
    """Each row's coordinates by ordinary least squares, with the columns' coordinates anchored.

    Unlike the rest of this module, it takes and gives a column a dimension.
    """
    lengths = np.linalg.norm(anchors, axis=0)
    lengths[lengths == 0] = 1
    equations = normal_equations(split_cells(data, np.float64), (anchors / lengths).T)
    coordinates: Floats = equations.solve(np.full(lengths.size, 1e-12)).T / lengths
    return coordinates


def _allocate(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Floats:
    """An empty array on whole huge pages. Touching small ones can take a third of a whole fit."""
    size = math.prod(shape) * dtype.itemsize
    if size < HUGE_PAGE // 2:
        return np.empty(shape, dtype)
    memory = np.empty(size + 2 * HUGE_PAGE, np.uint8)
    start = -memory.ctypes.data % HUGE_PAGE
    return memory[start : start + size].view(dtype).reshape(shape)
