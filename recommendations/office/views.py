"""The office's home page, and its totals."""

from collections import defaultdict
from io import StringIO

from django.http import HttpResponse
from django.shortcuts import render

from recommendations.office import queue, totals
from recommendations.office.downloads import csv_response
from recommendations.office.letters.sending import send_letters
from recommendations.office.models import Office
from recommendations.office.students.news import write_to_students
from recommendations.office.terms.models import Term
from records.audit import log as audit
from records.jobs import queueing as jobs
from records.pages.access import MemberRequest, page
from records.pages.paging import page_of
from records.tables import write_csv


@page("office.read")
def home(request: MemberRequest) -> HttpResponse:
    office = Office.objects.get()
    mailings = (jobs.unfinished(kind, office.pk) for kind in (send_letters, write_to_students))
    context = queue.work_queue() | {"failed": [job for job in mailings if job and job.failed]}
    return render(request, "recommendations/office/home.html", context)


@page("office.read")
def pile(request: MemberRequest) -> HttpResponse:
    piles = queue.piles()
    found = piles.get(request.GET.get("who", ""), piles["undecided"])
    context = {"pile": found, "page": page_of(request, found.students)}
    return render(request, "recommendations/office/pile.html", context)


@page("office.read")
def yearly_totals(request: MemberRequest) -> HttpResponse:
    office, years = Office.objects.get(), defaultdict(list)
    for term in Term.objects.order_by("starts_on"):
        years[totals.year_of(term.starts_on, office.year_starts)].append(term)
    this_year = totals.year_of(request.user.organisation.today(), office.year_starts)
    year = next((each for each in years if str(each) == request.GET.get("year")), this_year)
    terms = years.get(year, [])
    sections = totals.totals_for(terms)
    if "csv" in request.GET:
        audit.record(request.user, "totals.downloaded", office)
        stream = StringIO()
        rows = ((year, each.title, *row) for each in sections for row in each.rows.items())
        write_csv(stream, ["year", "section", "row", "value"], rows)
        return csv_response(stream.getvalue(), f"totals-{year}.csv")
    context = {"year": year, "years": sorted(years), "terms": terms, "sections": sections}
    return render(request, "recommendations/office/totals.html", context)
