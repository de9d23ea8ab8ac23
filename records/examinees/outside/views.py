from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from records.errors import Refused
from records.examinees.outside import importing
from records.examinees.outside.reading import MAX_ROWS
from records.models import Roster
from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage, at_most
from records.roster.services import upload_roster
from records.roster.views import SHOWN, ask_order
from records.tables import AmbiguousDates, TableError


class UploadForm(forms.Form):
    file = forms.FileField(
        max_length=255,
        help_text=f"An Excel workbook or a CSV file, of up to {MAX_ROWS:,} rows.",
        validators=[at_most(20)],
    )


@page("cases.annotate", form=True)
def upload(request: MemberRequest) -> HttpResponse:
    return FormPage(
        "Import outside scores and history",
        "Preview",
        lead="Nothing is saved until you have seen the preview, and nothing on record is replaced.",
        back="examinees",
        template="records/outside_upload.html",
    ).respond(
        request,
        UploadForm(request.POST or None, request.FILES or None),
        lambda values: redirect(upload_roster(values["file"], of_scores=True, by=request.user)),
    )


@page("cases.annotate", form=True)
def preview(request: MemberRequest, pk: UUID) -> HttpResponse:
    table = get_object_or_404(Roster, pk=pk, of_scores=True)
    if not table.file:
        messages.info(request, "That file has been imported, or is over a day old. It is deleted.")
        return redirect("outside_upload")
    context: dict[str, Any] = {"table": table, "shown": f":{SHOWN}", "most": SHOWN}
    try:
        if seen := request.POST.get("seen"):
            return _confirm(request, table, seen)
        context["plan"] = importing.preview(table, by=request.user)
    except AmbiguousDates as doubt:
        return ask_order(request, table, doubt, back="examinees")
    except TableError as error:
        context["problems"] = error.problems
    return render(request, "records/outside_preview.html", context)


def _confirm(request: MemberRequest, table: Roster, seen: str) -> HttpResponse:
    try:
        plan = importing.confirm(table, seen=seen, by=request.user)
    except Refused as refusal:
        messages.error(request, f"{refusal} Check the preview again.")
        return redirect(table)
    added = f"Scores added: {len(plan.scores):,}. Histories added to: {len(plan.histories):,}."
    messages.success(request, f"{added} Wrong rows left out: {len(plan.wrong):,}.")
    return redirect("examinees")
