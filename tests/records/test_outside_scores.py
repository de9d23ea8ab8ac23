"""Importing outside scores and history."""

import re
from datetime import UTC, date, datetime

import pytest
from django.core.files.base import ContentFile

from records.examinees.outside import importing
from records.models import Examinee, OutsideScore
from tests.visiting import Visitor, text_of, url

TABLE = """Assessments 2024
Student ID;First name;Test;Test date;Standard score;Percentile;History
00417;Zoë;TOWRE-2;25/04/2024;82;12th;Late to talk.
00417;;WISC-V;03/04/2024;;0,4;
00417;Max;CTOPP;03/04/2024;90;;
417;;CTOPP;03/04/2024;90;;
00417;;CTOPP;03/04/2024;900;;
00417;;towre-2;25/04/2024;83;;
""".encode("cp1252")


@pytest.fixture(autouse=True)
def after_the_tests_were_taken(set_clock):
    set_clock(datetime(2025, 1, 1, tzinfo=UTC))


def upload(visitor, table):
    return visitor.post(url("outside_upload"), {"file": ContentFile(table, "a.csv")}, follow=True)


def test_a_table_is_previewed_and_importing_it_twice_changes_nothing(clinic):
    zoe = clinic.register(given_name="Zoë", external_id="00417", history="Born early.")
    visitor = Visitor(clinic.diagnostician)
    shown = upload(visitor, TABLE).context
    assert [fault.row for fault in shown["plan"].wrong] == [5, 6, 7, 8]
    assert 'If it is "00417"' in shown["plan"].wrong[1].cause
    assert "Nothing was imported" in visitor.send("outside_import", shown["table"], seen="stale")
    assert not OutsideScore.objects.exists()
    visitor.send("outside_import", shown["table"], seen=shown["plan"].digest)
    assert list(
        zoe.outside_scores.values_list("instrument", "taken_on", "standard_score", "percentile")
    ) == [
        ("TOWRE-2", date(2024, 4, 25), 82, 12),
        ("WISC-V", date(2024, 4, 3), None, 0.4),
    ]
    zoe.refresh_from_db()
    assert zoe.history == "Born early.\n\nLate to talk."
    assert "There is nothing to import" in text_of(upload(visitor, TABLE))


def test_a_history_that_is_part_of_a_sentence_on_record_is_still_added(clinic):
    clinic.register(external_id="1", history="No dyslexia in the family.\r\nBorn  early.")
    table = b"ID,History\n1,dyslexia in the family\n1,Born early.\n1,\n"
    plan = upload(Visitor(clinic.diagnostician), table).context["plan"]
    assert [text for _, text in plan.histories] == ["dyslexia in the family"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,WISC,03/04/2024,25", "Day or month first?"),
        ("1,WISC,2024-04-03,<5", "is a bound, not a number. Only <1 and >99 can be kept."),
        ("1,WISC,2024-04-03,\N{LESS-THAN OR EQUAL TO}1", "row 2, column D"),
        ("1,WISC,2024-04-03,0.25\n1,WIAT,2024-04-03,>99", "keeps 25% as 0.25"),
        ("1,WISC,2024-04-03,0.25", "keeps 25% as 0.25"),
    ],
)
def test_a_doubtful_cell_is_named(clinic, row, message):
    table = f"Id,Instrument,Date,Percentile\n{row}".encode()
    assert message in text_of(upload(Visitor(clinic.staff), table))


def test_the_ends_of_a_percentile_table_stay_bounds(clinic):
    child, visitor = clinic.register(external_id="7"), Visitor(clinic.staff)
    shown_as = {"<1": "<1", "< 1st": "<1", "<0.1": "<1", "1": "1", "99": "99", ">99.9%": ">99"}
    shown_as["99.96"] = ">99"
    rows = [f"7,Test {n},2024-04-25,{typed}" for n, typed in enumerate(shown_as)]
    preview = upload(visitor, "\n".join(["Id,Instrument,Date,Percentile", *rows]).encode())
    visitor.send("outside_import", preview.context["table"], seen=preview.context["plan"].digest)
    for page in (text_of(preview), visitor.read("case", child)):
        assert re.findall(r"Test \d 25 Apr\w* 2024 (\S+)", page) == list(shown_as.values())


def test_what_is_typed_while_an_import_is_prepared_is_not_overwritten(clinic, monkeypatch):
    zoe, visitor = clinic.register(given_name="Zoë", external_id="00417"), Visitor(clinic.staff)
    shown = upload(visitor, TABLE).context
    meanwhile = Examinee.objects.filter(pk=zoe.pk).update
    monkeypatch.setattr(importing, "lock_cases", lambda ids: meanwhile(history="Born early."))
    visitor.send("outside_import", shown["table"], seen=shown["plan"].digest)
    zoe.refresh_from_db()
    assert (zoe.history, zoe.outside_scores.count()) == ("Born early.\n\nLate to talk.", 2)


def test_a_subtest_under_a_merged_cell_and_another_childs_name_are_wrong_rows(clinic):
    clinic.register(given_name="Zoë", family_name="Hart", external_id="7")
    table = (
        'Id,"Surname, forename",Test,Subtest,Date,Standard score\n'
        '7,"Hart, Zoë",TOWRE-2,Sight words,2024-04-25,82\n'
        '7,"Hart, Zoë",,Decoding,2024-04-25,75\n'
        '7,"Hart, Max",CTOPP,Elision,2024-04-25,90\n'
    )
    plan = upload(Visitor(clinic.staff), table.encode()).context["plan"]
    assert [score.instrument for score in plan.scores] == ["TOWRE-2 Sight words"]
    assert [fault.row for fault in plan.wrong] == [3, 4]
