"""The adviser's pages of a student's answers."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from recommendations.engine.supports.items import DIFFICULTIES, SUPPORTS
from recommendations.questionnaire.answering import delete_answers
from recommendations.questionnaire.forms import DeletionForm
from recommendations.questionnaire.models import Questionnaire
from recommendations.questionnaire.ranking import feedback_of, ranking_for
from recommendations.questionnaire.services import may_be_used
from recommendations.questionnaire.words import answer_name, item_name, wording
from records.audit import log as audit
from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage


@page("office.read")
def answers(request: MemberRequest, pk: UUID) -> HttpResponse:
    questionnaire = get_object_or_404(Questionnaire.objects.select_related("examinee"), pk=pk)
    audit.record(request.user, "questionnaire.read", questionnaire)
    context: dict[str, object] = {"questionnaire": questionnaire}
    if may_be_used(questionnaire):
        feedback = feedback_of(questionnaire.examinee)
        given, later = (
            {code: answer_name(answer) for code, answer in sheet.items()}
            for sheet in (questionnaire.answers, feedback)
        )
        context |= {
            "ranking": ranking_for(questionnaire.examinee),
            "difficulties": [(item_name(code), given.get(code)) for code in DIFFICULTIES],
            "supports": [
                (item_name(code), given.get(code), later.get(code))
                for code in SUPPORTS
                if code in given or code in later
            ],
            "has_feedback": bool(feedback),
            "own_words": [
                *[(q, questionnaire.history.get(name)) for name, q in wording()["history"].items()],
                (wording()["pages"]["comments"], questionnaire.comments),
            ],
        }
    return render(request, "recommendations/questionnaire/answers.html", context)


@page("office.manage", form=True)
def delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    questionnaire = get_object_or_404(Questionnaire, pk=pk)
    return FormPage(
        f"Delete the answers of {questionnaire.student_name}",
        "Delete the answers",
        lead="Their answers, comments and ratings of supports are deleted for good, and their "
        "link closes. Their support plans stay.",
        done="The answers are deleted.",
        back=questionnaire,
        final=True,
    ).respond(
        request,
        DeletionForm(request.POST or None),
        lambda _: delete_answers(questionnaire, by=request.user),
    )
