from typing import Any

from django import forms

from recommendations.engine.supports.items import RATINGS
from recommendations.office.catalogue.models import Accommodation
from recommendations.office.plans.finding import feedback_in, granted_in
from recommendations.office.students.models import Student
from recommendations.office.terms.models import Term
from recommendations.office.words import words
from recommendations.questionnaire.words import answer_name

NOT_USED = "not_used"


class FeedbackForm(forms.Form):
    def __init__(self, student: Student, term: Term, data: Any) -> None:
        super().__init__(data, prefix=term.reference)
        language, before = student.language, feedback_in(student, term)
        choices = [(str(rating), answer_name(rating, language)) for rating in RATINGS]
        choices.append((NOT_USED, words(language)["student"]["not_used"]))
        self.entries, self.was_given = granted_in(student, term), bool(before)
        for entry in self.entries:
            given = before.get(entry.pk, "")
            self.fields[entry.code] = forms.ChoiceField(
                label=entry.name_in(language),
                choices=choices,
                required=False,
                initial=NOT_USED if given is None else str(given),
                widget=forms.RadioSelect({"class": "scale"}),
            )

    def ratings(self) -> dict[Accommodation, int | None]:
        given = {entry: self.cleaned_data[entry.code] for entry in self.entries}
        return {entry: None if n == NOT_USED else int(n) for entry, n in given.items() if n}
