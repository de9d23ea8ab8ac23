from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse

from recommendations.office.students import correcting
from recommendations.office.students.services import students
from recommendations.office.students.views import student_or_404
from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage


class WithdrawalForm(forms.Form):
    purposes = forms.MultipleChoiceField(
        label="They withdraw from",
        choices=[(each.value, each.label) for each in correcting.PURPOSES],
        widget=forms.CheckboxSelectMultiple,
    )


class MergeForm(forms.Form):
    number = forms.CharField(label="Student number of the duplicate", max_length=100)
    name = forms.CharField(label="Its name", max_length=201, help_text="As that record has it.")
    sure = forms.BooleanField(label="These are one person. I know that a merge cannot be undone.")
    birth_mistyped = forms.BooleanField(
        label="I have checked: one record's date of birth was mistyped.", required=False
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        if not self.is_bound:  # or it would be ticked before the warning is read
            del self.fields["birth_mistyped"]

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if {"number", "name"} <= values.keys():
            same = {"number__iexact": values["number"], "name__iexact": values["name"]}
            values["duplicate"] = students().filter(**same).first()
            if values["duplicate"] is None:
                self.add_error("number", "No student has both this number and this name.")
        return values


@page("office.manage", form=True)
def withdraw(request: MemberRequest, pk: UUID) -> HttpResponse:
    student = student_or_404(pk)
    return FormPage(
        f"Withdraw consent for {student}",
        "Withdraw consent",
        lead="It takes effect at once. Their ranking and their plans stay as they are.",
        done="Any consent that they had given for this is withdrawn.",
        back=student,
    ).respond(
        request,
        WithdrawalForm(request.POST or None),
        lambda values: correcting.withdraw_for(student, values["purposes"], by=request.user),
    )


@page("office.manage", form=True)
def merge(request: MemberRequest, pk: UUID) -> HttpResponse:
    student = student_or_404(pk)
    return FormPage(
        f"Merge a duplicate into {student}",
        "Merge",
        lead="Every document, note, plan and course is kept. Where details differ, this record's "
        "stand and the other's go into a note.",
        done="The records are one.",
        back=student,
        final=True,
    ).respond(
        request,
        MergeForm(request.POST or None),
        lambda values: correcting.merge_students(
            student, values["duplicate"], birth_mistyped=values["birth_mistyped"], by=request.user
        ),
    )
