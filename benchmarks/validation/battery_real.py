"""The battery against ratings: real children, simulated raters, and ratings that mean nothing."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.validation import battery_runs as runs
from benchmarks.validation.tables import Table, Target, show
from psychometrics.battery.floors import LOWEST_RELIABILITY
from psychometrics.engine.battery import Calibrated, Ratings, Responses, Settings, calibrate
from psychometrics.engine.metrics import Z95, correlation

OTHER_SEEDS = (1, 2, 3, 4)
NEAR_ZERO = Target("r with shuffled ratings", ".3f", low=-0.15, high=0.15)
UNRELIABLE = Target("reliability with shuffled ratings", ".2f", high=0.05)


def tables(data: Path) -> Iterator[Table]:
    """What `calibrate` itself reports."""
    yield _rhyme(data / "rhyme")
    yield _with_raters(data / "cohort")


def _r_cell(result: Calibrated, shown: str) -> str:
    low, high = result.evidence["held_out"]["r_interval"]
    return f"{shown} ({low:.2f} to {high:.2f})"


def _rhyme(folder: Path) -> Table:
    responses, ratings = runs.read_sample(folder)
    result = runs.calibrated(folder)
    repeats = [result, *(calibrate(responses, ratings, Settings(seed=s)) for s in OTHER_SEEDS)]
    figures = [repeat.evidence["held_out"] for repeat in repeats]
    rating_of = dict(zip(ratings.persons, ratings.values[:, 0], strict=True))
    rated = np.array([rating_of[person] for person in responses.persons])
    paper = runs.published_held_out(responses, ratings)
    kept = ~paper.misfit & ~np.isnan(paper.measures[:, 0])
    paper_r = correlation(paper.measures[kept, 0], rated[kept])
    table = Table(
        "Real children: timed rhyme judgements",
        f'{len(responses.persons)} children, held out by fifths. Their "rating" is a reading '
        "score (TOWRE) turned round, not an expert's judgement, so this is not screening accuracy.",
        ["", "target", "measured", f"over {len(repeats)} splits", "paper's method"],
    )
    for target, key, theirs in (
        (Target("held-out r", ".3f", low=0.60), "r", paper_r.value if paper_r else None),
        (Target("flagged as misfit", ".1%", high=0.10), "misfit_share", paper.misfit.mean()),
    ):
        values = [split[key] for split in figures]
        cell = table.judge(target, values[0], "rhyme")
        spread = f"{target.show(min(values))} to {target.show(max(values))}"
        measured = _r_cell(result, cell) if key == "r" else cell
        table.rows.append([target.name, str(target), measured, spread, target.show(theirs)])
    held_out = result.held_out
    scored = ~np.isnan(held_out.measures[:, 0])
    covered = np.abs(held_out.measures[:, 0] - rated) <= Z95 * held_out.errors[:, 0]
    poor = rated >= 6
    for name, ours, published in (
        ("flagged among those rated 6 or more", held_out.misfit[poor], paper.misfit[poor].mean()),
        ("measure ± 1.96 errors covers the rating", covered[scored], None),
    ):
        table.rows.append([name, "", show(ours.mean(), ".1%"), "", show(published, ".1%")])
    for key in ("reliability", "sensitivity", "specificity"):
        table.rows.append([key, "", show(figures[0][key], ".2f"), "", "-"])
    return table


def _with_raters(folder: Path) -> Table:
    responses, ratings = runs.read_sample(folder)
    result = runs.calibrated(folder)
    figures = result.evidence["held_out"]
    table = Table(
        "Against simulated raters",
        "The evidence that `calibrate` gives for `cohort`, as it is and with its ratings shuffled. "
        f"The raters agree with each other at {figures['expert_r']:.2f} (ICC). Clinical use needs "
        f"a reliability of {LOWEST_RELIABILITY}.",
        ["ratings", "target for r", "held-out r", "reliability", "typical error"],
    )
    target = Target("r with the raters", ".3f", low=0.87)
    r = _r_cell(result, table.judge(target, figures["r"], "cohort"))
    table.rows.append(
        ["as given", str(target), r, f"{figures['reliability']:.2f}", f"{figures['error']:.2f}"]
    )
    for name, shuffled in _shuffles(responses, ratings).items():
        result = calibrate(responses, shuffled)
        figures = result.evidence["held_out"]
        r = _r_cell(result, table.judge(NEAR_ZERO, figures["r"], name))
        reliability = table.judge(UNRELIABLE, figures["reliability"], name)
        table.rows.append([name, str(NEAR_ZERO), r, reliability, f"{figures['error']:.2f}"])
    return table


def _shuffles(responses: Responses, ratings: Ratings) -> dict[str, Ratings]:
    """Shuffling people keeps the raters' agreement with each other; shuffling rows breaks it."""
    rng = np.random.default_rng(0)
    swap = dict(zip(responses.persons, rng.permutation(responses.persons).tolist(), strict=True))
    return {
        "shuffled by person": replace(ratings, persons=tuple(swap[p] for p in ratings.persons)),
        "shuffled by row": replace(ratings, values=rng.permutation(ratings.values)),
    }
