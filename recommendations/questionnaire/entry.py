"""The student's pages, which their link opens with no account."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from recommendations.engine.supports.items import DIFFICULTIES, SUPPORTS
from recommendations.link_pages import closed
from recommendations.questionnaire import answering
from recommendations.questionnaire.forms import (
    CalibrationQuestion,
    HistoryForm,
    RatingsForm,
    SheetForm,
)
from recommendations.questionnaire.models import Questionnaire
from recommendations.questionnaire.services import QUESTIONNAIRE_LINK, lacks_guardians_consent
from recommendations.questionnaire.words import wording
from records.consent.by_link import consent_by_link
from records.consent.checks import allows, lock_case
from records.consent.models import Purpose
from records.consent.services import withdraw_consent
from records.links import services as links
from records.organisations.workplace import working_in
from records.wording import LANGUAGES, speaking


@dataclass(frozen=True)
class Visit:
    request: HttpRequest
    questionnaire: Questionnaire
    token: str

    @property
    def sent(self) -> Any:
        return self.request.POST if self.request.method == "POST" else None

    @property
    def words(self) -> dict[str, str]:
        name = self.questionnaire.organisation.name
        pages = wording(self.questionnaire.language)["pages"]
        return {key: text.replace("{organisation}", name) for key, text in pages.items()}

    def show(self, template: str, title: str, **context: Any) -> HttpResponse:
        context |= {
            "questionnaire": self.questionnaire,
            "organisation": self.questionnaire.organisation,
            "token": self.token,
            "languages": LANGUAGES,
            "words": self.words,
            "title": self.words[title],
        }
        return render(self.request, f"recommendations/questionnaire/{template}.html", context)

    def go_to(self, step: str = "") -> HttpResponse:
        """Without a step, to the first that is not done."""
        return redirect("questionnaire_step", self.token, step or _next_step(self.questionnaire))

    def save(self, form: SheetForm) -> HttpResponse | None:
        """Keep whatever is sound. A save in the background gets its whole response from here."""
        answering.save_answers(self.questionnaire, form.given())
        if "Saving-As-It-Goes" not in self.request.headers:
            return None
        return HttpResponse(status=400 if form.errors.keys() & self.request.POST.keys() else 204)


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def student_page(request: HttpRequest, token: str, step: str = "") -> HttpResponse:
    if step and step not in STEPS:
        raise Http404
    link = links.find(QUESTIONNAIRE_LINK, token)
    if link is None:
        return closed(request)
    changes = request.method == "POST"
    with working_in(link.organisation), transaction.atomic() if changes else nullcontext():
        sheets = Questionnaire.objects.select_related("examinee", "organisation")
        questionnaire = sheets.filter(pk=link.subject_id).first()
        if questionnaire and changes:
            lock_case(questionnaire.examinee)
            questionnaire.refresh_from_db()
        if (
            not questionnaire
            or questionnaire.withdrawn_at
            or lacks_guardians_consent(questionnaire.examinee)
        ):
            return closed(request)
        visit = Visit(request, questionnaire, token)
        if request.POST.get("language") in LANGUAGES:
            answering.choose_language(questionnaire, request.POST["language"])
            return visit.go_to(step)
        if not _is_open(step, questionnaire):
            return visit.go_to()
        with speaking(questionnaire.language):
            return STEPS[step](visit)


def _next_step(questionnaire: Questionnaire) -> str:
    if not questionnaire.agreed_at:
        return "start"
    if not answering.has_difficulties(questionnaire):
        return "difficulties"
    if not answering.round_is_over(questionnaire):
        return "supports"
    return "done" if questionnaire.finished_at else "about"


def _is_open(step: str, questionnaire: Questionnaire) -> bool:
    """Nothing is asked before the student agrees, and no needed step can be jumped."""
    reached = _next_step(questionnaire)
    if reached == "start" or step in ("", "done"):
        return step == reached
    return step != "about" or reached in ("about", "done")


def _start(visit: Visit) -> HttpResponse:
    if "agree" not in visit.request.POST:
        return visit.show("start", "title")
    answering.agree(visit.questionnaire, visit.words["agreement"])
    return visit.go_to()


def _difficulties(visit: Visit) -> HttpResponse:
    form = RatingsForm(visit.questionnaire, DIFFICULTIES, visit.sent, required=True)
    if saved := visit.save(form):
        return saved
    if form.is_valid():
        return visit.go_to()
    return visit.show("ratings", "difficulties", form=form, part=1)


def _supports(visit: Visit) -> HttpResponse:
    answered = [code for code in SUPPORTS if code in visit.request.POST]
    code = answered[0] if answered else answering.next_support(visit.questionnaire)
    if code is None:
        return visit.go_to()
    form = RatingsForm(visit.questionnaire, [code], visit.sent, required=True)
    if saved := visit.save(form):
        return saved
    if form.is_valid():
        return visit.go_to()
    rated = answering.supports_rated(visit.questionnaire)
    count = visit.words["rated_so_far"].format(rated=rated, needed=answering.ROUND)
    return visit.show("ratings", "support", form=form, part=2, count=count)


def _more(visit: Visit) -> HttpResponse:
    form = RatingsForm(visit.questionnaire, SUPPORTS, visit.sent, required=False)
    if saved := visit.save(form):
        return saved
    if form.is_valid():
        return visit.go_to()
    return visit.show("ratings", "more", form=form, optional=True)


def _about(visit: Visit) -> HttpResponse:
    questionnaire, examinee = visit.questionnaire, visit.questionnaire.examinee
    form = HistoryForm(questionnaire, visit.sent)
    if saved := visit.save(form):
        return saved
    asks = examinee.consents_alone and not allows(examinee, Purpose.CALIBRATION)
    consent = CalibrationQuestion(questionnaire.language, visit.sent) if asks else None
    if not form.is_valid() or (consent and not consent.is_valid()):
        return visit.show("about", "about", form=form, consent=consent, part=3)
    if consent and consent.answers():
        consent_by_link(examinee, consent.answers(), guardianship=None)
    answering.finish(questionnaire)
    return visit.go_to()


def _withdraw(visit: Visit) -> HttpResponse:
    examinee, wanted = visit.questionnaire.examinee, visit.request.POST.get("withdraw")
    if wanted == "answers":
        answering.delete_answers(visit.questionnaire, by=None)
        return visit.show("deleted", "deleted")
    if wanted == "calibration":
        withdraw_consent(examinee, [Purpose.CALIBRATION], asked_by=str(examinee), by=None)
        return visit.go_to("withdraw")
    return visit.show("withdraw", "withdraw", calibrates=allows(examinee, Purpose.CALIBRATION))


STEPS: dict[str, Callable[[Visit], HttpResponse]] = {
    "start": _start,
    "difficulties": _difficulties,
    "supports": _supports,
    "more": _more,
    "about": _about,
    "done": lambda visit: visit.show("done", "done"),
    "withdraw": _withdraw,
}
