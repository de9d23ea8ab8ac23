"""Drafting, signing, correcting and sharing."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from recommendations.office.students.referrals import refer, withdraw_referrals
from recommendations.rules.book import is_as_built_in
from records.audit import log as audit
from records.consent.checks import allows, require_consent
from records.consent.models import Purpose
from records.errors import Refused
from records.jobs import queueing as jobs
from records.members.roles import require
from records.models import Examinee, Member
from reports.editing.services import hold_draft
from reports.editions.document import compose, document_of
from reports.editions.pdf import drop_editions, render_report
from reports.models import Audience, Report
from screening.models import Sitting

TYPED = ("comment", "family_comment", "correction_reason")
CARRIED_INTO_A_CORRECTION = (
    *("professional_language", "family_language", "paper", "comment", "family_comment"),
    *("override_range", "overridden_range", "override_reason", "advice_edits"),
)


def draft_reports(sittings: Sequence[Sitting]) -> None:
    """Give each sitting that has never had a report its first draft."""
    Report.objects.bulk_create(map(Report.draft_of, sittings), ignore_conflicts=True)


@transaction.atomic
def sign_report(
    report: Report,
    *,
    seen: str,
    comment: str | None = None,
    family_comment: str | None = None,
    correction_reason: str | None = None,
    by: Member,
) -> Report:
    """Freeze both versions under a diagnostician's name. `seen` is the digest of what they read."""
    require(by, "reports.sign", report)
    hold_draft(report)
    document = document_of(report)
    contents = document.contents
    if contents.bar_to_signing:
        raise Refused(contents.bar_to_signing)
    if document.digest != seen:
        raise Refused("The report has changed since you opened it. Read it again, then sign.")
    typed = zip(TYPED, (comment, family_comment, correction_reason), strict=True)
    for name, text in typed:
        setattr(report, name, getattr(report, name) if text is None else text)
    if report.version > 1 and not report.correction_reason.strip():
        raise Refused("Say why the report is corrected.", field="correction_reason")
    earlier = report.sitting.reports.filter(state=Report.State.SIGNED)
    # The office must not be left reading a version that is known to be wrong.
    was_shared = earlier.exclude(shared_at=None).exists()
    earlier.update(state=Report.State.SUPERSEDED, shared_at=None)
    report.state, report.signed_by, report.signed_at = Report.State.SIGNED, by, timezone.now()
    report.family_language, report.paper = report.language_for(Audience.FAMILY), report.paper_size
    report.content = contents.as_data
    report.save()
    drop_editions(report)
    for audience in Audience:
        report.editions.create(
            organisation_id=report.organisation_id,
            audience=audience,
            html=compose(contents, audience),
        )
    audit.record(by, "report.signed", report)
    if was_shared:
        share_with_office(report, shared=allows(report.examinee, Purpose.SHARING), by=by)
        report.refresh_from_db(fields=["shared_at"])
    jobs.enqueue(render_report, report)
    return report


@transaction.atomic
def start_correction(report: Report, *, reason: str = "", by: Member) -> Report:
    """The draft of the next version. The signed one stands until that is signed."""
    require(by, "reports.sign", report)
    require_consent(report.examinee, Purpose.SCREENING)
    latest = report.sitting.reports.latest("version")
    if latest.state == Report.State.WITHDRAWN:
        raise Refused("This sitting is void.")
    if latest.is_draft:
        return latest
    carried = {name: getattr(latest, name) for name in CARRIED_INTO_A_CORRECTION}
    draft = Report.draft_of(
        report.sitting, version=latest.version + 1, correction_reason=reason, listed=True, **carried
    )
    draft.save()
    audit.record(by, "report.correction_started", draft)
    return draft


@transaction.atomic
def discard_correction(report: Report, *, by: Member) -> None:
    require(by, "reports.sign", report)
    hold_draft(report)
    if report.version == 1:
        raise Refused("Only the draft of a correction can be discarded.")
    audit.record(by, "report.correction_discarded", report)
    drop_editions(report)
    report.delete()


@transaction.atomic
def share_with_office(report: Report, *, shared: bool, by: Member) -> None:
    require(by, "reports.share", report)
    if shared:
        require_consent(report.examinee, Purpose.SHARING)
    signed = Report.objects.filter(pk=report.pk, state=Report.State.SIGNED)
    if not signed.update(shared_at=timezone.now() if shared else None):
        raise Refused("Only the current signed version can be shared.")
    audit.record(by, "report.shared" if shared else "report.unshared", report)
    if shared:
        content = signed.get().content
        reworded = {
            rule
            for items in content["wording"].values()
            for rule, title, text in items
            if not is_as_built_in(rule, title, text)
        }
        accommodations = [
            each | {"is_reworded": each["rule"] in reworded}
            for each in content["advice"]
            if each["kind"] == "accommodation"
        ]
        refer(report.examinee, accommodations=accommodations, source=report.sitting_id, by=by)
    else:
        withdraw_referrals(report.examinee, source=report.sitting_id, by=by)


def withdraw_reports(sitting: Sitting, *, by: Member) -> None:
    """A void sitting's drafts go. Its signed reports stay on record, marked as withdrawn."""
    signed = sitting.reports.exclude(state=Report.State.DRAFT)
    if signed.exists() and not by.may("reports.sign"):
        raise Refused("This sitting has a signed report, so only a diagnostician can void it.")
    signed.update(state=Report.State.WITHDRAWN, shared_at=None)
    for draft in sitting.reports.filter(state=Report.State.DRAFT):
        drop_editions(draft)
        draft.delete()


def stop_sharing(examinee: Examinee) -> None:
    Report.objects.filter(sitting__examinee=examinee).update(shared_at=None)


def drop_draft_pdfs(examinee: Examinee) -> None:
    for draft in Report.objects.filter(sitting__examinee=examinee, state=Report.State.DRAFT):
        drop_editions(draft)
