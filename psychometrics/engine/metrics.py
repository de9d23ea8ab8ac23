"""Figures of accuracy with 95% intervals, shared by every method.

A figure that the data cannot give is None, never NaN.
"""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass

import numpy as np

from psychometrics.engine.arrays import Flags, Floats, Integers

Z95 = 1.959964


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


def proportion(hits: int, total: int) -> Estimate:
    """A share with its score interval (Wilson, 1927). The total must be above zero."""
    if not 0 <= hits <= total or total == 0:
        raise ValueError(f"{hits} of {total} is not a proportion.")
    share = hits / total
    pull = Z95**2 / total
    centre = (share + pull / 2) / (1 + pull)
    half = Z95 * math.sqrt(share * (1 - share) / total + pull / (4 * total)) / (1 + pull)
    low = 0.0 if hits == 0 else centre - half
    high = 1.0 if hits == total else centre + half
    return Estimate(share, low, high)


def share_of(flags: Flags) -> Estimate | None:
    """The share of flags that are true."""
    return proportion(int(flags.sum()), flags.size) if flags.size else None


def predictive_values(
    sensitivity: float, specificity: float, prevalence: float
) -> tuple[float, float]:
    """The chance that a positive result is right, and that a negative one is (Bayes' rule).

    A result that the test never gives tells nothing, so its value is the base rate.
    """
    true_positive = sensitivity * prevalence
    true_negative = specificity * (1 - prevalence)
    positive = true_positive + (1 - specificity) * (1 - prevalence)
    negative = true_negative + (1 - sensitivity) * prevalence
    return (
        true_positive / positive if positive else prevalence,
        true_negative / negative if negative else 1 - prevalence,
    )


def predictive_estimates(
    sensitivity: Estimate, specificity: Estimate, prevalence: float
) -> tuple[Estimate, Estimate]:
    """Both predictive values. Their intervals join the ends of the two given, so they err wide."""
    pairs = zip(astuple(sensitivity), astuple(specificity), strict=True)
    positive, negative = zip(*(predictive_values(*pair, prevalence) for pair in pairs), strict=True)
    return Estimate(*positive), Estimate(*negative)


def correlation(first: Floats, second: Floats) -> Estimate | None:
    """Pearson's r with Fisher's interval."""
    if first.size < 4 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    r = float(np.corrcoef(first, second)[0, 1])
    if abs(r) >= 1:
        return Estimate(r, r, r)
    half = Z95 / math.sqrt(first.size - 3)
    return Estimate(r, math.tanh(math.atanh(r) - half), math.tanh(math.atanh(r) + half))


def mean_of(values: Floats) -> Estimate | None:
    """A mean with Student's interval."""
    if values.size < 5:
        return None
    freedom = values.size - 1
    # Student's quantile by its series in 1 / freedom (Abramowitz and Stegun, 26.7.5).
    quantile = Z95 + 2.3723 / freedom + 2.8225 / freedom**2 + 2.5558 / freedom**3
    half = quantile * float(values.std(ddof=1)) / math.sqrt(values.size)
    mean = float(values.mean())
    return Estimate(mean, mean - half, mean + half)


def rmse(errors: Floats) -> float:
    """The root of the mean squared error."""
    return math.sqrt(float(np.mean(np.square(errors))))


def roc_curve(scores: Floats, positive: Flags, thresholds: Floats) -> tuple[Floats, Floats]:
    """Sensitivity and specificity when scores at or above each threshold count as positive."""
    cases, controls = np.sort(scores[positive]), np.sort(scores[~positive])
    return (
        1 - np.searchsorted(cases, thresholds) / cases.size,
        np.searchsorted(controls, thresholds) / controls.size,
    )


def auc(scores: Floats, positive: Flags) -> Estimate | None:
    """The area under the ROC curve, with DeLong's (1988) variance on the logit scale."""
    cases, controls = np.sort(scores[positive]), np.sort(scores[~positive])
    if min(cases.size, controls.size) < 2:
        return None
    beaten, beating = _share_below(controls, cases), _share_below(cases, controls)
    area = float(beaten.mean())
    if area in (0, 1):
        # DeLong's variance is zero here; the smaller class bounds what was really shown.
        size = min(cases.size, controls.size)
        return proportion(round(area * size), size)
    variance = beaten.var(ddof=1) / cases.size + beating.var(ddof=1) / controls.size
    half = Z95 * math.sqrt(variance) / (area * (1 - area))
    odds = area / (1 - area)
    return Estimate(area, odds / (odds + math.exp(half)), odds / (odds + math.exp(-half)))


def _share_below(ordered: Floats, values: Floats) -> Floats:
    """For each value, the share of `ordered` below it, with ties counting half."""
    below = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    return below / (2 * ordered.size)


def bootstrap(
    figure: Callable[[Integers], float], size: int, *, seed: int, draws: int = 400
) -> Estimate:
    """A figure of `size` people, with a percentile interval from resampling their indices."""
    rng = np.random.default_rng(seed)
    value = figure(np.arange(size))
    resampled = [figure(rng.integers(size, size=size)) for _ in range(draws)]
    low, high = np.quantile(resampled, [0.025, 0.975])
    return Estimate(value, min(value, float(low)), max(value, float(high)))
