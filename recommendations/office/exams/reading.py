"""Reading an exam timetable."""

from collections.abc import Collection
from datetime import date, time
from pathlib import Path
from typing import NamedTuple

from recommendations.office.columns import COURSE, SECTION, Sheet, open_sheet, plain
from recommendations.office.exams.clock import minutes_in, time_of_day
from recommendations.office.exams.models import LONGEST, SHORTEST
from recommendations.office.terms.codes import LONGEST_CODE, course_code, section_code
from recommendations.office.terms.models import Term
from records.tables import DateOrder, quote, read_dates

IN_HOURS = "durationhours durationh durationhrs lengthhours hours duracionhoras horas"
HEADINGS = {
    "code": COURSE,
    "section": SECTION,
    "paper": "paper papername examname examtitle exam assessment examen prueba",
    "date": "examdate date startdate fecha day dia",
    "start": "starttime start starts examtime time horadeinicio horainicio inicio hora",
    "length": "durationminutes durationmins durationmin lengthminutes minutes duracionminutos "
    f"duracionmin minutos {IN_HOURS} duration length duracion",
    "end": "endtime end ends finish finishtime horadefin horafin fin",
}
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
        rows = dict(sheet.rows())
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
            try:
                if day is None:
                    raise _Fault("date", dates.wrong.get(number, "the date is missing."))
                slots.add(_slot(sheet, cells, day, term))
            except _Fault as fault:
                meaning, cause = fault.args
                if not ours or course_code(cells["code"]) in ours:
                    faults.add(cause, number, sheet.columns[meaning])
                else:
                    left_out.append(f"Row {number}: {cause}")
    return sorted(slots), left_out


def _slot(sheet: Sheet, cells: dict[str, str], day: date, term: Term) -> Slot:
    code, section = course_code(cells["code"]), section_code(cells.get("section", ""))
    if not code or max(len(code), len(section)) > LONGEST_CODE:
        raise _Fault("code", f"a course code of 1 to {LONGEST_CODE} characters is needed.")
    if not term.starts_on <= day <= term.ends_on:
        raise _Fault("date", f"{day.isoformat()} is outside the term. Correct it, or the term.")
    meaning = "start"
    try:
        start = time_of_day(cells[meaning])
        meaning = "length" if cells.get("length") or "end" not in cells else "end"
        if meaning == "length":
            in_hours = plain(sheet.columns[meaning].heading) in IN_HOURS.split()
            minutes = minutes_in(cells[meaning], bare_hours=in_hours)
        else:
            end = time_of_day(cells[meaning])
            minutes = 60 * (end.hour - start.hour) + end.minute - start.minute
    except ValueError as error:
        raise _Fault(meaning, f"{quote(cells[meaning])} {error}") from None
    if not SHORTEST <= minutes <= LONGEST:
        raise _Fault(
            meaning,
            f"{quote(cells[meaning])} makes it {minutes} minutes long, not {SHORTEST} to "
            f"{LONGEST}. Hours are written like 2h.",
        )
    return Slot(code, section, cells.get("paper", "")[:120], day, start, minutes)
