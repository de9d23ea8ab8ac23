"""Ordinary slips and bad timing, none of which may tell or lose anything."""

from datetime import date, time, timedelta

import pytest
from django.utils import timezone

from recommendations.models import Accommodation, Document, Exam, Grant, Letter, Note, Student
from recommendations.office import mailing
from recommendations.office.exams.seats import Needs, Seat
from recommendations.office.plans.services import give_feedback
from recommendations.office.students.news import new_link
from recommendations.office.students.services import ask_for_questionnaire
from recommendations.questionnaire.answering import delete_answers
from records.errors import Refused
from records.merging.services import merge_examinees
from reports.services import share_with_office
from tests.recommendations.office.desk import (
    BIO,
    BORN,
    ENROLMENTS,
    HEADER,
    export,
    send,
    timetable,
    token_in,
)
from tests.recommendations.supports.students import answered
from tests.visiting import Visitor, run_jobs, url


def test_a_change_of_mind_names_nobody_to_an_instructor_who_has_not_looked(
    desk, mailbox, monkeypatch
):
    monkeypatch.setattr("recommendations.office.letters.paper.render_pdf", lambda *a, **k: b"")
    student = desk.with_letter()
    send(desk)
    assert Visitor().get(url("own_letters", desk.token(student))).status_code == 200
    desk.tell(student, "none")
    assert "Ines" not in Visitor().read("instructor_page", token_in(mailbox.to(BIO)[0]))


def test_a_course_added_while_the_page_was_open_is_still_to_be_chosen(desk):
    student = desk.with_letter()
    seen, late = student.enrolments.get(), desk.enrol(student, "CHE110")
    Visitor().send("own_page", desk.token(student), choice=desk.term.pk, shown=seen.pk)
    assert dict(student.enrolments.values_list("pk", "tell")) == {seen.pk: False, late.pk: None}


def test_a_link_that_is_replaced_on_its_way_is_followed_by_the_new_one(desk, mailbox, monkeypatch):
    student, really_send = desk.student(email="ines@uni.example"), mailing._fault_in_sending

    def press_again(connection, email):
        monkeypatch.setattr(mailing, "_fault_in_sending", really_send)
        new_link(student, by_email=True, by=desk.adviser)
        return really_send(connection, email)

    monkeypatch.setattr(mailing, "_fault_in_sending", press_again)
    new_link(student, by_email=True, by=desk.adviser)
    run_jobs()
    assert Visitor().get(url("own_page", token_in(mailbox.messages[-1]))).status_code == 200


@pytest.mark.parametrize("reply", ["450 Greylisted", "421 Closing"])
def test_a_message_that_is_put_off_stops_nobody_and_goes_next_morning(
    desk, mailbox, monkeypatch, set_clock, reply
):
    for name in ("a", "b"):
        desk.plan(desk.student(email=f"{name}@uni.example"))
    accept, first = mailbox.handle_RCPT, []

    async def put_off(server, session, envelope, address, options):
        first.append(address)
        if address == first[0] and not morning:
            return reply
        return await accept(server, session, envelope, address, options)

    morning = False
    monkeypatch.setattr(mailbox, "handle_RCPT", put_off)
    run_jobs()
    assert len(mailbox.messages) == 1
    morning = True
    set_clock(timezone.now() + timedelta(days=2))
    run_jobs()
    assert len({each["To"] for each in mailbox.messages}) == len(mailbox.messages) == 2


def test_withdrawal_closes_the_link_of_one_who_was_only_referred(clinic, desk):
    report = clinic.signed_report()
    share_with_office(report, shared=True, by=clinic.staff)
    token = desk.token(Student.objects.get())
    clinic.withdraw(report.examinee, "sharing")
    assert Visitor().get(url("own_page", token)).status_code == 410
    assert not Student.objects.exists()


def test_the_questionnaire_keeps_the_offices_name_and_closes_with_the_students_link(clinic, desk):
    clinic.register(external_id="S1", date_of_birth=BORN, purposes=())
    student = desk.student()
    ask_for_questionnaire(student, by=desk.adviser)
    page = desk.browser.read("questionnaire_answers", student.examinee.questionnaires.get())
    assert "Ottilie" not in page
    address = Visitor().post(url("own_page", desk.token(student)), {"questionnaire": ""}).url
    assert address.startswith("/link/")
    desk.token(student)
    assert Visitor().get(address).status_code == 410


def test_a_merged_number_finds_its_student(clinic, desk):
    for number in ("S1", "S2"):
        clinic.register(external_id=number, date_of_birth=BORN, purposes=())
    kept, gone = desk.student(), desk.student()
    merge_examinees(kept.examinee, gone.examinee, by=clinic.staff)
    with pytest.raises(Refused, match="already"):
        desk.student(number="S2")
    desk.upload(ENROLMENTS, f"{HEADER}\nS2,BIO101,{BIO}")
    assert kept.enrolments.exists()


def test_one_students_file_does_not_give_anothers_letter_to_a_new_instructor(desk):
    desk.with_letter()
    desk.student("Ana Ruiz")
    assert "not in this list" in desk.upload(ENROLMENTS, f"{HEADER}\nS2,BIO101,other@uni.example")
    assert Letter.objects.get().instructor.email == BIO


def test_a_new_exam_and_a_change_of_mind_are_late_changes(desk):
    student = desk.with_letter()
    desk.enrol(student, "CHE110")
    timetable(desk, ("BIO101", 9, "9:00", 60))
    assert "CHE110" in desk.browser.read("office_exams", desk.term)  # as having no exam
    export(desk)
    timetable(desk, ("BIO101", 9, "9:00", 60), ("CHE110", 10, "23:00", 60))
    desk.tell(student, "none")
    assert export(desk, "end", "may_tell_instructor", "change", name="office_exams_changes") == [
        ("10:15", "false", "changed"),
        (f"{desk.day(11)} 00:15", "false", "new"),
    ]


def test_an_exam_keeps_its_length_when_the_clocks_change():
    exam = Exam(day=date(2027, 3, 27), start=time(23), minutes=120)
    grant = Grant(accommodation=Accommodation(unit="extra_time"), amount=25)
    with timezone.override("Europe/London"):
        assert Seat(Student(), exam, Needs([grant])).ends == "2027-03-28 02:30"


def test_what_would_miss_an_exam_is_said(desk):
    student = desk.with_letter()
    desk.plan(student, until=desk.day(5), only_in={"extra-time": ["BIO101"]})
    timetable(desk, ("BIO101", 9, "9:00", 60))
    assert "ends before this exam" in Visitor().read("own_page", desk.token(student))
    desk.term = desk.add_term("Spring", 70, 160)
    desk.enrol(student, "CHE110")
    assert "Enrolled with no plan 1" in desk.browser.read("office")
    carried = {"grant-extra-time": "on", "amount-extra-time": 25, "only-extra-time": "BIO101"}
    page = desk.browser.send("office_plan", student, desk.term, status="approved", **carried)
    assert "takes none of these" in page
    entry = {"name_en": "Time", "wording_en": "{amount}%", "unit": "extra_time", "usual_amount": 9}
    assert "only in exams" in desk.browser.send("office_entry_add", **entry, kind="course")


def test_a_form_sent_twice_is_kept_once(desk):
    student = desk.student(evidence=None)
    for _ in range(2):
        desk.browser.send("office_student", student, text="Came in")
        document = {"kind": "medical", "issuer": "Dr Vane", "dated": desk.today}
        desk.browser.send("office_document_add", student, **document)
        exam = {"code": "B1", "day": desk.day(3), "start": "9:00", "minutes": 60}
        desk.browser.send("office_exam_add", desk.term, **exam)
    assert [model.objects.count() for model in (Note, Document, Exam)] == [1, 1, 1]


def test_deleting_answers_deletes_the_ratings_given_at_the_end_of_term(clinic, desk):
    student = desk.student()
    questionnaire = answered(clinic, student.examinee).questionnaire
    desk.term.feedback_asked = True
    give_feedback(student, desk.term, {Accommodation.objects.get(code="slides"): 1})
    delete_answers(questionnaire, by=None)
    assert not student.feedback.exists()
