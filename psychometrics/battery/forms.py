import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from psychometrics.calibrations.forms import AgeLimitsForm
from psychometrics.engine.ranges import DEFAULT_CUTS, check_cuts
from psychometrics.models import Calibration


class ItemNames(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 2})

    def clean(self, value: Any) -> list[str]:
        names = re.split(r"[,;\n]", super().clean(value))
        return [name.strip().casefold() for name in names if name.strip()]


class BatteryForm(AgeLimitsForm):
    settings_title = "Ages, cuts, items and equating"
    field_order = ["equate", "youngest", "oldest", "cuts", "drop_items", "keep_items", "seed"]

    equate = forms.BooleanField(
        label="Keep the scale of the calibration in use, and only add new items", required=False
    )
    cuts = forms.CharField(
        label="Cuts between the five ranges",
        initial=" ".join(map(str, DEFAULT_CUTS)),
        help_text="Four numbers between 0 and 10, separated by spaces.",
    )
    drop_items = ItemNames(
        label="Items to drop", required=False, help_text="Such as spelling.07, one a line."
    )
    keep_items = ItemNames(label="Items to keep even if they misfit", required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.is_bound and Calibration.in_use_for(self.test) is None:
            del self.fields["equate"]

    def clean_cuts(self) -> list[float]:
        words = self.cleaned_data["cuts"].replace(", ", " ").split()
        try:
            cuts = [float(word.replace(",", ".")) for word in words]
            check_cuts(cuts)
        except ValueError:
            raise ValidationError("Give four rising numbers between 0 and 10.") from None
        return cuts

    def clean(self) -> dict[str, Any]:
        values = super().clean()
        for field in ("drop_items", "keep_items"):
            if unknown := [name for name in values.get(field, ()) if name not in self.test.items]:
                self.add_error(field, f"The test has no item called {unknown[0]}.")
        if values.get("equate") and values.get("cuts", list(DEFAULT_CUTS)) != list(DEFAULT_CUTS):
            self.add_error("cuts", "Keeping the scale keeps its cuts. Leave these as they were.")
        return values
