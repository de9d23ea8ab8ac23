"""Simulated people from whom the game, gaze and supports are calibrated."""

import random
from datetime import timedelta

from demo import gaze, school
from demo.accounts import english_test, member
from demo.questionnaire import fill_in
from demo.simulators.supports import simulate
from psychometrics.calibrations.approval import approve
from psychometrics.calibrations.making import start_calibration
from psychometrics.models import Calibration
from recommendations.models import Student
from recommendations.office.students.services import register_student
from recommendations.questionnaire.services import invite_to_questionnaire, questionnaire_test
from records.consent.by_link import consent_by_link
from records.consent.models import Purpose
from records.consent.texts import current_texts
from screening.diagnoses.services import record_diagnosis
from screening.models import Diagnosis

CLASSES = {
    "Assessed pupils A (simulated)": "Abel Bea Cato Dina Emil Fay Gus Hana Ivo Jia Kit Lena Milo",
    "Assessed pupils B (simulated)": "Nia Omar Pia Remy Sol Tess Ugo Vera Wim Xena Yara Zeki Ada",
}
GAP = 2.0  # between the two groups' mean abilities, in standard deviations
FORMER_STUDENTS = 30


def seed_class(name: str) -> None:
    """Children who played and read, of whom every second one was found to have dyslexia."""
    chance, staff = random.Random(name), member("staff")  # noqa: S311
    purposes = [Purpose.SCREENING, Purpose.CALIBRATION, Purpose.EYE_TRACKING, Purpose.RESEARCH]
    abilities = {}
    for number, given_name in enumerate(CLASSES[name].split()):
        child = school.register(given_name, chance, purposes, years=2)
        confirmed = number % 2
        abilities[child] = chance.gauss(0.3 - GAP * confirmed, 0.8)
        record_diagnosis(
            child,
            outcome=Diagnosis.Outcome.CONFIRMED if confirmed else Diagnosis.Outcome.EXCLUDED,
            assessed_on=staff.organisation.today(),
            source="A simulated assessment",
            by=member("diagnostician"),
        )
    school.play_as_group(name, abilities, chance)
    difficulties = {child: min(max(0.2 - level / 4, 0), 1) for child, level in abilities.items()}
    gaze.seed_recordings(difficulties, chance, by=staff)


def seed_former_students() -> None:
    adviser, text = member("adviser"), current_texts()[Purpose.CALIBRATION]
    for number, answers in enumerate(simulate(FORMER_STUDENTS, seed=3), 1):
        student = register_student(
            Student(
                name=f"Former student {number}",
                number=f"S{1000 + number}",
                need=Student.Need.READING,
                has_left=True,
            ),
            date_of_birth=adviser.organisation.today() - timedelta(days=8500 + 20 * number),
            by=adviser,
        )
        sheet = invite_to_questionnaire(student.examinee, by=adviser)
        consent_by_link(student.examinee, {text: True}, guardianship=None)
        fill_in(sheet, answers)


def calibrate() -> None:
    lead = member("lead")
    start_calibration(english_test("game"), {"device": "tablet"}, by=lead)
    start_calibration(gaze.demonstration_setup(by=member("staff")).test, {}, by=lead)
    start_calibration(questionnaire_test(lead.organisation), {}, by=lead)


def approve_for_trial() -> None:
    """The supports' stays a candidate, since the starter figures rest on far more students."""
    for calibration in Calibration.objects.filter(method__in=["game", "gaze"]):
        approve(calibration, clinical=False, by=member("lead"))
