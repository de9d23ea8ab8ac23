"""Reading a table of people's answers to items."""

from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from psychometrics import people_columns as people
from psychometrics.battery.tables.items import find_items, item_name
from psychometrics.battery.tables.plausibility import Cells, check_ages, check_scores, check_times
from psychometrics.engine.arrays import Floats
from psychometrics.engine.battery.observations import Responses, is_time
from records.tables import (
    MAX_ROWS,
    Column,
    Layout,
    NumberReader,
    Table,
    is_missing,
    open_table,
)

LAYOUT = Layout(
    needed='at least one item, named like "spelling.01"',
    needs=lambda column: item_name(column) is not None,
    knows=frozenset(people.PERSON + people.AGE + people.SEX + people.FIRST_LANGUAGE),
)


@dataclass(frozen=True)
class ResponseFile:
    """Responses, with what else a preview of the file should show.

    `rows` has each person's row in the spreadsheet. `groups` has a value a person under
    `sex` and `first_language`, for whichever of those columns the file has.
    """

    responses: Responses
    rows: tuple[int, ...]
    ignored_columns: tuple[str, ...]
    groups: dict[str, tuple[str, ...]]


def read_responses(
    path: Path,
    *,
    name: str | None = None,
    need_person: bool = False,
    repeats: bool = False,
    max_rows: int = MAX_ROWS,
) -> Responses:
    """The responses alone; see `read_response_file`."""
    return read_response_file(
        path, name=name, need_person=need_person, repeats=repeats, max_rows=max_rows
    ).responses


def read_response_file(
    path: Path,
    *,
    name: str | None = None,
    need_person: bool = False,
    repeats: bool = False,
    max_rows: int = MAX_ROWS,
) -> ResponseFile:
    """Read responses, or raise a TableError in which the file is called `name`.

    Without a `person` column people are numbered from 1, unless `need_person`.
    `repeats` lets one person have several rows.
    """
    with open_table(path, LAYOUT, name=name, max_rows=max_rows) as table:
        person, age = table.column(*people.PERSON), table.column(*people.AGE)
        sex, language = table.column(*people.SEX), table.column(*people.FIRST_LANGUAGE)
        if need_person and not person:
            raise table.faults.fatal('there is no "person" column.', table.header_row)
        items = find_items(table)
        texts: dict[Column, list[str]] = {c: [] for c in (person, sex, language) if c}
        rows, ages, values = _read_body(table, age, items, texts)
        if person:
            people.check_persons(texts[person], rows, person, table.faults, repeats=repeats)
    groups = {}
    if sex:
        groups["sex"] = tuple(map(people.sex_of, texts[sex]))
    if language:
        groups["first_language"] = tuple("" if is_missing(t) else t for t in texts[language])
    persons = tuple(texts[person] if person else map(str, range(1, len(rows) + 1)))
    return ResponseFile(
        Responses(persons, ages, tuple(items.values()), values),
        tuple(rows),
        table.unused([age, *texts, *items]),
        groups,
    )


def _read_body(
    table: Table, age: Column | None, items: dict[Column, str], texts: dict[Column, list[str]]
) -> tuple[list[int], Floats, Floats]:
    """The row numbers, ages and items' values. Each list in `texts` is filled with its cells."""
    timed = np.array([is_time(name) for name in items.values()])
    time_columns, score_columns = (list(compress(items, kind)) for kind in (timed, ~timed))
    age_columns = [age] if age else []
    numbers = NumberReader(table)
    rows: list[int] = []
    # Growing buffers, unlike a list of blocks, never hold the table twice.
    age_bytes, score_bytes, time_bytes = bytearray(), bytearray(), bytearray()
    for block in table.blocks():
        rows += block.rows
        age_bytes += numbers.read(block, age_columns).tobytes()
        score_bytes += numbers.read(block, score_columns, yes_no=True).tobytes()
        time_bytes += numbers.read(block, time_columns).tobytes()
        for column, cells in texts.items():
            cells += block.text(column)
    numbers.finish()

    def cells_of(buffer: bytearray, columns: list[Column]) -> Cells:
        values = np.frombuffer(buffer, np.float32).reshape(len(rows), len(columns))
        return Cells(values, rows, columns, table.faults)

    ages = cells_of(age_bytes, age_columns)
    scores, times = cells_of(score_bytes, score_columns), cells_of(time_bytes, time_columns)
    check_ages(ages)
    check_scores(scores, [items[column] for column in score_columns])
    check_times(times)
    times.values[times.values == 0] = np.nan
    values = np.empty((len(rows), len(items)), np.float32)
    for kind, part in ((~timed, scores), (timed, times)):
        values[np.broadcast_to(kind, values.shape)] = part.values.ravel()
    return rows, ages.values[:, 0] if age else np.full(len(rows), np.nan, np.float32), values
