"""The table that lists recordings for `calibrate gaze` and `score`."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from eyetracking.engine.formats import GazeError, read_gaze
from eyetracking.engine.risk.readings import Reading, reading_of
from psychometrics.people_columns import AGE, PERSON, SEX, check_person, sex_of
from records.languages import language_code
from records.tables import Column, Faults, Layout, NumberReader, is_missing, open_table, quote
from records.tables.numbers import YES_NO

FILE, LABEL = ("file", "file_name", "filename"), ("at_risk", "atrisk")
LABELS = YES_NO | {"1": 1.0, "0": 0.0, "1.0": 1.0, "0.0": 0.0}
LAYOUT = Layout(
    '"file"',
    lambda column: column.key in FILE,
    frozenset([*PERSON, *LABEL, *AGE, *SEX, "text", "language"]),
)


@dataclass(frozen=True)
class Listed:
    """One row: a recording, and the text and language that it is said to be of."""

    row: int
    file: str
    path: Path
    text: str
    language: str

    def reading(self) -> Reading:
        """Raises GazeError if the file cannot be read, and Unusable if it cannot be scored."""
        if not self.file:
            raise GazeError("The row names no file.")
        return reading_of(read_gaze(self.path))


@dataclass
class ListedPerson:
    name: str
    at_risk: bool | None
    sex: str
    age: float
    recordings: list[Listed] = field(default_factory=list)


def read_people(path: Path, *, labelled: bool) -> list[ListedPerson]:
    """People in the order of their first rows. Labels are read only if `labelled`."""
    people: dict[str, ListedPerson] = {}
    with open_table(path, LAYOUT) as table:
        file, person, label, sex, age, text, language = (
            table.column(*keys)
            for keys in (FILE, PERSON, LABEL, SEX, AGE, ("text",), ("language",))
        )
        if labelled and not label:
            raise table.faults.fatal('a calibration needs a column "at_risk", with yes or no.')
        numbers, count = NumberReader(table), 0
        for block in table.blocks():
            blank = [""] * len(block.rows)
            ages = numbers.read(block, [age])[:, 0].tolist() if age else [math.nan] * len(blank)
            cells = (
                block.text(column) if column else blank
                for column in (file, person, label, sex, text, language)
            )
            for row, years, *own in zip(block.rows, ages, *cells, strict=True):
                where, name, said, its_sex, its_text, its_language = own
                count += 1
                if person:
                    check_person(name, row, person, table.faults)
                at_risk = _label(said, row, label, table.faults) if labelled else None
                first = ListedPerson(name or str(count), at_risk, sex_of(its_sex), years)
                who = people.setdefault(first.name, first)
                if who.at_risk != at_risk:
                    table.faults.add(f"this differs from row {who.recordings[0].row}.", row, label)
                found = path.parent / where.replace("\\", "/")
                who.recordings.append(
                    Listed(row, where, found, its_text, language_code(its_language))
                )
        numbers.finish()
    return list(people.values())


def _label(cell: str, row: int, column: Column | None, faults: Faults) -> bool | None:
    if cell.casefold() in LABELS:
        return bool(LABELS[cell.casefold()])
    if not is_missing(cell):
        faults.add(f"{quote(cell)} is not yes or no.", row, column)
    return None
