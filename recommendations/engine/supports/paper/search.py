"""For each support: choose a set-up on three quarters of the students, and test it on the rest."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from psychometrics.engine.arrays import Flags, Floats, Integers
from psychometrics.engine.progress import Progress, ignore_progress
from psychometrics.engine.threads import one_blas_thread
from recommendations.engine.supports.evidence import ALWAYS_USEFUL, PaperSearch, Scores, Winner
from recommendations.engine.supports.items import (
    DIFFICULTY_COLUMNS,
    RATINGS,
    SUPPORT_COLUMNS,
    SUPPORTS,
    USEFUL_FROM,
)
from recommendations.engine.supports.paper.set_ups import FOLDS, NEIGHBOURS, SET_UPS
from recommendations.engine.supports.paper.shared import SharedSearch, scores_of

MOST_ALIKE = 0.8
MOST_UNKNOWN = 0.15
MOST_STUDENTS = 2000  # the kernels of 1,500 take 270 MB
FEWEST_STUDENTS = 2 * max(NEIGHBOURS)
THREADS = 2


@dataclass(frozen=True)
class Prepared:
    """The answers as the paper treats them. `ratings` has the supports that are known enough."""

    inputs: Floats
    ratings: dict[str, Floats]
    train: Integers
    test: Integers
    sheets_dropped: int

    def useful(self, support: str) -> Flags:
        return self.ratings[support] >= USEFUL_FROM

    def obstacle(self, support: str) -> str:
        """Why the support cannot be searched, or nothing."""
        if len(self.inputs) < FEWEST_STUDENTS:
            return f"The search needs {FEWEST_STUDENTS} students"
        if support not in self.ratings:
            return f"Over {MOST_UNKNOWN:.0%} did not rate it"
        useful = self.useful(support)
        if useful.all():
            return "Everyone finds it useful"
        learnt, tested = (
            np.bincount(useful[rows], minlength=2) for rows in (self.train, self.test)
        )
        return "" if learnt.min() >= FOLDS and tested.min() else "Too few students on one side"


def prepare(answers: Floats, seed: int) -> Prepared:
    given = answers[:, :, None] == np.array(RATINGS)
    varied = given.sum(axis=1).max(axis=1) <= MOST_ALIKE * given.sum(axis=(1, 2))
    rng = np.random.default_rng(seed)
    rows = rng.permutation(np.flatnonzero(varied))[:MOST_STUDENTS]
    unknown = np.isnan(answers[rows])
    filled = np.where(unknown, given[rows].sum(axis=0).argmax(axis=1), answers[rows])
    known = unknown[:, SUPPORT_COLUMNS].sum(axis=0) <= MOST_UNKNOWN * rows.size
    columns = zip(SUPPORTS, filled[:, SUPPORT_COLUMNS].T, known, strict=True)
    train, test = np.split(np.arange(rows.size), [round(0.75 * rows.size)])
    return Prepared(
        np.column_stack([filled[:, DIFFICULTY_COLUMNS].clip(1), rng.random(rows.size) / 2]),
        {support: ratings for support, ratings, enough in columns if enough},
        train,
        test,
        int((~varied).sum()),
    )


def search(
    answers: Floats,
    *,
    seed: int = 0,
    progress: Progress = ignore_progress,
) -> PaperSearch:
    sample = prepare(answers, seed)
    left_out = {support: why for support in SUPPORTS if (why := sample.obstacle(support))}
    searched = [support for support in SUPPORTS if support not in left_out]
    validated = cross_validate(sample, searched, seed, progress)
    # The paper chooses by the mean of the two scores.
    criteria = {support: scores.mean(axis=(0, 2)) for support, scores in validated.items()}
    set_ups = {}
    if searched:
        baseline = [np.mean(_always(sample.useful(each)[sample.train])) for each in searched]
        means = np.mean(list(criteria.values()), axis=0).tolist()
        set_ups = dict(zip(map(str, SET_UPS), means, strict=True))
        set_ups[ALWAYS_USEFUL] = float(np.mean(baseline))
    varying = [each for each, ratings in sample.ratings.items() if len(set(ratings)) > 1]
    return PaperSearch(
        len(sample.inputs),
        sample.sheets_dropped,
        {support: _test_best(sample, support, criteria[support], seed) for support in searched},
        left_out,
        set_ups,
        varying,
        _spearman([sample.ratings[support] for support in varying]),
    )


def cross_validate(
    sample: Prepared,
    supports: list[str],
    seed: int,
    progress: Progress,
) -> dict[str, Floats]:
    """Each support's weighted accuracy and F1, by set-up, by fold."""
    if not supports:
        return {}
    scores: dict[str, Floats] = {}
    with one_blas_thread(), ThreadPoolExecutor(THREADS) as pool:
        shared = SharedSearch(sample.inputs[sample.train], seed)
        labels = [sample.useful(support)[sample.train] for support in supports]
        for support, found in zip(supports, pool.map(shared.scores, labels), strict=True):
            scores[support] = found
            done = len(scores)
            progress(
                done / len(supports), f"The paper's search: {done} of {len(supports)} supports"
            )
    return scores


def _always(useful: Flags) -> tuple[Floats, Floats]:
    return scores_of(np.ones_like(useful), useful)


def _test_best(sample: Prepared, support: str, criteria: Floats, seed: int) -> Winner:
    best, useful = SET_UPS[int(criteria.argmax())], sample.useful(support)
    model = best.pipeline(seed).fit(sample.inputs[sample.train], useful[sample.train])
    predicted, truth = model.predict(sample.inputs[sample.test]), useful[sample.test]
    return Winner(
        str(best),
        float(criteria.max()),
        Scores(float((predicted == truth).mean()), *map(float, scores_of(predicted, truth))),
        Scores(float(truth.mean()), *map(float, _always(truth))),
    )


def _spearman(columns: list[Floats]) -> list[list[float]]:
    if not columns:
        return []
    matrix = np.atleast_2d(np.corrcoef(rankdata(columns, axis=1)))
    return [[round(float(value), 3) for value in row] for row in matrix]
