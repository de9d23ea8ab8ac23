"""The study questionnaire, and the adviser's pages of its answers."""

from tests.access.rows import ADVISER, ANYONE, form, page
from tests.recommendations.supports.students import answered, invited, register_student, token_of

TABLE = {
    "questionnaire": form(ANYONE, "questionnaire_token"),
    "questionnaire_step": form(ANYONE, "questionnaire_token", "questionnaire_step"),
    "questionnaire_answers": page(ADVISER, "answered_questionnaire"),
    "questionnaire_delete": form(ADVISER, "answered_questionnaire", asked="on"),
}


def records(clinic, known):
    named = register_student(clinic, family_name="Quarrington")
    return {
        "questionnaire_token": token_of(invited(clinic)),
        "questionnaire_step": "start",
        "answered_questionnaire": answered(clinic, named).questionnaire,
    }
