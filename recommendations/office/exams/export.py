"""The list for those who run exams. Like a letter, it says what to do and never why."""

from django.db import transaction
from django.utils import timezone

from recommendations.office.discretion import discreet
from recommendations.office.exams.models import Exam, ExportedSeat
from recommendations.office.exams.seating import REMOVED, arrangements_in
from recommendations.office.exams.seats import Seat
from recommendations.office.models import Office
from recommendations.office.students.models import Student
from recommendations.office.terms.models import Term
from records.audit import log as audit
from records.errors import Refused
from records.members.roles import require
from records.models import Member

HEADER = (
    *("course", "section", "paper", "date", "start", "end", "minutes", "usual_minutes", "room"),
    *("student_number", "student", "arrangements", "may_tell_instructor", "clashes_with", "change"),
)


@transaction.atomic
def export_arrangements(
    term: Term, exam: Exam | None = None, *, changes_only: bool = False, by: Member
) -> list[list[object]]:
    """Rows for one exam, or for all still to come. Later changes are marked against them."""
    require(by, "office.manage", term)
    language = Office.hold().language
    exams = term.exams.filter(**{"pk": exam.pk} if exam else {"day__gte": timezone.localdate()})
    covered = set(exams.values_list("pk", flat=True))
    found = [each for each in arrangements_in(term) if each.exam.pk in covered]
    if changes_only:
        found = [each for each in found if each.late_changes]
        exams = exams.filter(pk__in=[each.exam.pk for each in found])
        if not found:
            raise Refused("Nothing has changed since the last export. If you lost it, export all.")
    seats = [seat for each in found for seat in each.seats if seat.grants or seat.change]
    ExportedSeat.objects.filter(exam__in=exams).delete()
    ExportedSeat.objects.bulk_create(
        ExportedSeat(
            organisation=by.organisation, student=seat.student, exam=seat.exam, details=seat.details
        )
        for seat in seats
        if seat.grants
    )
    exams.update(exported_at=timezone.now())
    listed = [seat for seat in seats if seat.change or not changes_only]
    audit_seats(by, "exam_arrangements.exported", listed)
    return [_row(seat, language) for seat in listed]


def audit_seats(by: Member, action: str, seats: list[Seat]) -> None:
    students = Student.objects.filter(pk__in={seat.student.pk for seat in seats})
    audit.record_rows(by, action, students, examinee="examinee")


def _row(seat: Seat, language: str) -> list[object]:
    exam, sits = seat.exam, seat.change != REMOVED
    return [
        *map(discreet, (exam.code, exam.section, exam.paper)),
        exam.day.isoformat(),
        f"{exam.start:%H:%M}",
        seat.ends if sits else None,
        seat.minutes if sits else None,
        exam.minutes,
        *map(discreet, (exam.room, seat.student.number, seat.student.name)),
        " ".join(grant.accommodation.wording_in(language, grant.amount) for grant in seat.grants),
        seat.is_told,
        "; ".join(discreet(str(other)) or other.reference for other in seat.clashes),
        seat.change.lower(),
    ]
