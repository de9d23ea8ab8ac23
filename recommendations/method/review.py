"""A calibration's evidence, shaped for its review page and PDF."""

from statistics import fmean
from typing import Any

from psychometrics.plots.curves import calibration_plot, line_plot
from psychometrics.plots.numbers import count, decimal, fine, percent
from psychometrics.plots.style import Axis
from psychometrics.review.tables import Cell, table
from recommendations.engine.supports.evidence import (
    ALWAYS_USEFUL,
    Evidence,
    HeldOut,
    PaperSearch,
    Scores,
    Winner,
)
from recommendations.engine.supports.items import SUPPORTS
from recommendations.engine.supports.starter import starter_model
from recommendations.method.matrix_plot import matrix_plot
from recommendations.questionnaire.words import item_name

CLEAR_GAP = 0.01  # in mean AUC


def review_of(stored: dict[str, Any]) -> dict[str, Any]:
    evidence = Evidence.read(stored)
    held_out = evidence.held_out
    general = dict(zip(SUPPORTS, starter_model().shares.tolist(), strict=True))
    notes: dict[str, list[str]] = {}
    for support, figures in evidence.supports.items():
        if figures.note:
            notes.setdefault(figures.note, []).append(_name(support))
    return {
        "evidence": evidence,
        "verdict": _verdict(held_out),
        "levels": table(
            "Predicting the ratings that were hidden",
            [
                "Supports known",
                "Known on average",
                "Supports judged",
                "AUC",
                "Starter's AUC",
                "Brier score",
                "Starter's Brier score",
            ],
            (
                (
                    f"Up to {at.known}" if at.known else "None",
                    f"{at.mean_known:.1f}",
                    count(at.supports),
                    fine(at.auc),
                    fine(at.starter_auc),
                    fine(at.brier),
                    fine(at.starter_brier),
                )
                for at in held_out.by_known
            ),
        ),
        "growth": line_plot(
            {
                "This calibration": [(at.mean_known, at.auc) for at in held_out.by_known],
                "Starter": [(at.mean_known, at.starter_auc) for at in held_out.by_known],
            },
            Axis("Supports already rated", range(0, 26, 5)),
            "Mean AUC",
            taking_in=(0.5, 0.8),
        ),
        "calibration": calibration_plot(
            [(band.predicted, band.observed, None) for band in held_out.bands],
            Axis.of_shares("Probability given"),
            Axis.of_shares("Share who found it useful"),
        ),
        "supports": table(
            "Each support",
            [
                "Support",
                "Rated by",
                "Found useful by",
                "Share in this model",
                "Starter's share",
                "AUC",
            ],
            (
                (
                    _name(support),
                    count(own.rated),
                    count(own.useful),
                    percent(own.share),
                    percent(general[support]),
                    fine(held_out.by_support.get(support)),
                )
                for support, own in evidence.supports.items()
            ),
        ),
        "notes": list(notes.items()),
        "search": evidence.paper_search and _search(evidence.paper_search),
    }


def _name(support: str) -> str:
    return f"{item_name(support)} ({support})"


def _verdict(held_out: HeldOut) -> str:
    if held_out.auc is None or held_out.starter_auc is None:
        return "unknown"
    gap, (low, high) = held_out.auc - held_out.starter_auc, held_out.gain_interval or (0, 0)
    if gap >= CLEAR_GAP and low > 0:
        return "better"
    return "worse" if gap <= -CLEAR_GAP and high < 0 else "unclear"


def _search(search: PaperSearch) -> dict[str, Any]:
    winners = search.winners.values()
    left_out: dict[str, list[str]] = {}
    for support, reason in search.left_out.items():
        left_out.setdefault(reason, []).append(support)
    sides = {
        "The best set-up": [winner.tested for winner in winners],
        "Always saying useful": [winner.always_useful for winner in winners],
    }
    baseline = search.set_ups.get(ALWAYS_USEFUL)
    return {
        "left_out": list(left_out.items()),
        "means": table(
            "Mean over supports, on the quarter held out",
            ["Model", "Accuracy", "Weighted accuracy", "F1"],
            ((name, *_mean_cells(scores)) for name, scores in sides.items() if scores),
        ),
        "winners": table(
            'Each best set-up on the quarter held out, with "always useful" in brackets',
            ["Support and set-up", "Accuracy", "Weighted accuracy", "F1"],
            (_winner_row(support, winner) for support, winner in search.winners.items()),
        ),
        "set_ups": table(
            "Every set-up, by the mean of weighted accuracy and F1 in validation",
            ["Set-up", "Mean over supports", "Always useful"],
            (
                (name, fine(score), fine(baseline))
                for name, score in sorted(search.set_ups.items(), key=lambda pair: -pair[1])
                if name != ALWAYS_USEFUL
            ),
        ),
        "matrix": matrix_plot(search.correlated, search.spearman),
    }


def _mean_cells(scores: list[Scores]) -> tuple[str, str, str]:
    return (
        percent(fmean(each.accuracy for each in scores)),
        percent(fmean(each.weighted_accuracy for each in scores)),
        decimal(fmean(each.f1 for each in scores)),
    )


def _winner_row(support: str, winner: Winner) -> list[str | Cell]:
    pairs = zip(_mean_cells([winner.tested]), _mean_cells([winner.always_useful]), strict=True)
    return [f"{_name(support)}: {winner.set_up}", *(Cell(*pair) for pair in pairs)]
