"""Reading a table of raters' judgements."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from psychometrics import people_columns as people
from psychometrics.engine.battery.observations import OVERALL, Ratings, Responses
from records.tables import (
    Block,
    Column,
    Faults,
    Layout,
    NumberReader,
    is_missing,
    is_number,
    open_table,
    quote,
)
from screening.ratings.scales import SCALES

RATER = ("rater", "rater_id", "raterid")
ONLY_RATER = "rater"
LOWEST, HIGHEST = 0, 10
LAYOUT = Layout(
    needed='"person" and "overall"',
    needs=lambda column: column.key == OVERALL,
    knows=frozenset(people.PERSON + RATER),
)

# These are subscales whatever they hold, so that words in them are errors, not ignored.
SUBSCALES = tuple(name for name in SCALES if name != OVERALL)
# These are never subscales, though they may hold small numbers.
_ABOUT_THE_CASE = re.compile(
    r"(.+[_.])?(id|date|notes?|comments?)|unnamed:_\d+|#|no\.?|index|row|sex|gender|year|"
    r"year_group|grade|class|group|school|site|name|" + "|".join(map(re.escape, people.AGE))
)


@dataclass(frozen=True)
class RatingFile:
    """Ratings, with each one's row in the spreadsheet and the columns that were not used."""

    ratings: Ratings
    rows: tuple[int, ...]
    ignored_columns: tuple[str, ...]


def read_ratings(path: Path, responses: Responses, *, name: str | None = None) -> Ratings:
    """The ratings alone; see `read_rating_file`."""
    return read_rating_file(path, responses, name=name).ratings


def read_rating_file(path: Path, responses: Responses, *, name: str | None = None) -> RatingFile:
    """Read ratings of the people in `responses`, or raise a TableError about the file `name`."""
    with open_table(path, LAYOUT, name=name) as table:
        faults = table.faults
        person, rater = table.column(*people.PERSON), table.column(*RATER)
        if not person:
            raise faults.fatal('there is no "person" column.', table.header_row)
        body = Block([], [])
        for block in table.blocks():
            body.rows.extend(block.rows)
            body.cells.extend(block.cells)
        names = {
            column: _scale_name(column)
            for column in table.columns
            if column not in (person, rater) and _is_scale(column, body)
        }
        table.refuse_repeats(names)
        scales = sorted(names, key=lambda column: (names[column] != OVERALL, names[column]))
        numbers = NumberReader(table)
        values = numbers.read(body, scales)
        numbers.finish()
        outside = (values < LOWEST) | (values > HIGHEST)
        cause = f"is not a rating from {LOWEST} to {HIGHEST}."
        faults.add_cells(outside, body.rows, scales, values, cause)
        for row, cell in zip(body.rows, body.text(scales[0]), strict=True):
            if is_missing(cell):
                faults.add(
                    "the overall rating is empty. Fill it in or delete the row.", row, scales[0]
                )
        _check_persons(body, person, responses, faults)
        persons = body.text(person)
        raters = _one_spelling(body.text(rater)) if rater else [ONLY_RATER] * len(persons)
        _check_raters(body.rows, persons, raters, rater, faults)
    # A subscale that nobody rated has nothing to be calibrated on.
    rated = [index for index, given in enumerate(~np.isnan(values.T)) if given.any()]
    scales = [scales[index] for index in rated]
    return RatingFile(
        Ratings(tuple(persons), tuple(raters), tuple(names[c] for c in scales), values[:, rated]),
        tuple(body.rows),
        table.unused([person, rater, *scales]),
    )


def _scale_name(column: Column) -> str:
    """The column's key, or the usual name of which it is a spelling: `Subword`, `sub.word`."""
    letters = re.sub(r"[_.]", "", column.key)
    return next((name for name in SUBSCALES if name.replace("_", "") == letters), column.key)


def _is_scale(column: Column, body: Block) -> bool:
    if _scale_name(column) in (OVERALL, *SUBSCALES):
        return True
    if _ABOUT_THE_CASE.fullmatch(column.key):
        return False
    filled = [cell for cell in body.text(column) if not is_missing(cell)]
    return 2 * sum(map(is_number, filled)) >= len(filled)


def _one_spelling(raters: list[str]) -> list[str]:
    """`Dr Lee` and `dr lee` are one rater, under the spelling that sorts first."""
    spellings = {rater.casefold(): rater for rater in sorted(set(raters), reverse=True)}
    return [spellings[rater.casefold()] for rater in raters]


def _check_persons(body: Block, column: Column, responses: Responses, faults: Faults) -> None:
    known = set(responses.persons)
    similar = {person.casefold().lstrip("0"): person for person in responses.persons}
    for row, person in zip(body.rows, body.text(column), strict=True):
        if person not in known and people.check_person(person, row, column, faults):
            near = similar.get(person.casefold().lstrip("0"))
            hint = f" They have {quote(near)}; the ids must match exactly." if near else ""
            faults.add(f"{quote(person)} is not in the responses.{hint}", row, column)


def _check_raters(
    rows: list[int], persons: list[str], raters: list[str], column: Column | None, faults: Faults
) -> None:
    first: dict[tuple[str, str], int] = {}
    for row, person, rater in zip(rows, persons, raters, strict=True):
        earlier = first.setdefault((person, rater), row)
        if not rater:
            faults.add("the rater is empty.", row, column)
        elif person and earlier != row:
            cause = (
                f"{quote(rater)} already rated {quote(person)} in row {earlier}."
                if column
                else f'{quote(person)} is also in row {earlier}. For a second rater, add a "rater" '
                "column."
            )
            faults.add(cause, row, column)
