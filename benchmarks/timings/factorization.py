"""`factorize` against cmfrec, a C library for the same model, on simulated tables."""

import importlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import coo_matrix

from benchmarks.timings.measuring import CannotMeasure, fastest_in_turn
from benchmarks.validation.tables import Table, Target
from demo.simulators.battery import simulate
from psychometrics.engine import Factors, factorize
from psychometrics.engine.arrays import Floats
from psychometrics.engine.battery.observations import TIME_SUFFIX
from psychometrics.engine.metrics import rmse

RANK = 6
ROUNDS = {828: 20, 8280: 20}
HIDDEN_SHARE = 0.1
PEER_PENALTIES = (1.0, 3.0, 10.0, 30.0)
SPEED_UP = Target("times faster than cmfrec", ".1f", low=15)

# Shares of the variance, falling as steeply as a battery's do. The rest is noise.
FACTOR_SHARES = np.array([0.22, 0.055, 0.012, 0.011, 0.007, 0.007])
MISSING_SHARE = 0.24


def table() -> Table:
    cmfrec = _import_peer()
    result = Table(
        "factorize against cmfrec",
        f"Rank {RANK}, 577 columns, simulated; least time of runs taken in turn; RMSE on a tenth of"
        " the cells, hidden from both. cmfrec 3.5.1 has the faster of one thread and all cores,"
        " and the best of four penalties on those hidden cells.",
        [
            *("people", "cells missing", "factorize, ms", "cmfrec, ms", "times faster", "target"),
            *("factorize, RMSE", "cmfrec, RMSE (the most allowed)"),
        ],
    )
    patterns: dict[str, Callable[[int], Floats]] = {"by age form": _battery, "at random": _factors}
    for people, rounds in ROUNDS.items():
        for pattern, make in patterns.items():
            seconds, peer_seconds, error, peer_error = _compare(cmfrec, make(people), rounds)
            where = f"{people:,} people, {pattern}"
            result.rows.append(
                [
                    *(f"{people:,}", pattern, f"{seconds * 1e3:.1f}", f"{peer_seconds * 1e3:.0f}"),
                    *(result.judge(SPEED_UP, peer_seconds / seconds, where), str(SPEED_UP)),
                    result.judge(Target("hidden-cell RMSE", ".5f", high=peer_error), error, where),
                    f"{peer_error:.5f}",
                ]
            )
    return result


def _compare(cmfrec: Any, data: Floats, rounds: int) -> tuple[float, float, float, float]:
    """Our seconds and the peer's, then our hidden-cell error and the peer's."""
    hidden = ~np.isnan(data) & (np.random.default_rng(0).random(data.shape) < HIDDEN_SHARE)
    shown = np.where(hidden, np.nan, data)
    rows, columns = (index.astype(np.int32) for index in np.nonzero(~np.isnan(shown)))
    sparse = coo_matrix((shown[rows, columns].astype(np.float32), (rows, columns)), shown.shape)

    def peer(penalty: float, threads: int) -> Factors:
        # At this rank its Cholesky solver is about twice as fast as its conjugate gradients.
        model = cmfrec.CMF(
            k=RANK,
            lambda_=penalty,
            niter=5,
            use_cg=False,
            use_float=True,
            nthreads=threads,
            user_bias=False,
            item_bias=False,
            center=False,
            precompute_for_predictions=False,
            verbose=False,
        ).fit(sparse)
        return Factors(model.A_, model.B_)

    def error(factors: Factors) -> float:
        return rmse((factors.persons @ factors.items.T - data)[hidden])

    peer_error, penalty = min((error(peer(penalty, 1)), penalty) for penalty in PEER_PENALTIES)
    ours = partial(factorize, shown, RANK)
    peers = [partial(peer, penalty, threads) for threads in (os.cpu_count() or 1, 1)]
    seconds, *peer_seconds = fastest_in_turn([ours, *peers], rounds)
    return seconds, min(peer_seconds), error(ours()), peer_error


def _battery(people: int) -> Floats:
    responses = simulate(people, seed=11, pool_seed=11).responses
    values = responses.values.astype(np.float64)
    timed = [name.endswith(TIME_SUFFIX) for name in responses.columns]
    values[:, timed] = np.log(values[:, timed])
    spreads = np.nanstd(values, axis=0)
    standardised: Floats = (values - np.nanmean(values, axis=0)) / np.where(spreads, spreads, 1)
    return standardised


def _factors(people: int) -> Floats:
    rng = np.random.default_rng(11)
    persons = rng.normal(0, np.sqrt(FACTOR_SHARES), (people, RANK))
    values = rng.normal(persons @ rng.normal(size=(RANK, 577)), np.sqrt(1 - FACTOR_SHARES.sum()))
    return np.where(rng.random(values.shape) < MISSING_SHARE, np.nan, values)


def _import_peer() -> Any:
    advice = "Install it as benchmarks/build-requirements.txt describes."
    try:
        cmfrec = importlib.import_module("cmfrec")
    except ImportError as error:
        raise CannotMeasure(f"cmfrec cannot be imported. {advice}") from error
    if b"_cython_3" in Path(cmfrec.wrapper_float.__file__).read_bytes():
        raise CannotMeasure(f"This cmfrec was built with Cython 3, which slows it. {advice}")
    return cmfrec
