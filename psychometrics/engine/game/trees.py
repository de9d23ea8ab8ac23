"""Decision trees as plain arrays, which NumPy scores and any later version can read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from psychometrics.engine.arrays import Flags, Floats, Integers

DEEPEST = 24
MOST_TREES = 2000
BLOCK = 250  # rows, whose walks then stay in the processor's cache


@dataclass(frozen=True)
class Trees:
    """Every tree's nodes, end to end. A score is the sum of the `values` of the leaves reached.

    A row goes to a node's second child if its feature is above the cut. A leaf's children are
    itself.
    """

    roots: Integers
    features: Integers
    cuts: Floats
    children: Integers
    values: Floats

    @classmethod
    def single(
        cls, features: Integers, cuts: Floats, children: Integers, values: Floats, leaves: Flags
    ) -> "Trees":
        """One tree, whose root is its first node."""
        return cls(
            np.zeros(1, np.int32),
            np.where(leaves, 0, features).astype(np.int32),
            np.where(leaves, 0, cuts).astype(np.float32),
            np.where(leaves[:, None], np.arange(leaves.size)[:, None], children).astype(np.int32),
            values.astype(np.float32),
        )

    @classmethod
    def joining(cls, parts: Sequence["Trees"], weight: float) -> "Trees":
        starts = np.cumsum([0, *(part.values.size for part in parts[:-1])], dtype=np.int32)
        placed = list(zip(parts, starts, strict=True))
        return cls(
            np.concatenate([part.roots + start for part, start in placed]),
            np.concatenate([part.features for part in parts]),
            np.concatenate([part.cuts for part in parts]),
            np.concatenate([part.children + start for part, start in placed]),
            np.concatenate([part.values for part in parts]) * np.float32(weight),
        )

    def scores(self, inputs: Floats) -> Floats:
        sums = np.empty(len(inputs))
        for start in range(0, len(inputs), BLOCK):
            block = inputs[start : start + BLOCK]
            reached = np.tile(self.roots, len(block))
            for walks, _, after in self._steps(block):
                reached[walks] = after
            leaves = self.values[reached].reshape(len(block), -1)
            sums[start : start + BLOCK] = leaves.sum(axis=1, dtype=float)
        return sums

    def contributions(self, inputs: Floats, weights: Floats) -> Floats:
        """How far each feature's splits moved the rows' scores, in a weighted sum over rows."""
        total = np.zeros(inputs.shape[1])
        for walks, before, after in self._steps(inputs):
            moved = (self.values[after] - self.values[before]) * weights[walks // self.roots.size]
            total += np.bincount(self.features[before], moved, total.size)
        return total

    def is_sound(self, features: int) -> bool:
        """Whether arrays from a file can be walked."""
        nodes = self.values.size
        indexes = (self.roots, nodes), (self.features, features), (self.children, nodes)
        return (
            self.values.shape == self.cuts.shape == self.features.shape == (nodes,)
            and self.children.shape == (nodes, 2)
            and self.roots.ndim == 1
            and 0 < self.roots.size <= MOST_TREES
            and all(
                each.dtype.kind == "i" and ((each >= 0) & (each < limit)).all()
                for each, limit in indexes
            )
        )

    def _steps(self, inputs: Floats) -> Iterator[tuple[Integers, Integers, Integers]]:
        """Take every row down every tree at once, dropping each walk when it reaches a leaf."""
        cells, children = inputs.ravel(), self.children.ravel()
        at = np.tile(self.roots, len(inputs))
        walks = np.arange(at.size)
        starts = walks // self.roots.size * inputs.shape[1]
        for _ in range(DEEPEST):
            above = cells.take(starts + self.features.take(at)) > self.cuts.take(at)
            after = children.take(2 * at + above)
            yield walks, at, after
            moving = np.flatnonzero(after != at)
            if not moving.size:
                return
            walks, starts, at = walks.take(moving), starts.take(moving), after.take(moving)
