from typing import Any, ClassVar

from django import forms

from records.pages.forms import at_most
from screening.models import TestVersion


class CalibrationForm(forms.Form):
    """A method's options. Those that it does not list as `asked` are folded away."""

    asked: ClassVar[tuple[str, ...]] = ()
    settings_title = "Settings"

    seed = forms.IntegerField(
        initial=0,
        min_value=0,
        max_value=2**31,
        help_text="The same sample and seed give the same calibration.",
    )

    def __init__(self, *args: Any, test: TestVersion, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.test = test

    def questions(self) -> list[forms.BoundField]:
        return [self[name] for name in self.asked]

    def settings(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.asked]


class AgeLimitsForm(CalibrationForm):
    youngest = forms.IntegerField(label="Youngest age", required=False, min_value=0, max_value=120)
    oldest = forms.IntegerField(
        label="Oldest age",
        required=False,
        min_value=0,
        max_value=120,
        help_text="Leave out an age group with too few people. Those ages then get no score.",
    )

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if values.get("oldest") is not None and values["oldest"] < (values.get("youngest") or 0):
            self.add_error("oldest", "This is below the youngest age.")
        return values


class ApprovalForm(forms.Form):
    use = forms.ChoiceField(label="Approve it for", widget=forms.RadioSelect)
    note = forms.CharField(max_length=500, required=False, help_text="Kept in its history.")

    def __init__(self, data: Any, *, eligible: bool, rated: bool) -> None:
        super().__init__(data, initial={} if eligible else {"use": "trial"})
        clinical = (
            "a signed report may rest on its scores"
            if rated
            else "its results are shown as checked"
        )
        trial = ", and a report needs a rating" if rated else " as such"
        uses = [
            ("clinical", f"Clinical use: {clinical}"),
            ("trial", f"Trial use only: its results are labelled{trial}"),
        ]
        self.fields["use"].choices = uses if eligible else uses[1:]  # type: ignore[attr-defined]


class RetirementForm(forms.Form):
    note = forms.CharField(label="Reason", max_length=500, help_text="Kept in its history.")


class ModelFileForm(forms.Form):
    file = forms.FileField(label="Model file", validators=[at_most(50)])
    test = forms.ModelChoiceField(
        TestVersion.objects.none(),
        label="Test that it is to score",
        required=False,
        empty_label="The test that the file names",
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.fields["test"].queryset = TestVersion.objects.exclude(kind="colour")  # type: ignore[attr-defined]
