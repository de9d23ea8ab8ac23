from typing import Any

from django import forms

from eyetracking.engine.formats import MOST_BYTES
from eyetracking.models import RecordedTrial, Recording, Setup
from records.pages.forms import DateInput
from records.tables.limits import MEGABYTE

MOST_MEGABYTES = MOST_BYTES // MEGABYTE
TOO_LARGE = f"This file is over the limit of {MOST_MEGABYTES:,} MB. Export fewer columns or trials."
UNSTATED = [("", "Work it out")]


class UploadForm(forms.Form):
    file = forms.FileField(
        label="The tracker's export",
        help_text="Tobii, EyeLink ASC, SMI, Gazepoint, Pupil Core, Pupil Cloud, jsPsych with "
        "WebGazer, or any table of time, x and y. It must hold samples, not just fixations. "
        f"At most {MOST_MEGABYTES:,} MB.",
        error_messages={"empty": "This file is empty. Export it again."},
        widget=forms.FileInput({"data-most-bytes": MOST_BYTES, "data-too-large": TOO_LARGE}),
    )
    taken_on = forms.DateField(label="Day of the reading", widget=DateInput())


class ColumnsForm(forms.Form):
    """The fields of a `Columns`. They are lists wherever reading the file has found the choices."""

    use_required_attribute = False
    COLUMNS = {
        "time": "Time",
        "x": "Horizontal gaze (x)",
        "y": "Vertical gaze (y)",
        "x2": "Second eye's x, if any",
        "y2": "Second eye's y, if any",
        "trial": "Trial, if any",
    }

    def __init__(self, data: Any, recording: Recording) -> None:
        super().__init__(data, initial=recording.columns)
        person = _one_of(recording.people, "Whose rows to read, if it holds several people")
        if recording.people:
            self.fields["person"] = person
        for name, label in self.COLUMNS.items():
            self.fields[name] = _one_of(recording.headings, label)
        units = {"s": "Seconds", "ms": "Milliseconds", "us": "Microseconds", "ns": "Nanoseconds"}
        self.fields["time_unit"] = forms.ChoiceField(
            label="Unit of time", choices=[*UNSTATED, *units.items()], required=False
        )
        self.fields["y_up"] = forms.BooleanField(label="y grows upwards", required=False)
        self.fields["recording"] = _one_of([], "Which recording to read, if it holds several")


def _one_of(names: list[str], label: str) -> forms.Field:
    if not names:
        return forms.CharField(label=label, max_length=200, required=False)
    choices = [("", "Not chosen"), *zip(names, names, strict=True)]
    return forms.ChoiceField(label=label, choices=choices, required=False)


class SetupChoiceForm(forms.Form):
    def __init__(self, data: Any, setups: list[Setup], *, chosen: Any = None) -> None:
        super().__init__(data, initial={"setup": chosen})
        by_id = {str(setup.pk): setup for setup in setups}
        self.fields["setup"] = forms.TypedChoiceField(
            label="Text and tracker",
            choices=[(key, str(setup)) for key, setup in by_id.items()],
            coerce=by_id.__getitem__,
            widget=forms.RadioSelect,
        )


class MarksForm(forms.Form):
    start = forms.FloatField(label="Start (seconds)", min_value=0, required=False)
    end = forms.FloatField(label="End (seconds)", min_value=0, required=False)
    kept = forms.BooleanField(label="Use this trial", required=False)

    def __init__(self, data: Any, trial: RecordedTrial) -> None:
        marks = {"start": trial.start, "end": trial.end}
        shown = {name: round(at, 4) for name, at in marks.items() if at is not None}
        super().__init__(data, initial=shown | {"kept": trial.kept})


class ReopeningForm(forms.Form):
    reason = forms.CharField(max_length=280, help_text="Such as: the instructions were included.")
