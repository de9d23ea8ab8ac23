"""One fit, and cross-validation. Each fit learns its ranks from its own children alone."""

import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from itertools import chain, islice
from typing import Any

import numpy as np

from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.game.ensemble import Ensemble, fit_ensemble
from psychometrics.engine.game.features import features_of
from psychometrics.engine.game.ranks import Reference, fit_reference
from psychometrics.engine.game.sample import Sample
from psychometrics.engine.progress import Progress
from psychometrics.engine.threads import one_blas_thread

THREADS = 2


@dataclass(frozen=True)
class Fit:
    """`inputs` has a row for every child of the sample, seen or not."""

    reference: Reference
    ensemble: Ensemble
    inputs: Floats


def fit(sample: Sample, seen: Flags, seed: int, extra: Sequence[Floats] = ()) -> Fit:
    """`extra` columns are for comparisons only: a model that scores has none."""
    years = sample.plays.years
    reference = fit_reference(sample.plays[seen], int(years.min()), int(years.max()))
    own = features_of(reference.ranks(sample.plays), years)
    inputs = np.column_stack([own, *extra]).astype(np.float32)
    return Fit(reference, fit_ensemble(inputs[seen], sample.positive[seen], seed), inputs)


def try_held_out(
    sample: Sample, held_out: Flags, seed: int, extra: Sequence[Floats] = ()
) -> tuple[Floats, Floats]:
    """The scores of those held out, and each feature's part in the gap between the classes."""
    fitted, positive = fit(sample, ~held_out, seed, extra), sample.positive
    inputs = fitted.inputs[held_out]
    gap = np.where(positive, 1 / positive.sum(), -1 / (~positive).sum())[held_out]
    return fitted.ensemble.scores(inputs), fitted.ensemble.contributions(inputs, gap)


def gathered(folds: Sequence[Flags], values: Sequence[Floats]) -> Floats:
    """Each fold's values, back in the sample's order."""
    whole = np.empty(folds[0].size)
    for held_out, own in zip(folds, values, strict=True):
        whole[held_out] = own
    return whole


def run_together(progress: Progress, *kinds: Sequence[Callable[[], Any]]) -> list[list[Any]]:
    """The results of each kind of work, done on two threads. Trees grow outside Python's lock."""
    import_module("sklearn.ensemble")  # two threads must not both be the first to import it
    work = list(chain(*kinds))
    results = []
    # scikit-learn swaps the process's warning filters for each tree. Threads that do so together
    # set off a false warning, and can leave the wrong filters behind.
    with (
        warnings.catch_warnings(record=True),
        one_blas_thread(),
        ThreadPoolExecutor(THREADS) as pool,
    ):
        warnings.resetwarnings()  # it also copies each filter for each tree, which is slow
        warnings.simplefilter("ignore")
        try:
            for result in pool.map(lambda each: each(), work):
                results.append(result)
                progress(
                    len(results) / (len(work) + 1), "Fitting, and testing on held-out children"
                )
        finally:
            pool.shutdown(cancel_futures=True)
    remaining = iter(results)
    return [list(islice(remaining, len(kind))) for kind in kinds]
