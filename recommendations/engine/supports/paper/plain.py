"""The search as scikit-learn runs it, against which the shared search is checked and timed."""

import numpy as np
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import GridSearchCV

from psychometrics.engine.arrays import Flags, Floats
from recommendations.engine.supports.paper.set_ups import FOLDS, SET_UPS, splitter


def plain_scores(inputs: Floats, useful: Flags, seed: int, *, folds: int = FOLDS) -> Floats:
    """Weighted accuracy and F1, by set-up, by fold."""
    pipelines = [each.pipeline(seed) for each in SET_UPS]
    grid = [{name: [step] for name, step in pipeline.steps} for pipeline in pipelines]
    scoring = {"weighted": "balanced_accuracy", "f1": make_scorer(f1_score, zero_division=0)}
    search = GridSearchCV(
        pipelines[0], grid, scoring=scoring, cv=splitter(seed, folds), refit=False
    )
    results = search.fit(inputs, useful).cv_results_
    by_fold = [[results[f"split{fold}_test_{name}"] for name in scoring] for fold in range(folds)]
    return np.stack(by_fold, axis=-1)
