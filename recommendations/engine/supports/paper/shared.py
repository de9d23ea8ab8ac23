"""Cross-validation of every set-up, doing once whatever does not depend on the support."""

import math

import numpy as np
from sklearn.svm import _libsvm as libsvm

from psychometrics.engine.arrays import Flags, Floats, Integers
from recommendations.engine.supports.paper.forests import Forests
from recommendations.engine.supports.paper.set_ups import (
    CODINGS,
    FOLDS,
    GAMMA,
    NEIGHBOURS,
    SET_UPS,
    SetUp,
    coded,
    splitter,
)


def scores_of(predicted: Flags, useful: Flags) -> tuple[Floats, Floats]:
    """Weighted accuracy, in which each class counts half, and F1, along the last axis."""
    hits = (predicted & useful).sum(axis=-1)
    specificity = (~predicted & ~useful).sum(axis=-1) / (~useful).sum()
    return (hits / useful.sum() + specificity) / 2, 2 * hits / (
        predicted.sum(axis=-1) + useful.sum()
    )


class SharedSearch:
    """Neighbours, kernels and forests' draws for one group of students."""

    def __init__(self, inputs: Floats, seed: int, folds: int = FOLDS) -> None:
        self._inputs, self._seed, self._splitter = inputs, seed, splitter(seed, folds)
        self._forests = {
            each.coding: Forests(coded(inputs, each.coding), seed)
            for each in SET_UPS
            if each.family == "forest"
        }
        self._nearest: dict[str, Integers] = {}
        self._kernels: dict[tuple[str, int | str], Floats] = {}
        luck = inputs[:, -1]
        # However the folds fall, this many neighbours hold enough from outside a student's own.
        reach = max(NEIGHBOURS) + len(inputs) // folds + 1
        for coding in CODINGS:
            features = coded(inputs, coding)
            products = features @ features.T
            apart = (products.diagonal()[:, None] + products.diagonal() - 2 * products).astype(int)
            order = np.argsort(apart + np.square(luck[:, None] - luck), axis=1)
            self._nearest[coding] = order[:, :reach].copy()
            # NumPy's exp can differ from libsvm's in the last digit.
            decay = np.array([math.exp(-GAMMA * distance) for distance in range(apart.max() + 1)])
            self._kernels[coding, "linear"] = products
            self._kernels[coding, "poly"] = np.square(GAMMA * products + 1)
            self._kernels[coding, "rbf"] = decay[apart]

    def scores(self, useful: Flags) -> Floats:
        """Weighted accuracy and F1, by set-up, by fold, as `GridSearchCV` would find them."""
        by_fold = []
        for train, test in self._splitter.split(self._inputs, useful):
            votes = {coding: self._votes(coding, useful, test) for coding in CODINGS}
            predicted = [
                2 * votes[each.coding][:, int(each.option) - 1] > int(each.option)
                if each.family == "neighbours"
                else self._predict(each, useful, train, test)
                for each in SET_UPS
            ]
            by_fold.append(scores_of(np.array(predicted), useful[test]))
        return np.stack(by_fold, axis=-1)

    def _votes(self, coding: str, useful: Flags, test: Integers) -> Integers:
        """How many of each student's nearest 1, 2, 3 and so on find the support useful."""
        nearest = self._nearest[coding][test]
        outside = np.argsort(np.isin(nearest, test), axis=1, kind="stable")[:, : max(NEIGHBOURS)]
        return useful[np.take_along_axis(nearest, outside, axis=1)].cumsum(axis=1)

    def _predict(self, set_up: SetUp, useful: Flags, train: Integers, test: Integers) -> Flags:
        if set_up.family == "forest":
            return self._forests[set_up.coding].predict(useful, train, test)
        if set_up.family == "logistic":
            features = coded(self._inputs, set_up.coding)
            model = set_up.model(self._seed).fit(features[train], useful[train])
            return np.asarray(model.predict(features[test]))
        kernel = self._kernels[set_up.coding, set_up.option]
        libsvm.set_verbosity_wrap(0)
        fitted = libsvm.fit(
            kernel.take(train, 0).take(train, 1), useful[train].astype(float), kernel="precomputed"
        )
        queries = kernel.take(test, 0).take(train, 1)
        return np.asarray(libsvm.predict(queries, *fitted[:7], kernel="precomputed") > 0)
