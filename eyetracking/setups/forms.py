from typing import Any

from django import forms

from eyetracking.setups.layouts import MOST_WORDS
from eyetracking.setups.models import FORMATS
from eyetracking.setups.word_boxes import NEEDED, read_word_boxes
from records import files
from records.languages import language_choices
from records.pages.forms import at_most

LONGEST_WORD = 100


class SetupForm(forms.Form):
    text_name = forms.CharField(label="Name of the text", max_length=60)
    language = forms.ChoiceField(choices=language_choices, initial="en")
    tracker = forms.CharField(max_length=40, help_text="Its make and model, such as Gazepoint GP3.")
    format = forms.ChoiceField(
        label="Format of its data", choices=[(name, name) for name in FORMATS]
    )
    rate_hz = forms.IntegerField(label="Rate (Hz)", min_value=5, max_value=5000, initial=60)


class TextForm(forms.Form):
    text = forms.CharField(
        widget=forms.Textarea, help_text="It must fit on one screen. Line breaks are kept."
    )

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if len(text.split()) > MOST_WORDS or max(map(len, text.split())) > LONGEST_WORD:
            raise forms.ValidationError(
                f"The limit is {MOST_WORDS:,} words, each of at most {LONGEST_WORD} letters."
            )
        return text


class WordBoxesForm(forms.Form):
    file = forms.FileField(
        label="Table of word boxes",
        help_text=f"CSV or Excel, with a row for each word and the columns {NEEDED}. "
        "Positions are in pixels from the screen's top left corner.",
        validators=[at_most(5)],
    )
    width = forms.IntegerField(label="Screen's width (pixels)", min_value=100, max_value=20_000)
    height = forms.IntegerField(label="Screen's height (pixels)", min_value=100, max_value=20_000)

    def clean(self) -> dict[str, Any] | None:
        if self.errors:
            return None
        upload, width, height = (self.cleaned_data[name] for name in ("file", "width", "height"))
        with files.on_disk(upload) as path:
            try:
                return {"layout": read_word_boxes(path, name=upload.name, screen=(width, height))}
            except ValueError as error:
                raise forms.ValidationError({"file": str(error)}) from None
