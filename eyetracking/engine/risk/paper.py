"""The classifiers of Vajs and others (2023), each on one feature. They serve only as evidence."""

from typing import Any

import numpy as np

from psychometrics.engine.arrays import Flags, Floats, Integers

CLASSIFIERS = ("Logistic regression", "SVM", "Nearest neighbours", "Forest")
TREES = 15  # with one feature, trees differ only in their bootstrap samples
MOST_TRAINED_ON = 1000  # one feature's cut is well placed by then


def held_out_scores(
    classifier: str, feature: Floats, positive: Flags, folds: Integers, *, seed: int
) -> Floats:
    """Each person's score, above 0 for dyslexia, from a classifier tuned and fitted without them.

    Tuning takes the setting that does best when the training folds are split in two, both ways.
    """
    from sklearn import config_context

    def scores(candidate: Any, train: Integers, test: Integers) -> Floats:
        centre, spread = feature[train].mean(), feature[train].std() or 1
        values = ((feature - centre) / spread)[:, None]
        candidate.fit(values[train], positive[train])
        if hasattr(candidate, "decision_function"):
            return np.asarray(candidate.decision_function(values[test]))
        return np.asarray(candidate.predict_proba(values[test])[:, 1] - 0.5)

    def right(candidate: Any, halves: tuple[Integers, Integers]) -> int:
        turns = (halves, halves[::-1])
        return sum(int(np.sum((scores(candidate, a, b) > 0) == positive[b])) for a, b in turns)

    held_out = np.empty(positive.size)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for fold in np.unique(folds):
            train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            train = train[np.lexsort((feature[train], folds[train], positive[train]))]
            train = train[:: train.size // MOST_TRAINED_ON + 1]
            halves = train[::2], train[1::2]
            candidates = _candidates(classifier, halves[1].size, seed)
            rights = [right(candidate, halves) for candidate in candidates]
            held_out[test] = scores(candidates[int(np.argmax(rights))], train, test)
    return held_out


def _candidates(classifier: str, people: int, seed: int) -> list[Any]:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import SVC

    grids = (
        [LogisticRegression(C=strength, solver="liblinear") for strength in (1, 100)],
        [SVC(C=strength) for strength in (1, 10)],
        [KNeighborsClassifier(min(count, people // 2)) for count in (15, 5)],
        [RandomForestClassifier(TREES, max_depth=depth, random_state=seed) for depth in (1, 3)],
    )
    return list(grids[CLASSIFIERS.index(classifier)])
