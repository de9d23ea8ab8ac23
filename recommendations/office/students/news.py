"""Giving students the link to their own page."""

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet

from recommendations.office import mailing
from recommendations.office.models import Office
from recommendations.office.students.models import Student
from recommendations.questionnaire.services import QUESTIONNAIRE_LINK
from records.audit import log as audit
from records.errors import Refused
from records.jobs import queueing as jobs
from records.jobs.running import Run
from records.links import services as links
from records.members.roles import require
from records.models import Member

STUDENT_LINK = "own_page"


def announce(students: QuerySet[Student]) -> None:
    """Tell them that their page has changed. Without e-mail, they wait in the office's queue."""
    students.filter(taken_on=False).update(taken_on=True)
    if students.filter(has_left=False).update(has_news=True):
        mailing.start(write_to_students)


def close_links(student: Student) -> None:
    """Those to their page, and those that it gave to the questionnaire."""
    links.close(STUDENT_LINK, student.pk)
    for questionnaire in student.examinee.questionnaires.all():
        links.close(QUESTIONNAIRE_LINK, questionnaire.pk)


def awaiting_news() -> QuerySet[Student]:
    return Student.objects.filter(has_news=True, has_left=False)


def unreached() -> QuerySet[Student]:
    """Those with news that no e-mail will bring."""
    waiting = awaiting_news()
    by_email = mailing.reachable(waiting) if settings.SENDS_EMAIL else waiting.none()
    return waiting.exclude(pk__in=by_email)


@transaction.atomic
def links_to_pass_on(*, by: Member) -> list[tuple[Student, str]]:
    """A link for each unreached student, for a mail merge or for slips of paper."""
    require(by, "office.manage")
    Office.hold()
    students = list(unreached().select_related("examinee").order_by("search_text"))
    mailing.note_told(unreached())
    audit.record(by, "student.given_link", *students)
    return [(student, mailing.mint(STUDENT_LINK, student)) for student in students]


@jobs.job("Writing to students", permission="office.manage")
def write_to_students(run: Run) -> None:
    mailing.send_all(
        run,
        STUDENT_LINK,
        awaiting_news,
        lambda student: mailing.Message(student, student.language, "student"),
    )


@transaction.atomic
def new_link(student: Student, *, by_email: bool, by: Member) -> str | None:
    """Close the student's links. E-mail them a new one, or else return it."""
    require(by, "office.manage", student)
    Office.hold()
    if student.has_left:
        raise Refused("This student is marked as having left.")
    if by_email and not (settings.SENDS_EMAIL and student.email):
        raise Refused("There is no way to e-mail this student. Copy a link instead.")
    close_links(student)
    audit.record(by, "student.given_link", student)
    row = Student.objects.filter(pk=student.pk)
    row.update(taken_on=True, mail_fault="", mailings=F("mailings") + 1)
    if by_email:
        announce(row)
        return None
    mailing.note_told(row)
    return mailing.mint(STUDENT_LINK, student)
