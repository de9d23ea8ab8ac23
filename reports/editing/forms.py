"""The forms with which a draft is edited and signed."""

from collections.abc import Iterator
from typing import Any

from django import forms

from psychometrics.scores.wording import RANGE_NAMES
from recommendations.engine import KINDS
from recommendations.engine.rules import LONGEST_TITLE
from records.models import Organisation
from records.wording import Language
from reports.contents.advice_edits import Item, Words, kinds_allowed
from reports.contents.draft import Contents
from reports.models import Audience, Report


def _prose(label: str, longest: int, hint: str = "", *, required: bool = False) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=required,
        max_length=longest,
        widget=forms.Textarea({"rows": 3 if longest <= 500 else 4}),
        help_text=hint,
    )


class SigningForm(forms.Form):
    correction_reason = _prose("Why the report is corrected", 500, "Both versions print it.")
    comment = _prose("Your comment", 4000, "Printed after the next steps.")
    family_comment = _prose(
        "For the family instead", 4000, "If this is empty, their version prints the comment above."
    )
    confirmed = forms.BooleanField(label="I have read this report in both versions", required=False)
    seen = forms.CharField(widget=forms.HiddenInput)


class OptionsForm(forms.Form):
    professional_language = forms.ChoiceField(
        label="The professional version", choices=Language, widget=forms.RadioSelect
    )
    family_language = forms.ChoiceField(
        label="The family version", choices=Language, widget=forms.RadioSelect
    )
    paper = forms.ChoiceField(choices=Organisation.Paper, widget=forms.RadioSelect)

    @classmethod
    def of(cls, report: Report, data: Any = None) -> "OptionsForm":
        languages = {f"{audience}_language": report.language_for(audience) for audience in Audience}
        return cls(data, initial=languages | {"paper": report.paper_size})


class OverrideForm(forms.Form):
    range = forms.ChoiceField(label="Your range", choices=RANGE_NAMES, widget=forms.RadioSelect)
    reason = _prose(
        "Your reason", 500, "Both versions print it, so write for the family too.", required=True
    )
    seen = forms.CharField(widget=forms.HiddenInput, required=False)


class ItemActionForm(forms.Form):
    """A button beside an item or an edit."""

    do = forms.ChoiceField(choices=[(each, each) for each in ("move", "drop", "keep", "undo")])
    item = forms.CharField()
    to = forms.IntegerField(required=False, min_value=0, max_value=100)
    why = forms.CharField(required=False, max_length=300)
    seen = forms.CharField(required=False)


class ItemForm(forms.Form):
    """An item's words, in each language that the draft uses. With no `item`, it adds one."""

    item = forms.CharField(widget=forms.HiddenInput, required=False)
    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, contents: Contents, item: Item | None) -> None:
        super().__init__(data, initial={"item": item and item.rule, "seen": contents.grounds})
        self.languages = contents.languages
        if item and item.required:
            self.parts = ["text"]
        else:
            self.parts = ["title", "text", *["reason"] * (not item or item.edited == "added")]
        if item is None:
            kinds = [(kind, KINDS[kind]) for kind in kinds_allowed(contents.findings)]
            self.fields["kind"] = forms.ChoiceField(choices=kinds)
        for language in self.languages:
            self._ask_words(language, _words_now(contents, item, language))

    def _ask_words(self, language: str, now: Words) -> None:
        fields = {
            "title": forms.CharField(label="Title", max_length=LONGEST_TITLE),
            "text": _prose("Advice" if "title" in self.parts else "Your addition", 800),
            "reason": _prose("Why", 300, "The finding that leads to it."),
        }
        for part in self.parts:
            field = self.fields[f"{part}_{language}"] = fields[part]
            field.required, field.initial = language == self.languages[0], getattr(now, part)

    def sections(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        if len(self.languages) > 1:
            if "kind" in self.fields:
                yield "Where it goes", [self["kind"]]
            for language in self.languages:
                fields = [self[f"{part}_{language}"] for part in self.parts]
                yield f"In {Language(language).label}", fields

    def clean(self) -> None:
        """The two versions must not come to advise different things unnoticed."""
        names = [[f"{part}_{language}" for part in self.parts] for language in self.languages]
        if len(names) < 2 or self.errors or not any(self.cleaned_data[n] for n in names[1]):
            return
        for name in names[1]:
            if not self.cleaned_data[name]:
                self.add_error(name, "Fill this in too, or leave this language wholly empty.")
        first, second = (set(each) & set(self.changed_data) for each in names)
        if first and not second and not self.errors:
            self.add_error(
                names[1][0],
                "Change this language too, or empty its fields to print your words as they are.",
            )

    @property
    def words(self) -> dict[str, Words]:
        return {
            language: Words(**{p: self.cleaned_data[f"{p}_{language}"] for p in self.parts})
            for language in self.languages
            if self.cleaned_data[f"text_{language}"]
        }


def _words_now(contents: Contents, item: Item | None, language: str) -> Words:
    if item is None:
        return Words()
    for edit in contents.edits_in_force:
        if edit.key == item.rule:
            first = language == contents.languages[0]
            return edit.words_in(language)[1] if first else edit.words.get(language, Words())
    told = next(each for each in contents.advice(language) if each.rule == item.rule)
    return Words() if item.required else Words(told.title, told.text)
