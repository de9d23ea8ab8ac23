"""The forms on which a rule is reworded or written."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.text import capfirst

from recommendations.engine import KINDS, STRENGTHS, Condition, Rule
from recommendations.engine.rules import LONGEST_TITLE
from recommendations.rules import conditions
from recommendations.rules.book import WORDING

FACT_LABELS = {
    "all": ("This is true", "And this", "And also this"),
    "any": ("Either this", "Or this", "Or else this", "Or lastly this"),
    "none": ("Unless this is true", "Or unless this is"),
}
PRIORITIES = {25: "Among the first steps", 35: "With the main advice", 65: "Only if there is room"}
USUAL_PRIORITY = 35


def _prose(label: str, longest: int, rows: int, hint: str = "", *, spanish: bool = False) -> Any:
    attributes = {"lang": "es" if spanish else "en"}
    return forms.CharField(
        label=f"{label} in Spanish" if spanish else label,
        max_length=longest,
        required=not spanish,
        help_text=hint,
        widget=forms.Textarea(attributes | {"rows": rows})
        if rows > 1
        else forms.TextInput(attributes | {"class": "wide"}),
    )


def _ticks(label: str, choices: dict[str, str], hint: str = "") -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label,
        choices=[(name, capfirst(words)) for name, words in choices.items()],
        widget=forms.CheckboxSelectMultiple,
        help_text=hint,
        error_messages={"required": f"Tick at least one box under {label}."},
    )


class TranslatedForm(forms.Form):
    """Refuses to leave old Spanish beside new English, unless told that it still holds."""

    TRANSLATED: tuple[str, ...]

    version = forms.CharField(required=False, widget=forms.HiddenInput)
    same_meaning = forms.BooleanField(
        label="The Spanish that I left unchanged still says the same as the English",
        required=False,
    )

    def __init__(self, data: Any, rule: Rule | None = None, version: str = "") -> None:
        self.before = asdict(rule) if rule else {}
        super().__init__(data, initial=self.before | {"version": version})
        if not any(self.before.get(f"{name}_es") for name in self.TRANSLATED):
            del self.fields["same_meaning"]

    def clean(self) -> None:
        for name in self.TRANSLATED:
            stale = self._changed(name) and not self._changed(f"{name}_es")
            if stale and self.before.get(f"{name}_es") and not self.cleaned_data["same_meaning"]:
                self.add_error(
                    f"{name}_es",
                    "The English has changed. Change this too, empty it so that Spanish reports "
                    "show the English, or tick below that it still says the same.",
                )

    def rule_fields(self) -> dict[str, Any]:
        names = [name + suffix for name in self.TRANSLATED for suffix in ("", "_es")]
        return {name: self.cleaned_data[name] for name in names}

    def _changed(self, name: str) -> bool:
        was = self.before.get(name, "")
        return bool(self.cleaned_data.get(name, was).split() != was.split())


class NoteForm(TranslatedForm):
    TRANSLATED = ("note",)
    field_order = ["note", "note_es"]

    note = _prose("Note", 300, 3, "Such as whom to contact locally. It follows the advice.")
    note.required = False
    note_es = _prose("Note", 300, 3, spanish=True)


class WordingForm(TranslatedForm):
    TRANSLATED = WORDING

    title = _prose("Title", LONGEST_TITLE, 1, "One action that a parent can follow.")
    text = _prose("Advice", 700, 5, "One paragraph: what to do, how often, and who does it.")
    basis = _prose("Basis", 400, 3, "What this advice rests on. Reports print it.")
    strength = forms.ChoiceField(
        label="Strength of that basis",
        choices=[(each, each) for each in reversed(STRENGTHS)],
        help_text="Claim evidence only if the studies that you name support your words.",
    )
    title_es = _prose("Title", LONGEST_TITLE, 1, spanish=True)
    text_es = _prose("Advice", 700, 5, spanish=True)
    basis_es = _prose("Basis", 400, 3, spanish=True)

    def english(self) -> list[forms.BoundField]:
        return [self[name] for name in (*WORDING, "strength")]

    def spanish(self) -> list[forms.BoundField]:
        names = [*(f"{name}_es" for name in WORDING), "same_meaning"]
        return [self[name] for name in names if name in self.fields]

    def rule_fields(self) -> dict[str, Any]:
        return super().rule_fields() | {"strength": self.cleaned_data["strength"]}


class ConditionForm(forms.Form):
    """Once it is valid, its cleaned data has the whole condition as `when`."""

    stages = _ticks("People", conditions.STAGES, "A child with no setting recorded goes by age.")
    status = _ticks("Sittings", conditions.STATUSES)
    from_age = forms.IntegerField(min_value=1, max_value=conditions.OLDEST, required=False)
    below_age = forms.IntegerField(min_value=1, max_value=conditions.OLDEST, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        when = self.initial.get("when") or {"stages": conditions.STAGES, "status": ["scored"]}
        self.initial.update(when, stages=list(when["stages"]), status=list(when["status"]))
        facts = [
            (heading, [(name, capfirst(clause)) for name, clause in group.items()])
            for heading, group in conditions.FACT_GROUPS.items()
        ]
        for part, labels in FACT_LABELS.items():
            self.initial.update(
                (f"{part}_{at}", name) for at, name in enumerate(when.get(part, ()))
            )
            for at, label in enumerate(labels):
                self.fields[f"{part}_{at}"] = forms.ChoiceField(
                    label=label, choices=[("", "Not used"), *facts], required=False
                )

    def facts(self) -> dict[str, list[forms.BoundField]]:
        return {
            part: [self[f"{part}_{at}"] for at in range(len(labels))]
            for part, labels in FACT_LABELS.items()
        }

    def parts_in_use(self) -> list[str]:
        return [part for part, fields in self.facts().items() if any(f.value() for f in fields)]

    def clean(self) -> None:
        super().clean()
        values = self.cleaned_data
        if not {"stages", "status", "from_age", "below_age"} <= values.keys():
            return
        chosen: dict[str, Any] = {
            part: tuple(dict.fromkeys(filter(None, (values.get(field.name) for field in fields))))
            for part, fields in self.facts().items()
        }
        ages = {name: values[name] for name in ("from_age", "below_age")}
        if not chosen["all"] and not chosen["any"]:
            self.add_error("all_0", "Choose at least one fact. Reports give it as the reason.")
        elif ages["below_age"] and (ages["from_age"] or 0) >= ages["below_age"]:
            self.add_error("below_age", "The upper age must be more than the lower.")
        elif set(chosen["all"]) & set(chosen["none"]):
            self.add_error("none_0", "A fact cannot be both needed and ruled out.")
        else:
            chosen |= {name: tuple(values[name]) for name in ("stages", "status")}
            condition = Condition(**chosen, **ages)
            if fault := conditions.fault_in(condition):
                self.add_error("all_0", fault)
            else:
                values["when"] = condition


class OwnRuleForm(ConditionForm, WordingForm):
    kind = forms.ChoiceField(label="Part of the report", choices=KINDS, initial="instruction")
    priority = forms.TypedChoiceField(label="Importance", choices=PRIORITIES, coerce=int)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.initial.get("priority") not in PRIORITIES:
            self.initial["priority"] = USUAL_PRIORITY

    def clean(self) -> None:
        super().clean()
        kind = self.cleaned_data.get("kind")
        if "misfit" in self.cleaned_data.get("status", ()) and kind != "further_assessment":
            self.add_error(
                "status", "Answers that could not be interpreted lead only to further assessment."
            )

    def rule_fields(self) -> dict[str, Any]:
        placing = {name: self.cleaned_data[name] for name in ("kind", "priority")}
        return super().rule_fields() | placing | {"when": asdict(self.cleaned_data["when"])}
