"""Keeping letters true. Whatever changes a plan, a choice or a course calls `reconcile`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import TypeAlias
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from recommendations.office.letters.models import Letter
from recommendations.office.models import Office
from recommendations.office.plans.models import Grant, Plan
from recommendations.office.terms.models import Course, Enrolment
from records import bulk
from records.audit import log as audit

Lines: TypeAlias = dict[str, list[str]]
State = Letter.State


def lines_for(grants: Iterable[Grant], course_code: str, language: str) -> Lines:
    """What a plan's grants ask of one course, by the kind of accommodation."""
    lines: Lines = {}
    for grant in grants:
        entry = grant.accommodation
        if entry.is_told and grant.applies_to(course_code):
            lines.setdefault(entry.kind, []).append(entry.wording_in(language, grant.amount))
    return lines


def reconcile(enrolments: QuerySet[Enrolment]) -> None:
    """Issue, supersede and withdraw these enrolments' letters, in the caller's transaction.

    A letter that would say the same stands, and so does its acknowledgement.
    """
    office, today = Office.hold(), timezone.localdate()
    in_date = Q(course__term__ends_on__gte=today)
    in_date |= Q(letters__state=State.CURRENT, letters__last_day__gte=today)
    ids = enrolments.filter(in_date).values("pk")
    wanted = {_pair(letter): letter for letter in _wanted(ids, office, today)}
    superseded, withdrawn, unseen = [], [], []
    for old in Letter.objects.filter(enrolment__in=ids).exclude(state=State.SUPERSEDED):
        new, stands = wanted.get(_pair(old)), old.state == State.CURRENT
        if new and stands and (new.lines, new.last_day) == (old.lines, old.last_day):
            del wanted[_pair(old)]
        elif not old.is_known:
            unseen.append(old.pk)
        elif new:
            new.is_known = new.replaces_one = True
            superseded.append(old.pk)
        elif stands:
            withdrawn.append(old.pk)
    _letters(unseen).delete()
    _end(superseded, State.SUPERSEDED)
    _end(withdrawn, State.WITHDRAWN)
    bulk.insert(list(wanted.values()))
    _log([letter.pk for letter in wanted.values()], "issued")


def _pair(letter: Letter) -> tuple[UUID, UUID]:
    return letter.enrolment_id, letter.instructor_id


def _wanted(ids: QuerySet[Enrolment, object], office: Office, today: date) -> Iterator[Letter]:
    told = Enrolment.objects.filter(pk__in=ids, tell=True, is_dropped=False)
    told = told.filter(student__has_left=False)
    current = Plan.objects.filter(
        is_current=True, student__in=told.values("student"), term__ends_on__gte=today
    )
    plans = {
        (plan.student_id, plan.term_id): plan
        for plan in current.prefetch_related("term")
        if plan.holds_on(today)
    }
    grants = defaultdict(list)  # a prefetch would make a queryset for each plan
    for grant in Grant.objects.filter(plan__in=current).prefetch_related("accommodation"):
        grants[grant.plan_id].append(grant)
    teams = defaultdict(list)
    teaching = Course.instructors.through.objects.filter(course__in=told.values("course"))
    for taught, instructor in teaching.values_list("course", "instructor"):
        teams[taught].append(instructor)
    letter = bulk.maker(Letter, organisation_id=office.organisation_id)
    rows = told.values_list("pk", "student", "course", "course__term", "course__code")
    for pk, student, course, term, code in rows:
        plan = plans.get((student, term))
        if plan and (lines := lines_for(grants[plan.pk], code, office.language)):
            for instructor in teams[course]:
                yield letter(
                    enrolment_id=pk, instructor_id=instructor, lines=lines, last_day=plan.last_day
                )


def _end(ids: list[UUID], state: str) -> None:
    _letters(ids).update(state=state, is_news=state == State.WITHDRAWN)
    _log(ids, state)


def _log(ids: list[UUID], event: str) -> None:
    whose = "enrolment__student__examinee"
    audit.record_rows(None, f"letter.{event}", _letters(ids), examinee=whose)


def _letters(ids: list[UUID]) -> QuerySet[Letter]:
    return bulk.among(Letter.objects.all(), "pk", ids)
