"""The commands that work on files, run as a researcher would run them."""

import csv
import json
import subprocess

import pytest

from demo.simulators.battery_pool import SUBSCALES
from tests.installation import tables
from tests.installation.harness import LEXISCOPE, PATIENCE, bare_environment
from tests.visiting import pages_of

pytestmark = pytest.mark.installation

CHILDREN = {"zoe": tables.STRUGGLING, "00417": tables.FLUENT, "max": tables.GUESSING}
FIGURES = [name + suffix for name in sorted(SUBSCALES) for suffix in ("", "_se")]


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Starts a command in an empty home, where it must leave nothing."""
    home = tmp_path_factory.mktemp("home")
    places = dict.fromkeys(["HOME", "TMPDIR", "XDG_DATA_HOME"], str(home))
    places["LEXISCOPE_LEDGER"] = str(home / "ledger")
    caches = dict.fromkeys(
        ["XDG_CACHE_HOME", "XDG_CONFIG_HOME"], str(tmp_path_factory.mktemp("caches"))
    )
    yield lambda *arguments: subprocess.Popen(
        [*LEXISCOPE, *map(str, arguments)],
        cwd=home,
        env=bare_environment() | places | caches,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert list(home.iterdir()) == []


@pytest.fixture(scope="module")
def lexiscope(start):
    def run(*arguments, succeeds=True):
        with start(*arguments) as process:
            output, errors = process.communicate(timeout=PATIENCE)
        assert (process.returncode == 0) == succeeds, errors
        assert "Traceback" not in errors
        return output, errors

    return run


@pytest.fixture(scope="module")
def cohort(tmp_path_factory):
    return tables.write_cohort(tmp_path_factory.mktemp("cohort"))


@pytest.fixture(scope="module")
def calibrated(lexiscope, cohort):
    """The model file, and what its command printed."""
    responses, ratings = cohort
    model = responses.with_name("battery.model")
    return model, *lexiscope(
        "calibrate", "battery", responses, "--ratings", ratings, "--out", model
    )


@pytest.fixture
def model(calibrated):
    return calibrated[0]


@pytest.fixture
def children(tmp_path):
    return tables.write_children(tmp_path / "children.csv", CHILDREN)


def test_calibrate_prints_evidence_as_json_and_progress_apart(calibrated):
    _, output, errors = calibrated

    evidence = json.loads(output)
    assert 0.8 < evidence["held_out"]["r"] < 0.95
    assert evidence["passes_floors"] is True
    assert "held-out" in errors
    assert "sim1-" not in output


def test_score_prints_a_row_a_person_in_order_and_its_caveat_apart(lexiscope, model, children):
    header, *rows = tables.read_rows(children)
    absent = ["absent", "9.5", *[""] * (len(header) - 2)]
    tables.write_rows(children, [header, *rows, absent])

    output, errors = lexiscope("score", model, children)
    assert "trial use only" in errors  # the model's origin was not stated
    table = csv.DictReader(output.splitlines())

    first = ["person", "overall", "overall_se", "range", "misfit", "misfit_reason"]
    assert table.fieldnames[: len(first + FIGURES)] == first + FIGURES
    struggling, fluent, guessing, absent = scored = list(table)
    assert [row["person"] for row in scored] == [*CHILDREN, "absent"]
    assert struggling["range"] in {"high", "very_high"}
    assert fluent["range"] in {"low", "very_low"}
    assert [row["misfit"] for row in scored] == ["false", "false", "true", ""]
    assert all(0 < float(struggling[name]) < 10 for name in FIGURES)
    assert {name for name, cell in guessing.items() if cell} == {
        "person",
        "misfit",
        "misfit_reason",
    }
    assert {name for name, cell in absent.items() if cell} == {"person", "note"}


def test_the_built_in_content_passes_its_checks(lexiscope):
    tests = json.loads(lexiscope("check_content")[0])

    assert sorted((each["test"], each["language"], each["sections"]) for each in tests) == [
        ("battery", "en", 9),
        ("colour", "en", 2),
        ("colour", "es", 2),
        ("game", "en", 32),
        ("game", "es", 32),
    ]
    assert not any(each["faults"] for each in tests)


def test_score_stops_quietly_when_its_reader_leaves(start, model, cohort):
    with start("score", model, cohort[0]) as process:
        process.stdout.close()
        errors = process.stderr.read()

    assert process.returncode != 0
    assert "Traceback" not in errors
    assert "BrokenPipe" not in errors


def test_equating_adds_items_and_keeps_the_old_scores(lexiscope, model, cohort, children, tmp_path):
    header, *rows = tables.read_rows(cohort[0])
    renamed = [name.replace("sounds.01", "sounds.new") for name in header]
    later = tables.write_rows(tmp_path / "later.csv", [renamed, *rows])
    equated = tmp_path / "equated.model"

    output, _ = lexiscope("calibrate", "battery", later, "--equate", model, "--out", equated)

    assert "sounds.new" in json.dumps(json.loads(output)["equating"])
    moved = ("--equate", model, "--out", tmp_path / "moved", "--cuts", *"1357")
    assert (
        "keeps the model's cuts"
        in lexiscope("calibrate", "battery", later, *moved, succeeds=False)[1]
    )
    before, after = (
        list(csv.DictReader(lexiscope("score", each, children)[0].splitlines()))[:2]
        for each in (model, equated)
    )
    assert [float(row["overall"]) for row in after] == pytest.approx(
        [float(row["overall"]) for row in before], abs=0.01
    )


def assert_one_message(printed, *words):
    output, errors = printed
    assert output == ""
    assert len(errors.splitlines()) == 1, errors
    assert [word for word in words if word not in errors] == [], errors


def test_a_rating_of_eleven_is_named_by_file_and_row(lexiscope, cohort, tmp_path):
    rows = tables.read_rows(cohort[1])
    rows[4][2] = "11"
    ratings, out = tables.write_rows(tmp_path / "wrong.csv", rows), tmp_path / "out.model"

    printed = lexiscope(
        "calibrate", "battery", cohort[0], "--ratings", ratings, "--out", out, succeeds=False
    )

    assert_one_message(printed, "wrong.csv", "row 5", "11")
    assert not out.exists()


def test_a_word_among_the_answers_is_named_by_file_and_row(lexiscope, model, children):
    rows = tables.read_rows(children)
    rows[2][2] = "banana"
    tables.write_rows(children, rows)

    printed = lexiscope("score", model, children, succeeds=False)

    assert_one_message(printed, "children.csv", "row 3", "banana")


def test_a_missing_input_is_named(lexiscope, model):
    assert_one_message(lexiscope("score", model, "gone.csv", succeeds=False), "gone.csv")


def test_a_table_given_as_the_model_is_named(lexiscope, cohort, children):
    printed = lexiscope("score", children, cohort[0], succeeds=False)

    assert_one_message(printed, "children.csv", "model")


@pytest.mark.thorough
def test_sample_reports_say_on_every_page_that_they_are_simulated(lexiscope, tmp_path):
    output, _ = lexiscope("sample_reports", tmp_path / "reports")

    paths = sorted((tmp_path / "reports").iterdir())
    assert sorted(output.splitlines()) == list(map(str, paths))
    reports = {path.stem: pages_of(path) for path in paths}
    assert "withdrawn" not in reports
    for name, pages in reports.items():
        spanish = name == "second-language-family"
        label = "Demostración, datos simulados" if spanish else "Demonstration, simulated data"
        assert all(label in page for page in pages), name
    assert "risk of dyslexia is" in reports["high-risk"][0]
    assert "reading lags well behind vocabulary" in reports["stealth"][0]
    assert "could not be interpreted" in reports["misfit"][0]
