from typing import Any

from django import forms
from django.db.models import Count

from psychometrics.classifier.forms import ThresholdForm
from psychometrics.classifier.sample import diagnosed_sittings
from screening.sittings.models import Device

DEVICES = (Device.DESKTOP, Device.TABLET)


class GameForm(ThresholdForm):
    asked = ("device",)

    device = forms.ChoiceField(
        widget=forms.RadioSelect,
        help_text="Thresholds do not carry from one kind of device to another, so each has its "
        "own calibration.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        by_device = diagnosed_sittings(self.test).values_list("device")
        people = dict(by_device.annotate(people=Count("examinee", distinct=True)).order_by())
        self.initial.setdefault("device", max(DEVICES, key=lambda each: people.get(each, 0)).value)
        self.fields["device"].choices = [  # type: ignore[attr-defined]
            (each.value, f"{each.label} ({people.get(each, 0):,} assessed)") for each in DEVICES
        ]
