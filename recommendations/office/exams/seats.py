"""One student's place in one exam: what they need, and when they finish."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from math import ceil

from django.utils import timezone

from recommendations.office.catalogue.models import Accommodation
from recommendations.office.exams.models import Exam
from recommendations.office.plans.models import Grant
from recommendations.office.students.models import Student

Unit = Accommodation.Unit


def minutes_allowed(minutes: int, extra_percent: int, rest_an_hour: int) -> int:
    """Rest is earned on extra time too, and each is rounded up, in the student's favour."""
    working = ceil(minutes * (100 + extra_percent) / 100)
    return working + ceil(working * rest_an_hour / 60)


class Needs:
    """The grants that apply to an exam. Many seats share one, so it is worked out once."""

    def __init__(self, grants: Sequence[Grant] = ()) -> None:
        self.grants = grants
        self.extra, self.rest = (
            max((g.amount or 0 for g in grants if g.accommodation.unit == unit), default=0)
            for unit in (Unit.EXTRA_TIME, Unit.REST)
        )
        self.summary = " ".join(sorted(f"{g.accommodation.code}={g.amount}" for g in grants))


NOTHING = Needs()


@dataclass(eq=False, slots=True)
class Seat:
    """With no grants, the student sits the exam as everyone does."""

    student: Student
    exam: Exam
    needs: Needs = NOTHING
    is_told: bool = False
    plan_lapses_first: bool = False
    clashes: list[Exam] = field(default_factory=list)
    change: str = ""

    @property
    def grants(self) -> Sequence[Grant]:
        return self.needs.grants

    @property
    def minutes(self) -> int:
        return minutes_allowed(self.exam.minutes, self.needs.extra, self.needs.rest)

    @property
    def ends_at(self) -> datetime:
        """By the clock on the wall, which may change during a late exam."""
        start = timezone.make_aware(self.exam.starts_at).astimezone(UTC)
        return timezone.make_naive(start + timedelta(minutes=self.minutes))

    @property
    def ends(self) -> str:
        """With its date, if that is after the exam's."""
        end = self.ends_at
        return f"{end:%H:%M}" if end.date() == self.exam.day else f"{end:%Y-%m-%d %H:%M}"

    @property
    def details(self) -> str:
        """What an invigilator would have to be told again if it changed."""
        exam = self.exam
        when = f"{exam.day} {exam.start} {exam.minutes}"
        return f"{when} {self.is_told} {self.needs.summary} in {exam.room}"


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
