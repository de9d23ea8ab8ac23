"""Put a calibration's evidence together."""

from collections.abc import Mapping, Sequence

import numpy as np

from psychometrics.engine.ages import GROUPS, age_groups, count_covered
from psychometrics.engine.agreement import Agreement, rater_agreement
from psychometrics.engine.arrays import Floats
from psychometrics.engine.battery.coordinates import remove_age, standardise
from psychometrics.engine.battery.dimensionality import search_dimensionality
from psychometrics.engine.battery.evidence import accuracy
from psychometrics.engine.battery.evidence.cautions import cautions
from psychometrics.engine.battery.evidence.groups import errors_by_group, judged, misfit_counts
from psychometrics.engine.battery.evidence.items import describe_items, summarise_drift
from psychometrics.engine.battery.evidence.plots import plot_data
from psychometrics.engine.battery.evidence.schema import (
    Dimensionality,
    Evidence,
    Rater,
    SampleCounts,
)
from psychometrics.engine.battery.observations import item_of
from psychometrics.engine.battery.sample import Sample
from psychometrics.engine.battery.scoring import Scores, score
from psychometrics.engine.battery.settings import Settings
from psychometrics.engine.battery.training import Trained
from psychometrics.engine.figures import FEWEST_REPORTED, figure, interval, rounded
from psychometrics.engine.metrics import share_of
from psychometrics.engine.ranges import positive_cut


def gather_evidence(
    sample: Sample,
    trained: Trained,
    held_out: Scores,
    settings: Settings,
    *,
    halves: Floats,
    people: int,
    folds: int,
    groups: Mapping[str, Sequence[str]],
) -> Evidence:
    """`held_out`, `halves` and `groups` follow the sample's rows; `people` were offered."""
    model, panel, cuts = trained.model, sample.panel, settings.cuts
    ratings = panel.means()[:, 0]
    both = ~np.isnan(held_out.measures[:, 0] + ratings)
    measures = held_out.measures[both, 0]
    scales = [
        accuracy.scale_accuracy(held_out, panel, trained, scale, settings.seed)
        for scale in range(len(model.scales))
    ]
    screening = accuracy.screening(measures, ratings[both], cuts)
    misfit = share_of(held_out.misfit[judged(held_out)])
    agreement = rater_agreement(panel.as_ratings())
    items = describe_items(sample.responses, trained.fit)
    ages = [GROUPS[group] if group >= 0 else "" for group in age_groups(sample.responses.ages)]
    evidence: Evidence = {
        "sample": _counts(sample, trained, agreement, people),
        "cuts": [float(cut) for cut in cuts],
        "ages": list(model.ages),
        "held_out": {
            **scales[0],
            **screening,
            "split_half": accuracy.split_half(halves),
            "folds": folds,
            "misfit_share": figure(misfit),
            "misfit_share_interval": interval(misfit),
        },
        "predictive_value": accuracy.predictive_value(screening, settings.prevalence),
        "scales": [
            {"name": name, "subtests": list(model.subtests_informing(name)), **figures}
            for name, figures in zip(model.scales, scales, strict=True)
        ],
        "scoring_against_calibration": accuracy.reproducibility(
            held_out, score(model, sample.responses)
        ),
        "dimensionality": _dimensionality(sample, trained, settings.seed),
        "raters": _raters(sample, trained, agreement),
        "items": items,
        "drift": summarise_drift(items),
        "groups": {"age": errors_by_group(held_out, ratings, ages, cuts, GROUPS)}
        | {name: errors_by_group(held_out, ratings, by, cuts) for name, by in groups.items()},
        "misfit": misfit_counts(held_out, ratings, cuts),
        "plots": plot_data(measures, held_out.errors[both, 0], ratings[both], cuts),
        "warnings": list(sample.warnings),
    }
    evidence["warnings"] += cautions(evidence, model)
    return evidence


def _counts(sample: Sample, trained: Trained, agreement: Agreement, people: int) -> SampleCounts:
    ratings, ages = sample.panel.means()[:, 0], sample.responses.ages
    used = ~np.isnan(ratings) & trained.fit.fitting
    positive = int((ratings[used] >= positive_cut(trained.model.cuts)).sum())
    return {
        "people": people,
        "rated": int((~np.isnan(ratings)).sum()),
        "double_rated": agreement.double_rated,
        "raters": len(agreement.raters),
        "items": len({item_of(column) for column in trained.model.columns}),
        "columns": len(trained.model.columns),
        "used": int(used.sum()),
        "positive": positive,
        "negative": int(used.sum()) - positive,
        "age_groups": count_covered(ages[used], trained.model.ages),
        "set_aside_people": people - int(trained.fit.fitting.sum()),
        "unknown_age": int(np.isnan(ages).sum()),
    }


def _dimensionality(sample: Sample, trained: Trained, seed: int) -> Dimensionality:
    fit = trained.fit
    sheet = fit.sheet.take(fit.fitting)
    norms = fit.measurement.place(sheet, sample.responses.ages[fit.fitting]).norms
    matrix, _, _ = standardise(remove_age(fit.measurement.bank, sheet, norms), sheet.given)
    trials = search_dimensionality(matrix, seed=seed)
    errors = dict(enumerate(trained.rank_errors, start=1))
    return {
        "chosen": trained.rank,
        "by_objectivity": max(trials, key=lambda trial: trial.objectivity).rank if trials else None,
        "ranks": [
            {
                "rank": trial.rank,
                "accuracy": rounded(trial.accuracy),
                "stability": rounded(trial.stability),
                "objectivity": rounded(trial.objectivity),
                "hidden_rmse": rounded(trial.hidden_rmse),
                "rating_rmse": figure(errors.get(trial.rank)),
            }
            for trial in trials
        ],
    }


def _raters(sample: Sample, trained: Trained, agreement: Agreement) -> list[Rater]:
    allowed = dict(zip(sample.panel.names, trained.leniency[:, 0], strict=True))
    return [
        {
            "name": rater.name,
            "count": rater.count,
            "mean": figure(rater.mean) if rater.count >= FEWEST_REPORTED else None,
            "leniency": figure(rater.leniency),
            "error": figure(rater.error),
            "allowed": rounded(allowed[rater.name]),
        }
        for rater in agreement.raters
    ]
