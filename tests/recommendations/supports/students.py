"""Students who answer the questionnaire."""

from datetime import date
from types import SimpleNamespace

from recommendations.engine.supports.items import DIFFICULTIES
from recommendations.questionnaire import answering
from recommendations.questionnaire.services import invite_to_questionnaire, way_into
from records.examinees.services import save_examinee
from records.models import Examinee

HARD = dict(zip(DIFFICULTIES, [5, 4, 4, 3, 4, 2, 3, 4, 4, 1, 5, 3], strict=True))
ROUND = {"T8": 5, "T14": 4, "S3": 1, "T1": 2, "S9": 3}


def register_student(clinic, **details):
    usual = {"given_name": "Ines", "family_name": "Marchetti", "date_of_birth": date(2001, 5, 4)}
    return save_examinee(Examinee(**usual | details), by=clinic.staff)


def invited(clinic, examinee=None):
    sheet = invite_to_questionnaire(examinee or register_student(clinic), by=clinic.adviser)
    return SimpleNamespace(questionnaire=sheet, link=way_into(sheet))


def answered(clinic, examinee=None, answers=HARD | ROUND):
    """The way in to a finished questionnaire."""
    way = invited(clinic, examinee)
    answering.agree(way.questionnaire, "The advisers see your answers.")
    answering.save_answers(way.questionnaire, answers)
    answering.finish(way.questionnaire)
    return way


def token_of(way):
    return way.link.split("/")[-2]
