"""Gathering a classifier's evidence from held-out probabilities, a row a person."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from psychometrics.engine import metrics
from psychometrics.engine.ages import AGE_STARTS, age_groups, group_names
from psychometrics.engine.arrays import Flags, Floats
from psychometrics.engine.classifier.evidence import (
    Accuracy,
    Band,
    Cut,
    Evidence,
    PredictiveValue,
    SampleCounts,
    Settings,
    Threshold,
)
from psychometrics.engine.classifier.probabilities import choose_threshold
from psychometrics.engine.errors import CannotCalibrate
from psychometrics.engine.figures import FEWEST_REPORTED, figure, interval, rounded, share

FEWEST_OF_EACH = 10
MOST_CUTS = 80
MOST_BANDS = 10
FEWEST_IN_A_BAND = 20
MOST_GROUPS = 12
# Beyond this ratio of odds, a sample's probabilities mislead about the people who are screened.
ODDS_APART = 1.5


def require_both_classes(positive: Flags, fewest: int = FEWEST_OF_EACH) -> None:
    """Refuse, with the reason, a sample from which nothing could be learnt and then checked."""
    cases, controls = int(positive.sum()), int((~positive).sum())
    if min(cases, controls) >= fewest:
        return
    if not positive.size:
        fault = "Nobody in the sample has both a usable result and a recorded diagnosis"
    elif not (cases and controls):
        who = "everyone in it has" if cases else "nobody in it has"
        fault = f"The sample has one class only: {who} dyslexia"
    else:
        fault = (
            f"The sample has too few diagnoses: {cases:,} with dyslexia and {controls:,} without"
        )
    raise CannotCalibrate(
        f"{fault}. A calibration needs at least {fewest} people with dyslexia and {fewest} without."
    )


def judge(
    probabilities: Floats,
    positive: Flags,
    settings: Settings,
    *,
    ages: Floats | None = None,
    age_starts: Sequence[int] = AGE_STARTS,
    groups: Mapping[str, Sequence[str]] | None = None,
) -> Evidence:
    """Each of `groups` names every person's group, or "" if unknown. An unknown age is NaN."""
    require_both_classes(positive)
    threshold = choose_threshold(probabilities, positive, settings.sensitivity)
    by_age = {} if ages is None else _by_age(ages, age_starts)
    divisions = {"age": by_age} | {key: _members(names) for key, names in (groups or {}).items()}
    within = {
        division: {
            name: accuracy_of(probabilities[who], positive[who], threshold)
            for name, who in members.items()
            if who.sum() >= FEWEST_REPORTED
        }
        for division, members in divisions.items()
    }
    held_out = accuracy_of(probabilities, positive, threshold)
    return Evidence(
        sample=SampleCounts(
            used=held_out.people,
            positive=held_out.positive,
            negative=held_out.people - held_out.positive,
            age_groups={name: int(who.sum()) for name, who in by_age.items()},
        ),
        held_out=held_out,
        brier=rounded(np.mean((probabilities - positive) ** 2)),
        threshold=Threshold(threshold, settings.sensitivity),
        predictive_value=_predictive_value(probabilities >= threshold, positive, settings),
        cuts=_cuts(probabilities, positive),
        bands=_bands(probabilities, positive),
        groups={division: found for division, found in within.items() if found},
        warnings=[*_prevalence_warning(positive, settings.prevalence), *_group_warnings(within)],
    )


def accuracy_of(probabilities: Floats, positive: Flags, threshold: float) -> Accuracy:
    flagged = probabilities >= threshold
    found, cleared = share(flagged[positive]), share(~flagged[~positive])
    area = metrics.auc(probabilities, positive) if found and cleared else None
    return Accuracy(
        people=positive.size,
        positive=int(positive.sum()),
        auc=figure(area),
        auc_interval=interval(area),
        sensitivity=figure(found),
        sensitivity_interval=interval(found),
        specificity=figure(cleared),
        specificity_interval=interval(cleared),
        flagged=rounded(flagged.mean()),
        predicted=rounded(probabilities.mean()),
    )


def _by_age(ages: Floats, starts: Sequence[int]) -> dict[str, Flags]:
    """Who is in each group, from the youngest group that has anyone to the oldest."""
    names, places = group_names(starts), age_groups(ages, starts)
    known = places[places >= 0]
    spanned = range(known.min(), known.max() + 1) if known.size else ()
    return {names[place]: places == place for place in spanned}


def _members(names: Sequence[str]) -> dict[str, Flags]:
    given = np.array(names, dtype=str)
    found, sizes = np.unique(given[given != ""], return_counts=True)
    largest = found[np.argsort(-sizes, kind="stable")[:MOST_GROUPS]]
    return {name: given == name for name in sorted(largest.tolist())}


def _predictive_value(flagged: Flags, positive: Flags, settings: Settings) -> PredictiveValue:
    found = metrics.proportion(int(flagged[positive].sum()), int(positive.sum()))
    cleared = metrics.proportion(int((~flagged[~positive]).sum()), int((~positive).sum()))
    ppv, npv = metrics.predictive_estimates(found, cleared, settings.prevalence)
    return PredictiveValue(
        settings.prevalence, rounded(ppv.value), interval(ppv), rounded(npv.value), interval(npv)
    )


def _cuts(probabilities: Floats, positive: Flags) -> list[Cut]:
    """Several people apart, so that the curve does not spell out each person's label."""
    step = max(FEWEST_REPORTED, probabilities.size // MOST_CUTS)
    levels = np.unique(np.sort(probabilities)[: probabilities.size - step + 1 : step])
    found, cleared = metrics.roc_curve(probabilities, positive, levels)
    return [
        Cut(rounded(hit), rounded(clear), rounded(positive[probabilities >= level].mean()))
        for hit, clear, level in zip(found, cleared, levels, strict=True)
    ]


def _bands(probabilities: Floats, positive: Flags) -> list[Band]:
    """Tenths of probability. A thin one joins the next, and what is left joins the last."""
    tenths = np.minimum(probabilities * MOST_BANDS, MOST_BANDS - 1).astype(int)
    starts = [0]
    for tenth in range(1, MOST_BANDS):
        behind = (tenths >= starts[-1]) & (tenths < tenth)
        if min(behind.sum(), (tenths >= tenth).sum()) >= FEWEST_IN_A_BAND:
            starts.append(tenth)
    bands = []
    for start, end in pairwise([*starts, MOST_BANDS]):
        who = (tenths >= start) & (tenths < end)
        seen = metrics.proportion(int(positive[who].sum()), int(who.sum()))
        predicted = rounded(probabilities[who].mean())
        bands.append(Band(int(who.sum()), predicted, rounded(seen.value), interval(seen)))
    return bands


def _prevalence_warning(positive: Flags, prevalence: float) -> list[str]:
    found = float(positive.mean())
    ratio = found / (1 - found) * (1 - prevalence) / prevalence
    if 1 / ODDS_APART <= ratio <= ODDS_APART:
        return []
    return [
        f"Dyslexia was found in {found:.0%} of this sample, and is expected in {prevalence:.0%} of "
        f"those screened. Probabilities follow the sample, so they will run too "
        f"{'high' if ratio > 1 else 'low'}. The predictive values allow for this."
    ]


def _group_warnings(divisions: dict[str, dict[str, Accuracy]]) -> list[str]:
    """Name two groups whose error rates have intervals that do not meet."""
    warnings = []
    for division, groups in divisions.items():
        for rate in ("sensitivity", "specificity"):
            spans = {name: getattr(group, f"{rate}_interval") for name, group in groups.items()}
            known = {name: span for name, span in spans.items() if span}
            worst = min(known, key=lambda name: known[name][1], default="")
            best = max(known, key=lambda name: known[name][0], default="")
            if known and known[worst][1] < known[best][0]:
                low, high = (getattr(groups[name], rate) for name in (worst, best))
                warnings.append(
                    f"Its {rate} differs by {division}: {low:.0%} ({worst}) "
                    f"against {high:.0%} ({best})."
                )
    return warnings
