"""Reading the game's results in the format of Rello and others (2020). See docs/files.md."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from psychometrics import people_columns as people
from psychometrics.battery.tables.plausibility import Cells, check_ages
from psychometrics.engine.arrays import Floats
from psychometrics.engine.game.plays import Plays
from psychometrics.engine.game.sample import Sample
from records.tables import (
    MAX_ROWS,
    Column,
    Layout,
    NumberReader,
    Table,
    is_missing,
    open_table,
    quote,
)
from screening.content.exercises import EXERCISES, Counts

LABEL = ("dyslexia",)
SEX = (*people.SEX, "gender")
# The published files disagree on which of these is which, so each keeps its name.
LANGUAGE_COLUMNS = ("Nativelang", "Otherlang")
MOST_CLICKS = 900  # twice the published data's most, and short of the code 999

_MEASURE = re.compile(r"(clicks|hits|misses|score|accuracy|miss_?rate)[_.]?(\d{1,2})", re.ASCII)
_ANSWERS = dict.fromkeys(["yes", "y", "true", "1", "1.0", "1,0", "sí", "si"], True)
_ANSWERS |= dict.fromkeys(["no", "n", "false", "0", "0.0", "0,0"], False)

LAYOUT = Layout(
    needed='the game\'s counts, named like "Clicks1", "Hits1" and "Misses1"',
    needs=lambda column: _MEASURE.fullmatch(column.key) is not None,
    knows=frozenset(people.PERSON + people.AGE + SEX + LABEL),
)


@dataclass(frozen=True)
class GameFile:
    """`persons` is None without that column. A label is None where no diagnosis is known."""

    plays: Plays
    persons: list[str] | None
    labels: list[bool | None]
    groups: dict[str, list[str]]
    rows: list[int]
    ignored_columns: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        return self.persons or [str(number) for number in range(1, len(self.rows) + 1)]

    def sample(self) -> Sample:
        """Those who have a label."""
        whole = Sample(self.plays, np.array([bool(label) for label in self.labels]), self.groups)
        return whole[np.flatnonzero([label is not None for label in self.labels])]


def read_game_file(
    path: Path, *, name: str | None = None, to_score: bool = False, max_rows: int = MAX_ROWS
) -> GameFile:
    """Raises a TableError that calls the file `name`. To score, labels are not read."""
    with open_table(path, LAYOUT, name=name, max_rows=max_rows) as table:
        person, age = table.column(*people.PERSON), table.column(*people.AGE)
        if not age:
            raise table.faults.fatal('there is no "Age" column.', table.header_row)
        label = None if to_score else table.column(*LABEL)
        divisions = {"sex": table.column(*SEX)} | {
            heading: table.column(heading.lower()) for heading in LANGUAGE_COLUMNS
        }
        exercises = _find_exercises(table)
        counted = [column for columns in exercises.values() for column in columns]
        texts: dict[Column, list[str]] = {c: [] for c in (person, label, *divisions.values()) if c}
        rows, values = _read_body(table, [age, *counted], texts)
        check_ages(Cells(values[:, :1], rows, [age], table.faults))
        _check_counts(Cells(values[:, 1:], rows, counted, table.faults))
        if person:
            people.check_persons(texts[person], rows, person, table.faults, repeats=to_score)
        else:
            _check_summaries(table, texts, rows)
        labels: list[bool | None] = [None] * len(rows)
        if label:
            labels = _labels(table, label, texts[label], rows)
    counts = np.full((len(rows), len(EXERCISES), 3), np.nan, np.float32)
    counts[:, [number - 1 for number in exercises]] = values[:, 1:].reshape(len(rows), -1, 3)
    groups = {
        division: list(map(people.sex_of if division == "sex" else _yes_or_no, texts[column]))
        for division, column in divisions.items()
        if column
    }
    derived = [column for column in table.columns if _exercise_of(column)]
    return GameFile(
        Plays(values[:, 0].astype(float), counts),
        texts[person] if person else None,
        labels,
        groups,
        rows,
        table.unused([age, *texts, *derived]),
    )


def _exercise_of(column: Column) -> tuple[int, str] | None:
    match = _MEASURE.fullmatch(column.key)
    return (int(match[2]), match[1]) if match and 0 < int(match[2]) <= len(EXERCISES) else None


def _find_exercises(table: Table) -> dict[int, list[Column]]:
    """Each exercise's three counts. Ratios are never read: many published ones are wrong."""
    named = {column: found for column in table.columns if (found := _exercise_of(column))}
    table.refuse_repeats({column: str(found) for column, found in named.items()})
    columns = {found: column for column, found in named.items()}
    numbers = sorted({number for number, _ in columns})
    if not numbers:
        raise table.faults.fatal(LAYOUT.not_found)
    for number in numbers:
        for count in Counts._fields:
            if (number, count) not in columns:
                cause = f'there is no "{count.capitalize()}{number}" column'
                table.faults.add(f"{cause}. An exercise needs all three counts.", table.header_row)
    table.faults.check()
    return {number: [columns[number, count] for count in Counts._fields] for number in numbers}


def _read_body(
    table: Table, columns: list[Column], texts: dict[Column, list[str]]
) -> tuple[list[int], Floats]:
    """The row numbers and these columns' values. Each list in `texts` is filled with its cells."""
    numbers = NumberReader(table)
    rows, blocks = [], []
    for block in table.blocks():
        rows += block.rows
        blocks.append(numbers.read(block, columns))
        for column, cells in texts.items():
            cells += block.text(column)
    numbers.finish()
    table.faults.check()
    return rows, np.concatenate(blocks)


def _check_counts(cells: Cells) -> None:
    values = cells.values
    odd = (values < 0) | (values > MOST_CLICKS) | (values % 1 > 0)
    cells.refuse(
        odd,
        f"is not a count from 0 to {MOST_CLICKS}. Leave it empty if the exercise was not given.",
    )
    counts = values.reshape(len(values), -1, 3)
    sound, empty = ~odd.reshape(counts.shape).any(axis=2), np.isnan(counts)
    clicks = Cells(counts[..., 0], cells.rows, cells.columns[::3], cells.faults)
    clicks.refuse(
        sound & (counts[..., 1] + counts[..., 2] > counts[..., 0]),
        "is fewer clicks than the exercise's hits and misses together.",
    )
    gaps = (empty & ~empty.all(axis=2, keepdims=True)).reshape(values.shape)
    cause = "is empty, but the exercise has other counts. Give all three, or none."
    cells.faults.add_cells(
        gaps, cells.rows, cells.columns, np.full(values.shape, "", object), cause
    )


def _check_summaries(table: Table, texts: dict[Column, list[str]], rows: list[int]) -> None:
    """Without a person column, a totals row has its name in whichever column holds words."""
    for column, cells in texts.items():
        for cell, row in zip(cells, rows, strict=True):
            if cell.casefold() in people.SUMMARIES:
                people.check_person(cell, row, column, table.faults)


def _labels(table: Table, column: Column, cells: list[str], rows: list[int]) -> list[bool | None]:
    labels = [_ANSWERS.get(cell.casefold()) for cell in cells]
    for label, cell, row in zip(labels, cells, rows, strict=True):
        if label is None and not is_missing(cell):
            cause = f"{quote(cell)} is not yes or no. Leave it empty if there was no assessment."
            table.faults.add(cause, row, column)
    return labels


def _yes_or_no(cell: str) -> str:
    return {True: "yes", False: "no", None: ""}[_ANSWERS.get(cell.casefold())]
