"""The paper's two scores against a plain loop, and the analysis of an hour's gaze."""

import math
import tracemalloc
from functools import partial
from itertools import pairwise

import numpy as np

from benchmarks.timings.measuring import CannotMeasure, fastest_in_turn
from benchmarks.validation.tables import Table, Target
from demo.simulators.gaze import Tracker, simulate_reading
from eyetracking.engine import scores
from eyetracking.engine.analysis import analyse
from eyetracking.engine.gaze import Gaze, Trial

COST = Target("ms for each second", ".4f", high=0.02)
LEAD = Target("times the plain loop", ".0f", low=50)

Point = tuple[float, float, float]  # seconds, x and y


def plain_scores(trial: Trial, rate: int = 60) -> tuple[int, int]:
    """Both scores as the paper describes them, a point at a time. The tests' reference too."""
    first = second = 0
    for run in _runs(trial, rate):
        for start in range(len(run) - 3):
            four = run[start : start + 4]
            crosses = _apart(*four) and _apart(*four[2:], *four[:2])
            zigzags = _reversals(four) == 2
            if crosses or zigzags:
                end = start + 3
                while end < len(run) and run[end][0] <= four[3][0] + scores.WINDOW:
                    end += 1
                added = _reversals(run[start + 3 : end])
                first, second = first + added * crosses, second + added * zigzags
    return first, second


def _runs(trial: Trial, rate: int) -> list[list[Point]]:
    """The valid points, thinned to the rate and split at long gaps."""
    samples = zip(trial.seconds.tolist(), trial.x.tolist(), trial.y.tolist(), strict=True)
    valid = [sample for sample in samples if math.isfinite(sample[1] + sample[2])]
    runs: list[list[Point]] = []
    before, its_period = -math.inf, -1
    for point in valid:
        period = math.floor((point[0] - valid[0][0]) * rate + scores.EARLY)
        if period > its_period or point[0] - before >= (1 - scores.EARLY) / rate:
            if not runs or point[0] > runs[-1][-1][0] + scores.LONG_GAP:
                runs.append([])
            runs[-1].append(point)
        before, its_period = point[0], period
    return runs


def _rounding(point: Point) -> float:
    far = math.hypot(point[1], point[2]) > scores.NEAR_ZERO
    return scores.ROUNDING if far else scores.FINE_ROUNDING


def _sign(value: float, rounding: float) -> int:
    return 1 if value > rounding else -1 if value < -rounding else 0


def _reversals(points: list[Point]) -> int:
    signs = [_sign(b[2] - a[2], _rounding(b)) for a, b in pairwise(points)]
    return sum(before * after < 0 for before, after in pairwise(signs))


def _apart(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Whether c and d lie on opposite sides of the line from a to b."""
    dx, dy = b[1] - a[1], b[2] - a[2]
    rounding = _rounding(b) * math.hypot(dx, dy)
    sides = [_sign(dx * (p[2] - a[2]) - dy * (p[1] - a[1]), rounding) for p in (c, d)]
    return sides[0] * sides[1] < 0


def _reading(seconds: int, rate: int) -> Trial:
    once = simulate_reading(seed=1, difficulty=0.5, tracker=Tracker(rate)).trials[0]
    count = seconds * rate
    return Trial(np.arange(count) / rate, np.resize(once.x, count), np.resize(once.y, count))


def table() -> Table:
    hour = Gaze("simulated", (_reading(3600, 1000),))
    (analysing,) = fastest_in_turn([partial(analyse, hour)], 3)
    tracemalloc.start()
    analyse(hour)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    result = Table(
        "The two gaze scores",
        "Both scores of simulated 60 Hz gaze, with loss, against a Python loop over lists that"
        " gives the same totals. The paper reports 7 ms a second for one score. Every measure of"
        f" an hour at 1,000 Hz takes {analysing:.1f} s and {megabytes:.0f} MB beyond its samples.",
        ["recording", COST.name, "target", "plain loop", LEAD.name, "target"],
    )
    for seconds in (5, 10, 20, 60, 600):
        trial, name = _reading(seconds, 60), f"{seconds} s"
        calls = 1 + 100 // seconds  # several in a row, as a call is too short to time alone

        def ours(trial: Trial = trial, calls: int = calls) -> list[tuple[int, int]]:
            return [scores.score_trial(trial).totals for _ in range(calls)]

        if ours()[0] != plain_scores(trial):
            raise CannotMeasure("The scores differ from the plain loop's.")
        fast, slow = fastest_in_turn([ours, partial(plain_scores, trial)], 15)
        cost, plain = 1e3 * fast / calls / seconds, 1e3 * slow / seconds
        judged = result.judge(COST, cost, name), result.judge(LEAD, plain / cost, name)
        result.rows.append([name, judged[0], str(COST), f"{plain:.2f}", judged[1], str(LEAD)])
    return result
