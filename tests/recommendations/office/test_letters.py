import re
from datetime import timedelta

import pytest
from django.utils import timezone

from recommendations.models import Accommodation, Instructor, Letter, Office
from recommendations.office import mailing
from recommendations.office.catalogue.services import save_accommodation
from recommendations.office.letters import sending
from records.consent.rounds.asking import ask_by_email
from records.models import Job
from tests.classes import HARD_NAMES, make_class
from tests.recommendations.office.desk import BIO, acknowledge_all, send, token_in
from tests.visiting import Visitor, run_jobs, url

CHEM = "chem@uni.example"


def test_nothing_goes_out_until_the_student_chooses_and_then_only_that_courses_part(desk, mailbox):
    student = desk.student()
    bio, _ = desk.enrol(student), desk.enrol(student, "CHE110", CHEM)
    desk.plan(student, "extra-time", "slides", "T8", only_in={"slides": ["CHE110"]})
    send(desk)
    assert (mailbox.messages, Letter.objects.count()) == ([], 0)

    Visitor().send("own_page", desk.token(student), choice=desk.term.pk, tell=bio.pk)
    send(desk)
    (digest,) = mailbox.messages
    page = Visitor().read("instructor_page", token_in(digest))
    assert (digest["To"], "Allow 25% extra time" in page) == (BIO, True)
    assert not re.search("slides|concept maps|CHE110", page)


def test_one_digest_an_instructor_and_only_the_button_acknowledges(desk, mailbox):
    desk.with_letter("Zoë O'Neil-Nuñez <b>x</b>")
    desk.with_letter("李明", "BIO202")
    send(desk)
    send(desk)
    (digest,) = mailbox.messages
    token, scanner = token_in(digest), Visitor()
    scanner.head(url("instructor_page", token))
    page = scanner.get(url("instructor_page", token)).content.decode()
    scanner.post(url("instructor_page", token))
    assert "&lt;b&gt;x" in page
    assert sending.unacknowledged().count() == 2

    desk.with_letter("Late Comer")
    scanner.send("instructor_page", token, seen=re.findall(r'"seen" value="([^"]+)"', page))
    assert [str(each.enrolment.student) for each in sending.unacknowledged()] == ["Late Comer"]


@pytest.mark.parametrize("name", [" ".join(HARD_NAMES), 'Hill, "A" <b>x</b>', "=1+1"])
def test_any_name_is_plain_text_in_the_headers_of_e_mail(clinic, desk, mailbox, name):
    desk.with_letter()
    Office.objects.update(name=name)
    clinic.set_policies(name=name)
    group, _ = make_class(clinic, "Ann")
    ask_by_email(group, [], by=clinic.staff)
    send(desk)
    (digest,), (request,) = mailbox.to(BIO), mailbox.to("pat0@home.example")
    assert [each.display_name for each in digest["From"].addresses] == [name]
    assert request["Subject"].strip() == f"{name} asks for your answer"
    for message in (digest, request):
        assert (message.get_content_type(), name in message.get_content()) == ("text/plain", True)


def test_a_changed_plan_supersedes_only_the_letters_that_it_changes(desk):
    student = desk.with_letter()
    desk.enrol(student, "CHE110", CHEM)
    desk.tell(student)
    tokens = {address: desk.token(address) for address in (BIO, CHEM)}
    for token in tokens.values():
        acknowledge_all(token)
    desk.plan(student, "extra-time", "slides", only_in={"slides": ["CHE110"]})
    assert [each.instructor.email for each in sending.unacknowledged()] == [CHEM]
    assert "replaces the earlier one" in Visitor().read("instructor_page", tokens[CHEM])

    entry = Accommodation.objects.get(code="extra-time")
    entry.wording_en = "Give {amount}% more time."
    save_accommodation(entry, by=desk.adviser)
    assert sending.unsent().count() == 2
    assert "Give 25% more time." in Visitor().read("instructor_page", tokens[BIO])


@pytest.mark.parametrize("cause", ["choice", "drop", "instructor", "declined", "left", "lapse"])
def test_an_instructor_hears_when_a_letter_ends(desk, mailbox, set_clock, cause):
    student = desk.with_letter()
    desk.plan(student, until=desk.day(3))
    enrolment = student.enrolments.get()
    send(desk)
    Visitor().read("instructor_page", token_in(mailbox.to(BIO)[0]))
    if cause == "choice":
        desk.tell(student, "none")
    elif cause == "drop":
        desk.browser.send("office_drop", enrolment)
    elif cause == "instructor":
        desk.browser.send("office_course", enrolment.course, instructors=f"Lee, Jo <{CHEM}>")
    elif cause == "declined":
        desk.plan(student, status="declined", ground="not_wanted", message="As you asked.")
    elif cause == "left":
        details = {"name": student.name, "number": "S1", "language": "en", "need": "reading"}
        desk.browser.send("office_student_edit", student, **details, has_left="on")
    set_clock(timezone.now() + timedelta(days=4 if cause == "lapse" else 2))
    run_jobs()

    _, second = mailbox.to(BIO)
    page = Visitor().read("instructor_page", token_in(second))
    assert "no longer apply" in page
    assert "extra time" not in page
    assert len(mailbox.to(CHEM)) == (cause == "instructor")


def test_a_letter_taken_back_before_anyone_saw_it_leaves_no_trace(desk, mailbox):
    desk.tell(desk.with_letter(), "none")
    send(desk)
    assert (mailbox.messages, Letter.objects.count()) == ([], 0)


def test_reminders_come_weekly_until_the_letters_are_acknowledged(desk, mailbox, set_clock):
    desk.with_letter()
    send(desk)
    start, counts = timezone.now(), []
    for day in (6, 8, 10, 16, 24):
        set_clock(start + timedelta(days=day))
        run_jobs()
        counts.append(len(mailbox.messages))
        if day == 16:
            acknowledge_all(token_in(mailbox.messages[0]))
    assert counts == [1, 2, 2, 3, 3]
    assert mailbox.messages[-1]["Subject"].startswith("Reminder")


def test_a_refused_address_stops_nothing_and_its_correction_outlasts_the_file(desk, mailbox):
    student = desk.with_letter("Ana Ruiz", "ART100", "nobody@uni.example", email="nobody@x.example")
    desk.with_letter()
    send(desk)
    assert [each["To"] for each in mailbox.messages] == [BIO]
    home = desk.browser.read("office")
    assert "Correct each address. nobody@uni.example" in home
    assert "has not reached them. Ana Ruiz" in home
    assert "refused this address" in desk.browser.read("office_student", student)

    wrong = Instructor.objects.get(email="nobody@uni.example")
    desk.browser.send("office_instructor_edit", wrong, email="Art@uni.example")
    desk.enrol(student, "ART100", "nobody@uni.example")
    run_jobs()
    (digest,) = mailbox.to("art@uni.example")
    assert "Ana Ruiz" in Visitor().read("instructor_page", token_in(digest))
    assert not sending.unsent().exists()


def test_correcting_an_address_closes_its_links_and_can_join_two_records(desk):
    desk.with_letter()
    desk.with_letter("Ana Ruiz", "BIO202", "boi@uni.example")
    stray = desk.token("boi@uni.example")
    desk.browser.send(
        "office_instructor_edit", Instructor.objects.get(email="boi@uni.example"), email=BIO
    )
    assert Visitor().get(url("instructor_page", stray)).status_code == 410
    assert [each.instructor.email for each in sending.unsent()] == [BIO, BIO]


def test_a_job_that_is_cut_short_carries_on_and_sends_nothing_twice(
    desk, mailbox, monkeypatch, set_clock
):
    for number in range(3):
        desk.with_letter(f"Student {number}", f"C{number}", f"i{number}@uni.example")
    really_send = mailing._fault_in_sending

    def fail_once(connection, email):
        if len(mailbox.messages) == 2:
            monkeypatch.setattr(mailing, "_fault_in_sending", really_send)
            raise ConnectionResetError
        return really_send(connection, email)

    monkeypatch.setattr(mailing, "_fault_in_sending", fail_once)
    send(desk)
    assert len(mailbox.messages) == 2
    set_clock(timezone.now() + timedelta(minutes=1))
    send(desk)
    assert sorted(each["To"][:2] for each in mailbox.messages) == ["i0", "i1", "i2"]
    assert Job.objects.filter(kind=sending.send_letters.name).count() == 1


def test_without_a_mail_server_letters_are_printed_and_acknowledged_by_hand(desk):
    desk.with_letter()
    link = desk.browser.post(url("office_links")).content.decode().split(",")[-1]
    assert "Your support" in Visitor().read("own_page", link.split("/")[-2])
    assert "Waiting for their link" not in desk.browser.read("office")
    assert "No mail server is set up" in desk.browser.read("office_letters")
    assert "Allow 25% extra time" in desk.browser.send("office_letters_print")
    letter = sending.unacknowledged().get(is_news=False)
    desk.browser.send("office_instructor", letter.instructor, seen=letter.pk)
    assert "Up to date" in desk.browser.read("office_letters")
