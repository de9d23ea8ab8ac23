"""The pages on which a draft's languages, range and advice are changed."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from recommendations.engine import KINDS
from records.audit import log as audit
from records.errors import Refused
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from reports.contents.draft import Contents
from reports.editing import services
from reports.editing.forms import ItemActionForm, ItemForm, OptionsForm, OverrideForm
from reports.editions.document import result_context
from reports.models import Report
from reports.reading import open_draft, open_report


def _draft(request: MemberRequest, pk: UUID) -> Report:
    report = open_draft(request.user, pk)
    audit.record(request.user, "report.read", report)
    return report


@page("cases.annotate", form=True)
def options(request: MemberRequest, pk: UUID) -> HttpResponse:
    report = _draft(request, pk)
    form = OptionsForm.of(report, request.POST or None)
    lead = "The Spanish is model-written. What people typed is printed as they typed it."
    return FormPage(f"Language and paper for {report.examinee}", "Save", lead, back=report).respond(
        request, form, lambda values: services.set_options(report, **values, by=request.user)
    )


@page("reports.sign", form=True)
def override(request: MemberRequest, pk: UUID) -> HttpResponse:
    report = _draft(request, pk)
    contents = Contents(report)
    initial = {"range": report.override_range, "reason": report.override_reason}
    form = OverrideForm(request.POST or None, initial=initial)

    def submit(values: dict[str, Any]) -> None:
        services.set_override(report, values.pop("range"), **values, by=request.user)

    context = result_context(contents.conclusion) | {"report": report, "contents": contents}
    return FormPage(
        "Override the range",
        "Save the override",
        back=report,
        template="reports/editing/override.html",
    ).respond(request, form, submit, context=context)


@action("reports.sign")
def remove_override(request: MemberRequest, pk: UUID) -> HttpResponse:
    report = open_report(request.user, pk)
    services.remove_override(report, by=request.user)
    return redirect(report)


@page("reports.sign", form=True)
def advice(request: MemberRequest, pk: UUID) -> HttpResponse:
    report, form = _draft(request, pk), ItemActionForm(request.POST or None)
    fault = "Nothing was saved. Please try again." if form.errors else ""
    if form.is_valid():
        try:
            services.arrange_advice(report, **form.cleaned_data, by=request.user)
        except Refused as refusal:
            fault = str(refusal)
        else:
            return redirect("report_advice", pk)
    contents = Contents(report)
    context = {
        "report": report,
        "contents": contents,
        "fault": fault,
        "items": [(each, KINDS[each.kind]) for each in contents.advice(contents.languages[0])],
        "to_review": [(edit, contents.has_lapsed(edit)) for edit in contents.edits_to_review],
        "dropped": [edit for edit in contents.edits_in_force if edit.action == "dropped"],
    }
    return render(request, "reports/editing/advice.html", context)


@page("reports.sign", form=True)
def item(request: MemberRequest, pk: UUID) -> HttpResponse:
    """Reword an item, or add one. The address gives its place, since its rule tells a result."""
    report = _draft(request, pk)
    contents = Contents(report)
    items = contents.advice(contents.languages[0])
    if request.method == "POST":
        chosen = next((each for each in items if each.rule == request.POST.get("item")), None)
    else:
        chosen = {str(n): each for n, each in enumerate(items, 1)}.get(request.GET.get("place", ""))
    form = ItemForm(request.POST or None, contents, chosen)

    def submit(values: dict[str, Any]) -> None:
        seen, by = values["seen"], request.user
        if chosen:
            services.reword_advice(report, chosen.rule, form.words, seen=seen, by=by)
        else:
            services.add_advice(report, values["kind"], form.words, seen=seen, by=by)

    if chosen is None:
        gone = bool(request.POST.get("item"))
        verb, lead = "Add", "The item has left the draft, but you can add it." * gone
    elif chosen.required:
        verb, lead = "Add to the", f"{chosen.title}. {chosen.text}"
    else:
        verb, lead = "Reword", f"Why it is advised: {chosen.reason}"
    title, back = f"{verb} advice for {report.examinee}", reverse("report_advice", args=[pk])
    return FormPage(title, "Save the advice", lead, back=back).respond(request, form, submit)
