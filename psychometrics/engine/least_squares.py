"""Least squares for every row of a table at once, leaving its missing cells out.

Coordinates here have a row a dimension and a column a person or item, so that each step of the
elimination is one operation on a long contiguous row.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from psychometrics.engine.arrays import Floats, Integers
from psychometrics.engine.threads import Result, in_parts

CACHED_CELLS = 262_144
BLOCK_CELLS = 600_000
SIMD_WIDTH = 8
HUGE_PAGE = 2**21


@dataclass(frozen=True)
class Totals:
    """A table's shape, and the number and sum of squares of the cells that it has."""

    shape: tuple[int, ...]
    count: int
    squares: float

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def density(self) -> float:
        return self.count / self.size

    @property
    def mean_square(self) -> float:
        return self.squares / self.count

    @property
    def suits_single_precision(self) -> bool:
        return 1e-12 * self.count < self.squares < 1e12 * self.count


@dataclass(frozen=True)
class Cells(Totals):
    """A table ready for matrix products: `values` and `seen` are both 0 in a missing cell."""

    values: Floats
    seen: Floats

    def transposed(self) -> "Cells":
        return Cells(self.shape[::-1], self.count, self.squares, self.values.T, self.seen.T)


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
    return Cells(table.shape, sum(counts), sum(squares), values, seen)


@dataclass(frozen=True)
class Equations:
    """The normal equations of each row of a table, as a column of both arrays.

    `grams` holds the upper triangles, row after row.
    """

    grams: Floats
    moments: Floats

    @classmethod
    def joined(cls, parts: Sequence["Equations"]) -> "Equations":
        if len(parts) == 1:
            return parts[0]
        return cls(np.hstack([p.grams for p in parts]), np.hstack([p.moments for p in parts]))

    def turned(self, turn: Floats) -> "Equations":
        """The equations on `turn @ axes`."""
        first, second = _pairs(len(turn))
        a, b = turn[first], turn[second]
        both = a[:, first] * b[:, second] + a[:, second] * b[:, first] * (first != second)
        return Equations(both @ self.grams, turn @ self.moments)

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
    """Regress every row on `axes`. One product gives every Gram matrix."""
    axes = axes.astype(cells.values.dtype)
    first, second = _pairs(len(axes))
    pairs = axes[first] * axes[second]

    def multiply(rows: slice) -> Equations:
        return Equations(product(pairs, cells.seen[rows].T), product(axes, cells.values[rows].T))

    return Equations.joined(in_parts(multiply, *cells.shape))


def in_blocks(work: Callable[[Cells], Result], table: NDArray[Any]) -> list[Result]:
    """Run `work` on each block of rows while it is in the cache. No copy of the whole is made."""
    step = max(1, BLOCK_CELLS // table.shape[1])

    def each_block(part: slice) -> list[Result]:
        rows = table[part]
        with np.errstate(all="ignore"):  # the caller checks the totals
            blocks = np.array_split(rows, math.ceil(len(rows) / step))
            return [work(split_cells(block, np.float32)) for block in blocks]

    return [result for part in in_parts(each_block, *table.shape) for result in part]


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
