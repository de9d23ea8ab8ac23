from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Q

from recommendations.office.catalogue.models import Accommodation
from recommendations.office.plans.finding import current_plans, standing_ratings
from recommendations.office.plans.models import Grant, Plan
from recommendations.office.students.models import Student
from recommendations.office.students.referrals import referrals_in_force
from recommendations.office.terms.models import Term
from recommendations.questionnaire.ranking import RankedSupport, ranking_for
from records.pages.forms import DateInput


@dataclass(frozen=True)
class Row:
    """One entry of the catalogue, with what speaks for it."""

    entry: Accommodation
    tick: forms.BoundField
    amount: forms.BoundField | None
    only_in: forms.BoundField | None
    is_advised: bool
    advised_amount: int | None
    is_in_doubt: bool
    ranked: RankedSupport | None
    feedback: int | None


class PlanForm(forms.Form):
    """It starts from the student's latest plan, or else from what their report advises."""

    status = forms.ChoiceField(
        label="Decision",
        widget=forms.RadioSelect,
        choices=[
            (Plan.Status.APPROVED, "Approved for the term"),
            (Plan.Status.PROVISIONAL, "Provisional, until a date"),
            (Plan.Status.DECLINED, "Declined"),
        ],
    )
    until = forms.DateField(
        label="Last day of a provisional plan", required=False, widget=DateInput
    )
    ground = forms.ChoiceField(
        label="Reason for declining",
        required=False,
        choices=[("", "Choose one"), *Plan.Ground.choices],
        help_text="A ranking never justifies a refusal.",
    )
    message = forms.CharField(
        label="Message to the student",
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
        help_text="Instructors never see it. If you decline, explain why.",
    )

    def __init__(self, student: Student, term: Term, data: Any) -> None:
        super().__init__(data)
        plans = current_plans().filter(student=student, term__starts_on__lte=term.starts_on)
        latest = plans.order_by("term__starts_on").last()
        referrals = referrals_in_force().filter(student=student).order_by("created_at")
        self.advice = [each for referral in referrals for each in referral.accommodations]
        self.advised = {code: n for each in self.advice for code, n in each["amounts"].items()}
        self.in_doubt = {code for each in self.advice for code in each.get("in_doubt", ())}
        ranking = ranking_for(student.examinee) if student.is_ranked else None
        self.ranking = ranking
        self.ranked = {each.code: each for each in ranking.supports} if ranking else {}
        self.feedback = standing_ratings(student.feedback.all(), "accommodation")
        held = {g.accommodation.code: g for g in latest.grants.all()} if latest else {}
        if latest and latest.term == term:
            self.initial = {name: getattr(latest, name) for name in self.base_fields}
        else:
            held = {code: grant for code, grant in held.items() if grant.accommodation.is_offered}
            self.initial["until"] = term.ends_on
        self.entries = list(Accommodation.objects.filter(Q(is_offered=True) | Q(code__in=held)))
        enrolled = student.enrolments.filter(course__term=term, is_dropped=False)
        self.courses = set(enrolled.values_list("course__code", flat=True))
        for entry in self.entries:
            self._offer(entry, held.get(entry.code), is_first=latest is None)

    def clean(self) -> None:
        """Last term's courses are carried over in plain sight, and must not be left by mistake."""
        for entry in self.entries:
            only_in = self.cleaned_data.get(f"only-{entry.code}")
            is_ticked = self.cleaned_data.get(f"grant-{entry.code}")
            is_granted = is_ticked and self.cleaned_data.get("status") != Plan.Status.DECLINED
            if is_granted and only_in and self.courses.isdisjoint(only_in):
                self.add_error(f"only-{entry.code}", "The student takes none of these this term.")

    def _offer(self, entry: Accommodation, held: Grant | None, *, is_first: bool) -> None:
        code, courses = entry.code, self.courses
        self.fields[f"grant-{code}"] = forms.BooleanField(
            label=entry.name_en,
            required=False,
            initial=held is not None or (is_first and code in self.advised),
        )
        if entry.unit:
            usual = None if code in self.in_doubt else self.advised.get(code) or entry.usual_amount
            self.fields[f"amount-{code}"] = forms.IntegerField(
                label=entry.get_unit_display(),
                required=False,
                initial=held.amount if held else usual,
            )
        only_in = held.only_in if held else []
        if entry.is_told and (len(courses) > 1 or only_in):
            self.fields[f"only-{code}"] = forms.MultipleChoiceField(
                label=f"Courses for {entry.name_en}",
                choices=[(each, each) for each in sorted({*courses, *only_in})],
                required=False,
                initial=only_in,
                widget=forms.CheckboxSelectMultiple,
            )

    def advice_to_read(self) -> list[dict[str, Any]]:
        """What the report advises that the entries on offer do not stand for, or not wholly."""
        offered = {entry.code for entry in self.entries}
        return [
            each for each in self.advice if not each["amounts"] or each["amounts"].keys() - offered
        ]

    def groups(self) -> Iterator[tuple[str, list[Row]]]:
        order = list(self.ranked)
        for kind in Accommodation.Kind:
            entries = [entry for entry in self.entries if entry.kind == kind]
            if kind == Accommodation.Kind.STUDY and order:
                entries.sort(key=lambda e: order.index(e.support) if e.support in order else -1)
            if entries:
                yield kind.label, [self._row(entry) for entry in entries]

    def _row(self, entry: Accommodation) -> Row:
        names = (f"amount-{entry.code}", f"only-{entry.code}")
        amount, only_in = (self[name] if name in self.fields else None for name in names)
        return Row(
            entry,
            self[f"grant-{entry.code}"],
            amount,
            only_in,
            entry.code in self.advised,
            self.advised.get(entry.code),
            entry.code in self.in_doubt,
            self.ranked.get(entry.support),
            self.feedback.get((entry.pk,)),
        )

    def decision(self) -> dict[str, Any]:
        values = self.cleaned_data
        grants = [
            Grant(
                accommodation=entry,
                amount=values.get(f"amount-{entry.code}"),
                only_in=values.get(f"only-{entry.code}", []),
            )
            for entry in self.entries
            if values[f"grant-{entry.code}"]
        ]
        return {name: values[name] for name in self.base_fields} | {"grants": grants}
