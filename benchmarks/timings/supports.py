"""Ranking one student's supports, and the paper's search against plain `GridSearchCV`."""

import time
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.timings.measuring import seconds_taken
from benchmarks.validation.tables import Table, Target
from demo.simulators.supports import simulate
from recommendations.engine.supports.answers import as_array
from recommendations.engine.supports.calibration import calibrate
from recommendations.engine.supports.items import DIFFICULTIES, SUPPORTS
from recommendations.engine.supports.paper.plain import plain_scores
from recommendations.engine.supports.paper.search import THREADS, cross_validate, prepare
from recommendations.engine.supports.ranking import next_question, rank
from recommendations.engine.supports.starter import starter_model

STUDENTS = 1200
PLAIN_SUPPORTS = SUPPORTS[3::7]
RANKING = Target("ms", ".2f", high=5)
LEAD = Target("times faster", ".1f", low=3)
GAP = Target("greatest difference in any fold's score", ".0e", high=1e-12)


def ranking_table() -> Table:
    result = Table(
        "Ranking supports",
        "All 39 supports with the answers behind each, from a loaded model; median over 300"
        " simulated students with five supports rated.",
        ["task", "ms", "target"],
    )
    sample = as_array(simulate(900, seed=1, style=0.3))
    local = calibrate([str(number) for number in range(len(sample))], sample).model
    asked = (*DIFFICULTIES, *SUPPORTS[::8])
    sheets = [{item: sheet[item] for item in asked} for sheet in simulate(300, seed=2)]
    tasks: dict[str, Callable[..., object]] = {
        "ranking, starter figures": partial(rank, starter_model()),
        "ranking, local calibration": partial(rank, local),
        "choosing the next question": partial(next_question, local),
    }
    for name, task in tasks.items():
        taken = median(seconds_taken(partial(task, sheet)) for sheet in sheets) * 1e3
        result.rows.append([name, result.judge(RANKING, taken, name), str(RANKING)])
    return result


def search_table() -> Table:
    sample = prepare(as_array(simulate(STUDENTS, seed=1)), seed=0)
    supports = [support for support in SUPPORTS if not sample.obstacle(support)]
    result = Table(
        "The paper's search over 67 set-ups",
        f"Ten-fold validation on 75% of {STUDENTS:,} simulated students, each contender on"
        f" {THREADS} cores. Lexiscope runs all {len(supports)} supports. `GridSearchCV` runs"
        f" {len(PLAIN_SUPPORTS)} ({', '.join(PLAIN_SUPPORTS)}), and its time is scaled up to all."
        " Scores are compared on those.",
        ["figure", "found", "target"],
    )
    inputs = sample.inputs[sample.train]
    labels = {support: sample.useful(support)[sample.train] for support in PLAIN_SUPPORTS}
    with threadpool_limits(1):
        plain_scores(inputs[:200], labels[PLAIN_SUPPORTS[0]][:200], 0, folds=2, jobs=THREADS)
        start = time.perf_counter()  # its worker processes are now running
        plain = {name: plain_scores(inputs, own, 0, jobs=THREADS) for name, own in labels.items()}
        between = time.perf_counter()
        shared = cross_validate(sample, supports, 0, lambda share, step: None)
        ours = time.perf_counter() - between
    theirs = (between - start) * len(supports) / len(plain)
    gap = max(float(np.abs(plain[support] - shared[support]).max()) for support in plain)
    result.rows += [
        ["Lexiscope, s", f"{ours:.0f}", ""],
        ["`GridSearchCV`, scaled up, s", f"{theirs:.0f}", ""],
        [LEAD.name, result.judge(LEAD, theirs / ours, "search"), str(LEAD)],
        [GAP.name, result.judge(GAP, gap, "search"), str(GAP)],
    ]
    return result
