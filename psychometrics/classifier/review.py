"""A classifier's evidence, shaped for the partials in `templates/psychometrics/classifier/`."""

from typing import Any

from psychometrics.engine.classifier.evidence import Accuracy, Evidence
from psychometrics.plots.curves import calibration_plot, precision_recall_plot, roc_plot
from psychometrics.plots.numbers import bounds, count, fine, percent
from psychometrics.plots.style import Axis
from psychometrics.review.frequencies import crowd_of, in_a_hundred
from psychometrics.review.tables import Cell, Table, estimate, table, title


def review_of(evidence: Evidence) -> dict[str, Any]:
    """A key for each partial. A method adds its own keys beside them."""
    return {
        "summary": _summary(evidence),
        "screening": _screening(evidence),
        "groups": [
            accuracy_table(f"Errors by {division}", title(division), groups)
            for division, groups in evidence.groups.items()
        ],
    }


def accuracy_table(caption: str, head: str, rows: dict[str, Accuracy]) -> Table | None:
    return table(
        caption,
        [head, "People", "With dyslexia", "AUC", "Sensitivity", "Specificity", "At risk"],
        (
            (
                title(name),
                count(row.people),
                count(row.positive),
                estimate(row.auc, row.auc_interval, fine),
                estimate(row.sensitivity, row.sensitivity_interval, percent),
                estimate(row.specificity, row.specificity_interval, percent),
                percent(row.flagged),
            )
            for name, row in rows.items()
        ),
    )


def _summary(evidence: Evidence) -> dict[str, Any]:
    held_out, value = evidence.held_out, evidence.predictive_value
    span = bounds(held_out.auc_interval)
    return {
        "people": count(held_out.people),
        "positive": count(held_out.positive),
        "predicts": bool(span and span[0] > 0.5),
        "found": in_a_hundred(held_out.sensitivity, held_out.sensitivity_interval),
        "cleared": in_a_hundred(held_out.specificity, held_out.specificity_interval),
        "right": in_a_hundred(value.ppv, value.ppv_interval),
        "prevalence": percent(value.prevalence),
        "crowd": crowd_of(held_out.sensitivity, held_out.specificity, value.prevalence),
        "warnings": evidence.warnings,
    }


def _screening(evidence: Evidence) -> dict[str, Any]:
    held_out, value, threshold = evidence.held_out, evidence.predictive_value, evidence.threshold
    at = f"at a prevalence of {percent(value.prevalence)}"
    shares = [
        ("Sensitivity", held_out.sensitivity, held_out.sensitivity_interval),
        ("Specificity", held_out.specificity, held_out.specificity_interval),
        (f"Positive predictive value, {at}", value.ppv, value.ppv_interval),
        (f"Negative predictive value, {at}", value.npv, value.npv_interval),
    ]
    rows: list[tuple[str, Cell | str]] = [
        ("Area under the ROC curve (AUC)", estimate(held_out.auc, held_out.auc_interval, fine)),
        *((name, estimate(share, span, percent)) for name, share, span in shares),
        ("Brier score (0 is perfect)", fine(evidence.brier)),
    ]
    target = threshold.target_sensitivity
    return {
        "threshold": percent(threshold.value),
        "target": target and percent(target),
        "table": table("Results against diagnoses", ["Figure", "Found"], rows),
        "roc": roc_plot(
            [(cut.sensitivity, cut.specificity) for cut in evidence.cuts],
            (held_out.sensitivity, held_out.specificity),
            held_out.auc,
        ),
        "precision": precision_recall_plot(
            [(cut.sensitivity, cut.precision) for cut in evidence.cuts],
            held_out.positive / max(held_out.people, 1),
        ),
        "calibration": calibration_plot(
            [(band.predicted, band.observed, band.observed_interval) for band in evidence.bands],
            Axis.of_shares("Probability given"),
            Axis.of_shares("Share with dyslexia"),
        ),
    }
