"""The report's page, and its buttons."""

from copy import copy
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils.functional import SimpleLazyObject

from records import files
from records.audit import log as audit
from records.consent.checks import allows
from records.consent.models import Purpose
from records.errors import Refused
from records.jobs import queueing as jobs
from records.members.roles import require
from records.models import Job, Member
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from reports import services
from reports.editing import services as editing
from reports.editing.forms import SigningForm
from reports.editions import pdf
from reports.editions.document import Document, Page, document_of
from reports.models import Audience, Report
from reports.reading import audiences_for, open_report


@page("reports.read", form=True)
def report_page(request: MemberRequest, pk: UUID) -> HttpResponse:
    if request.method == "POST":
        require(request.user, "reports.sign")
    # The job is read first, so that one which ends in between leaves a PDF to offer.
    job = jobs.unfinished(pdf.render_report, pk)
    member, report = request.user, open_report(request.user, pk)
    audit.record(member, "report.read", report)
    # A copy, since a refused signature leaves what was typed on the report that it was given.
    document = document_of(copy(report))
    initial = {name: getattr(report, name) for name in services.TYPED}
    form = SigningForm(request.POST or None, initial=initial)

    def submit(values: dict[str, Any]) -> None:
        signing, typed = "sign" in request.POST, {name: values[name] for name in services.TYPED}
        if signing and not values["confirmed"]:
            raise Refused("Tick this to sign.", field="confirmed")
        try:
            if signing:
                services.sign_report(report, seen=values["seen"], **typed, by=member)
            else:
                editing.save_comment(report, **typed, by=member)
        except Refused as refusal:
            if report.is_draft:
                raise
            # A colleague was first, so the page must now show what they signed.
            messages.error(request, str(refusal))
        else:
            messages.success(
                request, "The report is signed." if signing else "Your comment is saved."
            )

    def shown() -> dict[str, Any]:
        return _pdfs(member, document, job) | {
            "pages": _pages_for(member, document),
            "digest": document.digest,
            "contents": document.contents if report.is_draft else None,
            "latest": report.sitting.reports.exclude(state=Report.State.DRAFT)
            .order_by("version")
            .last(),
            "may_share": allows(report.examinee, Purpose.SHARING),
        }

    context: Any = SimpleLazyObject(shown)  # a signature that succeeds shows no page
    return FormPage("Report", "Sign", template="reports/report.html").respond(
        request, form, submit, then=report, context=context
    )


@action("cases.read")
def make_pdf(request: MemberRequest, pk: UUID) -> HttpResponse:
    report = open_report(request.user, pk)
    pdf.request_pdf(report, by=request.user)
    return _pdf_card(request, pk) if "HX-Request" in request.headers else redirect(report)


@page("reports.read", poll=True)
def pdf_progress(request: MemberRequest, pk: UUID) -> HttpResponse:
    return _pdf_card(request, pk)


def _pdf_card(request: MemberRequest, pk: UUID) -> HttpResponse:
    """Only this card is replaced, since reloading the page would lose a comment being typed."""
    job, report = jobs.unfinished(pdf.render_report, pk), open_report(request.user, pk)
    return render(request, "reports/pdf_card.html", _pdfs(request.user, document_of(report), job))


def _pdfs(member: Member, document: Document, job: Job | None) -> dict[str, Any]:
    report, pages = document.report, _pages_for(member, document)
    ready = all(pdf.kept_pdf(report, each) for each in pages)
    return {"report": report, "job": job, "pdf_ready": ready}


def _pages_for(member: Member, document: Document) -> list[Page]:
    return [document[audience] for audience in audiences_for(member)]


@page("reports.read")
def download(
    request: MemberRequest, pk: UUID, audience: str = Audience.PROFESSIONAL
) -> FileResponse:
    if audience not in audiences_for(request.user):
        raise PermissionDenied
    report = open_report(request.user, pk)
    edition = pdf.kept_pdf(report, document_of(report)[audience])
    if edition is None:
        raise Refused("There is no PDF of the report as it stands now.")
    audit.record(request.user, "report.downloaded", report)
    return files.download(edition.pdf, name=pdf.file_name(report, audience))


@action("reports.sign")
def correct(request: MemberRequest, pk: UUID) -> HttpResponse:
    return redirect(services.start_correction(open_report(request.user, pk), by=request.user))


@action("reports.sign")
def discard(request: MemberRequest, pk: UUID) -> HttpResponse:
    report = open_report(request.user, pk)
    services.discard_correction(report, by=request.user)
    messages.success(request, "The correction is discarded.")
    return redirect(report.examinee)


@action("reports.share")
def share(request: MemberRequest, pk: UUID, shared: bool) -> HttpResponse:
    report = open_report(request.user, pk)
    services.share_with_office(report, shared=shared, by=request.user)
    messages.success(request, f"The office can {'now' if shared else 'no longer'} read it.")
    return redirect(report)
