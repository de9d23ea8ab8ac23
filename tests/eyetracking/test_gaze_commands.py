"""`calibrate gaze` and `score`, on simulated readers' files."""

import csv
import io
import json
from dataclasses import replace

import pytest
from django.core.management import CommandError

from demo.simulators.gaze import Tracker, simulate_reading
from demo.simulators.idle_gaze import with_idle
from eyetracking.engine.analysis import between
from eyetracking.engine.risk import paper
from psychometrics.engine.model_file import dump, load
from tests.commands import run
from tests.samples import as_table


def score(folder, table, model="model"):
    (folder / "new.csv").write_text(table)
    return list(csv.DictReader(io.StringIO(run("score", folder / model, folder / "new.csv"))))


def write(folder, name, gaze, change=lambda trial: trial):
    (folder / name).write_text(as_table(replace(gaze, trials=(change(gaze.trials[0]),))))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A model of 24 people. The first has two recordings, and two more people are unusable."""
    folder = tmp_path_factory.mktemp("gaze")
    rows = ["file,person,sex,age,text,at_risk"]
    for seed in range(24):
        write(folder, f"{seed}.csv", simulate_reading(seed=seed, difficulty=0.8 * (seed % 2)))
        rows.append(f"{seed}.csv,reader{seed},{'fm'[seed // 12]},9.5,The boat,{seed % 2}")
    fluent = simulate_reading(seed=100)
    write(folder, "fluent.csv", fluent)
    write(folder, "short.csv", fluent, lambda trial: between(trial, 0, 3))
    write(folder, "slow.csv", simulate_reading(seed=101, difficulty=0.8))
    write(folder, "30hz.csv", simulate_reading(seed=102, tracker=Tracker(30)))
    rows += ["fluent.csv,reader0,f,9.5,,no", "short.csv,a,f,9,,no", "30hz.csv,b,f,9,,yes"]
    (folder / "table.csv").write_text("\n".join(rows))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paper, "TREES", 2)
        arguments = folder / "table.csv", "--out", folder / "model", "--language", "en"
        (folder / "evidence").write_text(run("calibrate", "gaze", *arguments))
    return folder


def test_the_evidence_counts_people_and_shows_the_papers_table(folder):
    evidence = json.loads((folder / "evidence").read_text())
    assert (evidence["sample"]["used"], evidence["folds"], evidence["left_out"]) == (24, 24, 2)
    assert evidence["held_out"]["auc"] > 0.95
    assert len({(row["feature"], row["classifier"]) for row in evidence["paper"]}) == 5 * 4
    assert set(evidence["groups"]["sex"]) == {"female", "male"}
    fixation = evidence["differences"][0]
    assert fixation["positive"] > fixation["negative"]
    assert fixation["p"] < 0.001
    assert not evidence["passes_floors"]


def test_the_model_file_keeps_no_training_rows(folder):
    content = (folder / "model").read_bytes()
    assert b"reader" not in content
    assert load(content).arrays == {}
    assert set(load(content).header) == {"scope", "weights", "intercept", "threshold"}


def test_new_readers_are_scored_in_order_whatever_idle_gaze_surrounds_them(folder):
    def pad(trial):
        return with_idle(trial, "noisy", before=20, after=20, size=2, seed=0)

    write(folder, "idle.csv", simulate_reading(seed=100), pad)
    slow, fluent, idle = score(folder, "file\nslow.csv\nfluent.csv\nidle.csv\n")
    assert (slow["person"], slow["at_risk"], fluent["at_risk"]) == ("1", "true", "false")
    assert idle == fluent | {"person": "3"}


@pytest.mark.parametrize(
    ("row", "note"),
    [
        ("absent.csv,,,", "cannot be read"),
        ("table.csv,,,", "table.csv was not used"),
        (",,,9", "names no file"),
        ("short.csv,,,", "5 s are needed"),
        ("30hz.csv,,,", "Its rate is 30 Hz, and the model is for 60 Hz."),
        ("fluent.csv,The mill,,", 'the model is for "The boat"'),
        ("fluent.csv,,Spanish,", 'Its language is "es"'),
        ("fluent.csv,,,10", "ages 9 to 9"),
    ],
)
def test_what_cannot_be_scored_gets_a_note_and_the_rest_go_on(folder, row, note):
    noted, scored = score(folder, f"file,text,language,age\n{row}\nslow.csv,the boat,English,9.9")
    assert (noted["probability"], noted["at_risk"], scored["at_risk"]) == ("", "", "true")
    assert note in noted["note"]


def test_a_persons_recordings_make_one_row(folder):
    (row,) = score(folder, "file,person\nslow.csv,ana\nshort.csv,ana\n1.csv,ana\n")
    assert (row["person"], row["at_risk"]) == ("ana", "true")
    assert "short.csv was not used" in row["note"]


def test_another_trackers_format_and_a_damaged_model(folder):
    model = load((folder / "model").read_bytes())
    other = model.header | {"scope": model.header["scope"] | {"format": "Gazepoint"}}
    (folder / "other").write_bytes(dump(replace(model, header=other)))
    assert 'the model is for "Gazepoint"' in score(folder, "file\nslow.csv", "other")[0]["note"]
    (folder / "other").write_bytes(dump(replace(model, header=other | {"weights": [1]})))
    with pytest.raises(CommandError, match="gaze model is damaged"):
        score(folder, "file\nslow.csv", "other")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("file,person\n0.csv,a", 'needs a column "at_risk"'),
        ("file,at_risk\n0.csv,perhaps", r'row 2, column B .*"perhaps" is not yes or no'),
        ("file,person,at_risk\n0.csv,a,yes\n1.csv,a,no", r"row 3.*differs from row 2"),
        ("file,at_risk\n0.csv,yes\nabsent.csv,no", r"bad\.csv, row 3: absent\.csv"),
        ("file,at_risk\n0.csv,yes\n1.csv,no", "too few"),
        ("file,at_risk\nshort.csv,yes", "none of its recordings"),
    ],
)
def test_a_bad_table_is_refused_with_its_row_and_cause(folder, table, message):
    (folder / "bad.csv").write_text(table)
    with pytest.raises(CommandError, match=message):
        run("calibrate", "gaze", folder / "bad.csv", "--out", folder / "unwritten")
