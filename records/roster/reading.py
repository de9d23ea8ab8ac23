"""A roster file as lines, each right or wrong by itself."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from records.examinees.ages import age_on
from records.examinees.likeness import Identity
from records.examinees.services import OLDEST
from records.roster import cells
from records.roster.headings import LAYOUT, Headings, compact
from records.tables import AmbiguousDates, Column, DateOrder, Dates, Faults, open_table, quote
from records.tables.dates import read_dates, spelled_out

MAX_ROWS = 25_000
YOUNGEST = 2  # a spreadsheet gives this year to a date that was typed without one

T = TypeVar("T")


class Contact(NamedTuple):
    """A guardian, as a row gives them."""

    name: str = ""
    email: str = ""
    phone: str = ""
    relationship: str = ""


@dataclass(frozen=True)
class Line:
    row: int
    external_id: str
    who: Identity
    details: dict[str, str]  # the examinee's other fields
    groups: tuple[str, ...]
    guardians: tuple[Contact, ...]


class Fault(NamedTuple):
    row: int
    cause: str
    column: Column | None = None


@dataclass(frozen=True)
class RosterFile:
    lines: list[Line]
    wrong: list[Fault]
    columns: dict[Column, str]  # what each was taken for
    unused: tuple[str, ...]


class _Wrong(Exception):
    """Its argument is the `Fault`."""


def read_roster(
    path: Path, *, today: date, name: str | None = None, order: DateOrder | None = None
) -> RosterFile:
    """Raises TableError if the file as a whole is unusable, AmbiguousDates among them."""
    with open_table(path, LAYOUT, name=name, max_rows=MAX_ROWS) as table:
        headings = Headings.of(table.columns)
        used = headings.described()
        rows: dict[int, dict[Column, str]] = {}
        for block in table.blocks():
            for row, *texts in zip(block.rows, *map(block.text, used), strict=True):
                # Lists that were pasted together repeat their header.
                if any(texts) and texts != [column.heading for column in used]:
                    rows[row] = dict(zip(used, texts, strict=True))
    own = headings.own
    born = _births(rows, own.get("date_of_birth"), table.faults, today, order)
    sexes = [""] * len(rows)
    if sex := own.get("sex"):
        spanish = compact(sex) in ("sexo", "genero")
        sexes = cells.sexes([row[sex] for row in rows.values()], spanish=spanish)
    file = RosterFile([], [], used, table.unused(list(used)))
    for (row, texts_of), day, its_sex in zip(rows.items(), born.values, sexes, strict=True):
        if row in born.wrong:
            file.wrong.append(Fault(row, born.wrong[row], own["date_of_birth"]))
            continue
        try:
            file.lines.append(_Row(row, texts_of, headings).line(day, its_sex))
        except _Wrong as wrong:
            file.wrong.append(wrong.args[0])
    return file


def _births(
    rows: dict[int, dict[Column, str]],
    column: Column | None,
    faults: Faults,
    today: date,
    order: DateOrder | None,
) -> Dates:
    if column is None:
        return Dates([None] * len(rows), {})
    texts = [row[column] for row in rows.values()]
    read = partial(read_dates, texts, list(rows), column, faults, last_year=today.year)
    try:
        dates = read(order=order)
    except AmbiguousDates:
        stated = re.search(r"dd\W?mm|mm\W?dd", column.name)
        if stated is None:
            raise
        dates = read(order=DateOrder.DAY_FIRST if stated[0][0] == "d" else DateOrder.MONTH_FIRST)
    for row, day in zip(rows, dates.values, strict=True):
        if day and not YOUNGEST <= age_on(today, day) <= OLDEST:
            dates.wrong[row] = f"{spelled_out(day)} cannot be the date of birth. Check the year."
    return dates


@dataclass(frozen=True)
class _Row:
    number: int
    texts: dict[Column, str]
    headings: Headings

    def line(self, born: date | None, sex: str) -> Line:
        details = {
            "email": next(iter(self._own("email", cells.emails)), ""),
            "sex": sex,
            "first_language": self._own("first_language", cells.language),
        }
        return Line(
            self.number,
            self._own("external_id", cells.external_id),
            Identity(*self._names(), born),
            details,
            self._groups(),
            self._guardians(),
        )

    def _read(self, column: Column | None, reader: Callable[[str], T]) -> T:
        cell = self.texts[column] if column else ""
        try:
            return reader(cell)
        except ValueError as error:
            raise _Wrong(Fault(self.number, f"{quote(cell)} {error}", column)) from None

    def _own(self, meaning: str, reader: Callable[[str], T]) -> T:
        return self._read(self.headings.own.get(meaning), reader)

    def _names(self) -> tuple[str, str]:
        for meaning in ("full_name", "family_then_given"):
            if column := self.headings.own.get(meaning):
                spanish = re.search("nombre|alumn|estudiante", column.name)
                return cells.split_name(
                    self._read(column, cells.name),
                    surnames=2 if spanish else 1,
                    family_first=meaning == "family_then_given",
                )
        second = self._own("second_family_name", partial(cells.name, longest=50))
        first = self._own("family_name", partial(cells.name, longest=99 - len(second)))
        given, family = self._own("given_name", cells.name), f"{first} {second}".strip()
        if (column := self.headings.own.get("given_name")) and column.name == "name":
            given = given.removesuffix(f" {family}")  # it may be the whole name
        return given, family

    def _groups(self) -> tuple[str, ...]:
        group, year = self._own("group", cells.text), self._own("year", cells.text)
        # Every year has a class A, or a section 1.
        in_every_year = re.fullmatch(r"[^\W\d]|\d\d?", group) and group not in year.split()
        if "group" not in self.headings.own or in_every_year:
            group = f"{year[:97]} {group}"
        return tuple(filter(None, map(str.strip, re.split("[;|]", group))))

    def _guardians(self) -> tuple[Contact, ...]:
        found = []
        for which, columns in self.headings.guardians.items():
            names = (self._read(columns.get(part), cells.name) for part in ("name", "family_name"))
            email, *others = self._read(columns.get("email"), cells.emails) or [""]
            contact = Contact(
                " ".join(filter(None, names))[:200],
                email,
                self._read(columns.get("phone"), partial(cells.text, longest=40)),
                self._read(columns.get("relationship"), partial(cells.text, longest=60))
                or which.strip("23"),
            )
            role = f"{contact.relationship} {self._read(columns.get('type'), str)}".strip()
            if not (role and cells.is_bystander(role)):
                found += [contact, *(Contact(email=other) for other in others)]
        return tuple(contact for contact in found if any(contact[:3]))
