"""Changing the timetable, from a file or by hand."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction

from recommendations.office.exams.models import Exam
from recommendations.office.exams.reading import Slot
from recommendations.office.models import Office
from recommendations.office.terms.codes import course_code, section_code, sections_meet
from recommendations.office.terms.models import Term
from records import bulk
from records.audit import log as audit
from records.errors import Refused
from records.members.roles import require
from records.models import Member


@dataclass
class Changes:
    """Nothing here is saved yet."""

    added: list[Exam] = field(default_factory=list)
    moved: list[Exam] = field(default_factory=list)
    cancelled: list[Exam] = field(default_factory=list)
    unchanged: int = 0

    def __bool__(self) -> bool:
        return any((self.added, self.moved, self.cancelled))


def changes_from(term: Term, slots: Sequence[Slot], *, complete: bool) -> Changes:
    """An exam keeps its record when it moves, so that the move shows as a late change.

    A `complete` timetable cancels the imported exams, still to come, that it lacks.
    """
    changes, today = Changes(), term.organisation.today()
    held = defaultdict(list)
    for exam in term.exams.all():
        held[exam.code, exam.section, exam.paper].append(exam)
    unmatched = []
    for slot in slots:
        same = [e for e in held[slot[:3]] if (e.day, e.start, e.minutes) == slot[3:]]
        if not same:
            unmatched.append(slot)
            continue
        held[slot[:3]].remove(same[0])
        if same[0].is_cancelled:
            changes.moved.append(_placed(same[0], slot))
        else:
            changes.unchanged += 1
    for slot in unmatched:
        # Without a paper's name, a later exam in a partial list may well be a second one.
        movable = [e for e in held[slot[:3]] if e.day >= today and e.is_imported]
        if movable and (complete or slot.paper or movable[0].day == slot.day):
            held[slot[:3]].remove(movable[0])
            changes.moved.append(_placed(movable[0], slot))
        else:
            new = Exam(organisation_id=term.organisation_id, term=term, is_imported=True)
            changes.added.append(_placed(new, slot))
    for exam in (exam for exams in held.values() for exam in exams):
        if complete and exam.is_imported and exam.day >= today and not exam.is_cancelled:
            exam.is_cancelled = True
            changes.cancelled.append(exam)
    return changes


def unexamined(term: Term, examined: Sequence[tuple[str, str]]) -> list[str]:
    """The office's courses that are not among these codes and sections, perhaps by a spelling."""
    sections = defaultdict(set)
    for code, section in examined:
        sections[code].add(section)
    return [
        course.label
        for course in term.courses.only("term", "code", "section")
        if not any(sections_meet(course.section, each) for each in sections[course.code])
    ]


@transaction.atomic
def schedule(term: Term, slots: Sequence[Slot], *, complete: bool, by: Member) -> Changes:
    require(by, "office.manage", term)
    Office.hold()
    changes = changes_from(term, slots, complete=complete)
    Exam.objects.bulk_create(changes.added)
    fields = ["day", "start", "minutes", "is_cancelled"]
    bulk.write(bulk.updating(changes.moved + changes.cancelled, fields))
    if changes:
        audit.record(by, "timetable.imported", term)
    return changes


@transaction.atomic
def save_exam(exam: Exam, *, by: Member) -> Exam:
    require(by, "office.manage", exam.term)
    Office.hold()
    if not exam.term.starts_on <= exam.day <= exam.term.ends_on:
        raise Refused("This is outside the term.", field="day")
    exam.organisation = by.organisation
    exam.code, exam.section = course_code(exam.code), section_code(exam.section)
    same = {name: getattr(exam, name) for name in ("code", "section", "paper", "day", "start")}
    if exam.term.exams.filter(**same).exclude(pk=exam.pk).exists():
        raise Refused("The timetable already has this exam.")
    exam.save()
    audit.record(by, "exam.saved", exam)
    return exam


def _placed(exam: Exam, slot: Slot) -> Exam:
    exam.code, exam.section, exam.paper, exam.day, exam.start, exam.minutes = slot
    exam.is_cancelled = False
    return exam
