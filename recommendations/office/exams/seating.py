"""Who needs what in each exam of a term, and what has changed since the last export."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import Any

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from recommendations.office.catalogue.models import Accommodation
from recommendations.office.exams.models import Exam, ExportedSeat
from recommendations.office.exams.seats import NOTHING, Arrangements, Needs, Seat
from recommendations.office.plans.models import Grant, Plan
from recommendations.office.students.models import Student
from recommendations.office.terms.codes import sections_meet
from recommendations.office.terms.models import Enrolment, Term

NEW, CHANGED, REMOVED = "New", "Changed", "Removed"


def arrangements_in(term: Term, students: QuerySet[Student] | None = None) -> list[Arrangements]:
    """For each exam of the term that concerns the office, in order."""
    theirs = Q() if students is None else Q(student__in=students)
    taken = Enrolment.objects.filter(theirs, course__term=term, is_dropped=False)
    exported = ExportedSeat.objects.filter(theirs, exam__term=term)
    plans = term.plans.filter(theirs, is_current=True)
    before: dict[str, dict[str, str]] = defaultdict(dict)
    for exam_id, student_id, details in exported.values_list(*_ids("exam", "student"), "details"):
        before[exam_id][student_id] = details
    ours = term.exams.filter(code__in=taken.values("course__code"))
    exams: dict[str, Exam] = _by_id(ours | term.exams.filter(pk__in=exported.values("exam")))
    if not exams:
        return []
    planned = Student.objects.filter(pk__in=plans.values("student"))
    people: dict[str, Student] = _by_id(planned.only("name", "number", "search_text"))
    seats = _seats(exams, people, plans.filter(student__has_left=False), taken)
    today = timezone.localdate()
    exports = term.exams.filter(day__gte=today).exclude(exported_at=None).order_by("exported_at")
    first_export = exports.values_list("exported_at", flat=True).first()
    found = []
    for exam_id, exam in exams.items():
        placed, listed = seats[exam_id], before[exam_id]
        for student_id in listed.keys() - placed.keys():
            placed[student_id] = Seat(people[student_id], exam)
        # Whoever holds the lists must also hear of an exam that was added after them.
        is_late = bool(exam.exported_at or (first_export and exam.created_at > first_export))
        for student_id, seat in placed.items():
            seat.change = _change(seat, listed.get(student_id), is_late=is_late)
        if kept := [s for s in placed.values() if s.grants or s.change or s.plan_lapses_first]:
            found.append(Arrangements(exam, sorted(kept, key=lambda s: s.student.search_text)))
    return found


def arrangements_for(exam: Exam) -> Arrangements:
    """Reads only the students who take its course, or once did."""
    taking = Enrolment.objects.filter(course__term=exam.term, course__code=exam.code)
    students = Student.objects.filter(pk__in=taking.values("student"))
    students |= Student.objects.filter(pk__in=exam.exported_seats.values("student"))
    found = (each for each in arrangements_in(exam.term, students) if each.exam == exam)
    return next(found, Arrangements(exam, []))


def _ids(*paths: str) -> list[Cast]:
    """Ids as text, since making and hashing thousands of UUIDs would take most of the time."""
    return [Cast(path, TextField()) for path in paths]


def _by_id(rows: QuerySet[Any]) -> dict[str, Any]:
    return {each.text_id: each for each in rows.annotate(text_id=_ids("pk")[0])}


def _seats(
    exams: dict[str, Exam],
    people: dict[str, Student],
    plans: QuerySet[Plan],
    taken: QuerySet[Enrolment],
) -> dict[str, dict[str, Seat]]:
    """By exam, then by student."""
    by_code = defaultdict(list)
    for exam_id, exam in exams.items():
        if not exam.is_cancelled:
            by_code[exam.code].append((exam_id, exam))
    needs_of = _needs(plans)
    lapses = dict(plans.exclude(until=None).values_list(*_ids("student"), "until"))
    seats: dict[str, dict[str, Seat]] = defaultdict(dict)
    by_student = defaultdict(list)
    for pk, code, section, tell in taken.values_list(
        *_ids("student"), "course__code", "course__section", "tell"
    ):
        for exam_id, exam in by_code[code]:
            if pk not in people or not sections_meet(exam.section, section):
                continue
            if seat := seats[exam_id].get(pk):  # a lecture and its lab, say
                seat.is_told &= bool(tell)
                continue
            needs, holds = needs_of(pk, code), exam.day <= lapses.get(pk, exam.day)
            seats[exam_id][pk] = seat = Seat(
                people[pk],
                exam,
                needs if holds else NOTHING,
                is_told=bool(tell),
                plan_lapses_first=bool(needs.grants) and not holds,
            )
            by_student[pk].append(seat)
    for own in by_student.values():
        _find_clashes(own)
    return seats


def _needs(plans: QuerySet[Plan]) -> Callable[[str, str], Needs]:
    """What a student needs in a course's exams."""
    entries = {e.code: e for e in Accommodation.objects.filter(kind=Accommodation.Kind.EXAM)}
    granted = Grant.objects.filter(plan__in=plans, accommodation__in=entries.values())
    held = defaultdict(list)
    for student, code, amount, only_in in granted.values_list(
        *_ids("plan__student"), "accommodation__code", "amount", "only_in"
    ):
        held[student].append(((code, amount), only_in))

    @cache
    def shared(*grants: tuple[str, int | None]) -> Needs:
        return Needs([Grant(accommodation=entries[code], amount=n) for code, n in grants])

    return lambda student, course: shared(
        *[grant for grant, only_in in held[student] if not only_in or course in only_in]
    )


def _find_clashes(seats: list[Seat]) -> None:
    for one, other in combinations(sorted(seats, key=lambda seat: seat.exam.starts_at), 2):
        gap = other.exam.starts_at - one.exam.starts_at
        if gap.days <= 1 and gap.total_seconds() < 60 * one.minutes:
            one.clashes.append(other.exam)
            other.clashes.append(one.exam)


def _change(seat: Seat, before: str | None, *, is_late: bool) -> str:
    if not seat.grants:
        return REMOVED if before else ""
    if before is None:
        return NEW if is_late else ""
    return CHANGED if before != seat.details else ""
