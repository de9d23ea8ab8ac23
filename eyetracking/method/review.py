"""A gaze model's evidence, shaped for its review page."""

from typing import Any

from eyetracking.engine.risk.calibration import PAPER_FOLDS, GazeEvidence, Row
from eyetracking.method.scorer import Scope
from psychometrics.classifier.review import review_of
from psychometrics.plots.intervals import interval_plot
from psychometrics.plots.numbers import count, fine, percent
from psychometrics.review.tables import Table, estimate, table


def review(evidence: GazeEvidence, scope: Scope) -> dict[str, Any]:
    by_feature: dict[str, list[Row]] = {}
    for row in (evidence.product, *evidence.paper):
        by_feature.setdefault(row.feature, []).append(row)
    best = [max(rows, key=lambda row: row.accuracy) for rows in by_feature.values()]
    return review_of(evidence) | {
        "scope": scope,
        "folds": None if evidence.folds == evidence.sample.used else evidence.folds,
        "paper_folds": PAPER_FOLDS,
        "left_out": evidence.left_out,
        "comparison": interval_plot(
            ["This model", *(_short(row.feature) for row in best[1:])],
            {"Best classifier": [(row.accuracy, row.accuracy_interval) for row in best]},
            "Accuracy",
            taking_in=(0.5, 1),
        ),
        "paper": [_classifiers(feature, rows) for feature, rows in by_feature.items()],
        "differences": table(
            "Medians, with Mann-Whitney tests",
            ["Measure", "With dyslexia", "Without", "p"],
            (
                (row.measure, _median(row.positive), _median(row.negative), _p(row.p))
                for row in evidence.differences
            ),
        ),
    }


def _classifiers(feature: str, rows: list[Row]) -> Table | None:
    return table(
        feature,
        ["Classifier", "Accuracy", "Sensitivity", "Specificity", "F1", "AUC"],
        (
            (
                row.classifier,
                estimate(row.accuracy, row.accuracy_interval, percent),
                percent(row.sensitivity),
                percent(row.specificity),
                fine(row.f1),
                fine(row.auc),
            )
            for row in rows
        ),
    )


def _short(feature: str) -> str:
    """Without what is in brackets or after a comma."""
    before, _, rest = feature.partition(" (")
    return (before + rest.partition(")")[2]).partition(",")[0]


def _median(value: float) -> str:
    return f"{value:g}" if value < 1000 else count(value)


def _p(p: float) -> str:
    return "under 0.001" if p < 0.001 else fine(p)
