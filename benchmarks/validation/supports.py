"""The ranking of supports, adaptive questions and the paper's search, on simulated students."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.validation.tables import Table, Target, show
from psychometrics.engine.arrays import Floats
from recommendations.engine.supports.answers import keeping
from recommendations.engine.supports.calibration import KNOWN, calibrate
from recommendations.engine.supports.evidence import brier, mean_auc
from recommendations.engine.supports.items import (
    DIFFICULTIES,
    DONT_KNOW,
    ITEMS,
    SUPPORT_COLUMNS,
    SUPPORTS,
    Answer,
)
from recommendations.engine.supports.model import SupportsModel, probabilities
from recommendations.engine.supports.paper.search import search
from recommendations.engine.supports.ranking import next_question
from recommendations.engine.supports.starter import starter_model
from recommendations.method.table import read_sheets

CALIBRATED_ON = 900
DRAWS = 10
QUESTIONS = 5
GAIN = Target("adaptive over random", "+.3f", low=0.001)


def tables(data: Path) -> Iterator[Table]:
    sheets = read_sheets(data / "supports" / "simulated.csv")
    yield _ranking(sheets.persons, sheets.answers)
    yield _questions(sheets.answers)
    yield _search(sheets.answers)


def _at_random(model: SupportsModel, answers: Floats, known: int) -> tuple[float, float]:
    """The mean AUC and the Brier score on the supports not shown, averaged over random draws."""
    found = []
    for draw in range(DRAWS):
        shown = keeping(answers, known, np.random.default_rng(draw))
        truth = np.where(np.isnan(shown), answers, np.nan)[:, SUPPORT_COLUMNS]
        chances = probabilities(model, shown)
        found.append((mean_auc(chances, truth) or np.nan, brier(chances, truth)))
    return fmean(area for area, _ in found), fmean(error for _, error in found)


def _ranking(persons: list[str], answers: Floats) -> Table:
    others = answers[CALIBRATED_ON:]
    result = Table(
        "Ranking supports",
        f"{len(others)} simulated students, and a local calibration on {CALIBRATED_ON} others. They"
        " were simulated from the starter figures, so a calibration has nothing to gain here.",
        ["supports known", "starter AUC", "local AUC", "starter Brier", "local Brier"],
    )
    local = calibrate(persons[:CALIBRATED_ON], answers[:CALIBRATED_ON]).model
    for known in KNOWN:
        found = [_at_random(model, others, known) for model in (starter_model(), local)]
        cells = [show(value, ".3f") for pair in zip(*found, strict=True) for value in pair]
        result.rows.append([str(known), *cells])
    return result


@cache
def _next(asked: tuple[tuple[str, Answer], ...], predicted: str) -> str | None:
    """The question depends on which answers are ratings, and not on their values."""
    sheet = {**dict.fromkeys(DIFFICULTIES, 0), **dict(asked)}
    return next_question(starter_model(), sheet, never=[predicted])


def _adaptively(answers: Floats, predicted: str) -> Floats:
    shown = answers.copy()
    shown[:, SUPPORT_COLUMNS] = np.nan
    for own, seen in zip(answers, shown, strict=True):
        asked: dict[str, Answer] = {}
        while len(asked) < QUESTIONS and (support := _next(tuple(asked.items()), predicted)):
            column = ITEMS.index(support)
            seen[column] = own[column]
            asked[support] = DONT_KNOW if np.isnan(own[column]) else 0
    return probabilities(starter_model(), shown)[:, SUPPORTS.index(predicted)]


def _questions(answers: Floats) -> Table:
    result = Table(
        "Adaptive questions",
        f"Starter figures, {len(answers):,} simulated students. A support is never asked about when"
        " it is the one being predicted. An adaptive question that gets no rating still counts,"
        " while every random one gets a rating.",
        ["questions", "mean AUC", "gain", "target"],
    )
    chances = np.column_stack([_adaptively(answers, support) for support in SUPPORTS])
    adaptive = mean_auc(chances, answers[:, SUPPORT_COLUMNS]) or np.nan
    five, ten = (_at_random(starter_model(), answers, known)[0] for known in (QUESTIONS, 10))
    gain = result.judge(GAIN, adaptive - five, "five questions")
    result.rows += [
        ["five random", show(five, ".3f"), "", ""],
        ["five adaptive", show(adaptive, ".3f"), gain, str(GAIN)],
        ["ten random", show(ten, ".3f"), GAIN.show(ten - five), ""],
    ]
    return result


def _search(answers: Floats) -> Table:
    found = search(answers)
    between = np.abs(found.spearman)[np.triu_indices(len(found.correlated), 1)]
    result = Table(
        "The paper's search",
        f"Means over {len(found.winners)} supports, on the held-out quarter of {found.students:,}"
        f" simulated students. Spearman correlations between supports have a median size of"
        f" {np.median(between):.2f} and a greatest of {between.max():.2f}.",
        ["model", "accuracy", "weighted accuracy", "F1"],
    )
    for name, scores in {
        "best of 67 set-ups": [winner.tested for winner in found.winners.values()],
        "always useful": [winner.always_useful for winner in found.winners.values()],
    }.items():
        means = np.mean([(each.accuracy, each.weighted_accuracy, each.f1) for each in scores], 0)
        result.rows.append([name, *(show(mean, ".3f") for mean in means)])
    return result
