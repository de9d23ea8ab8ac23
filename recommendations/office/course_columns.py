"""Which course a row of an enrolment file or a timetable names.

Two courses that became one would tell an instructor about another's student, or put a student in
another's exam. So a code is kept whole only where it plainly is, and a doubt stops the import.
"""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from recommendations.office.columns import Sheet, plain
from recommendations.office.terms.codes import course_code, without_point
from records.examinees.likeness import searchable
from records.tables import is_missing, quote

COURSE_HEADINGS = {
    "subject": "subjectcode subject subj subjectarea subjectprefix courseprefix",
    "department": "departmentcode deptcode department dept departamento",
    "section": "section sectionid sectionnumber coursesection sequencenumber group seccion grupo",
}
EMPTY = "this is empty. Fill it in on every row, and undo any merged cells."
LONGEST_LEVEL = 2  # letters, as in UN1101, which any subject may put before its numbers

_CODE = re.compile(r"[A-Z&]{2,6}[ -]?\d[\w.]*")
_SUBJECT_CODE = re.compile(r"[A-Z&]{2,7}")
_LONG_NUMBER = re.compile(r"\d{5,}")
_LETTERS_BEFORE_NUMBER = re.compile(r"((?:[^\W\d_]|&){2,})[\W_]?\d")


class _Course(NamedTuple):
    code: str
    row: int  # the first that writes it this way
    subject: str
    written: str

    @property
    def words(self) -> list[str]:
        """What two spellings of one course share, and ART H100 and ARTH 100 do not."""
        subject, own = (
            re.findall(r"\d+|[^\W\d_]+", searchable(text)) for text in (self.subject, self.written)
        )
        return own if own[: len(subject)] == subject else subject + own

    def __str__(self) -> str:
        return quote(f"{self.subject} {self.written}")


class Courses:
    """Those of one file, as its rows are read."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._met: dict[tuple[str, str], _Course] = {}
        self._subject = "subject" if "subject" in sheet.columns else "department"

    def code_in(self, row: int, cells: Mapping[str, str]) -> str:
        key = cells.get(self._subject, ""), cells["code"]
        if key not in self._met:
            self._met[key] = self._course(row, *map(without_point, key))
        return self._met[key].code

    def _course(self, row: int, subject: str, written: str) -> _Course:
        """A department, or a subject in words, may be the student's own or a paper's title.

        So it changes no code that can stand alone. It is kept only to show up a doubt.
        """
        if is_missing(subject):
            return _Course(written, row, "", written)
        letters, in_words = _letters_of(written), not _SUBJECT_CODE.fullmatch(subject)
        of_department = self._subject == "department"
        if letters and (of_department or in_words):
            plainly_whole = len(letters) > LONGEST_LEVEL or (of_department and in_words)
            return _Course(written, row, "" if plainly_whole else subject, written)
        if in_words and _LONG_NUMBER.fullmatch(written) and not _CODE.fullmatch(subject):
            return _Course(written, row, subject, written)
        return _Course(_whole_code(subject, written), row, subject, written)

    def check_apart(self, matters: Callable[[str], bool] = bool) -> None:
        """Add a fault for each code that matters, and may stand for more than one course."""
        faults, columns = self._sheet.table.faults, self._sheet.columns
        joins = any(_is_joined(each) for each in self._met.values())
        first_with: dict[str, _Course] = {}
        for course in self._met.values():
            if not matters(course.code):
                continue
            first = first_with.setdefault(course_code(course.code), course)
            if joins and not course.subject and not _letters_of(course.written):
                faults.add(EMPTY, course.row, columns[self._subject])
            elif course.words != first.words:
                faults.add(
                    f"{course} has the same code as {first} in row {first.row}. Give each course "
                    "a code of its own. If they are one course, write it alike in every row, or "
                    "delete the column that differs.",
                    course.row,
                    columns["code"],
                )


def _is_joined(course: _Course) -> bool:
    return bool(course.subject) and course.code not in (course.subject, course.written)


def _whole_code(subject: str, course: str) -> str:
    """Some registries put BIO and 101 in two columns, and some call BIO101 a subject."""
    if _CODE.fullmatch(subject) and not _CODE.fullmatch(course):
        return subject
    if not course or _names_its_subject(course, subject):
        return course
    return f"{subject}.{course}" if subject[-1].isdigit() else subject + course


def _names_its_subject(course: str, subject: str) -> bool:
    """BIO101 does beside any subject, and CS101 beside COMPSCI. UN1101 beside MATH does not."""
    letters = _letters_of(course)
    if _CODE.fullmatch(subject) or len(letters) > LONGEST_LEVEL:
        return True
    name = plain(subject)
    if not letters or letters[0] != name[:1]:
        return False
    rest = iter(name)
    return letters.startswith(name) or all(each in rest for each in letters)


def _letters_of(course: str) -> str:
    found = _LETTERS_BEFORE_NUMBER.match(course)
    return plain(found[1]) if found else ""
