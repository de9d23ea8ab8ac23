"""The page on which an administrator sets the letterhead."""

from typing import Any

from django import forms
from django.http import HttpResponse

from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage, at_most
from reports.letterhead.services import set_letterhead
from reports.models import Letterhead

MEGABYTES = 2


class LetterheadForm(forms.Form):
    address = forms.CharField(required=False, max_length=300, widget=forms.Textarea({"rows": 3}))
    contact = forms.CharField(
        required=False,
        max_length=300,
        widget=forms.Textarea({"rows": 3}),
        help_text="How a family can reach you, such as a telephone number and an e-mail address.",
    )
    logo = forms.FileField(
        required=False,
        validators=[at_most(MEGABYTES)],
        widget=forms.FileInput({"accept": "image/png,image/jpeg"}),
        help_text=f"A PNG or JPEG of up to {MEGABYTES} MB. It is printed up to 16 mm high.",
    )
    remove_logo = forms.BooleanField(label="Remove the present logo", required=False)


@page("organisation.manage", form=True)
def letterhead_page(request: MemberRequest) -> HttpResponse:
    present = Letterhead.objects.first() or Letterhead()
    initial = {"address": present.address, "contact": present.contact}
    form = LetterheadForm(request.POST or None, request.FILES or None, initial=initial)
    if not present.logo:
        del form.fields["remove_logo"]

    def submit(values: dict[str, Any]) -> None:
        set_letterhead(**values, by=request.user)

    return FormPage(
        "Letterhead",
        "Save the letterhead",
        lead="It heads every draft from now on. Signed reports keep theirs.",
        done="The letterhead is saved.",
        template="reports/letterhead.html",
    ).respond(
        request,
        form,
        submit,
        then="letterhead",
        context={"letterhead": present, "organisation": request.user.organisation},
    )
