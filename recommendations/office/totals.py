"""Totals for a yearly report, which can be published: small groups of students are hidden."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import mean, median

from django.db.models import Count

from recommendations.office.exams.models import ExportedSeat
from recommendations.office.letters.models import Letter
from recommendations.office.plans.models import Feedback, Grant, Plan
from recommendations.office.students.models import Student
from recommendations.office.terms.models import Term

FEWEST = 5
HIDDEN = "hidden"


@dataclass(frozen=True)
class Section:
    title: str
    rows: Mapping[str, object]


def year_of(day: date, first_month: int) -> int:
    return day.year - (day.month < first_month)


def hide_parts(counts: Mapping[str, int]) -> dict[str, int | str]:
    """Parts of a known whole. If subtraction would undo the hiding, the next smallest goes too."""
    hidden: list[str] = []
    for name in sorted((name for name in counts if counts[name]), key=counts.__getitem__):
        exposed = len(hidden) == 1 or 0 < sum(map(counts.__getitem__, hidden)) < FEWEST
        if counts[name] < FEWEST or exposed:
            hidden.append(name)
    return {name: HIDDEN if name in hidden else count for name, count in counts.items()}


def totals_for(terms: list[Term]) -> list[Section]:
    """Nothing at all if fewer than five students had a decision."""
    plans = Plan.objects.filter(term__in=terms, is_current=True).order_by("term__starts_on")
    latest = {row[0]: row[1:] for row in plans.values_list("student", "student__need", "status")}
    if len(latest) < FEWEST:
        return []
    needs = Counter(need for need, _ in latest.values())
    decisions = Counter(status for _, status in latest.values())
    granted = Grant.objects.filter(plan__in=plans).values_list("accommodation__name_en")
    counted = granted.annotate(n=Count("plan__student", distinct=True)).order_by()
    return [
        Section("Students", {"With a decision": len(latest)}),
        Section("Students by main need", hide_parts({n.label: needs[n] for n in Student.Need})),
        Section(
            "Students by latest decision", hide_parts({s.label: decisions[s] for s in Plan.Status})
        ),
        # By name, since an order by size would say what the hidden figures are.
        Section("Students by accommodation", {name: _if_many(n, n) for name, n in sorted(counted)}),
        Section("Letters and exams", _work(terms)),
        Section("Mean rating after use, from 0 to 5", _ratings(terms)),
    ]


def _if_many(figure: object, students: int) -> object:
    return HIDDEN if 0 < students < FEWEST else figure


def _work(terms: list[Term]) -> dict[str, object]:
    sent = Letter.objects.filter(enrolment__course__term__in=terms).exclude(sent_at=None)
    letters = list(sent.values_list("enrolment__student", "sent_at", "acknowledged_at"))
    waits = [(who, max((at - on).days, 0)) for who, on, at in letters if on and at]
    seats = list(ExportedSeat.objects.filter(exam__term__in=terms).values_list("student"))

    def students(rows: Sequence[tuple[object, ...]]) -> int:
        return len({row[0] for row in rows})

    days = f"{median(days for _, days in waits):g}" if waits else ""
    return {
        "Letters sent": _if_many(len(letters), students(letters)),
        "Letters acknowledged": _if_many(len(waits), students(waits)),
        "Median days to acknowledge": _if_many(days, students(waits)),
        "Exam places arranged": _if_many(len(seats), students(seats)),
    }


def _ratings(terms: list[Term]) -> dict[str, object]:
    latest: dict[str, dict[object, int]] = defaultdict(dict)
    given = Feedback.objects.filter(term__in=terms).order_by("created_at")
    for name, student, rating in given.values_list("accommodation__name_en", "student", "rating"):
        if rating is not None:
            latest[name][student] = rating
    return {
        name: _if_many(f"{mean(ratings.values()):.1f}", len(ratings))
        for name, ratings in sorted(latest.items())
    }
