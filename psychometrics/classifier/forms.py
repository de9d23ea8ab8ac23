from django import forms

from psychometrics.calibrations.forms import AgeLimitsForm


class ThresholdForm(AgeLimitsForm):
    settings_title = "Threshold and ages"
    field_order = ["sensitivity", "youngest", "oldest", "seed"]

    sensitivity = forms.IntegerField(
        label="Target sensitivity, in per cent",
        required=False,
        min_value=50,
        max_value=99,
        help_text="The share of people with dyslexia that it should find. A higher one gives more "
        "false alarms. Leave it empty to make both kinds of error equally likely.",
    )

    def clean_sensitivity(self) -> float | None:
        percent: int | None = self.cleaned_data["sensitivity"]
        return percent and percent / 100
