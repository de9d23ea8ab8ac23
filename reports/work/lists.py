"""The full, paged lists: of examinees, of reports, and of each queue."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from records.examinees.services import by_external_id, find_examinees
from records.organisations.workplace import acting_as
from records.pages.access import MemberRequest, View, action, go_back, page
from records.pages.paging import page_of
from reports.reading import shared_with_office
from reports.work import errands
from reports.work.filters import (
    DraftFilters,
    ExamineeFilters,
    Filters,
    ReportFilters,
    SignedFilters,
)
from reports.work.models import Errand
from reports.work.queues import Queue, report_line
from reports.work.signing import report_rows


@page("cases.read", form=True)
def examinees(request: MemberRequest) -> HttpResponse:
    # A search is posted, which keeps names out of URLs and so out of proxies' logs.
    words = request.POST.get("words", "").replace("\0", "").strip()[:200]
    asked = request.POST or request.GET
    narrowed = ExamineeFilters(asked, find_examinees(words), request.user, "pk")
    found = page_of(request, narrowed.found)
    # A short id is part of many others, which must not bury its owner.
    if found.number == 1 and (owner := by_external_id([words]).get(words)):
        others = [each for each in found.rows if each != owner]
        found.rows[:] = [*narrowed.found.filter(pk=owner.pk), *others]
    context = {"words": words, "filters": narrowed, "page": found}
    fragment = "HX-Request" in request.headers
    return render(request, f"records/{'examinee_rows' if fragment else 'examinees'}.html", context)


@page("cases.read")
def signed(request: MemberRequest) -> HttpResponse:
    reports = report_rows().filter(signed_at__isnull=False).order_by("-signed_at")
    narrowed = SignedFilters(request.GET, reports, request.user, "sitting__examinee")
    return _listing(request, narrowed, report_line, title="Signed reports")


@page("office.read")
def shared(request: MemberRequest) -> HttpResponse:
    """There is no filter by group, since the clinic's groups are not the office's to know."""
    with acting_as(request.user, "reports.read"):  # as when one of them is opened
        narrowed = ReportFilters(request.GET, shared_with_office(), request.user)
        return _listing(request, narrowed, report_line, title="Reports shared with the office")


@page("office.read")
def shared_report(request: MemberRequest, sitting: UUID) -> HttpResponse:
    """The office knows a referral only by its sitting."""
    with acting_as(request.user, "reports.read"):
        return redirect(get_object_or_404(shared_with_office(), sitting=sitting))


def queue_list(queue: Queue) -> View:
    @page(queue.permission)
    def view(request: MemberRequest) -> HttpResponse:
        kind = DraftFilters if queue.name == "drafts" else Filters
        narrowed = kind(request.GET, queue.rows(request.user), request.user, queue.examinee)
        return _listing(request, narrowed, queue.line, title=queue.title, queue=queue)

    return view


def ticking_off(kind: Errand.Kind) -> View:
    @action(errands.PERMISSION[kind])
    def view(request: MemberRequest) -> HttpResponse:
        try:
            ids = [UUID(each) for each in request.POST.getlist("ticked")]
        except ValueError:
            ids = []
        if done := errands.tick_off(kind, ids, by=request.user):
            messages.success(request, f"Taken off the list: {done}.")
        else:
            messages.error(request, "Tick at least one report first.")
        return go_back(request)

    return view


def _listing(request: MemberRequest, narrowed: Filters, line: Any, **context: Any) -> HttpResponse:
    found = page_of(request, narrowed.found)
    lines = [(row.pk, line(row)) for row in found.rows]
    context |= {"filters": narrowed, "page": found, "lines": lines}
    return render(request, "reports/work/list.html", context)
