"""Finding the columns of the office's files under the headings that registries give them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from records.examinees.likeness import searchable
from records.tables import Column, Layout, Table, open_table

COURSE = (
    "coursecode modulecode unitcode coursenumber courseno catalognumber catalognbr catalog crse "
    "classcode courseid moduleid codigodeasignatura codigoasignatura code codigo course module "
    "class asignatura"
)


@dataclass(frozen=True)
class Sheet:
    table: Table
    columns: dict[str, Column]

    def rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row's number, and its cells by meaning."""
        for block in self.table.blocks():
            texts = zip(*map(block.text, self.columns.values()), strict=True)
            for number, row in zip(block.rows, texts, strict=True):
                yield number, dict(zip(self.columns, row, strict=True))


def plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", searchable(text))


@contextmanager
def open_sheet(
    path: Path, name: str, headings: Mapping[str, str], needed: Mapping[str, str]
) -> Iterator[Sheet]:
    """`headings` lists each meaning's spellings, surest first. `needed` describes some of them."""
    spellings = {meaning: listed.split() for meaning, listed in headings.items()}
    every = {spelling for listed in spellings.values() for spelling in listed}
    layout = Layout(
        " and ".join(needed.values()), lambda column: plain(column.heading) in every, frozenset()
    )
    with open_table(path, layout, name=name) as table:
        keys = {column: plain(column.heading) for column in table.columns}
        table.refuse_repeats({column: key for column, key in keys.items() if key in every})
        free = {key: column for column, key in keys.items()}
        if "subjectcode" in free and free.keys().isdisjoint(COURSE.split()):
            free["code"] = free.pop("subjectcode")
            free.pop("subject", None)  # its title
        columns = {}
        for meaning, listed in spellings.items():
            if spelling := next((each for each in listed if each in free), None):
                columns[meaning] = free.pop(spelling)
            elif meaning in needed:
                table.faults.add(f"there is no column for {needed[meaning]}.", table.header_row)
        table.faults.check()
        yield Sheet(table, columns)
