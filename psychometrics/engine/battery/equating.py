"""Bank new items on an existing scale, from people who took them beside banked ones."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from psychometrics.engine.battery.evidence.accuracy import reproducibility
from psychometrics.engine.battery.evidence.schema import (
    Comparison,
    Comparisons,
    Equating,
    StoredEvidence,
)
from psychometrics.engine.battery.extension import extend
from psychometrics.engine.battery.item_fit import SetAside, unusable_columns
from psychometrics.engine.battery.layout import cells_of, kinds_of
from psychometrics.engine.battery.model import BatteryModel
from psychometrics.engine.battery.observations import Responses, item_of, subtest_of
from psychometrics.engine.battery.sample import in_order
from psychometrics.engine.battery.scoring import Scores, join_scores, score
from psychometrics.engine.battery.settings import DEFAULT_SETTINGS, Settings
from psychometrics.engine.errors import CannotCalibrate
from psychometrics.engine.figures import figure, interval
from psychometrics.engine.folds import assign_folds
from psychometrics.engine.metrics import mean_of
from psychometrics.engine.progress import Progress, ignore_progress

FOLDS = 5
FEWEST_PEOPLE = 30
FEWEST_ANCHORS = 3
NO_STRAND = SetAside(
    "The bank has no such subtest, or none scored this way. It needs a new calibration.",
    restorable=False,
)
REJECTED = SetAside("An earlier calibration set it aside.", restorable=True)
UNANCHORED = SetAside(
    f"Fewer than {FEWEST_PEOPLE} people answered it as well as banked items of its subtest.",
    restorable=False,
)


@dataclass(frozen=True)
class Equated:
    """The larger model, and what was added to it."""

    model: BatteryModel
    summary: Equating


def equate(
    model: BatteryModel,
    responses: Responses,
    settings: Settings = DEFAULT_SETTINGS,
    *,
    rejected: Collection[str] = (),
    progress: Progress = ignore_progress,
) -> Equated:
    """Add the items that the bank lacks. Scores from the old items alone do not change.

    The `rejected` items stay out, unless the settings keep them.
    """
    progress(0.0, "Checking the sample")
    responses, _ = in_order(responses)
    banked = {item_of(column) for column in model.columns}
    if dropped := banked.intersection(settings.drop_items):
        raise CannotCalibrate(
            f"Equating keeps every banked item. To drop {min(dropped)}, calibrate afresh."
        )
    barred = set(rejected).difference(banked, settings.keep_items)
    offered = [column for column in responses.columns if item_of(column) not in banked | barred]
    if not offered:
        raise CannotCalibrate("These responses have no items that the bank lacks.")
    before = score(model, responses)
    rows = np.flatnonzero(~np.isnan(before.measures[:, 0]))
    if rows.size < FEWEST_PEOPLE:
        raise CannotCalibrate(
            f"Equating needs at least {FEWEST_PEOPLE} people who can be scored from banked items "
            f"alone, and this sample has {rows.size}."
        )
    responses, before = responses.take(rows), before.take(rows)

    progress(0.1, "Placing the new items")
    strands, set_aside = _assign_strands(model, responses, offered, settings)
    _require_some(strands, set_aside)
    extended, misfits = extend(model, responses, strands, settings.keep_items)
    if misfits:
        set_aside |= {c: misfits[item_of(c)] for c in strands if item_of(c) in misfits}
        strands = {column: at for column, at in strands.items() if column not in set_aside}
        _require_some(strands, set_aside)
        extended, _ = extend(model, responses, strands, settings.keep_items)
    set_aside |= dict.fromkeys(barred, REJECTED)

    progress(0.3, "Testing on held-out people")
    takers = np.isfinite(responses.select(list(strands)).values).sum(axis=1) > 0
    summary: Equating = {
        "new_items": sorted({item_of(column) for column in strands}),
        "people": int(takers.sum()),
        "set_aside": [
            {"name": column, "reason": why.reason, "restorable": why.restorable}
            for column, why in sorted(set_aside.items())
            if item_of(column) == column or set_aside.get(item_of(column)) != why
        ],
        "held_out": _held_out(
            model, responses.take(takers), before.take(np.flatnonzero(takers)), strands, settings
        ),
    }
    progress(1.0, "Finished")
    return Equated(extended, summary)


def rejected_items(evidence: StoredEvidence) -> set[str]:
    """Those that a model's makers dropped or found to misfit. A small sample could let them in."""
    left_out = evidence["equating"]["set_aside"] if "equating" in evidence else []
    return {item_of(item["name"]) for item in (*evidence["items"], *left_out) if item["restorable"]}


def _assign_strands(
    model: BatteryModel, responses: Responses, offered: list[str], settings: Settings
) -> tuple[dict[str, int], dict[str, SetAside]]:
    layout, cells = model.layout, cells_of(responses)
    keys = zip(layout.kinds.tolist(), layout.subtests, strict=True)
    known = {key: strand for strand, key in enumerate(keys)}
    kinds = dict(zip(responses.columns, kinds_of(responses.columns, cells), strict=True))
    given = dict(zip(responses.columns, ~np.isnan(cells).T, strict=True))
    needed = np.minimum(layout.membership.sum(axis=0), FEWEST_ANCHORS)
    anchored = layout.read(responses)[0].given @ layout.membership >= needed
    strands, set_aside = {}, unusable_columns(responses.select(offered), settings.drop_items)
    for column in (column for column in offered if column not in set_aside):
        strand = known.get((kinds[column], subtest_of(column)))
        if strand is None:
            set_aside[column] = NO_STRAND
        elif (anchored[:, strand] & given[column]).sum() < FEWEST_PEOPLE:
            set_aside[column] = UNANCHORED
        else:
            strands[column] = strand
    return strands, set_aside


def _require_some(strands: dict[str, int], set_aside: dict[str, SetAside]) -> None:
    if not strands:
        column = min(set_aside)
        raise CannotCalibrate(
            f"No new item can be banked. For example, {column}: {set_aside[column].reason}"
        )


def _held_out(
    model: BatteryModel,
    responses: Responses,
    before: Scores,
    strands: dict[str, int],
    settings: Settings,
) -> Comparisons:
    folds = assign_folds(responses.persons, FOLDS, seed=settings.seed)
    together, alone = [], []
    for fold in range(FOLDS):
        others, left_out = responses.take(folds != fold), responses.take(folds == fold)
        unusable = unusable_columns(others.select(list(strands)), ())
        usable = {column: at for column, at in strands.items() if column not in unusable}
        extended = extend(model, others, usable, ())[0] if usable else model
        together.append(score(extended, left_out))
        alone.append(score(extended, left_out.select(list(strands))))
    before = before.take(np.argsort(folds, kind="stable"))
    return {
        "with_new_items": _comparison(before, join_scores(together)),
        "new_items_only": _comparison(before, join_scores(alone)),
    }


def _comparison(before: Scores, after: Scores) -> Comparison:
    moves = after.measures[:, 0] - before.measures[:, 0]
    shift = mean_of(moves[~np.isnan(moves)])
    return {
        **reproducibility(before, after),
        "shift": figure(shift),
        "shift_interval": interval(shift),
    }
