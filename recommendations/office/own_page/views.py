"""What a student's link opens: their plan, which courses are told, their exams, their feedback."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from recommendations.office.by_link import by_link
from recommendations.office.letters import paper, sending
from recommendations.office.letters.issuing import lines_for
from recommendations.office.models import Office
from recommendations.office.own_page.forms import FeedbackForm
from recommendations.office.plans import services as plans
from recommendations.office.plans.models import Plan
from recommendations.office.students.models import Student
from recommendations.office.students.news import STUDENT_LINK
from recommendations.office.students.overview import TermOverview, overview_of
from recommendations.office.words import words
from recommendations.questionnaire.models import Questionnaire
from recommendations.questionnaire.ranking import top_supports
from recommendations.questionnaire.services import questionnaire_of, way_into
from records.audit import log as audit
from records.pdf import turn_to_print
from records.wording import LANGUAGES, Language, speaking


@by_link(STUDENT_LINK, Student)
def own_page(request: HttpRequest, student: Student, token: str) -> HttpResponse:
    terms = [each for each in overview_of(student) if each.plan]
    if request.method == "POST":
        return _act(request, student, terms)
    audit.record(None, "student.read", student)
    language, office = student.language, Office.objects.get()
    said = words(language)
    saved = {"choice": "choice_saved", "feedback": "feedback_saved"}.get(
        request.GET.get("saved", "")
    )
    context = {
        "student": student,
        "token": token,
        "language": language,
        "languages": LANGUAGES,
        "office": office.public_name,
        "contact": office.public_contact,
        "is_demonstration": student.organisation.is_demonstration,
        "words": said["instructor"] | said["student"],
        "saved": said["student"].get(saved or ""),
        "questionnaire": _questionnaire(student),
        "suggestions": student.is_ranked and top_supports(student.examinee, language=language),
        "terms": [_shown(student, each, each.plan) for each in terms if each.plan],
    }
    with speaking(language):
        return render(request, "recommendations/office/own_page/page.html", context)


@by_link(STUDENT_LINK, Student)
@turn_to_print()
def own_letters(request: HttpRequest, student: Student, token: str) -> HttpResponseBase:
    current = sending.live_letters().filter(enrolment__student=student, state="current")
    letters = sending.read(current, by=None)
    return paper.pdf_response(letters) if letters else redirect(STUDENT_LINK, token)


def _act(request: HttpRequest, student: Student, terms: list[TermOverview]) -> HttpResponse:
    sent, here = request.POST, request.path
    if sent.get("language") in Language.values:
        Student.objects.filter(pk=student.pk).update(language=sent["language"])
    if "questionnaire" in sent and (questionnaire := _questionnaire(student)):
        if not questionnaire.agreed_at:
            Questionnaire.objects.filter(pk=questionnaire.pk).update(language=student.language)
        return redirect(way_into(questionnaire))
    for each in terms:
        if sent.get("choice") == str(each.term.pk) and each.holds:
            told, shown = (
                [one.pk for one in each.enrolments if str(one.pk) in sent.getlist(name)]
                for name in ("tell", "shown")
            )
            plans.choose_courses(student, each.term, told, among=shown)
            return redirect(f"{here}?saved=choice")
        if sent.get("feedback") == str(each.term.pk) and _takes_feedback(student, each):
            form = FeedbackForm(student, each.term, sent)
            if form.is_valid():
                plans.give_feedback(student, each.term, form.ratings())
                return redirect(f"{here}?saved=feedback")
    return redirect(here)


def _questionnaire(student: Student) -> Questionnaire | None:
    questionnaire = questionnaire_of(student.examinee)
    return questionnaire if questionnaire and not questionnaire.withdrawn_at else None


def _takes_feedback(student: Student, overview: TermOverview) -> bool:
    return overview.term.takes_feedback(student.organisation.today())


def _shown(student: Student, overview: TermOverview, plan: Plan) -> dict[str, Any]:
    language = student.language
    feedback = _takes_feedback(student, overview) and FeedbackForm(student, overview.term, None)
    return {
        "overview": overview,
        "ground": words(language)["grounds"].get(plan.ground),
        "grants": [(grant.name_in(language), grant.only_in) for grant in plan.grants.all()],
        "courses": [
            (each, lines_for(plan.grants.all(), each.course.code, language))
            for each in overview.enrolments
        ],
        "has_letters": any(each.letters.all() for each in overview.enrolments),
        "feedback": feedback if feedback and feedback.entries else None,
    }
