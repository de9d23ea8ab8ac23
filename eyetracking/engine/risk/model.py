"""Logistic regression on three measures. Nothing in it is tuned."""

from dataclasses import dataclass

import numpy as np

from psychometrics.engine.arrays import Flags, Floats, Integers
from psychometrics.engine.classifier.probabilities import NEWTON_STEPS
from psychometrics.engine.logistic import logistic

PENALTY = 1.0  # on standardised weights, which keeps them finite when the classes separate


@dataclass(frozen=True)
class RiskModel:
    """A weight for each of `PREDICTORS`, of which the first two count by their logarithms."""

    weights: tuple[float, float, float]
    intercept: float

    def __call__(self, predictors: Floats) -> Floats:
        return logistic(_scaled(predictors) @ self.weights + self.intercept)


def fit_model(predictors: Floats, positive: Flags) -> RiskModel:
    values = _scaled(predictors)
    centre, spread = values.mean(axis=0), np.maximum(values.std(axis=0), 1e-6)
    design = np.column_stack(((values - centre) / spread, np.ones(len(values))))
    penalty = np.diag([*[PENALTY] * centre.size, 1e-6])
    fitted = np.zeros(centre.size + 1)
    for _ in range(NEWTON_STEPS):
        given = logistic(design @ fitted)
        curvature = design.T * (given * (1 - given)) @ design + penalty
        step = np.linalg.solve(curvature, design.T @ (positive - given) - penalty @ fitted)
        fitted += step
        if np.abs(step).max() < 1e-9:
            break
    weights = fitted[:-1] / spread
    return RiskModel(tuple(weights.tolist()), float(fitted[-1] - weights @ centre))


def held_out_probabilities(predictors: Floats, positive: Flags, folds: Integers) -> Floats:
    probabilities = np.empty(positive.size)
    for fold in np.unique(folds):
        out = folds == fold
        probabilities[out] = fit_model(predictors[~out], positive[~out])(predictors[out])
    return probabilities


def _scaled(predictors: Floats) -> Floats:
    return np.concatenate((np.log(predictors[..., :2]), predictors[..., 2:]), axis=-1)
