"""Simulated students who answer the study questionnaire.

Their ratings are normal variables, correlated as the starter figures say, cut into six steps that
keep each item's mean, spread and share. So the starter figures are true of them.
Nothing here is evidence about real students.
"""

from functools import cache
from statistics import NormalDist

import numpy as np

from psychometrics.engine.arrays import Floats
from recommendations.engine.supports.items import (
    DONT_KNOW,
    ITEMS,
    NEVER_TRIED,
    RATINGS,
    SUPPORTS,
    TOOLS,
    USEFUL_FROM,
    Answer,
)
from recommendations.engine.supports.starter import starter_model

UNRATED_TOOLS = 0.1


def simulate(students: int, *, seed: int, style: float = 0.0) -> list[dict[str, Answer]]:
    """Whole sheets. `style` is the SD of the log of how widely a student spreads their ratings."""
    rng = np.random.default_rng(seed)
    cuts = _cuts()
    latent = rng.multivariate_normal(
        np.zeros(len(ITEMS)), starter_model().correlations, students, method="cholesky"
    )
    stretched = latent * np.exp(rng.normal(-(style**2) / 2, style, (students, 1)))
    ratings = (stretched[:, :, None] > cuts).sum(axis=2)
    sheets: list[dict[str, Answer]] = [
        dict(zip(ITEMS, row, strict=True)) for row in ratings.tolist()
    ]
    for student, tool in np.argwhere(rng.random((students, len(TOOLS))) < UNRATED_TOOLS):
        sheets[student][TOOLS[tool]] = NEVER_TRIED if rng.random() < 0.6 else DONT_KNOW
    return sheets


@cache
def _cuts() -> Floats:
    """Where each item's ratings change, for the flattest distribution that has its figures."""
    model, ratings = starter_model(), np.array(RATINGS)
    shares = dict(zip(SUPPORTS, model.shares, strict=True))
    cuts = []
    for item, mean, sd in zip(ITEMS, model.means, model.sds, strict=True):
        terms = [ratings - mean, (ratings - mean) ** 2 - sd**2]
        if item in shares:
            terms.append((ratings >= USEFUL_FROM) - shares[item])
        below = _flattest(np.array(terms)).cumsum()[:-1]
        cuts.append([NormalDist().inv_cdf(share) for share in below])
    return np.array(cuts)


def _flattest(terms: Floats) -> Floats:
    """The distribution of greatest entropy under which each term averages 0, by Newton's method."""
    tilt = np.zeros(len(terms))
    for _ in range(60):
        chances = np.exp(tilt @ terms)
        chances /= chances.sum()
        tilt -= np.linalg.solve(np.cov(terms, aweights=chances, ddof=0), terms @ chances) / 2
    return np.asarray(chances)
