from typing import Any

from django import forms
from django.utils import timezone
from django.utils.dateformat import format as format_date

from records.models import Examinee, Member
from records.pages.forms import DateInput
from records.rights.finding import look_up
from records.rights.models import DataRequest, Hold, RetentionPolicy

NOBODY = "nobody"


class PersonForm(forms.Form):
    """Finds people by exact details. If it finds several, it asks again."""

    who = forms.CharField(label="Full name, id or case reference", max_length=200)
    born = forms.DateField(
        label="Date of birth",
        required=False,
        widget=DateInput(),
        help_text="Leave it empty only if the record has none, as in an imported sample.",
    )
    if_none: list[tuple[str, str]] = []

    def __init__(self, member: Member, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.member = member

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if "who" not in values or "born" not in values:
            return values
        found = look_up(values["who"], values["born"], by=self.member)
        values["people"] = found
        if len(found) == 1:
            return values
        choices = [(str(each.pk), _describe(each)) for each in found] or self.if_none
        chosen = set(self.data.getlist("chosen")) & dict(choices).keys()  # type: ignore[attr-defined]
        values["people"] = [each for each in found if str(each.pk) in chosen]
        if choices:
            self.fields["chosen"] = forms.MultipleChoiceField(
                label="Which records are theirs?" if found else "If the details are right",
                choices=choices,
                widget=forms.CheckboxSelectMultiple,
            )
            self.order_fields(["who", "born", "chosen"])
        if found and not chosen:
            self.add_error(
                "chosen", f"{len(found)} records match. Tick each that is this person's."
            )
        elif not chosen:
            self.add_error("who", "No record has exactly these details. Check them, or try an id.")
        return values


def _describe(examinee: Examinee) -> str:
    day = format_date(timezone.localdate(examinee.created_at), "j F Y")
    return f"Case {examinee.reference}, registered {day}"


class RequestForm(PersonForm):
    kind = forms.ChoiceField(
        label="What is asked for", choices=DataRequest.Kind.choices, widget=forms.RadioSelect
    )
    asked_by = forms.ChoiceField(
        label="Who asks", choices=DataRequest.Asker.choices, widget=forms.RadioSelect
    )
    received_on = forms.DateField(label="Received on", widget=DateInput())
    checked = forms.BooleanField(label="I have checked who is asking, and that they may.")
    if_none = [(NOBODY, "Register the request all the same, about someone with no record")]


class HoldForm(PersonForm):
    reason = forms.ChoiceField(choices=Hold.Reason.choices, widget=forms.RadioSelect)


class ReasonForm(forms.Form):
    reason = HoldForm.base_fields["reason"]


class CloseForm(forms.Form):
    outcome = forms.ChoiceField(choices=DataRequest.Outcome.choices, widget=forms.RadioSelect)


class AddressForm(forms.Form):
    address = forms.EmailField(
        label="E-mail address",
        help_text="It must be on record already, for them or for a guardian who may act for them.",
    )


class EraseForm(forms.Form):
    check_below = "Nothing was erased. Please check what is marked below."

    case = forms.CharField(label="Type the case reference to confirm", max_length=20)
    sure = forms.BooleanField(label="I know that this cannot be undone.")


class ConfirmDueForm(forms.Form):
    check_below = EraseForm.check_below

    number = forms.IntegerField(label="Type the number of people to confirm")
    sure = EraseForm.base_fields["sure"]


class PeriodsForm(forms.ModelForm[RetentionPolicy]):
    class Meta:
        model = RetentionPolicy
        fields = ["years", "until_age"]


class CodeForm(forms.Form):
    code = forms.CharField(max_length=30, help_text="It was given to you by phone or in person.")
