"""The battery beyond whole sittings: no age, some of the items, and items equated later."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.validation import battery_runs as runs
from benchmarks.validation.tables import Table, Target, show
from demo.simulators.battery import Cohort, simulate
from psychometrics.engine.battery import BatteryModel, Responses, calibrate, equate, score
from psychometrics.engine.battery.observations import is_time, subtest_of
from psychometrics.engine.metrics import rmse

COVERAGE = Target("coverage", ".1%", low=0.92, high=0.98)
UNMOVED = Target("largest change in a score from old items", ".0e", high=1e-9)
EQUATING_SAMPLE = 300
FIRST_FIVE = ("sounds", "nonwords", "memory", "naming", "search")
HEADER = ["scored", "RMSE", "typical error", "bias", "bias at age 7", "interval covers"]


def _number(column: str) -> int:
    return int(column.split(".")[1])


def _only(keep: Callable[[str], bool]) -> Callable[[Responses], Responses]:
    return lambda responses: responses.select([c for c in responses.columns if keep(c)])


SITTINGS: dict[str, Callable[[Responses], Responses]] = {
    "whole": lambda responses: responses,
    "age unknown": lambda responses: replace(responses, ages=responses.ages * np.nan),
    "no times": _only(lambda column: not is_time(column)),
    "every second item": _only(lambda column: _number(column) % 2 == 0),
    "every fourth item": _only(lambda column: _number(column) % 4 == 0),
    "first five subtests": _only(lambda column: subtest_of(column) in FIRST_FIVE),
    "words only": _only(lambda column: subtest_of(column) == "words"),
}
OLD_ITEMS = _only(lambda column: _number(column) % 3 != 0)
NEW_ITEMS = _only(lambda column: _number(column) % 3 == 0)


def tables(data: Path) -> Iterator[Table]:
    """These need the truth of many people, so they use the simulator and no data folder."""
    table = Table(
        "Shorter sittings and unknown ages",
        "The overall measure of honest simulated newcomers against their truth; mean of three "
        "pools. The last column is the subscales that were still reported.",
        ["sitting", *HEADER, "subscale intervals cover"],
    )
    for name, sit in SITTINGS.items():
        figures = [_figures(pool.model, pool.newcomers, sit) for pool in runs.pools()]
        table.rows.append([name, *_cells(table, name, figures)])
    yield table
    yield _equating()


def _figures(
    model: BatteryModel, people: Cohort, sit: Callable[[Responses], Responses]
) -> list[float]:
    honest = np.array(people.truth.behaviours) == "honest"
    responses, truth = people.responses.take(honest), people.truth.measures[honest]
    scores = score(model, sit(responses))
    given = ~np.isnan(scores.measures)
    scored = given[:, 0]
    misses = (scores.measures - truth)[scored, 0]
    inside = (scores.lows <= truth) & (truth <= scores.highs)
    return [
        float(scored.mean()),
        rmse(misses),
        rmse(scores.errors[scored, 0]),
        float(misses.mean()),
        float(misses[responses.ages[scored] < 8].mean()),
        float(inside[scored, 0].mean()),
        float(inside[:, 1:][given[:, 1:]].mean()),
    ]


def _cells(table: Table, name: str, by_pool: list[list[float]]) -> list[str]:
    *plain, overall, subscales = np.mean(by_pool, axis=0).tolist()
    styles = (".1%", ".2f", ".2f", "+.2f", "+.2f")
    return [
        *(show(value, style) for value, style in zip(plain, styles, strict=True)),
        table.judge(COVERAGE, overall, name),
        table.judge(COVERAGE, subscales, f"{name}, subscales"),
    ]


def _equating() -> Table:
    sittings = {"old items": OLD_ITEMS, "old and new": SITTINGS["whole"], "new items": NEW_ITEMS}
    figures: dict[str, list[list[float]]] = {name: [] for name in sittings}
    moved = 0.0
    for seed, pool in zip(runs.POOL_SEEDS, runs.pools(), strict=True):
        before = calibrate(OLD_ITEMS(pool.sample.responses), pool.sample.ratings).model
        unrated = simulate(EQUATING_SAMPLE, seed=seed + 2000, pool_seed=seed)
        after = equate(before, unrated.responses).model
        for name, sit in sittings.items():
            figures[name].append(_figures(after, pool.newcomers, sit))
        old = OLD_ITEMS(pool.newcomers.responses)
        # A score that is gained or lost counts as a change too.
        was, now = (np.nan_to_num(score(each, old).measures, nan=-1) for each in (before, after))
        moved = max(moved, float(np.abs(now - was).max()))
    table = Table("Equating", "", ["items taken", *HEADER, "subscale intervals cover"])
    change_cell = table.judge(UNMOVED, moved, "equating")
    table.note = (
        f"Every third item is left out of the calibration, then banked from {EQUATING_SAMPLE} "
        "unrated simulated people. Honest newcomers against their truth; mean of three pools. "
        f"The largest change in a score from old items is {change_cell}."
    )
    table.rows = [[name, *_cells(table, name, by_pool)] for name, by_pool in figures.items()]
    return table
