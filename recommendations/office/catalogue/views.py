from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from recommendations.office.catalogue import services
from recommendations.office.catalogue.models import Accommodation
from recommendations.office.models import Office
from recommendations.questionnaire.words import wording
from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage


class AccommodationForm(forms.ModelForm[Accommodation]):
    support = forms.ChoiceField(
        label="Support in the ranking",
        required=False,
        choices=lambda: [("", "None"), *wording()["supports"].items()],
        help_text="A student's feedback on this entry then counts as a rating of that support.",
    )

    class Meta:
        model = Accommodation
        fields = [
            *("name_en", "name_es", "kind", "wording_en", "wording_es"),
            *("unit", "usual_amount", "support", "is_offered"),
        ]
        widgets = {name: forms.Textarea({"rows": 2}) for name in ("wording_en", "wording_es")}


class OfficeForm(forms.ModelForm[Office]):
    class Meta:
        model = Office
        fields = ["name", "contact", "language", "year_starts"]


@page("office.read")
def catalogue(request: MemberRequest) -> HttpResponse:
    entries = list(Accommodation.objects.all())
    groups = [(kind.label, [e for e in entries if e.kind == kind]) for kind in Accommodation.Kind]
    return render(request, "recommendations/office/catalogue.html", {"groups": groups})


@page("office.manage", form=True)
def edit(request: MemberRequest, pk: UUID | None = None) -> HttpResponse:
    entry = get_object_or_404(Accommodation, pk=pk) if pk else Accommodation()
    return FormPage(
        "Change an entry" if pk else "Add an entry",
        "Save",
        lead="New wording supersedes every letter that holds the old." if pk else "",
        done="Saved.",
        back="office_catalogue",
    ).respond(
        request,
        AccommodationForm(request.POST or None, instance=entry),
        lambda _: services.save_accommodation(entry, by=request.user),
    )


@page("office.manage", form=True)
def office_settings(request: MemberRequest) -> HttpResponse:
    office = Office.objects.get()
    return FormPage(
        "The office's settings",
        "Save",
        lead="Letters and e-mails never show the organisation's name, which could give a "
        "diagnosis away. Changing the language supersedes every letter.",
        done="Saved.",
        back="office",
    ).respond(
        request,
        OfficeForm(request.POST or None, instance=office),
        lambda _: services.save_office(office, by=request.user),
    )
