import re
import shutil
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from demo import colour
from psychometrics import floors
from psychometrics.calibrations.provenance import Provenance
from psychometrics.calibrations.standing import model_checks
from psychometrics.engine.battery import scoring
from psychometrics.engine.game import plays
from psychometrics.methods import method_named
from records.examinees.services import add_outside_score
from records.wording import speaking
from reports.editing.services import set_override
from reports.editions.document import document_of
from reports.language.words import explained
from reports.services import start_correction
from tests import simulation
from tests.clinic import LAST_YEAR
from tests.eyetracking.recorded import LAYOUT, a_reading, a_setup, reader, recorded
from tests.recommendations.supports.students import answered, register_student
from tests.reports import catalogue
from tests.reports.reading import draft, in_languages, versions
from tests.visiting import run_jobs, text_of

COMPILED = catalogue.entries(catalogue.SOURCE.with_suffix(".mo").read_bytes())
ENGLISH = re.compile(r"\b(the|of|and|is|was|not|with|to|it|for|on|in|by|this|than|or)\b", re.I)
UNKNOWN = "consta en el expediente"


def assert_spanish(text):
    assert not ENGLISH.search(text), text[max(ENGLISH.search(text).start() - 80, 0) :][:200]
    assert not re.search(r"\d\.\d\d?\b", text)
    assert UNKNOWN not in text


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
def test_the_compiled_catalogue_matches_its_source():
    fresh = catalogue.entries(catalogue.freshly_compiled())
    assert fresh | {"": ""} == COMPILED | {"": ""}


def test_the_catalogue_holds_just_what_a_report_can_print():
    have = {key[0] if isinstance(key, tuple) else key for key in COMPILED} - {""}
    assert have == set(catalogue.needed())
    for key, spanish in COMPILED.items():
        assert not key or not ENGLISH.search(re.sub(r"%\(\w+\)s", "", spanish)), spanish


def test_the_engines_sentences_are_recognised():
    model = simulation._model()
    model = method_named("battery").scorer(model).model
    foreign = np.zeros((4, len(model.columns)), dtype=bool)
    foreign[1, 0] = True
    ages, answers = np.array([3.5, 9, 9, 9]), np.array([99, 99, 2, 999])
    few = {"used": 5, "positive": 1, "negative": 4, "age_groups": {}}
    poor = {"r": 0.5, "auc": None, "error_includes_raters": True, "split_half": 0.61}
    origins = [Provenance(), Provenance(people="simulated")]
    origins += [Provenance(people="real", ratings="derived", ratings_note="notas")]
    sentences = [
        *scoring._notes(model, ages, answers, foreign, np.zeros(4, dtype=bool)),
        scoring._outside_ages(3, (7, 12)),
        plays.too_few(1),
        *(plays._note(*each, 7, 12) for each in [(9, 1, 1), (9, 32, 0), (np.nan, 32, 32)]),
        plays._note(15, 32, 32, 7, 12),
        floors.at_least("Reliability", 0.8, 0.85).shortfall,
        *(
            check.shortfall
            for method in ("battery", "game")
            for origin in origins
            for check in model_checks(
                method_named(method), origin, {"sample": few, "held_out": poor}
            )
            if not check.passed
        ),
    ]
    with speaking("es"):
        for sentence in sentences:
            assert sentence
            assert_spanish(explained(sentence))
        assert "(0,50) es inferior a 0,70" in " ".join(map(explained, sentences))
        assert UNKNOWN in explained("A reason that nobody has translated, and it is long.")


@pytest.mark.django_db
def test_a_spanish_report_has_no_english_left(clinic, games, game_model, plain_pdfs):
    child = reader(clinic)
    games.play(child, as_well=0.1)
    games.calibrate(game_model, clinical=False)
    recorded(clinic, a_reading(), child, setup=a_setup(clinic, layout=LAYOUT))
    steady = replace(colour.HELPED, noise=0.01, passages=0, gain=0.3)
    colour.sit_colour(child, reader=steady, by=clinic.staff)
    details = {"instrument": "PROLEC-R", "taken_on": LAST_YEAR, "percentile": 2.5}
    add_outside_score(child, **details, by=clinic.staff)
    clinic.put_to_use()
    clinic.sit(child, taken_on=date(2021, 3, 4))
    sitting = clinic.scored(child, level=1, taken_on=date(2022, 3, 4), first_language="fr")
    report = start_correction(clinic.sign(sitting), reason="Error", by=clinic.diagnostician)
    set_override(report, "moderate", reason="Cansancio", by=clinic.diagnostician)
    student = register_student(clinic)
    clinic.consent(student, {"screening": True})
    answered(clinic, student)
    others = [
        draft(clinic, examinee=student, age=22),
        clinic.sit(behaviour="random").reports,
        clinic.sit(hearing="uncorrected", vision="uncorrected").reports,
    ]
    run_jobs()

    pages = document_of(in_languages(clinic, report, "es", "es")).pages
    assert "Francés" in pages[0].html
    assert "<figure" in pages[0].html
    assert "<figure" not in pages[1].html
    assert not re.search(r'\b(x|cx|width)="\d+,\d', pages[0].html)
    for page in pages:
        # The map shows the English text that was read, under a name that somebody typed.
        text = text_of(re.sub(r"<text.*?</text>|<bdi>.*?</bdi>", "", page.html))
        assert_spanish(text.replace(child.recordings.get().sitting.test.name, ""))
        for words in ("4 de marzo de 2021", "amarillo", "uso experimental"):
            assert words in text
    for other in [others[0], others[1].get(), others[2].get()]:
        for text in versions(in_languages(clinic, other, "es", "es")):
            assert_spanish(text)
