"""The product's classifier: a logistic regression, extra trees and boosted trees, in one sum."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.game.features import MEANS
from psychometrics.engine.game.trees import DEEPEST, Trees

INVERSE_PENALTY = 0.03
# With this many in the smaller class, the regression and the trees have an equal say.
EVEN_AT = 150
FEWEST_IN_A_LEAF = 5
EXTRA_TREES = 150
PRIOR_PEOPLE = 0.5
BOOSTED_TREES = 200
LEARNING_RATE = 0.05


@dataclass(frozen=True)
class Ensemble:
    """Its score is roughly a log odds, less that of the sample as a whole."""

    weights: Floats
    trees: Trees

    def scores(self, inputs: Floats) -> Floats:
        scores: Floats = (inputs * self.weights).sum(axis=1) + self.trees.scores(inputs)
        return scores

    def contributions(self, inputs: Floats, weights: Floats) -> Floats:
        """Each feature's part in a weighted sum of the rows' scores."""
        return weights @ inputs * self.weights + self.trees.contributions(inputs, weights)


def fit_ensemble(inputs: Floats, positive: Flags, seed: int) -> Ensemble:
    """Trees need many diagnoses to beat the regression, so their say grows with the sample."""
    from sklearn.linear_model import LogisticRegression

    smaller = min(positive.sum(), (~positive).sum())
    linear = 1 / (1 + (smaller / EVEN_AT) ** 3)
    regression = LogisticRegression(C=INVERSE_PENALTY).fit(inputs.astype(float), positive)
    trees = [*extra_trees(inputs, positive, seed), *boosted_trees(inputs, positive, seed)]
    return Ensemble(linear * regression.coef_[0], Trees.joining(trees, (1 - linear) / 2))


def extra_trees(inputs: Floats, positive: Flags, seed: int) -> Iterator[Trees]:
    """Geurts and others (2006), on single ranks only: the means would crowd them out."""
    from sklearn.ensemble import ExtraTreesClassifier

    forest = ExtraTreesClassifier(
        EXTRA_TREES,
        criterion="entropy",
        max_depth=DEEPEST,
        min_samples_leaf=FEWEST_IN_A_LEAF,
        random_state=seed,
    ).fit(np.asfortranarray(inputs[:, MEANS:]), positive)
    base = positive.mean()
    for tree in (each.tree_ for each in forest.estimators_):
        people = tree.n_node_samples
        shares = (people * tree.value[:, 0, 1] + PRIOR_PEOPLE * base) / (people + PRIOR_PEOPLE)
        values = np.log(shares / (1 - shares) * (1 - base) / base) / EXTRA_TREES
        children = np.column_stack([tree.children_left, tree.children_right])
        leaves = tree.children_left < 0
        yield Trees.single(tree.feature + MEANS, tree.threshold, children, values, leaves)


def booster(seed: int) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        max_iter=BOOSTED_TREES,
        learning_rate=LEARNING_RATE,
        max_depth=5,
        max_bins=32,
        max_features=0.1,
        min_samples_leaf=2 * FEWEST_IN_A_LEAF,
        l2_regularization=20,
        early_stopping=False,
        random_state=seed,
    )


def boosted_trees(inputs: Floats, positive: Flags, seed: int) -> Iterator[Trees]:
    """scikit-learn has no public view of these trees, so a test compares the copy's scores."""
    model = booster(seed)
    with _openmp().limit(limits=1):  # folds already share the cores
        model.fit(inputs, positive)
    for (predictor,) in model._predictors:
        nodes = predictor.nodes
        leaves, children = nodes["is_leaf"] > 0, np.column_stack([nodes["left"], nodes["right"]])
        values = nodes["value"] * np.where(leaves, 1, LEARNING_RATE)  # it shrinks only the leaves
        yield Trees.single(nodes["feature_idx"], nodes["num_threshold"], children, values, leaves)


@cache
def _openmp() -> ThreadpoolController:
    """It knows only the libraries already loaded, so call it after importing scikit-learn."""
    return ThreadpoolController().select(user_api="openmp")
