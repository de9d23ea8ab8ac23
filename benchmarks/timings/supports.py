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
from psychometrics.engine.arrays import Floats
from recommendations.engine.supports.answers import as_array
from recommendations.engine.supports.calibration import calibrate
from recommendations.engine.supports.items import DIFFICULTIES, SUPPORTS
from recommendations.engine.supports.paper.plain import plain_scores
from recommendations.engine.supports.paper.search import THREADS, cross_validate, prepare
from recommendations.engine.supports.ranking import next_question, rank
from recommendations.engine.supports.starter import starter_model

STUDENTS = 1200
PLAIN_SUPPORTS = SUPPORTS[3::8]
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
        f"Ten-fold validation on 75% of {STUDENTS:,} simulated students. Lexiscope runs all"
        f" {len(supports)} supports, on {THREADS} threads. `GridSearchCV` runs"
        f" {len(PLAIN_SUPPORTS)} ({', '.join(PLAIN_SUPPORTS)}) on one, and its times are scaled up"
        " to all. Scores are compared on those. The lead is judged on processor time, so that the"
        " second thread earns nothing.",
        ["figure", "Lexiscope", "`GridSearchCV`", "found", "target"],
    )
    inputs = sample.inputs[sample.train]
    labels = {support: sample.useful(support)[sample.train] for support in PLAIN_SUPPORTS}
    with threadpool_limits(1):
        start = _clocks()
        plain = {support: plain_scores(inputs, own, 0) for support, own in labels.items()}
        between = _clocks()
        shared = cross_validate(sample, supports, 0, lambda share, step: None)
        ours = _clocks() - between
    theirs = (between - start) * len(supports) / len(plain)
    gap = max(float(np.abs(plain[support] - shared[support]).max()) for support in plain)
    times = [[f"{own:.0f}", f"{other:.0f}"] for own, other in zip(ours, theirs, strict=True)]
    on_the_clock, on_the_processor = theirs / ours
    result.rows += [
        ["seconds, and times faster", *times[0], LEAD.show(on_the_clock), ""],
        [
            "processor seconds, and times faster",
            *times[1],
            result.judge(LEAD, on_the_processor, "search"),
            str(LEAD),
        ],
        [GAP.name, "", "", result.judge(GAP, gap, "search"), str(GAP)],
    ]
    return result


def _clocks() -> Floats:
    return np.array([time.perf_counter(), time.process_time()])
