import csv
import io
import json

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError

from demo.simulators.supports import simulate
from psychometrics.calibrations.making import start_calibration
from psychometrics.models import Calibration
from recommendations.engine.supports.items import DIFFICULTIES, ITEMS, SUPPORTS
from recommendations.method import fitting
from recommendations.questionnaire.answering import delete_answers
from recommendations.questionnaire.ranking import ranking_for
from recommendations.questionnaire.services import questionnaire_test, record_feedback
from records.consent.by_link import consent_by_link
from records.consent.texts import current_texts
from records.models import Job
from tests.commands import run
from tests.recommendations.supports.students import HARD, ROUND, answered
from tests.samples import write_sheets
from tests.visiting import Visitor, run_jobs


def scored(model, path):
    return list(csv.DictReader(io.StringIO(run("score", model, path))))


def test_each_odd_row_gets_a_note_and_the_rest_are_scored(tmp_path, capsys):
    sheets = [
        HARD | {"T1": 7},
        HARD | ROUND,
        {},
        dict.fromkeys(DIFFICULTIES, 5),
        HARD | {"P2": 2.5},
    ]
    wrong, good, empty, same, half = scored(
        "starter-supports", write_sheets(tmp_path / "a.csv", sheets)
    )

    assert list(good) == ["person", *SUPPORTS, "note"]
    assert (good["person"], good["T8"], good["S3"], good["note"]) == ("s1", "1.0000", "0.0000", "")
    assert 0.9 < float(good["T9"]) < 1
    assert wrong["T9"] == empty["T9"] == half["T9"] == ""
    assert 'T1 is "7"' in wrong["note"]
    assert 'P2 is "2.5"' in half["note"]
    assert empty["note"] == "There are no ratings."
    assert float(same["T9"]) > 0.8
    assert "Every answer is the same" in same["note"]
    assert "Italian university students" in capsys.readouterr().err


def test_a_sheet_without_a_person_is_not_taken_for_another(tmp_path):
    path = write_sheets(tmp_path / "a.csv", [HARD | {"person": "2"}, HARD | {"person": ""}])
    assert [row["person"] for row in scored("starter-supports", path)] == ["2", "row 3"]


def test_a_typed_file_scores_as_the_clean_one(tmp_path):
    (clean,) = scored("starter-supports", write_sheets(tmp_path / "clean.csv", [HARD | {"T8": 5}]))
    typed = tmp_path / "typed.csv"
    header = ["t 8", "S1", "S02", "S3", "Course", *reversed(DIFFICULTIES)]
    cells = ["5,0", "Don’t know", "Never tried", "No lo sé", "Law", *reversed(HARD.values())]
    typed.write_text(f"Answers\n{';'.join(header)}\n\n{';'.join(map(str, cells))}\n", "utf-8-sig")
    assert scored("starter-supports", typed) == [clean | {"person": "1"}]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        (ITEMS[1:], "no column for P1"),
        ([*ITEMS, "T18"], "no such item"),
        ([*ITEMS, "t01"], "repeats"),
    ],
)
def test_a_wrong_header_is_named(tmp_path, columns, cause):
    with pytest.raises(CommandError, match=cause):
        scored("starter-supports", write_sheets(tmp_path / "a.csv", [HARD], columns))


def test_an_awkward_sample_is_calibrated_searched_imported_and_shown(clinic, tmp_path, capsys):
    sheets = [sheet | {"S14": 5} for sheet in simulate(90, seed=1)]
    sheets[:2] = [sheets[0] | {"P3": 11}, dict.fromkeys(ITEMS, 2)]
    table = write_sheets(tmp_path / "a.csv", sheets, [*DIFFICULTIES, "S14", "S20"])
    model = tmp_path / "a.model"

    evidence = json.loads(run("calibrate", "supports", table, "--out", model, "--paper-search"))

    assert evidence["sample"]["used"] == 88
    assert list(evidence["paper_search"]["winners"]) == ["S20"]
    assert evidence["paper_search"]["winners"]["S20"]["always_useful"]["weighted_accuracy"] == 0.5
    progress = capsys.readouterr().err
    assert 'a.csv, row 2 is set aside. Out of range: P3 is "11"' in progress
    assert "1 of 1 supports" in progress
    (row,) = scored(model, write_sheets(tmp_path / "b.csv", [HARD]))
    assert 0.97 < float(row["S14"]) < 1
    page = Visitor(clinic.lead).send(
        "model_import", file=ContentFile(model.read_bytes(), "a.model")
    )
    for words in (
        "An answer is out of range: 1 (row 2)",
        "One answer throughout: 1 (row 3)",
        "Everyone who rated it finds it useful: A copy of the lesson slides",
        "Not searched. Everyone finds it useful: S14",
        "Always saying useful",
    ):
        assert words in page
    assert Calibration.objects.get().test == questionnaire_test(clinic.organisation)


def test_a_local_calibration_uses_only_those_who_still_consent_and_then_ranks(clinic, monkeypatch):
    lead, text = Visitor(clinic.lead), current_texts()["calibration"]
    short = [{item: sheet[item] for item in HARD | ROUND} for sheet in simulate(14, seed=1)]
    ways = [answered(clinic, answers=sheet) for sheet in short]
    students = [way.questionnaire.examinee for way in ways]
    test = questionnaire_test(clinic.organisation)
    job = start_calibration(test, {}, by=clinic.lead)
    run_jobs()
    assert "from 10 students" in Job.objects.get(pk=job.pk).message

    for student in students[2:]:
        consent_by_link(student, {text: True}, guardianship=None)
    for student in students:
        record_feedback(student, {"T2": 5})
    calibrate = fitting.calibrate

    def while_one_deletes(*args, **kwargs):
        delete_answers(ways[-1].questionnaire, by=None)
        return calibrate(*args, **kwargs)

    monkeypatch.setattr(fitting, "calibrate", while_one_deletes)
    start_calibration(test, {}, by=clinic.lead)
    run_jobs()

    calibration = Calibration.objects.get()
    assert {each.examinee for each in calibration.sample.all()} == set(students[2:-1])
    assert calibration.model_file.evidence["supports"]["T2"]["useful"] == 11
    assert ranking_for(students[0]).source == "Starter figures"
    lead.send("calibration_approve", calibration, use="trial")
    ranking = ranking_for(students[0])
    assert (ranking.source, "trial use only" in ranking.caveat) == ("Calibration 1", True)
    assert next(each for each in ranking.supports if each.code == "T2").general > 0.35
