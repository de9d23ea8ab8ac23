"""The model's inputs: each rank, their means by skill group and overall, and age."""

import numpy as np

from psychometrics.engine.arrays import Floats
from psychometrics.engine.game.plays import IN_SKILL, MEASURES
from psychometrics.engine.game.ranks import fill_gaps

# Exercises by means: one for each skill group, and one of them all.
_AVERAGED = np.column_stack([IN_SKILL, np.ones(len(IN_SKILL))])
_AVERAGING = (_AVERAGED / _AVERAGED.sum(axis=0)).astype(np.float32)
MEANS = _AVERAGING.shape[1] * len(MEASURES)
RANKS = len(IN_SKILL) * len(MEASURES)
FEATURES = MEANS + RANKS + 1
MIDDLE_AGE, AGE_SPAN = 11, 8


def features_of(ranks: Floats, years: Floats) -> Floats:
    """Means, then ranks, then age."""
    filled = fill_gaps(ranks)
    # Not a matrix product, whose rounding would depend on who else is being scored.
    means = np.stack([(filled * weights[:, None]).sum(axis=1) for weights in _AVERAGING.T], axis=1)
    age = (years - MIDDLE_AGE) / AGE_SPAN
    columns = means.reshape(-1, MEANS), filled.reshape(-1, RANKS), age
    return np.column_stack(columns).astype(np.float32)


def by_exercise_and_measure(amounts: Floats) -> Floats:
    """Share out an amount for each feature: a mean's goes equally to the ranks that it averages."""
    means, ranks = (part.reshape(-1, len(MEASURES)) for part in np.split(amounts[:-1], [MEANS]))
    shared: Floats = ranks + _AVERAGING @ means
    return shared
