"""The checklists that the home page shows until a role's work has had its first result."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.db.models import OuterRef

from psychometrics.models import Calibration
from recommendations.models import Plan, Student, Term
from records.lookups import Found
from records.models import AuditEntry, Consent, Examinee, Member
from records.organisations.reach import limited_member
from records.rights.models import RetentionPolicy
from reports.models import Letterhead, Report
from screening.models import Invitation, ItemApproval, Sample, Sitting


class Task(NamedTuple):
    title: str
    why: str
    page: str
    done: bool | None = None  # None if nothing on record could show it


def checklist(member: Member) -> list[Task]:
    """Someone who is limited to groups joins a going concern, and has none.

    Someone with several roles may never use some, so theirs ends with the first result of any.
    """
    if limited_member() or (len(member.roles) > 1 and _has_begun()):
        return []
    return [task for needed, part in PARTS.items() if member.may(needed) for task in part(member)]


def _has_begun() -> bool:
    return Sitting.objects.exists() or Student.objects.exists()


def _of_an_administrator(member: Member) -> Iterator[Task]:
    if _has_begun():
        return
    people = member.organisation.members.filter(is_active=True)
    roles = {role for held in people.values_list("roles", flat=True) for role in held}
    yield Task(
        "Invite your colleagues, or take more roles",
        "Screening needs clinic staff and a diagnostician. One person can be both.",
        "members",
        {"staff", "diagnostician"} <= roles or "adviser" in roles,
    )
    saved = AuditEntry.objects.filter(action="organisation.changed").exists()
    yield Task(
        "Check the policies", "Save the time zone and the age of consent.", "policies", saved
    )
    yield Task("Read the consent texts", "Families agree to these exact words.", "consent_texts")
    why = "It heads every report."
    yield Task("Add your letterhead", why, "letterhead", Letterhead.objects.exists())
    why = "Until you do, nothing becomes due for erasure."
    yield Task("Say how long records are kept", why, "retention", RetentionPolicy.objects.exists())


def _of_staff(member: Member) -> Iterator[Task]:
    if Sitting.objects.exists():
        return
    why = "One person, or a whole class from a roster."
    yield Task("Register examinees", why, "examinees", Examinee.objects.exists())
    why = "In person, on paper or by link."
    asked = Examinee.objects.filter(Found(Consent.objects.filter(examinee=OuterRef("pk"))))
    yield Task("Record consent", why, "to_ask", asked.exists())
    why = "A diagnostician then rates it and signs the report. No calibration is needed."
    yield Task("Invite someone to a sitting", why, "to_invite", Invitation.objects.exists())


def _of_a_diagnostician(member: Member) -> Iterator[Task]:
    if Report.objects.filter(signed_at__isnull=False).exists():
        return
    why = "A calibration can be clinical only once you have approved them."
    yield Task("Read the tests' items", why, "tests", ItemApproval.objects.exists())
    yield Task("Read the advice rules", "They choose the advice that you will sign.", "rules")
    why = "It appears here once it is finished. Its report rests on your rating."
    yield Task("Rate the first sitting, and sign its report", why, "to_rate")


def _of_a_lead(member: Member) -> Iterator[Task]:
    if Calibration.objects.exists():
        return
    why = "If you have none, diagnosticians' ratings will become the first."
    imported = Sample.objects.filter(imported_at__isnull=False).exists()
    yield Task("Import a rated sample", why, "samples", imported)
    why = "Each age group needs enough rated cases."
    yield Task("See how many more cases are needed", why, "agreement")
    why = "Nothing is scored until you have read its evidence and approved it."
    yield Task("Make a calibration", why, "calibration_start")


def _of_an_adviser(member: Member) -> Iterator[Task]:
    if Plan.objects.exists():
        return
    named = AuditEntry.objects.filter(action="office.changed").exists()
    yield Task("Name the office", "Letters show its name and address.", "office_settings", named)
    yield Task("Check the catalogue", "It is all that a plan can grant.", "office_catalogue")
    why = "Plans and letters belong to one."
    yield Task("Add a term", why, "office_terms", Term.objects.exists())
    why = "The clinic's referrals arrive by themselves."
    yield Task("Register a student, and decide their plan", why, "office_register")


PARTS: dict[str, Callable[[Member], Iterator[Task]]] = {
    "organisation.manage": _of_an_administrator,
    "cases.register": _of_staff,
    "items.approve": _of_a_diagnostician,
    "calibrations.manage": _of_a_lead,
    "office.manage": _of_an_adviser,
}
