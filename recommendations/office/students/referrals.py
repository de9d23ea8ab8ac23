"""What the clinic hands to the office, and takes back."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from recommendations.office.catalogue.defaults import amounts_advised_by
from recommendations.office.students.models import Referral, Student
from records.audit import log as audit
from records.consent.checks import consenting, lock_case, require_consent
from records.consent.models import Purpose
from records.members.roles import require
from records.merging.services import absorb
from records.models import Examinee, Member
from records.organisations.workplace import whole_organisation


@transaction.atomic
def refer(
    examinee: Examinee, *, accommodations: Iterable[Mapping[str, Any]], source: UUID, by: Member
) -> Referral:
    """Give the office a copy of a report's accommodations.

    Each has `rule`, `title`, `text` and `is_reworded`. `source` is the report's sitting. Referring
    from it again replaces the copy.
    """
    require(by, "reports.share", examinee)
    require_consent(examinee, Purpose.SHARING)
    copy = [_copy_of(each) for each in accommodations]
    referral, _ = Referral.objects.update_or_create(
        organisation=by.organisation,
        source=source,
        defaults={"student": _student_for(examinee, by), "accommodations": copy},
    )
    audit.record(by, "referral.made", referral)
    return referral


@transaction.atomic
def withdraw_referrals(
    examinee: Examinee, *, source: UUID | None = None, by: Member | None
) -> None:
    """Delete the copy from one sitting, or every copy. The office keeps only its own records."""
    lock_case(examinee)
    referrals = Referral.objects.filter(student__examinee=examinee)
    referrals = referrals.filter(source=source) if source else referrals
    if gone := list(referrals):
        audit.record(by, "referral.withdrawn", *gone)
        referrals.delete()
        student = Student.objects.filter(examinee=examinee, referrals=None)
        # Without consent, having had a link is no reason to keep what the clinic gave.
        held = {"taken_on": False} if source else {"plans": None, "documents": None, "notes": None}
        student.filter(**held).delete()


def referrals_in_force() -> QuerySet[Referral]:
    """Consent can run out with nobody there to announce it, so each reading asks."""
    return Referral.objects.filter(consenting(Purpose.SHARING, "student__examinee"))


def _copy_of(advice: Mapping[str, Any]) -> dict[str, Any]:
    """A rule's entries and amounts hold only for its own words, as others may say the opposite."""
    amounts = amounts_advised_by(advice["rule"])
    words = {"title": advice["title"], "text": advice["text"]}
    if advice["is_reworded"]:
        return words | {"amounts": {}, "in_doubt": list(amounts)}
    return words | {"amounts": amounts}


@whole_organisation()
def _student_for(examinee: Examinee, by: Member) -> Student:
    """Someone whom the office already has, by number and date of birth, becomes one record."""
    number = examinee.external_id
    numbered = Student.objects.filter(number__iexact=number)
    same = {"pk__in": numbered.values("examinee"), "date_of_birth": examinee.date_of_birth}
    if number and (own := Examinee.objects.filter(office_only=True, **same).first()):
        absorb(examinee, own, by=by)
    taken = numbered.exists()
    details = {"name": examinee.name, "number": "" if taken else number, "email": examinee.email}
    return Student.objects.get_or_create(
        organisation_id=examinee.organisation_id, examinee=examinee, defaults=details
    )[0]
