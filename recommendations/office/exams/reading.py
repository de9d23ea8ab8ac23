"""Reading an exam timetable."""

import re
from collections.abc import Collection
from datetime import date, time
from pathlib import Path
from typing import NamedTuple

from recommendations.office.columns import COURSE, Sheet, open_sheet, plain
from recommendations.office.course_columns import COURSE_HEADINGS, Courses
from recommendations.office.exams.clock import minutes_in, time_of_day
from recommendations.office.exams.models import LONGEST, SHORTEST
from recommendations.office.terms.codes import LONGEST_CODE, course_code, section_code
from recommendations.office.terms.models import Term
from records.tables import DateOrder, quote, read_dates

IN_HOURS = "durationhours durationh durationhrs lengthhours hours duracionhoras horas"
HEADINGS = {
    "code": COURSE,
    **COURSE_HEADINGS,
    "paper": "paper papername examname examtitle exam assessment examen prueba",
    "date": "examdate date startdate fecha day dia",
    "start": "starttime start starts examtime time horadeinicio horainicio inicio hora",
    "length": "durationminutes durationmins durationmin lengthminutes minutes duracionminutos "
    f"duracionmin minutos {IN_HOURS} durationhhmm duration length duracion",
    "end": "endtime end ends finish finishtime horadefin horafin fin",
    "status": "examstatus status estado",
}
CANCELLED = re.compile("cancel|anulad", re.I)
NEEDED = {"code": '"course code"', "date": '"date"', "start": '"start"'}


class Slot(NamedTuple):
    code: str
    section: str
    paper: str
    day: date
    start: time
    minutes: int


class _Fault(Exception):
    """Its arguments are the meaning of the cell, and the cause."""


def read_timetable(
    path: Path, name: str, term: Term, ours: Collection[str], order: DateOrder | None = None
) -> tuple[list[Slot], list[str]]:
    """The exams, and why rows were left out. A fault stops it only in a course that is `ours`."""
    with open_sheet(path, name, HEADINGS, NEEDED) as sheet:
        faults = sheet.table.faults
        if not {"length", "end"} & sheet.columns.keys():
            raise faults.fatal('there is no column for "duration" or "end".')
        rows, courses = dict(sheet.rows()), Courses(sheet)
        written = [cells["date"] for cells in rows.values()]
        dates = read_dates(
            written,
            list(rows),
            sheet.columns["date"],
            faults,
            last_year=term.ends_on.year + 1,
            order=order,
        )
        slots, left_out = set(), []  # an exam in several rooms has a row for each
        for (number, cells), day in zip(rows.items(), dates.values, strict=True):
            if CANCELLED.match(cells.get("status", "")):
                continue
            codes = _codes(courses.code_in(number, cells))
            try:
                if day is None:
                    raise _Fault("date", dates.wrong.get(number, "the date is missing."))
                slots |= {_slot(sheet, cells, code, day, term) for code in codes}
            except _Fault as fault:
                meaning, cause = fault.args
                if not ours or any(code in ours for code in codes):
                    faults.add(cause, number, sheet.columns[meaning])
                else:
                    left_out.append(f"Row {number}: {cause}")
        courses.check_apart(lambda cell: not ours or any(code in ours for code in _codes(cell)))
    return sorted(slots), left_out


def _codes(cell: str) -> list[str]:
    """Courses that share a paper are listed together: BIO101 / MED101."""
    parts = [course_code(part) for part in re.split(r"[/,;&+\n]", cell)]
    return parts if all(re.match(r"[A-Z]+\d", part) for part in parts) else [course_code(cell)]


def _slot(sheet: Sheet, cells: dict[str, str], code: str, day: date, term: Term) -> Slot:
    section = section_code(cells.get("section", ""))
    if not code or max(len(code), len(section)) > LONGEST_CODE:
        raise _Fault("code", f"a course code of 1 to {LONGEST_CODE} characters is needed.")
    if not term.starts_on <= day <= term.ends_on:
        raise _Fault("date", f"{day.isoformat()} is outside the term. Correct it, or the term.")
    meaning = "start"
    try:
        start = time_of_day(cells[meaning])
        minutes = None
        if cells.get("length") or "end" not in cells:
            meaning = "length"
            in_hours = plain(sheet.columns[meaning].heading) in IN_HOURS.split()
            minutes = minutes_in(cells[meaning], bare_hours=in_hours)
        if cells.get("end") or minutes is None:
            meaning = "end"
            end = time_of_day(cells[meaning])
            apart = 60 * (end.hour - start.hour) + end.minute - start.minute
            if minutes not in (None, apart):
                raise ValueError(
                    f"is {apart} minutes after the start, and the duration is {minutes}. "
                    "Keep only the column that gives the time for writing."
                )
            minutes = apart
    except ValueError as error:
        raise _Fault(meaning, f"{quote(cells[meaning])} {error}") from None
    if not SHORTEST <= minutes <= LONGEST:
        raise _Fault(
            meaning,
            f"{quote(cells[meaning])} makes it {minutes} minutes long, not {SHORTEST} to "
            f"{LONGEST}. Hours are written like 2h.",
        )
    return Slot(code, section, cells.get("paper", "")[:120], day, start, minutes)
