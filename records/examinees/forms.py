from typing import Any

from django import forms

from records.examinees.models import BACKGROUND_FIELDS
from records.groups.choosing import GroupField
from records.models import Examinee, Group, OutsideScore
from records.organisations.reach import limited_member
from records.pages.forms import DateInput

IDENTITY_FIELDS = ["given_name", "family_name", "date_of_birth", "external_id", "email"]


class BackgroundForm(forms.ModelForm[Any]):
    """For an examinee's background, or a sitting's copy of it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in BACKGROUND_FIELDS:
            if isinstance(field := self.fields[name], forms.ChoiceField):
                field.choices = [
                    (value, label if value else "Not known")
                    for value, label in field.widget.choices
                ]


class ExamineeForm(BackgroundForm):
    class Meta:
        model = Examinee
        fields = [*IDENTITY_FIELDS, *BACKGROUND_FIELDS, "concern", "history"]
        widgets = {"date_of_birth": DateInput, "history": forms.Textarea(attrs={"rows": 4})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        imported = bool(self.instance.legal_basis)
        for name in ["external_id"] if imported else ["given_name", "date_of_birth"]:
            self.fields[name].required = True

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        who = [*IDENTITY_FIELDS, "group"]
        return [
            ("Who", [field for field in self if field.name in who]),
            ("Background", [field for field in self if field.name not in who]),
        ]


class RegistrationForm(ExamineeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        limited = limited_member() is not None
        if limited or Group.objects.exists():
            blank = "Choose one" if limited else "None"
            self.fields["group"] = GroupField(blank=blank, required=limited)


class NewGuardianForm(forms.Form):
    name = forms.CharField(max_length=200)
    relationship = forms.CharField(
        max_length=60, required=False, help_text="Such as mother, father or foster carer."
    )
    email = forms.EmailField(label="E-mail address", max_length=254, required=False)
    phone = forms.CharField(max_length=40, required=False)


class GuardianForm(NewGuardianForm):
    barred = forms.BooleanField(
        label="Barred: may not consent for this examinee or be sent anything", required=False
    )


class OutsideScoreForm(forms.ModelForm[OutsideScore]):
    class Meta:
        model = OutsideScore
        fields = ["instrument", "taken_on", "standard_score", "percentile"]
        widgets = {"taken_on": DateInput}
        help_texts = {"percentile": "For a percentile below 1 give 0, and for one above 99, 100."}
