import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from eyetracking.engine.risk import paper
from eyetracking.engine.risk.model import fit_model, held_out_probabilities

RNG = np.random.default_rng(0)
POSITIVE = np.arange(60) % 2 == 0
FOLDS = np.arange(60) % 3
PREDICTORS = np.exp(RNG.normal(0, 0.3, (60, 3)) + 0.3 * POSITIVE[:, None]) * [250, 12, 15]


def test_the_model_is_scikit_learns_logistic_regression():
    values = scale(np.column_stack((np.log(PREDICTORS[:, :2]), PREDICTORS[:, 2])))
    expected = LogisticRegression(tol=1e-9).fit(values, POSITIVE).predict_proba(values)[:, 1]
    assert fit_model(PREDICTORS, POSITIVE)(PREDICTORS) == pytest.approx(expected, abs=1e-5)


def test_a_folds_own_labels_never_reach_its_probabilities():
    given, again = (
        held_out_probabilities(PREDICTORS, labels, FOLDS)
        for labels in (POSITIVE, POSITIVE ^ (FOLDS == 0))
    )
    assert np.array_equal(given == again, FOLDS == 0)


@pytest.mark.parametrize("classifier", paper.CLASSIFIERS)
def test_the_papers_classifiers_learn_and_are_tuned_without_the_held_out_fold(
    classifier, monkeypatch
):
    monkeypatch.setattr(paper, "TREES", 3)
    feature = np.random.default_rng(1).normal(size=60) + 4 * POSITIVE
    given, again = (
        paper.held_out_scores(classifier, feature, labels, FOLDS, seed=0)
        for labels in (POSITIVE, POSITIVE ^ (FOLDS == 0))
    )
    assert np.mean((given > 0) == POSITIVE) > 0.9
    assert np.array_equal(given[FOLDS == 0], again[FOLDS == 0])
