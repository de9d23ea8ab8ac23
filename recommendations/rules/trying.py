"""An imagined person, on whom the rules can be tried."""

from typing import Any

from django import forms
from django.utils.text import capfirst

from psychometrics.engine.ranges import RANGES
from recommendations.engine import Context, Findings, Measure
from recommendations.engine.facts import SKILLS, STRONG_VERBAL, WEAK_VERBAL
from recommendations.engine.findings import SETTINGS
from recommendations.engine.words import LANGUAGES
from recommendations.rules.conditions import FACTS, OLDEST, STAGES
from records.examinees.models import Background
from screening.ratings.scales import SCALES

LEVELS = {
    "": "Not tested",
    "2": "A strength",
    "5": "Neither",
    "7": "A difficulty",
    "9": "Very hard",
}
MISFITS = ("misfit", "referred")
RESULTS = {
    **{name: capfirst(name.replace("_", " ")) for name in RANGES},
    **{name: capfirst(FACTS[name]) for name in ("held_back", *MISFITS, "no_result")},
}
CONTEXT = ("concern", "attention", "second_language", "little_schooling")
OVERALLS = {"borderline": Measure(3, 1, 5), "lowered": Measure(7)}  # that make each fact hold
ALSO = (*CONTEXT, "stealth", *OVERALLS, "flagged.game", "flagged.gaze", "colour")
A_COLOUR = {"en": "a yellow background", "es": "un fondo amarillo"}
EXAMPLE = {
    **dict.fromkeys(SKILLS, "5"),
    **{"sub_word": "9", "word_reading": "7", "visual_attention": "2"},
    **{"age": "9", "result": "high", "hearing": "fine", "vision": "fine", "verbal": "0"},
    **{"test_language": "en", "language": "en"},
}


class PersonForm(forms.Form):
    use_required_attribute = False

    language = forms.ChoiceField(label="Report in", choices=LANGUAGES)
    test_language = forms.ChoiceField(label="Tested in", choices=LANGUAGES)
    age = forms.IntegerField(min_value=3, max_value=OLDEST, required=False)
    setting = forms.ChoiceField(
        label="Setting",
        choices={"": "Not recorded", **{each: capfirst(STAGES[each]) for each in SETTINGS}},
        required=False,
    )
    result = forms.ChoiceField(choices=RESULTS)
    verbal = forms.TypedChoiceField(
        label="Vocabulary",
        choices=[(0, "Usual"), (STRONG_VERBAL, "Strong"), (WEAK_VERBAL, "Weak")],
        coerce=float,
    )
    hearing = forms.ChoiceField(choices=Background.Sense.choices)
    vision = forms.ChoiceField(choices=Background.Sense.choices)
    also = forms.MultipleChoiceField(
        choices={name: capfirst(FACTS[name]) for name in ALSO},
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data or EXAMPLE)
        for skill in SKILLS:
            self.fields[skill] = forms.ChoiceField(
                label=SCALES[skill].title, choices=LEVELS, required=False
            )
        self.order_fields([*list(self.base_fields)[:6], *SKILLS])

    def findings(self) -> Findings:
        values = self.cleaned_data
        result, also = values["result"], values["also"]
        told = {
            name: values[name] for name in ("age", "setting", "test_language", "hearing", "vision")
        }
        told |= {name: name in also for name in CONTEXT}
        return Findings(
            Context(**told),
            range=result if result in RANGES else None,
            overall=next((OVERALLS[name] for name in also if name in OVERALLS), None),
            subscales={skill: Measure(int(values[skill])) for skill in SKILLS if values[skill]},
            verbal=values["verbal"],
            stealth="stealth" in also,
            misfit=result in MISFITS,
            referred=result == "referred",
            held_back=result == "held_back",
            flagged_by=tuple(test for test in ("game", "gaze") if f"flagged.{test}" in also),
            colour=A_COLOUR[values["language"]] if "colour" in also else "",
        )
