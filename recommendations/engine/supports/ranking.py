"""One student's supports in order, and the question that would tell most about the rest."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from psychometrics.engine.arrays import Floats
from recommendations.engine.supports.answers import as_array
from recommendations.engine.supports.items import ITEMS, SUPPORT_COLUMNS, SUPPORTS, Answer
from recommendations.engine.supports.model import (
    LEAST_VARIANCE,
    SupportsModel,
    condition,
    probabilities,
)

MOST_REASONS = 3
LEAST_PULL = 0.04  # on the probit scale


@dataclass(frozen=True)
class Ranked:
    """`reasons` are the items whose ratings moved it most, each with whether it moved it up."""

    support: str
    probability: float
    general: float
    reasons: tuple[tuple[str, bool], ...]


def rank(model: SupportsModel, sheet: Mapping[str, Answer]) -> list[Ranked]:
    """All the supports, likeliest first. Those that the student rated go by their ratings."""
    answers = as_array([sheet])
    chances = probabilities(model, answers)[0]
    own = answers[0, SUPPORT_COLUMNS]
    pulls = _pulls(model, answers[0])
    pulls[np.isfinite(own)] = 0
    strongest = np.argsort(-np.abs(pulls), axis=1)[:, :MOST_REASONS]
    return [
        Ranked(
            SUPPORTS[at],
            float(chances[at]),
            float(model.shares[at]),
            tuple(
                (ITEMS[item], bool(pulls[at, item] > 0))
                for item in strongest[at]
                if abs(pulls[at, item]) >= LEAST_PULL
            ),
        )
        for at in np.lexsort((-model.shares, -np.nan_to_num(own), -chances))
    ]


def _pulls(model: SupportsModel, answers: Floats) -> Floats:
    """By support and item: how far the probit of "useful" would fall without that rating.

    An ordinary rating moves no mean, but counts all the same, since it takes doubt away.
    """
    known = np.flatnonzero(np.isfinite(answers))
    scores = model.standardised(answers)[known]
    links = model.correlations[SUPPORT_COLUMNS, known]
    precision = np.linalg.inv(model.correlations[np.ix_(known, known)])
    weights = links @ precision

    def probit(shift: Floats, explained: Floats) -> Floats:
        spread = np.sqrt(np.maximum(1 - explained, LEAST_VARIANCE))
        return np.asarray((model.margins[:, None] + shift) / spread)

    shift, explained = weights @ scores[:, None], (weights * links).sum(axis=1, keepdims=True)
    own = weights / precision.diagonal()
    without = probit(shift - own * (precision @ scores), explained - own * weights)
    pulled = probit(shift, explained) - without
    # Related items share out their weight, and one can end up pulling against what it says
    # alone. That is no reason to give to a person.
    alone = probit(links * scores, links**2) - model.margins[:, None]
    pulls = np.zeros((len(SUPPORTS), len(ITEMS)))
    pulls[:, known] = np.where(pulled * alone > 0, pulled, 0)
    return pulls


def next_question(
    model: SupportsModel, sheet: Mapping[str, Answer], *, never: Collection[str] = ()
) -> str | None:
    """The unasked support whose rating would remove most variance from the other supports."""
    open_ = np.array([support not in sheet and support not in never for support in SUPPORTS])
    if not open_.any():
        return None
    with_supports = model.correlations[:, SUPPORT_COLUMNS]
    explained = with_supports.T @ condition(model, as_array([sheet])).weights[0]
    left = with_supports[SUPPORT_COLUMNS] - explained
    own = left.diagonal()
    removed = (np.square(left).sum(axis=0) - own**2) / np.maximum(own, 1e-9)
    return SUPPORTS[int(np.where(open_, removed, -np.inf).argmax())]
