"""The game, gaze, colour and the questionnaire in a report."""

from dataclasses import replace

import pytest

from demo import colour
from reports.editions.document import document_of
from tests.eyetracking.recorded import HARD, LAYOUT, a_reading, a_setup, reader, recorded
from tests.recommendations.supports.students import answered, register_student
from tests.visiting import Visitor, run_jobs, text_of, url

DISAGREEMENT = "Ask for an assessment, as the tests disagree"


def rated(clinic, examinee, overall, **context):
    sitting = clinic.sit(examinee, **context)
    clinic.rate(sitting, overall)
    return sitting


def draft_of(sitting):
    return text_of(document_of(sitting.reports.get())["professional"].html)


@pytest.mark.parametrize("clinical", [True, False])
def test_disagreement_is_stated_and_only_a_clinical_game_changes_the_advice(
    clinic, games, game_model, clinical
):
    child = clinic.register()
    games.play(child, as_well=0.1)
    games.calibrate(game_model, clinical=clinical)

    draft = draft_of(rated(clinic, child, 1))

    assert "risk of dyslexia is very low" in draft
    assert "This disagrees with the main result" in draft
    assert (DISAGREEMENT in draft) == clinical
    assert ("For trial use only" in draft) != clinical


def test_a_game_is_hidden_from_a_blind_rater_and_is_never_rated(clinic, games, game_model):
    child = clinic.register()
    played = games.play(child, as_well=0.1)
    games.calibrate(game_model, clinical=True)
    clinic.sit(child)
    rater = Visitor(clinic.diagnostician)

    assert "At risk" in Visitor(clinic.staff).read("case", child)
    assert "At risk" not in rater.read("case", child)
    assert rater.get(url("rate", played)).status_code == 404


def test_gaze_leaves_a_draft_with_its_consent_and_a_signed_report_stays(clinic):
    child = reader(clinic)
    recorded(clinic, a_reading(), child, setup=a_setup(clinic, layout=LAYOUT))
    run_jobs()
    signed, drafted = rated(clinic, child, 8), rated(clinic, child, 8)
    clinic.sign(signed)
    assert f"1: “ {HARD} ”" in draft_of(drafted)
    assert "No calibration is in use" in draft_of(drafted)

    clinic.withdraw(child, "eye_tracking")

    assert "Eye tracking" not in draft_of(drafted)
    assert f"1: “ {HARD} ”" in draft_of(signed)


@pytest.mark.parametrize("helped", [True, False])
def test_a_colour_is_advised_only_once_it_is_confirmed(clinic, helped):
    child = clinic.register()
    steady = replace(colour.HELPED, noise=0.01, passages=0, gain=0.3 * helped)
    colour.sit_colour(child, reader=steady, by=clinic.staff)

    draft = draft_of(rated(clinic, child, 8))

    assert "comfort setting, not a treatment" in draft
    assert ("Offer a yellow" in draft) == helped
    assert ("not clearly faster than white" in draft) != helped


def test_an_adults_report_ranks_supports_beside_the_advice(clinic):
    student = register_student(clinic)
    clinic.consent(student, {"screening": True})
    sitting = rated(clinic, student, 8, age=22)
    assert "Study supports to try first" not in draft_of(sitting)

    answered(clinic, student)

    draft = draft_of(sitting)
    assert draft.index("Accommodations") < draft.index("Study supports to try first")
    assert "Italian university students" in draft
