"""One whole calibration, from a sample to a model. The evidence repeats it without each fold."""

from dataclasses import dataclass

import numpy as np

from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.battery.coordinates import fit_axes, remove_age
from psychometrics.engine.battery.link import TOP, Link, Predictors, steepening
from psychometrics.engine.battery.link_errors import split_errors
from psychometrics.engine.battery.link_fitting import ScaleFit, fit_scale
from psychometrics.engine.battery.measurement_fitting import MeasurementFit, fit_measurement
from psychometrics.engine.battery.model import BatteryModel
from psychometrics.engine.battery.sample import Sample
from psychometrics.engine.battery.settings import Settings
from psychometrics.engine.battery.sufficiency import fit_sufficiency
from psychometrics.engine.logistic import logistic
from psychometrics.engine.metrics import rmse

# A higher rank must lower the leave-one-out deviance by more than chance would.
DEVIANCE_MARGIN = 2.0


@dataclass(frozen=True)
class Trained:
    """A model and what was learned on the way.

    `leniency` is raters by scales. `rank_errors` is the leave-one-out RMSE against the overall
    ratings at each rank from 1.
    """

    model: BatteryModel
    fit: MeasurementFit
    leniency: Floats
    rank: int
    rank_errors: tuple[float, ...]


def train(sample: Sample, rows: Flags, settings: Settings) -> Trained:
    """Calibrate on some of a sample's people. Of the others, only the span of ages is used."""
    responses = sample.responses.take(rows)
    fit = fit_measurement(responses, settings)
    measurement, sheet = fit.measurement, fit.sheet.take(fit.fitting)
    placement = measurement.place(sheet, responses.ages[fit.fitting])
    age_free = remove_age(measurement.bank, sheet, placement.norms)
    axes = fit_axes(age_free, sheet.given)
    predictors = Predictors(placement, *axes.locate(age_free, sheet.given))

    panel, means = sample.panel.take(rows).take(fit.fitting), predictors.means
    terms, highest = len(measurement.population.by_age), axes.items.shape[1]
    scales = [
        fit_scale(means, panel, scale, terms=terms, rank=highest)
        for scale in range(len(panel.scales))
    ]
    losses = np.sum([scale.losses for scale in scales], axis=0)
    rank = 1 + int(np.argmax(losses <= losses.min() + DEVIANCE_MARGIN))
    link = _link(scales, rank, predictors)
    model = BatteryModel(
        scales=panel.scales,
        cuts=tuple(settings.cuts),
        ages=sample.ages,
        fewest_answers=sample.fewest_answers,
        measurement=measurement,
        limits=fit.limits,
        axes=axes,
        link=link,
        sufficiency=fit_sufficiency(measurement, sheet, predictors, link.weights),
    )
    overall = scales[0]
    return Trained(
        model,
        fit,
        leniency=np.column_stack([scale.leniency for scale in scales]),
        rank=rank,
        rank_errors=tuple(
            rmse(TOP * logistic(logits[overall.persons]) - overall.ratings)
            for logits in overall.left_out
        ),
    )


def _link(scales: list[ScaleFit], rank: int, predictors: Predictors) -> Link:
    """Take every scale's weights at the chosen rank; later axes get no weight."""
    weights = np.column_stack([scale.weights[rank - 1] for scale in scales])
    # Ratings were fitted by the curve itself, but a measure averages the curve over its error,
    # which flattens it. Steepen it by as much: first roughly, to find that error, then in full.
    variances = predictors.variances(weights)
    variances *= steepening(np.median(variances, axis=0)) ** 2
    residuals, scatters = split_errors(scales, rank, variances)
    return Link(weights * steepening(np.median(variances, axis=0) + residuals), residuals, scatters)
