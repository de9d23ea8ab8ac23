"""Bringing a term's courses and enrolments into line with a list. A repeat changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction

from recommendations.office.letters.issuing import reconcile
from recommendations.office.models import Office
from recommendations.office.plans.models import Grant
from recommendations.office.students.models import Student
from recommendations.office.students.news import announce
from recommendations.office.students.services import students
from recommendations.office.terms.models import Course, Enrolment, Term
from recommendations.office.terms.reading import Listing
from recommendations.office.terms.services import (
    free_addresses,
    instructors_by_address,
    instructors_for,
)
from records import bulk
from records.audit import log as audit
from records.errors import Refused
from records.members.roles import require
from records.models import Member


@dataclass
class Changes:
    """Nothing here is saved yet."""

    new_courses: list[Course] = field(default_factory=list)
    retitled: list[Course] = field(default_factory=list)
    staffing: dict[Course, dict[str, str]] = field(default_factory=dict)
    added: list[Enrolment] = field(default_factory=list)
    dropped: list[Enrolment] = field(default_factory=list)
    unchanged: int = 0

    def __bool__(self) -> bool:
        return any((self.retitled, self.staffing, self.added, self.dropped))

    @property
    def restaffs(self) -> bool:
        return not self.staffing.keys() <= set(self.new_courses)


def changes_from(term: Term, listings: Sequence[Listing], *, complete: bool) -> Changes:
    """A `complete` list holds every course of the students whom it names."""
    changes = Changes()
    people = {str(each.pk): each for each in students().select_related("examinee")}
    listings = [listing for listing in listings if listing.student in people]
    taken = [listing for listing in listings if not listing.is_dropped]
    courses = _courses(term, taken, changes)
    enrolments = Enrolment.objects.filter(course__term=term).select_related("course")
    if not complete:
        enrolments = bulk.among(enrolments, "course__code", {each.code for each in listings})
    held = {
        (str(each.student_id), each.course.code, each.course.section): each for each in enrolments
    }
    new = bulk.maker(Enrolment, organisation_id=term.organisation_id)
    for listing in taken:
        enrolment = held.pop(listing[:3], None)
        if enrolment and not enrolment.is_dropped:
            changes.unchanged += 1
            continue
        enrolment = enrolment or new()
        enrolment.course = courses[listing.code, listing.section]
        enrolment.student = people[listing.student]
        changes.added.append(enrolment)
    named = {listing.student for listing in listings} if complete else set()
    marked = {listing[:3] for listing in listings if listing.is_dropped}
    staffed = {listing[1:3] for listing in taken if listing.instructors}
    for key, enrolment in held.items():
        if not enrolment.is_dropped and (key[0] in named or key in marked):
            enrolment.student = people[key[0]]
            changes.dropped.append(enrolment)
        elif not enrolment.is_dropped and key[0] in people and not people[key[0]].has_left:
            _check_class_is_kept(enrolment.course, changes, names_staff=key[1:] in staffed)
    return changes


@transaction.atomic
def enrol(term: Term, listings: Sequence[Listing], *, complete: bool, by: Member) -> Changes:
    require(by, "office.manage", term)
    Office.hold()
    changes = changes_from(term, listings, complete=complete)
    Course.objects.bulk_create(changes.new_courses)
    Course.objects.bulk_update(changes.retitled, ["title"])
    names = {at: name for team in changes.staffing.values() for at, name in team.items()}
    instructors = instructors_for(names, by.organisation)
    teaching = Course.instructors.through
    teaching.objects.filter(course__in=list(changes.staffing)).delete()
    teaching.objects.bulk_create(
        teaching(course=course, instructor=instructor)
        for course, team in changes.staffing.items()
        for instructor in {instructors[address] for address in team}
    )
    again = [each.pk for each in changes.added if not each._state.adding]
    bulk.insert([each for each in changes.added if each._state.adding])
    bulk.among(Enrolment.objects.all(), "pk", again).update(is_dropped=False)
    dropped = bulk.among(Enrolment.objects.all(), "pk", [each.pk for each in changes.dropped])
    dropped.update(is_dropped=True, tell=None)
    audit.record_thousands(by, "course.changed", {*changes.retitled, *changes.staffing})
    audit.record_thousands(by, "enrolment.added", changes.added)
    audit.record_thousands(by, "enrolment.dropped", changes.dropped)
    reconcile(Enrolment.objects.filter(course__in=list(changes.staffing)) | dropped)
    planned = Grant.objects.filter(plan__term=term, plan__is_current=True).values("plan__student")
    to_choose = {each.student_id for each in changes.added}
    announce(bulk.among(Student.objects.filter(pk__in=planned), "pk", to_choose))
    return changes


@transaction.atomic
def enrol_by_hand(term: Term, listing: Listing, *, by: Member) -> None:
    require(by, "office.manage", term)
    Office.hold()
    free_addresses(listing.instructors)
    enrol(term, [listing], complete=False, by=by)


def _check_class_is_kept(course: Course, changes: Changes, *, names_staff: bool) -> None:
    """A list without this class's students may mean another class, which must not join it."""
    retitled = bool(course.title) and course in changes.retitled
    if course not in changes.staffing and (names_staff or not retitled):
        return
    staff = ", ".join(each.email for each in course.instructors.all())
    if staff or retitled:
        known = f"is taught by {staff}" if staff else f"is {course.title}"
        raise Refused(
            f"{course.label} {known}, and has students who are not in this list. If this is "
            "another class, give it a section. If it has changed, change the course first."
        )


def _courses(
    term: Term, listings: Sequence[Listing], changes: Changes
) -> dict[tuple[str, str], Course]:
    """An empty title or instructor leaves what an adviser has typed."""
    listed = bulk.among(term.courses.all(), "code", {each.code for each in listings})
    courses = {(c.code, c.section): c for c in listed.prefetch_related("instructors")}
    titles = {(each.code, each.section): each.title for each in listings if each.title}
    teams = {(each.code, each.section): each.instructors for each in listings if each.instructors}
    known = instructors_by_address()
    for key in sorted({(each.code, each.section) for each in listings}):
        course, title, team = courses.get(key), titles.get(key, ""), teams.get(key, {})
        if course is None:
            course = courses[key] = Course(
                organisation_id=term.organisation_id,
                term=term,
                code=key[0],
                section=key[1],
                title=title,
            )
            changes.new_courses.append(course)
        elif title and title != course.title:
            course.title = title
            changes.retitled.append(course)
        present = set() if course._state.adding else set(course.instructors.all())
        if team and {known.get(address) for address in team} != present:
            changes.staffing[course] = {
                known[at].email if at in known else at: name for at, name in team.items()
            }
    return courses
