"""Letters as their readers get them. Templates are given these texts, and never a record."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from django.http import FileResponse
from django.template.loader import render_to_string
from django.utils import timezone

from recommendations.office.catalogue.models import Accommodation
from recommendations.office.discretion import discreet
from recommendations.office.letters.models import Letter
from recommendations.office.models import Office
from recommendations.office.words import words
from records import files
from records.pdf import render_pdf
from records.wording import speaking

HEADINGS = {Accommodation.Kind.EXAM: "exam", Accommodation.Kind.COURSE: "course_work"}


@dataclass(frozen=True)
class Sheet:
    pk: UUID
    addressee: UUID
    instructor: str
    student: str
    course: str
    term: str
    issued: date
    last_day: date
    sections: list[tuple[str, list[str]]]
    replaces_one: bool
    acknowledged: bool


def letter_context(letters: Sequence[Letter]) -> dict[str, Any]:
    office, today = Office.objects.select_related("organisation").get(), timezone.localdate()
    said = words(office.language)
    sheets = [(_sheet(letter, said["letter"]), letter.applies_on(today)) for letter in letters]
    return {
        "language": office.language,
        "office": office.public_name,
        "contact": office.public_contact,
        "paper": office.organisation.paper,
        "is_demonstration": office.organisation.is_demonstration,
        "letter_words": said["letter"],
        "words": said["instructor"],
        "sheets": [sheet for sheet, applies in sheets if applies],
        "ended": [sheet for sheet, applies in sheets if not applies],
    }


def printable(letters: Sequence[Letter], *, in_browser: bool = False) -> str:
    """A page a letter, and a page for each instructor's withdrawals."""
    context = letter_context(letters)
    context["in_browser"] = in_browser
    with speaking(context["language"]):
        return render_to_string("recommendations/office/letters/printed.html", context)


def pdf_response(letters: Sequence[Letter]) -> FileResponse:
    """It is made when asked for, so no stored copy can outlive its letter. Take a turn first."""
    pdf = render_pdf(printable(letters), stylesheets=["recommendations/office/letter.css"])
    return files.printout(pdf, name="letters.pdf")


def _sheet(letter: Letter, said: dict[str, str]) -> Sheet:
    enrolment, instructor = letter.enrolment, letter.instructor
    return Sheet(
        pk=letter.pk,
        addressee=instructor.pk,
        instructor=discreet(instructor.name) or discreet(instructor.email),
        student=enrolment.student.public_name,
        course=enrolment.course.public_name,
        term=discreet(enrolment.course.term.name),
        issued=timezone.localdate(letter.created_at),
        last_day=letter.last_day,
        sections=[
            (said[key], letter.lines[kind])
            for kind, key in HEADINGS.items()
            if kind in letter.lines
        ],
        replaces_one=letter.replaces_one,
        acknowledged=letter.acknowledged_at is not None,
    )
