"""The model's inputs: each rank, their means by skill group and overall, and age."""

import numpy as np

from psychometrics.engine.arrays import Floats
from psychometrics.engine.game.plays import IN_SKILL, MEASURES, mean_given

# Exercises by means: one for each skill group, and one of them all.
_AVERAGED = np.column_stack([IN_SKILL, np.ones(len(IN_SKILL))])
_AVERAGING = (_AVERAGED / _AVERAGED.sum(axis=0)).astype(np.float32)
MEANS = _AVERAGING.shape[1] * len(MEASURES)
RANKS = len(IN_SKILL) * len(MEASURES)
FEATURES = MEANS + RANKS + 1
MIDDLE_AGE, AGE_SPAN = 11, 8


def features_of(ranks: Floats, years: Floats) -> Floats:
    """Means, then ranks, then age. A missing rank is the child's own mean on that measure.

    A middling rank in its place would pull a weak player who missed exercises towards safety.
    """
    own = np.nan_to_num(mean_given(ranks, axis=1))
    filled = np.where(np.isnan(ranks), own[:, None], ranks)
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
