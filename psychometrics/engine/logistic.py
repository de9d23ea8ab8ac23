import numpy as np

from psychometrics.engine.arrays import Floats


def logistic(logits: Floats) -> Floats:
    """The inverse of the logit. It never reaches 0, so its logarithm is finite."""
    odds_against: Floats = np.exp(-np.maximum(logits, -30))
    return 1 / (1 + odds_against)
