"""A student's withdrawal, and two records of one student.

The clinic learns of neither. docs/office.md says what a merge can tell an adviser.
"""

from collections.abc import Collection

from django.db import transaction

from recommendations.office.models import Office
from recommendations.office.students.models import Student
from recommendations.office.students.news import close_links
from records.audit import log as audit
from records.consent.checks import lock_case, lock_cases, withdrawable
from records.consent.models import Purpose
from records.consent.services import decide
from records.errors import Refused
from records.members.roles import require
from records.merging.moving import fold
from records.merging.services import absorb, make_one
from records.models import Consent, Examinee, Member

PURPOSES = (Purpose.CALIBRATION, Purpose.RESEARCH)


@transaction.atomic
def withdraw_for(student: Student, purposes: Collection[str], *, by: Member) -> None:
    """The clinic reads the decision, so only the audit log names the adviser."""
    require(by, "office.manage", student)
    examinee = student.examinee
    lock_case(examinee)
    for purpose in withdrawable(examinee):
        if purpose in purposes and purpose in PURPOSES:
            details = {"decided_by": str(examinee), "decided_on": by.organisation.today()}
            decide(examinee, purpose, None, decision=Consent.Decision.WITHDRAWN, **details)
    audit.record(by, "student.withdrew", student)


@transaction.atomic
def merge_students(
    kept: Student, gone: Student, *, birth_mistyped: bool = False, by: Member
) -> None:
    """Where their details differ, those of `kept` stand, and the others go into a note.

    The clinic's date of birth stands, if it has one.
    """
    for each in (kept, gone):
        require(by, "office.manage", each)
    Office.hold()
    lock_cases([kept.examinee_id, gone.examinee_id])
    both = Student.objects.select_related("examinee").in_bulk([kept.pk, gone.pk])
    if len(both) < 2:
        raise Refused("These are one record already.", field="number")
    kept, gone = both[kept.pk], both[gone.pk]
    first, second = sorted((kept.examinee, gone.examinee), key=lambda each: each.office_only)
    if first.date_of_birth != second.date_of_birth and not birth_mistyped:
        raise Refused(
            "Their dates of birth differ, so they may be two different people.",
            field="birth_mistyped",
        )
    if not second.office_only:
        raise Refused("These two cannot be merged here. Mark one as having left.", field="number")
    audit.record(by, "student.merged", kept, gone)
    close_links(gone)  # they went to an address that may not be the one that stands
    fold(kept.settle_merge(gone), kept)
    first, second = (Examinee.objects.get(pk=each.pk) for each in (first, second))
    if first.office_only:
        make_one(first, second, by=by)
    else:
        absorb(first, second, by=by)
