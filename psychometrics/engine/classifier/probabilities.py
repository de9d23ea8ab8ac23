"""From a model's scores to probabilities, and from probabilities to a threshold."""

from dataclasses import dataclass

import numpy as np

from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.logistic import logistic
from psychometrics.engine.metrics import roc_curve

NEWTON_STEPS = 50


@dataclass(frozen=True)
class Scaling:
    """A logistic curve over a score that is roughly a log odds."""

    slope: float
    intercept: float

    def __call__(self, scores: Floats) -> Floats:
        return logistic(self.slope * scores + self.intercept)


def fit_scaling(held_out: Floats, positive: Flags) -> Scaling:
    """Platt's (1999) scaling. His softened labels keep it finite when the classes separate.

    Scores that point the wrong way are not turned round, which would pass noise off as skill:
    everyone gets the base rate, with a slope just large enough to keep them in order.
    """
    cases, controls = int(positive.sum()), int((~positive).sum())
    targets = np.where(positive, (cases + 1) / (cases + 2), 1 / (controls + 2))
    centre, base = float(held_out.mean()), float(np.log((cases + 1) / (controls + 1)))
    design = np.column_stack([held_out - centre, np.ones(held_out.size)])

    def loss(weights: Floats) -> float:
        odds = design @ weights
        return float(np.sum(np.logaddexp(0, odds) - targets * odds))

    weights = np.array([0, base])
    for _ in range(NEWTON_STEPS):
        fitted = logistic(design @ weights)
        curvature = design.T * (fitted * (1 - fitted)) @ design + 1e-9 * np.eye(2)
        step = np.linalg.solve(curvature, design.T @ (targets - fitted))
        weights = min((weights + step / 2**halving for halving in range(8)), key=loss)
        if np.abs(step).max() < 1e-9:
            break
    slope, intercept = weights if weights[0] > 1e-3 else (1e-3, base)
    return Scaling(float(slope), float(intercept - slope * centre))


def choose_threshold(held_out: Floats, positive: Flags, sensitivity: float | None = None) -> float:
    """The cut with equal error rates, or the highest that reaches a target sensitivity.

    It lies between two people's probabilities, so that it gives away neither.
    """
    levels = np.unique(held_out)
    cuts = (np.concatenate([[0], levels[:-1]]) + levels) / 2
    found, cleared = roc_curve(held_out, positive, cuts)
    if sensitivity is None:
        gaps = np.abs(found - cleared).round(12)
        return float(cuts[np.lexsort((-found - cleared, gaps))[0]])
    return float(cuts[found >= sensitivity - 1e-12][-1])
