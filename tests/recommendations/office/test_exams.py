from datetime import date, time

import pytest

from recommendations.models import Exam, Term
from recommendations.office.exams.clock import minutes_in, time_of_day
from recommendations.office.exams.reading import read_timetable
from recommendations.office.exams.seats import minutes_allowed
from records.tables import TableError
from tests.classes import HARD_NAMES
from tests.recommendations.office.desk import EXAMS, export, timetable


@pytest.mark.parametrize(
    "cell",
    ["14:30", "2:30 PM", "2.30p.m.", "14h30", "1430", "14:30:00", "0.6041667", "5/1/27 14:30"],
)
def test_times(cell):
    assert time_of_day(cell) == time(14, 30)


@pytest.mark.parametrize("cell", ["90", "90.0", "1:30", "01:30:00", "1h30", "1,5 horas", "90 min"])
def test_lengths(cell):
    assert minutes_in(cell, bare_hours=False) == 90


@pytest.mark.parametrize("cell", ["2:30", "25:00", "13 pm", "9:00 - 11:00", "9 to 11", "TBA", ""])
def test_a_doubtful_time_is_refused(cell):
    with pytest.raises(ValueError, match="Write it like"):
        time_of_day(cell)


def test_time_allowed_is_rounded_up_and_rest_is_earned_on_extra_time():
    cases = [(120, 25, 0), (50, 25, 0), (120, 25, 10), (100, 10, 0), (60, 0, 0)]
    assert [minutes_allowed(*case) for case in cases] == [150, 63, 175, 110, 60]


def test_end_times_clashes_and_lapsing_plans(desk):
    student, lapsing = desk.with_letter("=1+1"), desk.with_letter("Ana Ruiz")
    desk.enrol(student, "CHE110")
    desk.plan(student, "extra-time", "rest-breaks", "slides", only_in={"rest-breaks": ["BIO101"]})
    desk.plan(lapsing, until=desk.day(5))
    timetable(
        desk, ("bio 101", 9, "9:00", "2h"), ("CHE110", 9, "11:30", 60), ("LAW1", 9, "9:00", 60)
    )
    assert export(desk, "student", "end", "clashes_with", "may_tell_instructor") == [
        ("'=1+1", "11:55", "CHE110", "true"),
        ("'=1+1", "12:45", "BIO101", "false"),
    ]
    page = desk.browser.read("office_exam", Exam.objects.get(code="BIO101"))
    assert "Ana Ruiz Nothing, unless the plan is extended The plan lapses first" in page
    assert "slides" not in page


def test_any_name_is_plain_text_in_the_list(desk):
    name = " ".join(reversed(HARD_NAMES))
    desk.with_letter(name)
    timetable(desk, ("BIO101", 9, "9:00", 60))
    assert export(desk, "student") == [(f"'{name}",)]


def test_late_changes_are_marked_until_the_next_export(desk):
    changed, dropped, _ = (desk.with_letter(name) for name in ("Changed", "Dropped", "Same"))
    timetable(desk, ("BIO101", 9, "9:00", 60))
    assert export(desk, "change") == [("",)] * 3
    desk.plan(changed, amounts={"extra-time": 50})
    desk.browser.send("office_drop", dropped.enrolments.get())
    desk.with_letter("New")
    assert "3 late changes" in desk.browser.read("office")

    def late():
        return export(desk, "student", "end", "change", name="office_exams_changes")

    assert late() == [
        ("Changed", "10:30", "changed"),
        ("Dropped", "", "removed"),
        ("New", "10:15", "new"),
    ]
    assert "changes nothing" in timetable(desk, ("BIO101", 9, "9:00", 60))
    assert late() == []
    assert "Moved or changed 1" in timetable(desk, ("BIO101", 10, "9:00", 60))
    assert [row[2] for row in late()] == ["changed"] * 3
    assert "Cancelled 1" in timetable(desk, ("LAW100", 10, "9:00", 60))
    assert [row[2] for row in late()] == ["removed"] * 3


def test_doubts_are_named_and_other_courses_faults_stop_nothing(desk):
    desk.with_letter()
    assert "makes it 2 minutes long" in timetable(desk, ("BIO101", 9, "9:00", 2))
    assert "outside the term" in timetable(desk, ("BIO101", 99, "9:00", 60))
    assert not Exam.objects.exists()
    Term.objects.update(starts_on="2040-01-01", ends_on="2040-06-30")
    text = "module;date;start time;end time\nBIO101;03/04/2040;9:00;11:00\nLAW1;TBA;;"
    assert "could be 3 April 2040 or 4 March 2040" in desk.upload(EXAMS, text)
    assert 'Row 3: "TBA" is not a date' in desk.upload(EXAMS, text, order="month-first")
    exam = Exam.objects.get()
    assert (exam.day.month, exam.minutes) == (3, 120)


def test_shared_and_cancelled_exams_and_a_length_at_odds_with_the_end(tmp_path):
    def read(*rows):
        path = tmp_path / "exams.csv"
        path.write_text("\n".join(["Module,Date,Start,End,Duration,Status", *rows]))
        term = Term(starts_on=date(2040, 1, 1), ends_on=date(2040, 6, 30))
        return [slot.code for slot in read_timetable(path, path.name, term, {"B2"})[0]]

    rows = ("B1 / B2,2040-05-01,9:00,11:00,2h,", "B3,2040-05-01,9:00,11:00,2h,Cancelled")
    assert read(*rows) == ["B1", "B2"]
    with pytest.raises(TableError, match="120 minutes after the start"):
        read("B1/B2,2040-05-01,9:00,11:00,90,")


def test_the_exams_of_two_courses_never_become_one_courses(tmp_path):
    def read(ours, *courses):
        path = tmp_path / "exams.csv"
        rows = (f"{course},2040-05-01,9:00,2h" for course in courses)
        path.write_text("\n".join(["Subject,Course,Date,Start,Duration", *rows]))
        term = Term(starts_on=date(2040, 1, 1), ends_on=date(2040, 6, 30))
        return [slot.code for slot in read_timetable(path, path.name, term, {ours})[0]]

    assert read("LAWUN1", "LAW,UN1", "MUSIC,UN1") == ["LAWUN1", "MUSICUN1"]
    assert "LAW1" in read("LAW1", "LAW,1", "Greek,GR1", "German,GR1")
    with pytest.raises(TableError, match='"German GR1" has the same code as "Greek GR1" in row 2'):
        read("GR1", "Greek,GR1", "German,GR1")
