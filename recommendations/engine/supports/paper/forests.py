"""The predictions of scikit-learn's random forest, without its cost for each tree.

Growing a tree this small takes less time than the checks and copies around it, so its builder is
called directly. The builder is private, and a test compares the results with the public forest's.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sklearn.tree._criterion import Gini
from sklearn.tree._splitter import BestSplitter
from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

from psychometrics.engine.arrays import Flags, Floats, Integers
from recommendations.engine.supports.paper.set_ups import TREES, SetUp

LARGEST_INT32 = 2**31 - 1
TWO_CLASSES = np.array([2], dtype=np.intp)


@dataclass(frozen=True)
class _Luck:
    """All that is random in a tree. It stands in for the generator that the splitter asks once."""

    drawn: Integers
    seed: int

    def randint(self, low: int, high: int) -> int:
        return self.seed


@lru_cache(maxsize=8)
def _luck_of_trees(students: int, seed: int) -> list[_Luck]:
    """It depends on nothing else, so every support, coding and fold of this size shares it."""
    blank = SetUp("forest", "").model(seed).fit(np.zeros((students, 1)), np.zeros(students))
    return [
        _Luck(drawn, int(np.random.RandomState(tree.random_state).randint(0, LARGEST_INT32)))
        for tree, drawn in zip(blank.estimators_, blank.estimators_samples_, strict=True)
    ]


class Forests:
    """Forests on one coding of the students."""

    def __init__(self, features: Floats, seed: int) -> None:
        self._patterns, pattern_of = np.unique(
            features.astype(np.float32), axis=0, return_inverse=True
        )
        self._pattern_of, self._seed = pattern_of.ravel(), seed

    def predict(self, useful: Flags, train: Integers, test: Integers) -> Flags:
        # Students with the same answers and label become one row of greater weight.
        kinds, kind_of = np.unique(2 * self._pattern_of[train] + useful[train], return_inverse=True)
        features = np.asfortranarray(self._patterns[kinds // 2])
        labels = (kinds % 2).astype(float)[:, None]
        queries, width = self._patterns[self._pattern_of[test]], features.shape[1]
        criterion, votes = Gini(1, TWO_CLASSES), np.zeros((test.size, 2))
        for grown, luck in enumerate(_luck_of_trees(train.size, self._seed), start=1):
            weights = np.bincount(kind_of[luck.drawn], minlength=kinds.size).astype(float)
            splitter = BestSplitter(criterion, width // 3, 1, 0.0, luck, None)
            tree = Tree(width, TWO_CLASSES, 1)
            builder = DepthFirstTreeBuilder(splitter, 2, 1, 0.0, LARGEST_INT32, 0.0)
            builder.build(tree, features, labels, weights, None)
            votes += tree.predict(queries)
            # The trees that are left could not overturn any vote.
            if 2 * grown > TREES and np.abs(votes[:, 1] - votes[:, 0]).min() > TREES - grown + 1e-6:
                break
        return np.asarray(votes[:, 1] / TREES > votes[:, 0] / TREES)
