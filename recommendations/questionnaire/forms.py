from collections.abc import Sequence
from typing import Any

from django import forms

from recommendations.engine.supports.items import (
    DIFFICULTIES,
    DONT_KNOW,
    NEVER_TRIED,
    RATINGS,
    Answer,
)
from recommendations.questionnaire.models import Questionnaire
from recommendations.questionnaire.words import item_name, wording
from records.consent.forms import PurposeQuestions
from records.consent.models import Purpose

LONGEST_TEXT = 2000


class SheetForm(forms.Form):
    """Some of a sheet's questions, showing the answers so far."""

    use_required_attribute = False  # the browser would refuse to send an unfinished page

    def __init__(self, questionnaire: Questionnaire, data: Any) -> None:
        so_far = {**questionnaire.answers, **questionnaire.history}
        super().__init__(data, initial=so_far | {"comments": questionnaire.comments})
        self.language = questionnaire.language

    def given(self) -> dict[str, Any]:
        """What was sent and is sound, even if the rest is missing or wrong."""
        self.is_valid()
        return {
            name: value
            for name, value in getattr(self, "cleaned_data", {}).items()
            if name in self.data and value is not None
        }


class RatingsForm(SheetForm):
    def __init__(
        self, questionnaire: Questionnaire, codes: Sequence[str], data: Any, *, required: bool
    ) -> None:
        super().__init__(questionnaire, data)
        words = wording(self.language)
        for code in codes:
            answers = [*RATINGS] if code in DIFFICULTIES else [*RATINGS, NEVER_TRIED, DONT_KNOW]
            self.fields[code] = forms.TypedChoiceField(
                label=item_name(code, self.language),
                choices=[(answer, words["answers"][str(answer)]) for answer in answers],
                coerce=_answer,
                empty_value=None,
                required=required,
                widget=forms.RadioSelect,
                error_messages=dict.fromkeys(
                    ["required", "invalid_choice"], words["pages"]["choose"]
                ),
            )


class HistoryForm(SheetForm):
    def __init__(self, questionnaire: Questionnaire, data: Any) -> None:
        super().__init__(questionnaire, data)
        words = wording(self.language)
        for name, label in {**words["history"], "comments": words["pages"]["comments"]}.items():
            # A browser counts a line break once, and sends it as two characters.
            self.fields[name] = forms.CharField(
                label=label, required=False, max_length=2 * LONGEST_TEXT, widget=forms.Textarea
            )
            self.fields[name].widget.attrs = {"rows": 3, "maxlength": LONGEST_TEXT}


class CalibrationQuestion(PurposeQuestions):
    """It may be left unanswered, which records nothing."""

    def __init__(self, language: str, data: Any) -> None:
        super().__init__(data)
        self.ask([Purpose.CALIBRATION], skippable=True)
        words = wording(language)["pages"]
        field: Any = self.fields[Purpose.CALIBRATION]
        (yes, _), (no, _), _ = field.choices
        field.choices = [(yes, words["calibration_yes"]), (no, words["calibration_no"])]
        field.error_messages["invalid_choice"] = words["text_changed"]


class DeletionForm(forms.Form):
    asked = forms.BooleanField(label="The student has asked for this")


def _answer(sent: str) -> Answer:
    return int(sent) if sent.isdigit() else sent
