"""The study questionnaire, and the adviser's pages of its answers."""

from recommendations.questionnaire.services import invite_to_questionnaire
from tests.access.rows import ADVISER, ANYONE, form, page
from tests.recommendations.supports.students import answered, register_student, token_of

TABLE = {
    "questionnaire": form(ANYONE, "questionnaire_token"),
    "questionnaire_step": form(ANYONE, "questionnaire_token", "questionnaire_step"),
    "questionnaire_answers": page(ADVISER, "answered_questionnaire"),
    "questionnaire_delete": form(ADVISER, "answered_questionnaire", asked="on"),
}


def records(clinic, known):
    invited = invite_to_questionnaire(register_student(clinic), by=clinic.adviser)
    named = register_student(clinic, family_name="Quarrington")
    return {
        "questionnaire_token": token_of(invited),
        "questionnaire_step": "start",
        "answered_questionnaire": answered(clinic, named).questionnaire,
    }
