"""The evidence of a classifier, from people whom it had not seen.

It travels in the model file, so it is about groups and never about one person. None is a figure
that the sample cannot give. An interval is `[low, high]`, at 95%. "Positive" people have dyslexia.
"""

from typing import Any, Self

import msgspec
from msgspec import Struct

from psychometrics.engine.figures import Interval
from psychometrics.engine.stored import Count, Share, read_as


class Settings(Struct, frozen=True):
    """Without a target `sensitivity`, the threshold makes the two error rates equal."""

    seed: int = 0
    sensitivity: float | None = None
    prevalence: float = 0.1

    def __post_init__(self) -> None:
        for name, share in (("sensitivity", self.sensitivity), ("prevalence", self.prevalence)):
            if share is not None and not 0 < share < 1:
                raise ValueError(f"The {name} must lie between 0 and 1, and {share:g} does not.")

    @classmethod
    def among(cls, options: dict[str, Any]) -> Self:
        """The settings that a command or a form gave, among its other options."""
        names = cls.__struct_fields__
        return cls(**{name: options[name] for name in names if options.get(name) is not None})


class SampleCounts(Struct):
    """`age_groups` runs from the youngest group that has anyone to the oldest."""

    used: Count
    positive: Count
    negative: Count
    age_groups: dict[str, Count]


class Accuracy(Struct):
    """`flagged` is the share at or above the threshold, and `predicted` the mean probability."""

    people: Count
    positive: Count
    auc: Share | None
    auc_interval: Interval
    sensitivity: Share | None
    sensitivity_interval: Interval
    specificity: Share | None
    specificity_interval: Interval
    flagged: Share
    predicted: Share


class Threshold(Struct):
    value: Share
    target_sensitivity: Share | None


class PredictiveValue(Struct):
    prevalence: Share
    ppv: Share
    ppv_interval: Interval
    npv: Share
    npv_interval: Interval


class Cut(Struct):
    """A point of the ROC and precision-recall curves. Precision is at the sample's prevalence."""

    sensitivity: Share
    specificity: Share
    precision: Share


class Band(Struct):
    """People with similar probabilities: a point of the calibration curve."""

    people: Count
    predicted: Share
    observed: Share
    observed_interval: Interval


class Evidence(Struct):
    """A method adds its own by subclassing: `Own(**msgspec.structs.asdict(shared), more=...)`.

    `groups` is keyed by what divides people, such as "sex", and then by each group's name.
    """

    sample: SampleCounts
    held_out: Accuracy
    brier: Share
    threshold: Threshold
    predictive_value: PredictiveValue
    cuts: list[Cut]
    bands: list[Band]
    groups: dict[str, dict[str, Accuracy]]
    warnings: list[str]

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        return read_as(cls, stored, "evidence")

    def stored(self) -> dict[str, Any]:
        as_json: dict[str, Any] = msgspec.to_builtins(self)
        return as_json
