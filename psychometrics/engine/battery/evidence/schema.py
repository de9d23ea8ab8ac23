"""The keys of a battery calibration's evidence.

It is strict JSON about groups, never about one person, because it travels in the model file.
None is a figure that the sample cannot give. An interval is `[low, high]`, at 95%. "Rating"
means the mean of a person's ratings. A bias is the measure less the rating.
"""

from typing import NotRequired, TypedDict

from psychometrics.engine.figures import Interval


class SampleCounts(TypedDict):
    """`used` people are rated and fit; `positive`, `negative` and `age_groups` count those.

    `age_groups` has each group that the model scores, and only people whose age it covers.
    `set_aside_people` misfit or gave too few answers. `items` and `columns` are those banked.
    """

    people: int
    rated: int
    double_rated: int
    raters: int
    items: int
    columns: int
    used: int
    positive: int
    negative: int
    age_groups: dict[str, int]
    set_aside_people: int
    unknown_age: int


class Accuracy(TypedDict):
    """One scale against the ratings, on people whom the calibration did not see.

    `expert_r` is the raters' agreement with each other (ICC), and `r_single` its fair rival: the
    measure against one rater at a time. `error` is the typical standard error reported, and
    `error_from_pairs` checks it on people rated twice. `reliability` is the share of the
    panel's judgement that the measure captures. With `error_includes_raters`, the raters' noise
    could not be told from the model's error, so errors are too large and reliability too low.
    """

    people: int
    r: float | None
    r_interval: Interval
    r_single: float | None
    rmse: float | None
    rmse_interval: Interval
    bias: float | None
    reliability: float | None
    reliability_interval: Interval
    error: float | None
    error_from_pairs: float | None
    error_includes_raters: bool
    expert_r: float | None
    expert_r_interval: Interval


class Scale(Accuracy):
    """`subtests` are those that the scale rests on."""

    name: str
    subtests: list[str]


class Screening(TypedDict):
    """Positive measures against positive ratings.

    `positives_rated_low` is the share of positive measures whose rating was in a negative range.
    """

    sensitivity: float | None
    sensitivity_interval: Interval
    specificity: float | None
    specificity_interval: Interval
    positives_rated_low: float | None
    positives_rated_low_interval: Interval
    auc: float | None
    auc_interval: Interval


class HeldOut(Accuracy, Screening):
    """The overall scale. `misfit_share` is of everyone who could be judged, rated or not.

    `split_half` is the reliability between alternate items, which needs no rater.
    """

    split_half: float | None
    folds: int
    misfit_share: float | None
    misfit_share_interval: Interval


class PredictiveValue(TypedDict):
    """The intervals take both sensitivity and specificity at the ends of their own."""

    prevalence: float
    ppv: float | None
    ppv_interval: Interval
    npv: float | None
    npv_interval: Interval


class Item(TypedDict):
    """An item, described by its score, or by its time if that is all that is banked.

    `accuracy` is the mean score. `difficulty` (for right-or-wrong items) and `discrimination` are
    in SD of the sample, and `guessing` is the chance of being right by luck.
    `infit` and `outfit` are mean squares, near 1 when the item fits.
    `drift_by_age` is how much easier the item is in each age group than the model expects, in
    logits (in SD for points and times); `drift` is the widest gap between groups, and `drifts`
    says that it is both large and beyond chance. `set_aside` is the reason, or empty; an item
    whose scores are all alike may still have its time `banked`.
    """

    name: str
    answers: int
    accuracy: float | None
    median_seconds: float | None
    difficulty: float | None
    discrimination: float | None
    guessing: float | None
    infit: float | None
    outfit: float | None
    drift: float | None
    drift_by_age: dict[str, float]
    drifts: bool
    banked: bool
    set_aside: str
    restorable: bool


class Drift(TypedDict):
    """How many items were answered by enough people in two age groups, and which of them drift."""

    items_compared: int
    drifting: list[str]
    limit: float


class Rank(TypedDict):
    """The paper's three criteria, the error on hidden cells, and that against the ratings."""

    rank: int
    accuracy: float
    stability: float
    objectivity: float
    hidden_rmse: float
    rating_rmse: float | None


class Dimensionality(TypedDict):
    """`chosen` is by leave-one-out error over all scales; `by_objectivity` is the paper's pick."""

    chosen: int
    by_objectivity: int | None
    ranks: list[Rank]


class Rater(TypedDict):
    """`leniency` is against colleagues on shared cases; `allowed` is what the link took off."""

    name: str
    count: int
    mean: float | None
    leniency: float | None
    error: float | None
    allowed: float


class Reproducibility(TypedDict):
    """People's overall measures when held out, against those from the calibration that saw them."""

    people: int
    r: float | None
    r_interval: Interval
    rmse: float | None
    same_range: float | None


class Group(Screening):
    """Held-out errors in one group. Groups too small to report are pooled as "other"."""

    name: str
    people: int
    r: float | None
    rmse: float | None
    bias: float | None
    bias_interval: Interval
    misfit_share: float | None
    misfit_share_interval: Interval


class MisfitReason(TypedDict):
    """How many held-out people were flagged for one reason."""

    sign: str
    reason: str
    people: int


class Misfit(TypedDict):
    """Held-out flags. The two shares show whether struggling is mistaken for misfit."""

    flagged: int
    unscored: int
    reasons: list[MisfitReason]
    share_of_rated_positive: float | None
    share_of_rated_not_positive: float | None


class Counts(TypedDict):
    """`counts[i][j]` people have a measure in bin `i` and a rating in bin `j`."""

    edges: list[float]
    counts: list[list[int]]


class Band(TypedDict):
    """People whose held-out measure is from `low` to `high`: their means, and the error.

    `error` is the standard error reported; `rmse` is against ratings, so it holds their noise.
    """

    low: float
    high: float
    people: int
    measure: float | None
    rating: float | None
    rating_interval: Interval
    error: float | None
    rmse: float | None


class RocPoint(TypedDict):
    """What the test would do if measures from `threshold` up were positive."""

    threshold: float
    sensitivity: float
    specificity: float


class Plots(TypedDict):
    """Binned overall results. `bands` gives the calibration curve and the error along the scale."""

    score_against_rating: Counts
    ranges: Counts
    bands: list[Band]
    roc: list[RocPoint]


class Evidence(TypedDict):
    """`groups` has "age" and each grouping given. `warnings` are sentences for the reviewer."""

    sample: SampleCounts
    cuts: list[float]
    ages: list[float | None]
    held_out: HeldOut
    predictive_value: PredictiveValue
    scales: list[Scale]
    scoring_against_calibration: Reproducibility
    dimensionality: Dimensionality
    raters: list[Rater]
    items: list[Item]
    drift: Drift
    groups: dict[str, list[Group]]
    misfit: Misfit
    plots: Plots
    warnings: list[str]


class Comparison(Reproducibility):
    """Overall measures after equating, against those from the old items alone."""

    shift: float | None
    shift_interval: Interval


class Comparisons(TypedDict):
    """Of people who were not used to place the new items."""

    with_new_items: Comparison
    new_items_only: Comparison


class LeftOut(TypedDict):
    """A column that equating did not bank."""

    name: str
    reason: str
    restorable: bool


class Equating(TypedDict):
    """`people` answered both old items and new."""

    new_items: list[str]
    people: int
    set_aside: list[LeftOut]
    held_out: Comparisons


class StoredEvidence(Evidence):
    """An equated model keeps its base's evidence, and adds the latest `equating`."""

    equating: NotRequired[Equating]
