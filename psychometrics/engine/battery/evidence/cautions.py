"""What a reviewer should know before trusting a calibration, in sentences."""

from collections.abc import Iterator

from psychometrics.engine.battery.evidence.schema import Evidence
from psychometrics.engine.battery.link_errors import FEWEST_DOUBLE_RATED
from psychometrics.engine.battery.model import BatteryModel

SMALL_SAMPLE = 150
SMALL_CLASS = 30
MANY_MISFITS = 0.1
NOTABLE_BIAS = 0.5


def cautions(evidence: Evidence, model: BatteryModel) -> list[str]:
    """Every caution that applies."""
    return [*_about_the_sample(evidence, model), *_about_the_results(evidence)]


def _about_the_sample(evidence: Evidence, model: BatteryModel) -> Iterator[str]:
    sample = evidence["sample"]
    if sample["used"] < SMALL_SAMPLE:
        yield f"Only {sample['used']} rated people could be used, so every figure is uncertain."
    if min(sample["positive"], sample["negative"]) < SMALL_CLASS:
        yield (
            f"{sample['positive']} people were rated positive and {sample['negative']} were not. "
            f"Sensitivity and specificity need at least {SMALL_CLASS} of each."
        )
    for name, count in sample["age_groups"].items():
        if count < SMALL_CLASS:
            yield f"People aged {name} will be scored, but the sample has {count} of them."
    if model.measurement.curve.knots.size == 0 and sample["unknown_age"]:
        yield "Too few ages are known to allow for age. Younger people may score as more at risk."
    if evidence["held_out"]["error_includes_raters"]:
        yield (
            "The raters' own noise is counted as error, which widens intervals and lowers "
            f"reliability. To separate it, two raters must rate at least {FEWEST_DOUBLE_RATED} of "
            "the same people, and broadly agree."
        )


def _about_the_results(evidence: Evidence) -> Iterator[str]:
    held_out = evidence["held_out"]
    if held_out["r_interval"] is None or held_out["r_interval"][0] <= 0:
        yield "The answers do not predict the ratings of new people. These scores mean nothing."
    if (share := held_out["misfit_share"] or 0) > MANY_MISFITS:
        yield f"{share:.0%} of people misfit. Check how the test was given."
    if drifting := evidence["drift"]["drifting"]:
        yield f"Items that behave differently between age groups: {len(drifting)}."
    for grouping, groups in evidence["groups"].items():
        for group in groups:
            bias, bounds = group["bias"], group["bias_interval"]
            if bias and bounds and abs(bias) >= NOTABLE_BIAS and bounds[0] * bounds[1] > 0:
                yield (
                    f"Scores run {abs(bias):.1f} points {'above' if bias > 0 else 'below'} the "
                    f"ratings where {grouping} is {group['name']}."
                )
