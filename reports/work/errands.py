"""Keeping track of the signed reports that are still to be sent, or that events have overtaken."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from records.audit import log as audit
from records.members.roles import require
from records.models import Member
from reports.contents.conclusion import Conclusion, conclusion_of, conclusion_under
from reports.models import Report
from reports.work.models import Errand

PERMISSION = {Errand.Kind.SEND: "reports.share", Errand.Kind.REVIEW: "reports.sign"}


def outcome_now(signed: Report, conclusion: Conclusion) -> str:
    """What a report signed today would give, if that is not what the evidence gave then."""
    then, now = signed.content["findings"], conclusion.findings
    if (then["range"], then["misfit"]) == (now.range, now.misfit) or conclusion.bar_to_signing:
        return ""
    return "misfit" if now.misfit else now.range or "held_back"


def look_again(reports: QuerySet[Report]) -> None:
    """Ask for a review of those that are outdated, and no longer of the others. One test's only."""
    conclusion = None
    for report in reports.filter(state=Report.State.SIGNED).select_related("sitting__test"):
        if conclusion is None:
            conclusion = conclusion_of(report.sitting)
        else:
            conclusion = conclusion_under(conclusion.standing, report.sitting)
        outcome = outcome_now(report, conclusion)
        report.errands.filter(kind=Errand.Kind.REVIEW).exclude(outcome=outcome).delete()
        if outcome:
            report.errands.get_or_create(
                organisation_id=report.organisation_id, kind=Errand.Kind.REVIEW, outcome=outcome
            )


@transaction.atomic
def tick_off(kind: Errand.Kind, ids: Collection[UUID], *, by: Member) -> int:
    """Say that these reports were handed over in some other way, or that they stand."""
    require(by, PERMISSION[kind])
    errands = Errand.objects.filter(pk__in=ids, kind=kind, done=False)
    reports = [each.report for each in errands.select_related("report__sitting__examinee")]
    audit.record(by, "report.handed_over" if kind == kind.SEND else "report.reviewed", *reports)
    return errands.update(done=True)
