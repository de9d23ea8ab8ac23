"""Registering students, and keeping their documents and notes."""

from datetime import date, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from recommendations.office import mailing
from recommendations.office.models import Office
from recommendations.office.students.models import Document, Student
from recommendations.office.students.news import announce, close_links, write_to_students
from recommendations.office.students.referrals import referrals_in_force
from recommendations.questionnaire.services import (
    invite_to_questionnaire,
)
from records import files
from records.audit import log as audit
from records.errors import Refused
from records.examinees.likeness import searchable
from records.examinees.services import OLDEST, by_external_id
from records.members.roles import require
from records.models import Examinee, Member

SECOND_PRESS = timedelta(seconds=10)  # within which the same form is a double click


def students(words: str = "") -> QuerySet[Student]:
    """The only people whom an adviser sees, or those of them who match every word."""
    referred = Exists(referrals_in_force().filter(student=OuterRef("pk")))
    found = Student.objects.filter(Q(taken_on=True) | Q(referred)).order_by("search_text")
    for word in searchable(words.replace("\0", "")).split()[:6]:
        found = found.filter(search_text__contains=word)
    return found


@transaction.atomic
def register_student(student: Student, *, date_of_birth: date, by: Member) -> Student:
    """Take on a student. The outcome looks the same whether or not the clinic knows them."""
    require(by, "office.manage")
    Office.hold()
    if not 0 <= by.organisation.today().year - date_of_birth.year <= OLDEST:
        raise Refused("Check the year of this date.", field="date_of_birth")
    _claim_number(student)
    student.organisation, student.taken_on = by.organisation, True
    student.examinee = _examinee_for(student, date_of_birth)
    student.save()
    audit.record(by, "student.registered", student)
    return student


@transaction.atomic
def change_student(student: Student, *, by: Member) -> None:
    require(by, "office.manage", student)
    Office.hold()
    _claim_number(student)
    before = Student.objects.get(pk=student.pk)
    student.mailings, student.has_news = before.mailings, before.has_news
    if student.email != before.email:
        # What went to the old address may have reached someone else.
        student.mail_fault, student.has_news = "", before.has_news or bool(before.told_at)
    if student.email != before.email or student.has_left:
        close_links(student)
    student.save()
    audit.record(by, "student.changed", student)
    if student.has_news:
        mailing.start(write_to_students)


@transaction.atomic
def ask_for_questionnaire(student: Student, *, by: Member) -> None:
    """Put the questionnaire on the student's page."""
    require(by, "office.manage", student)
    Office.hold()
    if not student.is_ranked:
        raise Refused("Supports are ranked only for students with reading difficulties.")
    invite_to_questionnaire(student.examinee, by=by)
    announce(Student.objects.filter(pk=student.pk))


@transaction.atomic
def add_document(student: Student, document: Document, *, by: Member) -> None:
    require(by, "office.manage", student)
    if document.dated > by.organisation.today():
        raise Refused("This date is in the future.", field="dated")
    Office.hold()
    same = student.documents.filter(kind=document.kind, issuer=document.issuer)
    if same.filter(dated=document.dated, created_at__gt=timezone.now() - SECOND_PRESS).exists():
        raise Refused("You have just added this document.")
    document.organisation, document.student, document.added_by = by.organisation, student, by
    document.save()
    Student.objects.filter(pk=student.pk).update(taken_on=True)
    audit.record(by, "document.added", document)


@transaction.atomic
def remove_document(document: Document, *, by: Member) -> None:
    require(by, "office.manage", document)
    audit.record(by, "document.removed", document)
    files.drop(document.file)
    document.delete()


@transaction.atomic
def add_note(student: Student, text: str, *, by: Member) -> None:
    require(by, "office.manage", student)
    Office.hold()
    if student.notes.filter(text=text, created_at__gt=timezone.now() - SECOND_PRESS).exists():
        return
    note = student.notes.create(organisation=by.organisation, text=text, written_by=by)
    Student.objects.filter(pk=student.pk).update(taken_on=True)
    audit.record(by, "note.added", note)


def _claim_number(student: Student) -> None:
    _make_way(Student.objects.filter(number__iexact=student.number).exclude(pk=student.pk))


def _make_way(holders: QuerySet[Student]) -> None:
    if holder := students().filter(pk__in=holders).first():
        raise Refused(f"{holder} already has this number.", field="number")
    holders.delete()  # known only through a referral whose consent has run out


def _examinee_for(student: Student, date_of_birth: date) -> Examinee:
    """The examinee with this number and date of birth, or else a new one."""
    known = by_external_id([student.number]).get(student.number)
    if known and known.date_of_birth == date_of_birth:
        _make_way(Student.objects.filter(examinee=known))
        return known
    given_name, _, family_name = student.name.partition(" ")
    return Examinee.objects.create(
        organisation=student.organisation,
        given_name=given_name[:100],
        family_name=family_name[:100],
        date_of_birth=date_of_birth,
        office_only=True,
    )
