from typing import Any

from django import forms

from psychometrics.game.forms import DEVICES
from records.pages.forms import DateInput, at_most
from screening.models import Sample, TestVersion

MOST_MEGABYTES = 100
FILE_FIELDS = ["kind", "responses_file"]
RATING_FIELDS = ["ratings_file", "ratings_source", "ratings_note"]


class SampleForm(forms.ModelForm[Sample]):
    kind = forms.ChoiceField(
        label="What the file holds",
        choices=[
            (TestVersion.Kind.BATTERY, "Answers to a battery's items"),
            (TestVersion.Kind.GAME, "Results of a game, in the format of Rello and others (2020)"),
        ],
        initial=TestVersion.Kind.BATTERY,
        widget=forms.RadioSelect,
    )
    responses_file = forms.FileField(
        label="Responses",
        max_length=200,
        validators=[at_most(MOST_MEGABYTES)],
        help_text="CSV or Excel, a row a person. A battery has person, age, then items named "
        "like spelling.07, with any times in seconds as spelling.07.time. A game has Age, then "
        "Clicks1, Hits1, Misses1 and so on, and may have person and Dyslexia.",
    )
    ratings_file = forms.FileField(
        label="Ratings",
        max_length=200,
        required=False,
        validators=[at_most(MOST_MEGABYTES)],
        help_text="A row a rating: person, rater, overall and any subscales, from 0 to 10. "
        "Without them, the sittings wait for your diagnosticians.",
    )
    ratings_source = forms.ChoiceField(
        label="What the ratings are",
        choices=Sample.Source.choices,
        required=False,
        widget=forms.RadioSelect,
        help_text="Ratings made after seeing a score are kept, but enter no calibration.",
    )
    real_people = forms.TypedChoiceField(
        label="Who the people are",
        choices=[(True, "Real people"), (False, "Simulated people")],
        coerce=lambda value: value == "True",
        widget=forms.RadioSelect,
    )

    class Meta:
        model = Sample
        fields = [
            *FILE_FIELDS,
            *RATING_FIELDS,
            "test_name",
            "language",
            "device",
            "taken_on",
            "real_people",
            "legal_basis",
        ]
        labels = {
            "ratings_note": "If not experts' judgements, what they were worked out from",
            "test_name": "Name of the test",
            "language": "Language of the test",
            "taken_on": "Date of the sittings",
        }
        help_texts = {
            "ratings_note": "Such as: a reading score turned round. Every report will say so.",
            "test_name": "Use the same name to add to a test that is already here.",
            "taken_on": "Leave it empty if they differ or are not known.",
            "legal_basis": "Why you may screen these people and calibrate on their data, such as "
            "consent held on paper. People registered here need their own recorded consent.",
        }
        widgets = {"taken_on": DateInput, "test_name": forms.TextInput(attrs={"list": "tests"})}

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        others = [field for field in self if field.name not in FILE_FIELDS + RATING_FIELDS]
        return [
            ("File", [self[name] for name in FILE_FIELDS]),
            ("Ratings, for a battery only", [self[name] for name in RATING_FIELDS]),
            ("The test and the people", others),
        ]

    def clean(self) -> dict[str, Any]:
        super().clean()
        values = self.cleaned_data
        if values.get("kind") == TestVersion.Kind.GAME:
            if values.get("ratings_file"):
                self.add_error(
                    "ratings_file", "A game has no ratings. Its labels are in its own file."
                )
            if "device" in values and values["device"] not in DEVICES:
                self.add_error(
                    "device",
                    "A game's results hold for a desktop or for a tablet. Import each apart.",
                )
        if values.get("ratings_file") and not values.get("ratings_source"):
            self.add_error("ratings_source", "Say what the ratings are.")
        if values.get("ratings_source") == Sample.Source.DERIVED and not values.get("ratings_note"):
            self.add_error("ratings_note", "Say what the ratings were worked out from.")
        return values
