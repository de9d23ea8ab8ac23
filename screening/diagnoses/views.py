from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from records.models import Examinee
from records.pages.access import MemberRequest, page
from records.pages.forms import DateInput, FormPage
from screening.diagnoses.services import record_diagnosis
from screening.models import Diagnosis


class DiagnosisForm(forms.Form):
    outcome = forms.ChoiceField(choices=Diagnosis.Outcome.choices, widget=forms.RadioSelect)
    assessed_on = forms.DateField(label="Date of the assessment", widget=DateInput)
    source = forms.CharField(label="Who assessed, and how", max_length=200)


@page("cases.judge", form=True)
def record(request: MemberRequest, pk: UUID) -> HttpResponse:
    examinee = get_object_or_404(Examinee, pk=pk, office_only=False)
    return FormPage(
        f"Record a diagnosis for {examinee}",
        "Record diagnosis",
        lead="Record only the outcome of a full assessment, never of this screening: "
        "calibrations are checked against it.",
        done="The diagnosis is recorded.",
        back=examinee,
    ).respond(
        request,
        DiagnosisForm(request.POST or None),
        lambda values: record_diagnosis(examinee, **values, by=request.user),
    )
