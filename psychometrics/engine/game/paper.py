"""The model of Rello and others (2020), as the baseline, and the subsets that they report."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.game.plays import HITS, Plays

TREES = 200
FEATURES_A_SPLIT = 8  # Weka's default for 196 features
NOT_GIVEN = -1
AGE_SUBSETS = ((7, 17), (9, 17), (7, 11), (9, 11), (12, 17), (7, 8))


def coded(groups: Mapping[str, Sequence[str]]) -> list[Floats]:
    """Demographics as columns of numbers."""
    return [np.unique(names, return_inverse=True)[1].astype(float) for names in groups.values()]


def paper_features(plays: Plays, groups: Mapping[str, Sequence[str]]) -> Floats:
    """Six measures of each exercise, age, and whichever other demographics the sample has."""
    measures = plays.measures()
    columns = measures.reshape(len(plays), -1), measures[..., HITS], plays.years, *coded(groups)
    return np.nan_to_num(np.column_stack(columns), nan=NOT_GIVEN).astype(np.float32)


def forest(seed: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(
        TREES,
        criterion="entropy",
        max_features=FEATURES_A_SPLIT,
        class_weight="balanced",
        random_state=seed,
    )


def forest_votes(features: Floats, positive: Flags, held_out: Flags, seed: int) -> Floats:
    """The votes for those held out, of a forest grown on everyone else."""
    grown = forest(seed).fit(np.asfortranarray(features[~held_out]), positive[~held_out])
    votes: Floats = grown.predict_proba(features[held_out])[:, 1]
    return votes


def subsets(plays: Plays, groups: Mapping[str, Sequence[str]]) -> dict[str, Flags]:
    years, sex = plays.years, np.array(groups.get("sex", [""] * len(plays)))
    by_age = {f"{low}-{high}": (years >= low) & (years <= high) for low, high in AGE_SUBSETS}
    return by_age | {name: sex == name for name in ("female", "male")}
