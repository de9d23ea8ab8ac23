"""Who needs what in each exam, when they finish, and what has changed since the last export."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache, cached_property
from itertools import combinations
from math import ceil
from uuid import UUID

from django.db.models import QuerySet

from recommendations.office.catalogue.models import Accommodation
from recommendations.office.exams.models import Exam, ExportedSeat
from recommendations.office.plans.models import Grant, Plan
from recommendations.office.students.models import Student
from recommendations.office.terms.codes import sections_meet
from recommendations.office.terms.models import Enrolment, Term

Unit = Accommodation.Unit
NEW, CHANGED, REMOVED = "New", "Changed", "Removed"


def minutes_allowed(minutes: int, extra_percent: int, rest_an_hour: int) -> int:
    """Rest is earned on extra time too, and each is rounded up, in the student's favour."""
    working = ceil(minutes * (100 + extra_percent) / 100)
    return working + ceil(working * rest_an_hour / 60)


@dataclass(eq=False)
class Seat:
    """One student in one exam. With no grants, they sit it as everyone does."""

    student: Student
    exam: Exam
    grants: list[Grant]
    is_told: bool = False
    plan_lapses_first: bool = False
    clashes: list[Exam] = field(default_factory=list)
    change: str = ""

    @cached_property
    def minutes(self) -> int:
        extra, rest = (
            max((g.amount or 0 for g in self.grants if g.accommodation.unit == unit), default=0)
            for unit in (Unit.EXTRA_TIME, Unit.REST)
        )
        return minutes_allowed(self.exam.minutes, extra, rest)

    @property
    def ends_at(self) -> datetime:
        return self.exam.starts_at + timedelta(minutes=self.minutes)

    @property
    def details(self) -> list[object]:
        """What an invigilator would have to be told again if it changed."""
        granted = {str(grant.accommodation_id): grant.amount for grant in self.grants}
        return [self.exam.starts_at.isoformat(), self.minutes, self.exam.room, granted]


@dataclass(frozen=True)
class Arrangements:
    exam: Exam
    seats: list[Seat]  # of those who need something, or did at the last export

    @property
    def needing(self) -> int:
        return sum(bool(seat.grants) for seat in self.seats)

    @property
    def clashes(self) -> int:
        return sum(bool(seat.clashes) for seat in self.seats)

    @property
    def late_changes(self) -> int:
        return sum(bool(seat.change) for seat in self.seats)

    @property
    def lapses(self) -> int:
        return sum(seat.plan_lapses_first for seat in self.seats)


def arrangements_in(term: Term, students: QuerySet[Student] | None = None) -> list[Arrangements]:
    """For each exam of the term that concerns the office, in order."""
    students = Student.objects.all() if students is None else students
    exams = {each.pk: each for each in term.exams.filter(code__in=term.courses.values("code"))}
    if not exams:
        return []
    by_exam: dict[UUID, dict[UUID, Seat]] = defaultdict(dict)
    for seats in _seats_by_student(term, list(exams.values()), students):
        _find_clashes(seats)
        for seat in seats:
            by_exam[seat.exam.pk][seat.student.pk] = seat
    exported = ExportedSeat.objects.filter(exam__term=term, student__in=students)
    before = {row[:2]: row[2] for row in exported.values_list("exam", "student", "details")}
    gone = [(exam, student) for exam, student in before if student not in by_exam[exam]]
    people = Student.objects.in_bulk({student for _, student in gone})
    exams |= term.exams.in_bulk({exam for exam, _ in gone} - exams.keys())
    for exam_id, student_id in gone:
        by_exam[exam_id][student_id] = Seat(people[student_id], exams[exam_id], [])
    found = []
    for exam in exams.values():
        for student_id, seat in by_exam[exam.pk].items():
            seat.change = _change(seat, before.get((exam.pk, student_id)))
        seats = [
            s for s in by_exam[exam.pk].values() if s.grants or s.change or s.plan_lapses_first
        ]
        if seats:
            found.append(Arrangements(exam, sorted(seats, key=lambda s: s.student.search_text)))
    return sorted(found, key=lambda each: each.exam.starts_at)


def _seats_by_student(
    term: Term, exams: list[Exam], students: QuerySet[Student]
) -> list[list[Seat]]:
    by_code = defaultdict(list)
    for exam in exams:
        if not exam.is_cancelled:
            by_code[exam.code].append(exam)
    present = students.filter(has_left=False)
    plans = Plan.objects.filter(is_current=True, term=term, student__in=present)
    for_exams = _exam_grants(plans)
    people = Student.objects.only("name", "number", "search_text").in_bulk(for_exams)
    lapses = dict(plans.exclude(until=None).values_list("student", "until"))
    enrolments = Enrolment.objects.filter(course__term=term, is_dropped=False, student__in=people)
    seats: dict[UUID, dict[UUID, Seat]] = defaultdict(dict)
    for pk, code, section, tell in enrolments.values_list(
        "student", "course__code", "course__section", "tell"
    ):
        grants = [grant for grant in for_exams[pk] if grant.applies_to(code)]
        for exam in by_code[code]:
            if sections_meet(exam.section, section):
                holds = exam.day <= (lapses.get(pk) or exam.day)
                seats[pk][exam.pk] = Seat(
                    people[pk],
                    exam,
                    grants if holds else [],
                    is_told=bool(tell),
                    plan_lapses_first=bool(grants) and not holds,
                )
    return [list(own.values()) for own in seats.values()]


def _exam_grants(plans: QuerySet[Plan]) -> dict[UUID, list[Grant]]:
    """By student. Grants that are alike share one object, as making thousands is slow."""
    entries = {e.code: e for e in Accommodation.objects.filter(kind=Accommodation.Kind.EXAM)}

    @cache
    def grant(code: str, amount: int | None, *only_in: str) -> Grant:
        return Grant(accommodation=entries[code], amount=amount, only_in=list(only_in))

    found = defaultdict(list)
    granted = Grant.objects.filter(plan__in=plans, accommodation__in=entries.values())
    for student, code, amount, only_in in granted.values_list(
        "plan__student", "accommodation__code", "amount", "only_in"
    ):
        found[student].append(grant(code, amount, *only_in))
    return found


def _find_clashes(seats: list[Seat]) -> None:
    for one, other in combinations(sorted(seats, key=lambda seat: seat.exam.starts_at), 2):
        is_near = (other.exam.day - one.exam.day).days <= 1
        if is_near and other.exam.starts_at < one.ends_at:
            one.clashes.append(other.exam)
            other.clashes.append(one.exam)


def _change(seat: Seat, before: list[object] | None) -> str:
    if not seat.grants:
        return REMOVED if before else ""
    if before is None:
        return NEW if seat.exam.exported_at else ""
    return CHANGED if before != seat.details else ""
