"""The search for the number of dimensions."""

from typing import Any

from psychometrics.engine.battery.evidence.schema import Evidence
from psychometrics.plots.curves import line_plot
from psychometrics.plots.numbers import count, decimal, fine, known
from psychometrics.plots.style import Axis
from psychometrics.review.tables import table


def dimensions_of(evidence: Evidence) -> dict[str, Any]:
    search = evidence["dimensionality"]
    ranks = [rank for rank in search["ranks"] if known(rank["rank"])]
    x = Axis.spanning("Dimensions", [1, 2, *(rank["rank"] for rank in ranks)], whole=True)
    return {
        "chosen": count(search["chosen"]),
        "by_objectivity": count(search["by_objectivity"]) if search["by_objectivity"] else "",
        "criteria": line_plot(
            {
                "Objectivity": [(rank["rank"], rank["objectivity"]) for rank in ranks],
                "Accuracy": [(rank["rank"], rank["accuracy"]) for rank in ranks],
                "Stability": [(rank["rank"], rank["stability"]) for rank in ranks],
            },
            x,
            "Criterion",
            taking_in=(0, 1),
        ),
        "errors": line_plot(
            {"Error": [(rank["rank"], rank["rating_rmse"]) for rank in ranks]},
            x,
            "Miss from the ratings",
            # From zero, so that a difference in the third decimal does not look like a valley.
            taking_in=(0,),
            mark=("Chosen", search["chosen"]),
        ),
        "table": table(
            "Each number of dimensions",
            [
                "Dimensions",
                "Accuracy",
                "Stability",
                "Objectivity",
                "RMSE, hidden answers",
                "RMSE, ratings",
            ],
            (
                (
                    count(rank["rank"]) + (" (chosen)" if rank["rank"] == search["chosen"] else ""),
                    decimal(rank["accuracy"]),
                    decimal(rank["stability"]),
                    decimal(rank["objectivity"]),
                    fine(rank["hidden_rmse"]),
                    fine(rank["rating_rmse"]),
                )
                for rank in ranks
            ),
        ),
    }
