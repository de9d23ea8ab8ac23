import csv
import io
import json
import re
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from demo.simulators import game, gaze, supports
from eyetracking.engine.analysis import between
from recommendations.models import Questionnaire
from recommendations.questionnaire.answering import delete_answers
from records.consent.texts import current_texts
from records.models import AuditEntry, Consent, Examinee
from records.rights.models import ResearchExport, ResearchFile
from reports.research import choosing, tables
from reports.research.services import ask_for_export
from screening.models import Diagnosis
from screening.sittings.models import Answer
from tests import simulation
from tests.commands import run
from tests.eyetracking.recorded import a_reading, a_setup, recorded
from tests.psychometrics.game.players import played_game, sit_game
from tests.recommendations.supports.students import HARD, answered
from tests.records.rights.asking import opened
from tests.records.rights.searching import unpacked
from tests.samples import few_trees
from tests.visiting import Visitor, run_jobs

PURPOSES = ("screening", "sharing", "eye_tracking", "research")


def exported(clinic):
    export = ask_for_export("A study", by=clinic.lead)
    run_jobs()
    return Visitor(clinic.lead).download("research_download", export)


def rows_of(files, name):
    return list(csv.DictReader(io.StringIO(files[name].decode())))


def test_it_holds_only_those_who_consent_and_nothing_that_names_them(clinic):
    person = clinic.register(purposes=PURPOSES, external_id="X-4417", history="Late talker")
    typed = {"spelling": [Answer("01", 0.0, 2.5, "answered", "my name is Ottilie")]}
    sitting = clinic.sit(person, answers=typed, age=9.4321, form="a", taken_on=timezone.localdate())
    clinic.test.items = ["spelling.01"]
    clinic.test.save()
    clinic.rate(sitting, 7)
    reading = a_reading()
    trial = replace(reading.trials[0], name="Ottilie", seconds=reading.trials[0].seconds + 1.7e9)
    recorded(clinic, replace(reading, trials=(trial,)), person)
    answered(clinic, person, HARD | {"comments": "Ottilie wrote this"})
    clinic.sit(answers=typed)
    no_gaze = clinic.register(purposes=PURPOSES)
    recorded(clinic, reading, no_gaze)
    clinic.withdraw(no_gaze, "eye_tracking")

    content = exported(clinic)

    files, text = opened(content), unpacked(content)
    ids = [person.pk.hex[:8], sitting.pk.hex[:8], clinic.diagnostician.pk.hex[:8], "member "]
    secrets = [*ids, "ottilie", "quarrington", "x-4417", "talker", "17000000"]
    assert [each for each in secrets if each in text] == []
    assert not re.search(r"\d{4}-\d\d-\d\d", text)
    (answers,), (rating,) = (rows_of(files, f"battery-1/{n}.csv") for n in ("responses", "ratings"))
    (tracked,), (sheet,) = (
        rows_of(files, "gaze-1/recordings.csv"),
        rows_of(files, "supports-1/answers.csv"),
    )
    assert list(answers.values())[1:] == ["9.25", "0", "2.5"]
    assert (rating["overall"], sheet["P1"]) == ("7", "5")
    assert answers["person"] == rating["person"] == tracked["person"] != sheet["person"]
    assert "Subtests and their items: spelling 1" in files["codebook.txt"].decode()
    assert answers["person"].lower() not in unpacked(exported(clinic))


def test_consent_is_checked_inside_the_job_and_at_download(clinic, monkeypatch, set_clock):
    leaver, lapser, late, stayer = (clinic.register(purposes=PURPOSES) for _ in range(4))
    clinic.consent(lapser, {"research": True}, valid_through=clinic.organisation.today())
    for each in (leaver, lapser, late, stayer):
        clinic.sit(each)
    write = tables.Tables.write

    def interrupted(self, chosen):
        clinic.withdraw(leaver, "research")
        return write(self, chosen)

    monkeypatch.setattr(tables.Tables, "write", interrupted)
    assert len(rows_of(opened(exported(clinic)), "battery-1/responses.csv")) == 3
    clinic.withdraw(late, "research")
    assert not ResearchFile.objects.exists()

    exported(clinic)
    set_clock(timezone.now() + timedelta(days=2))
    page = Visitor(clinic.lead).read("research_download", ResearchExport.objects.get(people=2))
    assert "may no longer be in it" in page
    assert not ResearchFile.objects.exists()


def test_a_download_is_logged_for_each_person_and_any_withdrawal_deletes_the_file(clinic):
    person, student = (clinic.register(purposes=PURPOSES) for _ in range(2))
    clinic.sit(person, answers={})
    answered(clinic, student, HARD)
    exported(clinic)
    logged = AuditEntry.objects.filter(action="research.downloaded").values_list("case", flat=True)
    assert sorted(logged) == sorted(["", person.reference, student.reference])
    for withdraw in (
        lambda: delete_answers(student.questionnaires.get(), by=None),
        lambda: clinic.withdraw(person, "eye_tracking"),
        lambda: clinic.withdraw(person, "screening"),
    ):
        exported(clinic)
        withdraw()
        assert not ResearchFile.objects.exists()


def test_an_archives_legal_basis_is_no_consent_to_research(clinic):
    clinic.import_sample("person,age,w.1,w.2\nb,9,1,0\n")
    assert choosing.sets() == []
    Visitor(clinic.lead).send("research_export", recipient="A study")
    run_jobs()
    assert "Nobody with results has consented" in Visitor(clinic.lead).read("research_export")


@pytest.mark.thorough
def test_calibrate_reads_every_table_by_the_codebooks_commands(clinic, tmp_path, monkeypatch):
    cohort = simulation.cohort(60, 6)
    clinic.import_sample(*simulation.as_files(cohort.responses, cohort.ratings))
    people, own = (
        list(Examinee.objects.order_by("external_id")),
        {"organisation": clinic.organisation},
    )
    today, texts = clinic.organisation.today(), current_texts()
    Consent.objects.bulk_create(
        Consent(
            **own,
            examinee=each,
            purpose=purpose,
            text=texts[purpose],
            decision="given",
            decided_on=today,
        )
        for each in people
        for purpose in ("research", "eye_tracking")
    )
    test, setup, plays = played_game(clinic), a_setup(clinic, format="simulated"), game.simulate(60)
    for number, (each, sheet) in enumerate(zip(people, supports.simulate(60, seed=1), strict=True)):
        outcome = ("excluded", "confirmed")[number % 2]
        Diagnosis.objects.create(
            **own, examinee=each, outcome=outcome, assessed_on=today, recorded_by=clinic.staff
        )
        sit_game(test, each, plays, number)
        now = timezone.now()
        Questionnaire.objects.create(
            **own,
            examinee=each,
            invited_by=clinic.adviser,
            expires_at=now,
            agreed_at=now,
            answers=sheet,
        )
        if number < 20:
            read = gaze.simulate_reading(seed=number, difficulty=0.8 * (number % 2))
            recorded(
                clinic, replace(read, trials=(between(read.trials[0], 0, 20),)), each, setup=setup
            )

    files = opened(exported(clinic))
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    evidence = {}
    for command in re.findall("lexiscope (calibrate .*)", files["codebook.txt"].decode()):
        with few_trees(4):
            evidence[command.split()[1]] = json.loads(run(*command.split()))

    used = {method: each["sample"]["used"] for method, each in evidence.items()}
    assert used == pytest.approx({"battery": 60, "game": 60, "gaze": 20, "supports": 60}, rel=0.1)
    assert evidence["battery"]["held_out"]["r"] > 0.5
    assert evidence["gaze"]["held_out"]["auc"] > 0.9
    order = [row["person"] for row in rows_of(files, "game-1/game.csv")]
    labels = [row["Dyslexia"] for row in rows_of(files, "game-1/game.csv")]
    assert order == sorted(order)
    assert labels not in (["no", "yes"] * 30, ["yes", "no"] * 30)
