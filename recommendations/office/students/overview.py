"""A student's terms, as both their own page and their adviser's show them."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Prefetch, Q
from django.utils import timezone

from recommendations.office.exams.seating import arrangements_in
from recommendations.office.exams.seats import Seat
from recommendations.office.letters.models import Letter
from recommendations.office.plans.finding import current_plans
from recommendations.office.plans.models import Plan
from recommendations.office.students.models import Student
from recommendations.office.terms.models import Enrolment, Term

FEEDBACK_STAYS_OPEN = timedelta(days=90)


@dataclass(frozen=True)
class TermOverview:
    term: Term
    plan: Plan | None
    enrolments: list[Enrolment]  # whose `letters` are the current ones
    seats: list[Seat]  # in exams still to come
    is_live: bool
    holds: bool
    has_lapsed: bool


def overview_of(student: Student) -> list[TermOverview]:
    """Terms that have not ended, and those in which a plan has just done so."""
    today = timezone.localdate()
    plans = {plan.term_id: plan for plan in current_plans().filter(student=student)}
    recent = Q(pk__in=list(plans), ends_on__gte=today - FEEDBACK_STAYS_OPEN)
    letters = Letter.objects.filter(state=Letter.State.CURRENT).select_related("instructor")
    enrolments = student.enrolments.filter(is_dropped=False).select_related("course")
    enrolments = enrolments.prefetch_related(Prefetch("letters", letters), "course__instructors")
    found = []
    for term in Term.objects.filter(recent | Q(ends_on__gte=today)).order_by("starts_on"):
        plan = plans.get(term.pk)
        exams = arrangements_in(term, Student.objects.filter(pk=student.pk)) if plan else []
        seats = [s for each in exams for s in each.seats if s.grants or s.plan_lapses_first]
        found.append(
            TermOverview(
                term,
                plan,
                list(enrolments.filter(course__term=term).order_by("course__code")),
                [seat for seat in seats if seat.exam.day >= today],
                is_live=today <= term.ends_on,
                holds=bool(plan and plan.holds_on(today)),
                has_lapsed=bool(plan and plan.has_lapsed(today)),
            )
        )
    return found
