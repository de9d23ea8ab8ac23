"""The recipient's side: the code, the report, and its PDF."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from records import files
from records.audit import log as audit
from records.links import services as links
from records.organisations.workplace import working_in
from records.pages.access import View
from records.pages.forms import FormPage
from records.wording import asked_for, speaking
from reports.delivery.links.codes import check_code
from reports.delivery.links.services import REPORT_LINK
from reports.delivery.words import WORDS
from reports.editions.document import document_of
from reports.editions.pdf import file_name, pdf_of
from reports.models import ReportLink

COOKIE = "report_pass"
PASS_SECONDS = 3600


class CodeForm(forms.Form):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.check_below = WORDS["not_opened"]
        self.fields["code"] = forms.CharField(
            label=WORDS["code"],
            help_text=WORDS["code_hint"],
            max_length=30,
            widget=forms.TextInput(attrs={"inputmode": "numeric", "autocomplete": "one-time-code"}),
        )


def by_link(view: Callable[[HttpRequest, ReportLink, str], HttpResponseBase]) -> View:
    """A view for whoever has an open link. It is given the address of the link's first page."""

    @login_not_required
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def guarded(request: HttpRequest, token: str) -> HttpResponseBase:
        found = links.find(REPORT_LINK, token)
        if found is None:
            return _closed(request)
        with working_in(found.organisation):
            known = ReportLink.objects.select_related("report__sitting__examinee")
            link = known.filter(pk=found.subject_id).first()
            if link is None or link.end():
                return _closed(request, link)
            with speaking(*asked_for(request, link.language)):
                return view(request, link, reverse(REPORT_LINK, args=[token]))

    return guarded


@by_link
def read(request: HttpRequest, link: ReportLink, home: str) -> HttpResponse:
    if "leave" in request.POST:
        response = redirect(home)
        response.delete_cookie(COOKIE, path=home)
        return response
    context = {"link": link, "words": WORDS, "sender": link.organisation.name}
    if not _has_pass(request, link):
        return _ask_code(request, link, home, context)
    _note(link, "opened")
    context |= {"document": document_of(link.report)[link.audience], "pdf": f"{home}pdf/"}
    with speaking(link.language):
        return render(request, "reports/delivery/read.html", context)


@by_link
def download(request: HttpRequest, link: ReportLink, home: str) -> HttpResponseBase:
    if not _has_pass(request, link):
        return redirect(home)
    pdf = pdf_of(link.report, link.audience)
    _note(link, "downloaded")
    return files.printout(pdf, name=file_name(link.report, link.audience))


def _ask_code(
    request: HttpRequest, link: ReportLink, home: str, context: dict[str, Any]
) -> HttpResponse:
    def admit(values: dict[str, Any]) -> HttpResponse:
        check_code(link, values["code"])
        response = redirect(home)
        # Its path keeps the passes to two children's reports apart.
        response.set_signed_cookie(
            COOKIE,
            str(link.pk),
            path=home,
            httponly=True,
            samesite="Lax",
            secure=settings.SESSION_COOKIE_SECURE,
        )
        return response

    page = FormPage(
        WORDS["title"], WORDS["open"], lead=WORDS["lead"], template="components/family_page.html"
    )
    return page.respond(request, CodeForm(request.POST or None), admit, context=context)


def _has_pass(request: HttpRequest, link: ReportLink) -> bool:
    return request.get_signed_cookie(COOKIE, default=None, max_age=PASS_SECONDS) == str(link.pk)


def _note(link: ReportLink, event: str) -> None:
    audit.record(None, f"report_link.{event}", link)
    first_time = ReportLink.objects.filter(pk=link.pk, **{f"{event}_at": None})
    first_time.update(**{f"{event}_at": timezone.now()})


def _closed(request: HttpRequest, link: ReportLink | None = None) -> HttpResponse:
    """It gives no reason but a lock: a barred guardian must not learn of the bar from here."""
    locked = link is not None and link.closed_because == ReportLink.End.LOCKED
    with speaking(*asked_for(request, link.language if link else "")):
        said = {"closed_title": WORDS["locked_title"], "closed": WORDS["locked"]} if locked else {}
        words = WORDS.now() | said
        return render(request, "components/family_closed.html", {"words": words}, status=410)
