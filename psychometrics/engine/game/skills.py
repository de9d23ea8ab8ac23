"""How a child did in each skill group, beside the sample's children of the same age."""

import numpy as np

from psychometrics.engine.arrays import Floats
from psychometrics.engine.game.plays import ACCURACY, HITS, IN_SKILL, SKILLS, mean_given

# A few short exercises bear no finer statement than the lowest fifth, the highest, or between.
STANDINGS = ("low", "middle", "high")
SHARES = (0.2, 0.8)
FEWEST_IN_A_SKILL = 2
FEWEST_COMPARED = 30


def skill_levels(ranks: Floats) -> Floats:
    """Children by skill groups: the mean rank in hits and accuracy, or NaN from too little."""
    by_exercise = ranks[..., [HITS, ACCURACY]].mean(axis=2)
    by_skill = np.where(IN_SKILL, by_exercise[..., None], np.nan)
    enough = (~np.isnan(by_skill)).sum(axis=1) >= FEWEST_IN_A_SKILL
    return np.where(enough, mean_given(by_skill, axis=1), np.nan)


def fit_skill_cuts(ranks: Floats) -> Floats:
    known = (levels[~np.isnan(levels)] for levels in skill_levels(ranks).T)
    return np.array(
        [
            np.quantile(own, SHARES) if own.size >= FEWEST_COMPARED else (np.nan,) * 2
            for own in known
        ]
    )


def standings(ranks: Floats, cuts: Floats) -> list[dict[str, str]]:
    """For each child, one of `STANDINGS` for each skill group that can be judged."""
    levels = skill_levels(ranks)
    places = 1 + (levels > cuts[:, 1]) - (levels < cuts[:, 0])
    places[np.isnan(levels + cuts[:, 0])] = -1
    return [
        {skill: STANDINGS[place] for skill, place in zip(SKILLS, own, strict=True) if place >= 0}
        for own in places.tolist()
    ]
