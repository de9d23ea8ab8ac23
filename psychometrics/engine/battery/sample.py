"""Check a sample once, at the edge, and put it in an order that ignores the file's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from psychometrics.engine.ages import FEWEST_KNOWN_AGES, Span, covered_ages
from psychometrics.engine.arrays import Flags, Floats, Integers
from psychometrics.engine.battery.item_fit import unusable_columns
from psychometrics.engine.battery.layout import cells_of
from psychometrics.engine.battery.observations import (
    OVERALL,
    Ratings,
    Responses,
    item_of,
    subtest_of,
)
from psychometrics.engine.errors import CannotCalibrate

FEWEST_PEOPLE = 40
FEWEST_ITEMS = 4
FEWEST_SUBSCALE_RATINGS = 30
FEWEST_ANSWERS = 10
FEWEST_LINKING_PEOPLE = 5
FEWEST_DISSENTERS = 5


@dataclass(frozen=True)
class Panel:
    """Ratings by row of the sample: one line for each rater who rated a person."""

    people: int
    rows: Integers
    raters: Integers
    names: tuple[str, ...]
    scales: tuple[str, ...]
    values: Floats

    def take(self, kept: Flags) -> "Panel":
        """The ratings of some of the people, numbered as they are among themselves."""
        lines = kept[self.rows]
        return replace(
            self,
            people=int(kept.sum()),
            rows=(np.cumsum(kept) - 1)[self.rows[lines]],
            raters=self.raters[lines],
            values=self.values[lines],
        )

    def means(self) -> Floats:
        """People by scales: the mean rating, or NaN."""
        return _average(self.rows, self.values, self.people)

    def as_ratings(self) -> Ratings:
        """The same ratings, with row numbers in place of people's ids."""
        raters = tuple(self.names[rater] for rater in self.raters)
        return Ratings(tuple(map(str, self.rows)), raters, self.scales, self.values)


@dataclass(frozen=True)
class Sample:
    """People with enough answers, sorted by id, and their columns sorted by name.

    `rows` says where each of them is in the table that was given. `ages` is the span that the
    rated people cover: the others help to place items, but show nothing of how an age is rated.
    """

    responses: Responses
    rows: Integers
    panel: Panel
    ages: Span
    fewest_answers: int
    warnings: tuple[str, ...]


def prepare_sample(responses: Responses, ratings: Ratings, dropped: Sequence[str]) -> Sample:
    """Refuse, in plain words, a sample from which no honest model can come."""
    ordered, rows = in_order(responses)
    panel = _panel(ordered.persons, ratings)
    _require_ratings(panel, "have an overall rating")
    unusable = unusable_columns(ordered, dropped)
    usable = ordered.select([column for column in ordered.columns if column not in unusable])
    require_items(usable.columns)
    answers = answered_items(usable)[1].sum(axis=1)
    fewest = int(min(FEWEST_ANSWERS, np.ceil(np.median(answers[answers > 0]) / 2)))
    enough = answers >= fewest
    panel = panel.take(enough)
    _require_ratings(panel, "have both an overall rating and enough answers")
    _require_connection(usable.columns, ~np.isnan(cells_of(usable))[enough])
    panel, warnings = _drop_thin_scales(panel)
    kept = ordered.take(enough)
    of_rated = kept.ages[~np.isnan(panel.means()[:, 0])]
    ages = covered_ages(of_rated if np.isfinite(of_rated).sum() >= FEWEST_KNOWN_AGES else kept.ages)
    return Sample(kept, rows[enough], panel, ages, fewest, warnings)


def in_order(responses: Responses) -> tuple[Responses, Integers]:
    """Sort people and columns by name, and forget impossible ages. Also give each row's origin."""
    for what, names in (("person", responses.persons), ("column", responses.columns)):
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise CannotCalibrate(f"The {what} {min(repeated)} is in the responses more than once.")
    rows = np.argsort(np.array(responses.persons, dtype=str))
    ordered = responses.take(rows).select(sorted(responses.columns))
    possible = (ordered.ages > 0) & (ordered.ages < np.inf)
    return replace(ordered, ages=np.where(possible, ordered.ages, np.nan)), rows


def answered_items(responses: Responses) -> tuple[list[str], Flags]:
    """The items, and people by items: whether there is a score or a time."""
    items, place = np.unique([item_of(name) for name in responses.columns], return_inverse=True)
    answered = np.zeros((items.size, len(responses.persons)), dtype=bool)
    for item, given in zip(place, ~np.isnan(cells_of(responses)).T, strict=True):
        answered[item] |= given
    return items.tolist(), answered.T


def require_items(columns: Sequence[str]) -> None:
    """Refuse a table with next to nothing left to measure with."""
    count = len({item_of(column) for column in columns})
    if count < FEWEST_ITEMS:
        raise CannotCalibrate(
            f"A calibration needs at least {FEWEST_ITEMS} usable items, and this sample has "
            f"{count}. An item cannot be used if everyone has the same result on it, if hardly "
            "anyone answered it, or if it was dropped."
        )


def _panel(persons: Sequence[str], ratings: Ratings) -> Panel:
    if not ratings.persons:
        raise CannotCalibrate(
            "This sample has no ratings. A calibration learns from diagnosticians' ratings, so "
            f"at least {FEWEST_PEOPLE} people must be rated first."
        )
    if ratings.scales[:1] != (OVERALL,):
        raise CannotCalibrate("The ratings need an overall rating as their first scale.")
    if ((ratings.values < 0) | (ratings.values > 10)).any():
        raise CannotCalibrate("Every rating must be from 0 to 10.")
    place = {person: row for row, person in enumerate(persons)}
    rows = np.array([place.get(person, -1) for person in ratings.persons])
    present = rows >= 0
    names, raters = np.unique(np.array(ratings.raters)[present], return_inverse=True)
    width = max(names.size, 1)
    pairs, pair = np.unique(rows[present] * width + raters, return_inverse=True)
    values = _average(pair, ratings.values[present], pairs.size)
    return Panel(
        len(persons), pairs // width, pairs % width, tuple(names.tolist()), ratings.scales, values
    )


def _average(groups: Integers, values: Floats, size: int) -> Floats:
    totals, counts = np.zeros((2, size, values.shape[1]))
    np.add.at(totals, groups, np.nan_to_num(values))
    np.add.at(counts, groups, ~np.isnan(values))
    means: Floats = totals / np.where(counts > 0, counts, np.nan)
    return means


def _require_ratings(panel: Panel, having: str) -> None:
    overall = panel.means()[:, 0]
    overall = overall[~np.isnan(overall)]
    if overall.size < FEWEST_PEOPLE:
        raise CannotCalibrate(
            f"This sample is too small. A calibration needs at least {FEWEST_PEOPLE} people who "
            f"{having}, and it has {overall.size}."
        )
    if not _varies(overall):
        raise CannotCalibrate(
            "Everyone, or nearly everyone, has the same overall rating, so there is nothing to "
            "learn from. The sample needs people with and without difficulty."
        )


def _varies(ratings: Floats) -> bool:
    return bool((ratings != np.median(ratings)).sum() >= FEWEST_DISSENTERS)


def _drop_thin_scales(panel: Panel) -> tuple[Panel, tuple[str, ...]]:
    rated = [means[~np.isnan(means)] for means in panel.means().T]
    kept = [means.size >= FEWEST_SUBSCALE_RATINGS and _varies(means) for means in rated]
    warnings = tuple(
        f"The scale {name} is left out: it needs ratings that differ, for at least "
        f"{FEWEST_SUBSCALE_RATINGS} people."
        for name, keep in zip(panel.scales, kept, strict=True)
        if not keep
    )
    scales = tuple(name for name, keep in zip(panel.scales, kept, strict=True) if keep)
    return replace(panel, scales=scales, values=panel.values[:, kept]), warnings


def _require_connection(columns: Sequence[str], answered: Flags) -> None:
    """Two columns are linked if enough people have both, and each must reach every other."""
    cells = answered.astype(np.float32)
    linked = cells.T @ cells >= FEWEST_LINKING_PEOPLE
    unreached = linked.diagonal().copy()
    blocks = []
    while unreached.any():
        block = frontier = np.arange(len(columns)) == unreached.argmax()
        while frontier.any():
            frontier = linked[frontier].any(axis=0) & ~block
            block = block | frontier
        unreached &= ~block
        blocks.append([subtest_of(item) for item in set(map(item_of, compress(columns, block)))])
    if len(blocks) > 1:
        examples = "; ".join(
            f"{len(block)} in {', '.join(sorted(set(block))[:3])}" for block in blocks[:3]
        )
        raise CannotCalibrate(
            f"The items fall into {len(blocks)} unconnected blocks ({examples}). Too few people "
            "took items from more than one, so they cannot be put on one scale. Give the groups "
            "some items in common, or calibrate each on its own."
        )
