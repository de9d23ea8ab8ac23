"""Whether errors, leniency and misfit fall evenly."""

from typing import Any

from psychometrics.engine.battery.evidence.schema import Evidence
from psychometrics.plots.intervals import interval_plot
from psychometrics.plots.numbers import count, decimal, percent, signed
from psychometrics.review.tables import Table, estimate, table, title

USUAL_GROUPINGS = ("age", "sex", "language")


def groups_of(evidence: Evidence) -> dict[str, Any]:
    groups = [
        (f"{title(grouping)}: {group['name']}", group)
        for grouping, members in evidence["groups"].items()
        for group in members
    ]
    return {
        "missing": [name for name in USUAL_GROUPINGS if len(evidence["groups"].get(name, ())) < 2],
        "plot": interval_plot(
            [name for name, _ in groups],
            {"Bias": [(group["bias"], group["bias_interval"]) for _, group in groups]},
            "Score less rating, in points",
            taking_in=(-0.5, 0.5),
            guide=0,
        ),
        "errors": table(
            "Errors in each group",
            ["Group", "People", "r", "RMSE", "Bias", "Misfit"],
            (
                (
                    name,
                    count(group["people"]),
                    decimal(group["r"]),
                    decimal(group["rmse"]),
                    estimate(group["bias"], group["bias_interval"], signed),
                    estimate(group["misfit_share"], group["misfit_share_interval"], percent),
                )
                for name, group in groups
            ),
        ),
        "screening": table(
            "Screening in each group",
            ["Group", "Sensitivity", "Specificity", "Positives rated low", "Area under ROC"],
            (
                (
                    name,
                    estimate(group["sensitivity"], group["sensitivity_interval"], percent),
                    estimate(group["specificity"], group["specificity_interval"], percent),
                    estimate(
                        group["positives_rated_low"], group["positives_rated_low_interval"], percent
                    ),
                    estimate(group["auc"], group["auc_interval"]),
                )
                for name, group in groups
            ),
        ),
    }


def raters_of(evidence: Evidence) -> Table | None:
    return table(
        "Each rater, in points",
        ["Rater", "Ratings", "Mean rating", "Leniency", "Its standard error", "Allowed for"],
        (
            (
                rater["name"],
                count(rater["count"]),
                decimal(rater["mean"]),
                signed(rater["leniency"]),
                decimal(rater["error"]),
                signed(rater["allowed"]),
            )
            for rater in evidence["raters"]
        ),
    )


def misfit_of(evidence: Evidence) -> dict[str, Any]:
    misfit, held_out = evidence["misfit"], evidence["held_out"]
    share = estimate(held_out["misfit_share"], held_out["misfit_share_interval"], percent)
    return {
        "facts": [
            ("Flagged", count(misfit["flagged"])),
            ("Share flagged", share),
            ("Of those rated positive", percent(misfit["share_of_rated_positive"])),
            ("Of the others rated", percent(misfit["share_of_rated_not_positive"])),
            ("Could not be scored", count(misfit["unscored"])),
        ],
        "reasons": table(
            "Why people were flagged",
            ["What was seen", "People"],
            ((row["reason"], count(row["people"])) for row in misfit["reasons"] if row["people"]),
        ),
    }
