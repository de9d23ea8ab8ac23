"""Who may read a report now."""

from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from records.consent.checks import allows, consenting
from records.consent.models import Purpose
from records.errors import Refused
from records.models import Member
from reports.contents.change import earlier_sittings
from reports.models import Audience, Report
from reports.work.signing import report_rows
from screening.ratings import blindness


def open_report(member: Member, pk: UUID) -> Report:
    """The report, if this member may read it. They then count as having seen its results."""
    report = get_object_or_404(Report.objects.select_related("sitting__examinee"), pk=pk)
    if not member.may("cases.read"):
        if not shared_with_office().filter(pk=pk).exists():
            raise PermissionDenied
    elif report.is_draft and not allows(report.examinee, Purpose.SCREENING):
        raise Refused("There is no consent in force for screening, so this draft is closed.")
    elif blindness.is_veiled(member, report.sitting):
        raise Refused("This sitting awaits a blind rating. Rate it, or choose to see its results.")
    elif blindness.is_blind_to(member, report.examinee):
        raise Refused(
            "Another sitting of this examinee awaits a blind rating, which this report would sway. "
            "Rate it, or choose on the case page to see its results."
        )
    earlier = earlier_sittings(report.sitting)  # whose scores the report may quote
    blindness.expose(member, report.sitting, *earlier)
    return report


def open_draft(member: Member, pk: UUID) -> Report:
    report = open_report(member, pk)
    if not report.is_draft:
        raise Refused("This report is signed. To change it, start a corrected version.")
    return report


def shared_with_office() -> QuerySet[Report]:
    shared = report_rows().filter(state=Report.State.SIGNED, shared_at__isnull=False)
    return shared.filter(consenting(Purpose.SHARING, "sitting__examinee")).order_by("-shared_at")


def audiences_for(member: Member) -> list[Audience]:
    """The office is given the professional version alone."""
    return list(Audience) if member.may("cases.read") else [Audience.PROFESSIONAL]
