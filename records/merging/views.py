from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from records.audit import log as audit
from records.consent.checks import statuses
from records.examinees.services import by_external_id, with_reference
from records.merging import services
from records.merging.finding import likely_duplicates
from records.models import Examinee, FormerRecord
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from records.pages.paging import PAGE_SIZE
from records.relations import references_to
from records.tables.dates import spelled_out

# Not every app's: that the disability office knows someone is not for clinic staff to see.
COUNTED = ("screening", "eyetracking")


class ExamineeField(forms.CharField):
    def clean(self, value: Any) -> Examinee:
        typed = super().clean(value)
        found = by_external_id([typed]).get(typed) or with_reference(typed).first()
        if found and not found.office_only:
            return found
        raise forms.ValidationError("Nobody has this id or case reference.")


class PairForm(forms.Form):
    one = ExamineeField(label="Id or case reference of one", max_length=100)
    other = ExamineeField(label="Id or case reference of the other", max_length=100)


class MergeForm(forms.Form):
    keep = forms.ChoiceField(
        label="Where they differ, keep the details of", widget=forms.RadioSelect
    )
    sure = forms.BooleanField(label="These are one person. I know that a merge cannot be undone.")

    def __init__(self, pair: list[Examinee], data: Any) -> None:
        super().__init__(data, initial={"keep": pair[0].pk})
        choices = {str(each.pk): f"{each}, case {each.reference}" for each in pair}
        self.fields["keep"].choices = choices  # type: ignore[attr-defined]


@page("cases.register", form=True)
def duplicates(request: MemberRequest) -> HttpResponse:
    form = PairForm(request.POST or None)
    if form.is_valid():
        return redirect("merge", form.cleaned_data["one"].pk, form.cleaned_data["other"].pk)
    context = {"form": form, "pairs": likely_duplicates(PAGE_SIZE), "most": PAGE_SIZE}
    return render(request, "records/duplicates.html", context)


@page("cases.register", form=True)
def merge(request: MemberRequest, pk: UUID, other: UUID) -> HttpResponse:
    both = (pk, other)
    if done := FormerRecord.objects.filter(pk__in=both, examinee__in=both).first():
        return redirect(done.examinee)  # a second click
    pair = [get_object_or_404(Examinee, pk=each, office_only=False) for each in both]
    if pk == other:
        messages.info(request, "These are one record already.")
        return redirect("duplicates")
    audit.record(request.user, "examinee.read", *pair)

    def submit(values: dict[str, Any]) -> HttpResponse:
        kept, gone = pair if values["keep"] == str(pk) else reversed(pair)
        return redirect(services.merge_examinees(kept, gone, by=request.user))

    ours, theirs = map(_facts, pair)
    rows = [(label, ours[label], theirs[label]) for label in ours if ours[label] or theirs[label]]
    return FormPage(
        "Are these one person?",
        "Merge",
        done="The records are one.",
        back="duplicates",
        template="records/merge.html",
    ).respond(
        request, MergeForm(pair, request.POST or None), submit, context={"pair": pair, "rows": rows}
    )


@action("cases.register")
def tell_apart(request: MemberRequest, pk: UUID, other: UUID) -> HttpResponse:
    one, two = (get_object_or_404(Examinee, pk=each, office_only=False) for each in (pk, other))
    services.mark_distinct(one, two, by=request.user)
    messages.success(request, "They stay two people, and are not suggested again.")
    return redirect("duplicates")


def _facts(examinee: Examinee) -> dict[str, object]:
    born = examinee.date_of_birth
    guardians = examinee.guardianships.select_related("guardian")
    facts: dict[str, object] = {
        "Given name": examinee.given_name,
        "Family name": examinee.family_name,
        "Date of birth": spelled_out(born) if born else "",
        "External id": examinee.external_id,
        "E-mail address": examinee.email,
        "Sex": examinee.get_sex_display(),
        "Groups": ", ".join(map(str, examinee.groups.all())),
        "Guardians": ", ".join(f"{tie}{' (barred)' * tie.barred}" for tie in guardians),
        "Outside scores": examinee.outside_scores.count(),
    }
    for status in statuses(examinee):
        asked = status.consent or status.allowed
        facts[f"Consent: {status.purpose.label.lower()}"] = status.label if asked else ""
    for field in references_to(Examinee):
        meta = field.model._meta
        if meta.app_label in COUNTED:
            count = field.model._base_manager.filter(**{field.name: examinee}).count()
            facts[f"{meta.verbose_name} records".capitalize()] = count
    return facts
