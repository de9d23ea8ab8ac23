"""The sample, and held-out scores against the ratings."""

from itertools import pairwise
from typing import Any

from psychometrics.engine.battery.evidence.schema import Counts, Evidence
from psychometrics.engine.ranges import RANGES
from psychometrics.plots.curves import calibration_plot, line_plot, roc_plot
from psychometrics.plots.intervals import interval_plot
from psychometrics.plots.numbers import count, decimal, fine, known, percent, signed
from psychometrics.plots.spreads import bubble_plot
from psychometrics.plots.style import Axis, Plot
from psychometrics.review.tables import Table, estimate, table, title
from screening.ratings.scales import scale_named

POINTS = (0, 2, 4, 6, 8, 10)
SCORE = Axis("Held-out score", POINTS)


def sample_of(evidence: Evidence) -> dict[str, Any]:
    sample = evidence["sample"]
    counts = [
        ("In the sample", sample["people"]),
        ("Rated", sample["rated"]),
        ("Rated more than once", sample["double_rated"]),
        ("Set aside", sample["set_aside_people"]),
        ("Used", sample["used"]),
        ("Used, rated positive", sample["positive"]),
        ("Used, not rated positive", sample["negative"]),
        *((f"Used, aged {name}", size) for name, size in sample["age_groups"].items()),
        ("Age not known", sample["unknown_age"]),
        ("Raters", sample["raters"]),
    ]
    return {
        "folds": count(evidence["held_out"]["folds"]),
        "facts": [(name, count(size)) for name, size in counts],
    }


def agreement_of(evidence: Evidence) -> dict[str, Any]:
    held_out, plots = evidence["held_out"], evidence["plots"]
    again = evidence["scoring_against_calibration"]
    bands = [(band["measure"], band["rating"], band["rating_interval"]) for band in plots["bands"]]
    return {
        "facts": [
            ("Correlation (r)", estimate(held_out["r"], held_out["r_interval"])),
            ("r with one rater", decimal(held_out["r_single"])),
            (
                "Raters with each other (ICC)",
                estimate(held_out["expert_r"], held_out["expert_r_interval"]),
            ),
            ("Typical miss (RMSE)", estimate(held_out["rmse"], held_out["rmse_interval"])),
            ("Bias", signed(held_out["bias"])),
        ],
        "scatter": _scatter(plots["score_against_rating"], held_out["r"]),
        "curve": calibration_plot(bands, SCORE, Axis("Mean rating", POINTS)),
        "ranges": _ranges(plots["ranges"]),
        "again": [
            ("Correlation (r)", estimate(again["r"], again["r_interval"], fine)),
            ("Typical difference", decimal(again["rmse"])),
            ("In the same range", percent(again["same_range"])),
            ("People", count(again["people"])),
        ],
    }


def _is_square(grid: Counts) -> bool:
    size = len(grid["edges"]) - 1
    return len(grid["counts"]) == size and all(len(row) == size for row in grid["counts"])


def _scatter(grid: Counts, r: float | None) -> Plot | None:
    if not (_is_square(grid) and all(map(known, grid["edges"]))):
        return None
    # The bins at the ends are half as wide, and belong on the whole ratings 0 and 10.
    places = [round((low + high) / 2) for low, high in pairwise(grid["edges"])]
    cells = [
        (score, rating, people)
        for score, row in zip(places, grid["counts"], strict=True)
        for rating, people in zip(places, row, strict=True)
        if known(people) and people > 0
    ]
    near = sum(people for score, rating, people in cells if abs(score - rating) <= 1)
    alt = (
        f"Ratings against held-out scores. The correlation is {decimal(r)}. To the nearest point, "
        f"{near:,} of {sum(cell[2] for cell in cells):,} scores are within one of the rating."
    )
    return bubble_plot(cells, SCORE, Axis("Rating", POINTS), alt)


def _ranges(grid: Counts) -> Table | None:
    if not _is_square(grid) or len(grid["counts"]) != len(RANGES):
        return None
    return table(
        "People in each range, by score and by rating",
        ["Score", *(f"Rated {title(name).lower()}" for name in RANGES)],
        ([title(name), *map(count, row)] for name, row in zip(RANGES, grid["counts"], strict=True)),
    )


def screening_of(evidence: Evidence) -> dict[str, Any]:
    held_out, value = evidence["held_out"], evidence["predictive_value"]
    at = f"at a prevalence of {percent(value['prevalence'])}"
    shares = [
        (
            "Sensitivity: rated positive, and scored positive",
            held_out["sensitivity"],
            held_out["sensitivity_interval"],
        ),
        (
            "Specificity: not rated positive, and not scored positive",
            held_out["specificity"],
            held_out["specificity_interval"],
        ),
        (
            "Positive scores that were rated low or very low",
            held_out["positives_rated_low"],
            held_out["positives_rated_low_interval"],
        ),
        (f"Positive predictive value, {at}", value["ppv"], value["ppv_interval"]),
        (f"Negative predictive value, {at}", value["npv"], value["npv_interval"]),
    ]
    rows = [(name, estimate(share, span, percent)) for name, share, span in shares]
    area = estimate(held_out["auc"], held_out["auc_interval"])
    return {
        "table": table(
            "Positive scores against positive ratings",
            ["Figure", "Found"],
            [*rows, ("Area under the ROC curve", area)],
        ),
        "roc": roc_plot(
            [(point["sensitivity"], point["specificity"]) for point in evidence["plots"]["roc"]],
            (held_out["sensitivity"], held_out["specificity"]),
            held_out["auc"],
        ),
    }


def scales_of(evidence: Evidence) -> dict[str, Any]:
    scales, bands = evidence["scales"], evidence["plots"]["bands"]
    heads = ["r", "r with one rater", "Raters' ICC", "RMSE", "Bias"]
    return {
        "plot": interval_plot(
            [scale_named(scale["name"]).title for scale in scales],
            {
                "With the mean rating": [(s["r"], s["r_interval"]) for s in scales],
                "Raters with each other": [(s["expert_r"], s["expert_r_interval"]) for s in scales],
                "With one rater": [(s["r_single"], None) for s in scales],
            },
            "Agreement",
            taking_in=(0.5, 1),
        )
        if len(scales) > 1
        else None,
        "agreement": table(
            "Agreement of each scale",
            ["Scale", "People", *heads],
            (
                (
                    scale_named(scale["name"]).title,
                    count(scale["people"]),
                    estimate(scale["r"], scale["r_interval"]),
                    decimal(scale["r_single"]),
                    estimate(scale["expert_r"], scale["expert_r_interval"]),
                    estimate(scale["rmse"], scale["rmse_interval"]),
                    signed(scale["bias"]),
                )
                for scale in scales
            ),
        ),
        "reliability": table(
            "Reliability of each scale",
            ["Scale", "Reliability", "Standard error", "Error found in pairs of ratings"],
            (
                (
                    scale_named(scale["name"]).title,
                    estimate(scale["reliability"], scale["reliability_interval"]),
                    decimal(scale["error"]),
                    decimal(scale["error_from_pairs"]),
                )
                for scale in scales
            ),
        ),
        "noisy": [
            scale_named(s["name"]).title.lower() for s in scales if s["error_includes_raters"]
        ],
        "subtests": [
            (scale_named(scale["name"]).title, [title(name).lower() for name in scale["subtests"]])
            for scale in scales
            if scale["subtests"]
        ],
        "errors": line_plot(
            {
                "Standard error": [(band["measure"], band["error"]) for band in bands],
                "Miss from the ratings": [(band["measure"], band["rmse"]) for band in bands],
            },
            SCORE,
            "Error in points",
            taking_in=(0,),
        ),
    }
