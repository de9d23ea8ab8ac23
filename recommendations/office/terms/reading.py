"""Reading an enrolment file. It may list the whole university: only the office's rows are kept."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from recommendations.office.columns import COURSE, Sheet, open_sheet, plain
from recommendations.office.course_columns import COURSE_HEADINGS, EMPTY, Courses
from recommendations.office.terms.codes import (
    LONGEST_CODE,
    course_code,
    section_code,
    without_point,
)
from records.tables import is_missing, quote

Rows: TypeAlias = list[tuple[int, dict[str, str]]]

TEACHERS = (
    *("instructor", "primaryinstructor", "lecturer", "teacher", "professor", "moduleleader"),
    *("convenor", "docente", "profesor"),
)
HEADINGS = {
    "student": "studentnumber studentid studentno numerodeestudiante matricula externalid "
    "studentcode emplid bannerid nia niu student estudiante id",
    "code": COURSE,
    **COURSE_HEADINGS,
    "title": "coursetitle coursename moduletitle modulename course module asignatura title titulo",
    "address": " ".join(
        f"{who}email {who}emails {who}emailaddress {who}semail correodel{who} correo{who}"
        for who in TEACHERS
    ),
    "name": " ".join(f"{who}name {who} {who}s" for who in TEACHERS),
    "status": "enrolmentstatus enrollmentstatus registrationstatus status estado enrolled",
    "term": "term semester periodo",
}
NEEDED = {
    "student": '"student number"',
    "code": '"course code"',
    "address": '"instructor email"',
}
ENROLLED = (
    "enrolled enroled registered webregistered active current y yes matriculado matriculada alta"
)
GONE = "dropped coursedropped withdrawn cancelled canceled inactive waitlisted n no baja anulada"


class Listing(NamedTuple):
    """One student in one course."""

    student: str  # the id of their record
    code: str
    section: str
    title: str
    instructors: dict[str, str]  # names by address
    is_dropped: bool = False


def addresses_in(text: str) -> dict[str, str]:
    """Names by address, from `a@b.edu; Jo Lee <jo@b.edu>`. Raises ValidationError."""
    if is_missing(text) or plain(text) in ("tba", "tbc", "tbd"):
        return {}
    parts = re.findall(r'(?:"[^"]*"|[^@;\n])*@[^;,\n]*|[^;,\n]+', text.replace("mailto:", ""))
    found = {}
    for part in filter(None, (part.strip(" ,\r") for part in parts)):
        name, _, address = part.rpartition("<")
        address = address.rstrip(">").strip().lower()
        try:
            validate_email(address if len(address) <= 254 else "")
        except ValidationError:
            raise ValidationError(f"{quote(part)} is not an e-mail address.") from None
        found[address] = name.strip(' "')
    return found


def read_enrolments(
    path: Path, name: str, students: Mapping[str, str], term: str
) -> tuple[list[Listing], int]:
    """The listings of `students` (ids by number), and how many other rows were passed over."""
    with open_sheet(path, name, HEADINGS, NEEDED) as sheet:
        courses = Courses(sheet)
        ours, others, terms = _our_rows(sheet, students)
        if len(terms - {""}) > 1:
            _check_term_is_named(sheet, terms, term)
            for number, cells in ours:
                if not cells["term"]:
                    sheet.table.faults.add(EMPTY, number, sheet.columns["term"])
            ours = [row for row in ours if plain(row[1]["term"]) == plain(term)]
        listings: dict[tuple[str, str, str], Listing] = {}
        for number, cells in ours:
            cells["code"] = courses.code_in(number, cells)
            if new := _listing(sheet, number, cells, cells["student"]):
                # Co-teachers come as repeated rows, and so does a course dropped and taken again.
                old = listings.setdefault(new[:3], new)
                if old.is_dropped:
                    listings[new[:3]] = new
                elif not new.is_dropped:
                    _join_teams(sheet, number, old, new)
        courses.check_apart()
        _check_sections(sheet, list(listings.values()))
    return list(listings.values()), others


def _our_rows(sheet: Sheet, students: Mapping[str, str]) -> tuple[Rows, int, set[str]]:
    """The office's rows, with each number turned into an id; the count of the rest; the terms.

    Spreadsheets drop leading zeros. So a student with no row under their exact number gets those
    that differ only in zeros, unless another of the office's students could have them too.
    """
    ids = {without_point(number).casefold(): pk for number, pk in students.items()}
    alike = defaultdict(set)
    for written, pk in ids.items():
        alike[written.lstrip("0")].add(pk)
    exact: Rows = []
    close: Rows = []
    terms, count, follows_ours = set(), 0, False
    for number, cells in sheet.rows():
        count += 1
        terms.add(cells.get("term", ""))
        written = without_point(cells["student"]).casefold()
        if not written:  # merged cells name a student once, above all their courses
            if follows_ours and cells["code"]:
                sheet.table.faults.add(EMPTY, number, sheet.columns["student"])
            continue
        holders = {ids[written]} if written in ids else alike.get(written.lstrip("0"), set())
        if follows_ours := len(holders) == 1:
            (exact if written in ids else close).append((number, cells | {"student": min(holders)}))
    named = {cells["student"] for _, cells in exact}
    ours = exact + [row for row in close if row[1]["student"] not in named]
    if not ours:
        raise sheet.table.faults.fatal(
            "none of the office's students has a number in this column. If another column holds "
            'the numbers, head it "student number".',
            column=sheet.columns["student"],
        )
    return ours, count - len(ours), terms


def _check_term_is_named(sheet: Sheet, terms: set[str], term: str) -> None:
    if plain(term) not in map(plain, terms):
        some = ", ".join(map(quote, sorted(terms - {""})[:3]))
        raise sheet.table.faults.fatal(
            f"there are several terms ({some}), and none is {quote(term)}. Keep one term's rows.",
            column=sheet.columns["term"],
        )


def _listing(sheet: Sheet, number: int, cells: dict[str, str], student: str) -> Listing | None:
    def fault(meaning: str, cause: str) -> None:
        sheet.table.faults.add(cause, number, sheet.columns[meaning])

    code, section = course_code(cells["code"]), section_code(cells.get("section", ""))
    status = plain(cells.get("status", ""))
    if not 0 < len(code) <= LONGEST_CODE:
        fault("code", f"a course code of 1 to {LONGEST_CODE} characters is needed.")
    if len(section) > LONGEST_CODE:
        fault("section", f"this is over {LONGEST_CODE} characters.")
    if status and status not in f"{ENROLLED} {GONE}".split():
        fault("status", f'{quote(cells["status"])} is not known. Write "enrolled" or "dropped".')
    try:
        instructors = addresses_in(cells["address"])
    except ValidationError as error:
        fault("address", error.messages[0])
        return None
    if len(instructors) == 1:
        instructors = {at: cells.get("name") or name for at, name in instructors.items()}
    return Listing(
        student, code, section, cells.get("title", "")[:200], instructors, status in GONE.split()
    )


def _join_teams(sheet: Sheet, number: int, old: Listing, new: Listing) -> None:
    """Under another title it is another course, which the student may not want told."""
    titles = {plain(old.title), plain(new.title)} - {""}
    if len(titles) > 1 and not new.instructors.keys() <= old.instructors.keys():
        sheet.table.faults.add(
            f"{quote(old.title)} and {quote(new.title)} both have the code {quote(new.code)}. "
            "Give each its own code or section.",
            number,
            sheet.columns["code"],
        )
    old.instructors.update(new.instructors)


def _check_sections(sheet: Sheet, listings: list[Listing]) -> None:
    """Treating two classes as one would tell an instructor about another's student.

    A class whose instructor is yet to be named counts as another too.
    """
    teams = defaultdict(set)
    for listing in listings:
        if not listing.is_dropped:
            teams[listing.code, listing.section].add(frozenset(listing.instructors))
    for (code, _), found in teams.items():
        if len(found) > 1:
            sheet.table.faults.add(
                f"students of {quote(code)} have different instructors. "
                'Add a "section" column that tells their classes apart, or name the same '
                "instructors for each student."
            )
