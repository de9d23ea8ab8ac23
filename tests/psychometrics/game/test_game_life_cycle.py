import csv
import io
import json

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError

from demo.simulators.game import simulate
from psychometrics.calibrations.making import import_model
from psychometrics.classifier.sample import draw_sample
from psychometrics.engine.model_file import load
from psychometrics.models import Calibration, Score
from psychometrics.samples import game as planning
from psychometrics.samples.services import confirm_sample
from records.errors import Refused
from records.models import Examinee
from screening.models import Diagnosis, Sample, Sitting, SubtestAnswers, TestVersion
from tests.commands import run
from tests.psychometrics.game.players import played_game, sit_game
from tests.visiting import Visitor, run_jobs, url

CHILDREN = simulate(60, seed=5, prevalence=0.4, ages=(7, 8))
ARCHIVE = {"kind": "game", "test_name": "An archive"}
HEADER = "Gender;Age;Clicks1;Hits1;Misses1;Dyslexia\n"
ROWS = ["Male;7;8;3;5;Yes\n", "Female;9;4;4;0;No\n", "Female;9;4;4;0;No\n", "Male;9;5;4;1;\n"]
NAMED = "person,Age,Clicks1,Hits1,Misses1,Dyslexia\na,9,8,3,5,yes\nb,9,4,4,0,yes\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The children's table, and the model and evidence that the command makes of it."""
    folder = tmp_path_factory.mktemp("game")
    CHILDREN.write(folder / "table.csv")
    origin = "--test", "Our game", "--language", "en", "--device", "tablet", "--people", "real"
    arguments = folder / "table.csv", "--out", folder / "model", "--sensitivity", 0.9, *origin
    (folder / "evidence").write_text(run("calibrate", "game", *arguments))
    return folder


def test_the_commands_calibrate_below_the_floors_and_score_in_order(folder, tmp_path):
    evidence = json.loads((folder / "evidence").read_text())
    assert evidence["held_out"]["auc"] > 0.7
    assert evidence["held_out"]["sensitivity"] >= 0.9
    assert not evidence["passes_floors"]
    assert b"child-" not in (folder / "model").read_bytes()
    simulate(30, seed=6, ages=(7, 9)).write(tmp_path / "new.csv")
    rows = list(csv.DictReader(io.StringIO(run("score", folder / "model", tmp_path / "new.csv"))))
    assert [row["person"] for row in rows] == [f"child-{number}" for number in range(1, 31)]
    assert {
        (row["at_risk"], bool(row["probability"]), "outside" in row["note"]) for row in rows
    } == {
        ("true", True, False),
        ("false", True, False),
        ("", False, True),
    }


def test_the_starter_prints_a_rank_and_its_warning(folder, capsys):
    header, *rows = csv.reader(io.StringIO(run("score", "starter-game", folder / "table.csv")))
    assert header == ["person", "follow_up_rank", "note"]
    assert max(float(row[1]) for row in rows) == 100
    assert "a low rank clears nobody" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("prevalence", "reason"), [(0, "one class only"), (0.1, "too few diagnoses")]
)
def test_the_command_refuses_a_sample_with_the_reason(tmp_path, prevalence, reason):
    simulate(60, prevalence=prevalence).write(tmp_path / "table.csv")
    with pytest.raises(CommandError, match=reason):
        run("calibrate", "game", tmp_path / "table.csv", "--out", tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_an_archive_is_imported_calibrated_reviewed_and_scored_on_its_device(clinic, folder):
    table = (folder / "table.csv").read_text()
    clinic.import_sample(table, **ARCHIVE)
    test, lead = TestVersion.objects.get(), Visitor(clinic.lead)
    start = f"{url('calibration_start')}?test={test.pk}"
    assert "Tablet (60 assessed)" in lead.get(start).content.decode()
    lead.post(start, {"device": "tablet", "sensitivity": 90, "seed": 0})
    run_jobs()
    calibration = Calibration.objects.get()
    stored, from_file = calibration.model_file, load((folder / "model").read_bytes())
    assert (stored.header, calibration.device) == (from_file.header, "tablet")
    page = lead.read("calibration", calibration)
    for words in (
        "Against the published model",
        "Errors by sex",
        "Learning curve",
        "fewer than 150",
    ):
        assert words in page

    clinic.put_to_use(calibration, clinical=False)
    printed = csv.DictReader(io.StringIO(run("score", folder / "model", folder / "table.csv")))
    scores = {
        each.sitting.examinee.external_id: each
        for each in Score.objects.select_related("sitting__examinee")
    }
    for row in printed:
        assert scores[row["person"]].value == pytest.approx(float(row["probability"]), abs=1e-5)
        assert (scores[row["person"]].range == "at_risk") == (row["at_risk"] == "true")
    assert scores["child-1"].details["skills"][0]["name"] == "Letters and their names"
    elsewhere = sit_game(test, clinic.register(), CHILDREN, 0, device="desktop")
    [result] = calibration.plugin.scorer(stored).score_sittings([elsewhere])
    assert (result.value, "another kind of device" in result.note) == (None, True)


def test_a_sample_has_each_assessed_and_consenting_child_once(clinic):
    game = played_game(clinic)
    corrected, unassessed, retracted, withdrawn = children = [clinic.register() for _ in range(4)]
    first, *_ = (sit_game(game, each, CHILDREN, 0) for each in (*children, corrected))
    for examinee in (corrected, retracted, withdrawn):
        clinic.diagnose(examinee, "confirmed")
    clinic.diagnose(corrected, "excluded")
    clinic.diagnose(retracted, "retracted")
    clinic.withdraw(withdrawn, "calibration")
    drawn = draw_sample(game)
    assert (drawn.sittings, drawn.positive) == ([first], [False])
    assert unassessed.sittings.exists()


def test_a_calibration_from_the_pages_is_refused_with_the_reason(clinic):
    clinic.test = played_game(clinic)
    job, calibration = clinic.calibrate(device="tablet")
    assert calibration is None
    assert "Nobody in the sample" in Visitor(clinic.lead).read("calibration_progress", job)


def test_an_archive_and_its_model_never_reach_a_played_game_even_under_its_name(clinic, folder):
    played_game(clinic)
    with pytest.raises(Refused, match="made from a table of results"):
        import_model((folder / "model").read_bytes(), by=clinic.lead)
    sample = clinic.import_sample(NAMED, kind="game", test_name="Our game")
    assert "must not be mixed" in sample.faults[0]


def test_rows_without_ids_join_nobody_and_are_imported_once_in_any_order(clinic):
    pupil = clinic.register(external_id="1")
    sample = clinic.upload(HEADER + "".join(ROWS), **ARCHIVE)
    assert "dyslexia confirmed 1 New: dyslexia excluded 2" in Visitor(clinic.lead).read(
        "sample", sample
    )
    assert not Sitting.objects.exists()
    for rows in (ROWS, ROWS[::-1]):
        assert clinic.import_sample(HEADER + "".join(rows), **ARCHIVE).imported_at
        assert [each.objects.count() for each in (Examinee, Sitting, Diagnosis)] == [5, 4, 3]
    answers = SubtestAnswers.objects.get(sitting__examinee__diagnoses__outcome="confirmed")
    assert (answers.subtest, answers.counts, answers.sitting.sex) == ("e01", [8, 3, 5], "male")
    assert not pupil.sittings.exists()


def test_a_label_never_replaces_a_diagnosis_even_one_recorded_meanwhile(clinic, monkeypatch):
    before, meanwhile = (clinic.register(external_id=each) for each in "ab")
    clinic.diagnose(before, "excluded")
    sample, plan_import = clinic.upload(NAMED, **ARCHIVE), planning.plan_import
    assert "Row 2: what is on record stands" in Visitor(clinic.lead).read("sample", sample)

    def overtaken(sample):
        plan = plan_import(sample)
        if not meanwhile.diagnoses.exists():
            clinic.diagnose(meanwhile, "excluded")
        return plan

    monkeypatch.setattr(planning, "plan_import", overtaken)
    confirm_sample(sample, by=clinic.lead)
    run_jobs()
    assert list(Diagnosis.objects.values_list("outcome", flat=True)) == ["excluded"] * 2
    assert Sitting.objects.count() == 2


def test_the_upload_page_needs_one_kind_of_device_and_shows_faults_by_row(clinic):
    def upload(device):
        file = ContentFile(NAMED.replace("4,4,0", "4,4,1").encode(), "game.csv")
        details = {"language": "en", "real_people": True, "legal_basis": "On paper"}
        return lead.send("sample_upload", **ARCHIVE, **details, device=device, responses_file=file)

    lead = Visitor(clinic.lead)
    assert "a desktop or for a tablet" in upload("other")
    upload("tablet")
    run_jobs()
    assert "game.csv, row 3, column C" in lead.read("sample", Sample.objects.get())
