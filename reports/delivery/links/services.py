"""Sharing a signed report by a link, which opens only with a code that travels another way."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from records import mail
from records.audit import log as audit
from records.consent.checks import lock_case, require_consent
from records.consent.models import Purpose
from records.errors import Refused
from records.jobs import queueing as jobs
from records.jobs.running import Run
from records.links import services as links
from records.members.roles import require
from records.models import Guardian, Guardianship, Member
from records.organisations.workplace import whole_organisation
from records.wording import speaking
from reports.delivery.links import codes
from reports.delivery.words import WORDS
from reports.models import Audience, Report, ReportLink
from reports.reading import open_report

REPORT_LINK = "report_link"
USUAL_DAYS, MOST_DAYS = 14, 90
Recipient, End = ReportLink.Recipient, ReportLink.End


@dataclass(frozen=True)
class Shared:
    """The address and the code are shown once, since only their hashes are kept."""

    link: ReportLink
    address: str
    code: str


@transaction.atomic
def share_by_link(
    report: Report,
    *,
    audience: str,
    guardianship: Guardianship | None = None,
    professional: str = "",
    email: str = "",
    send_email: bool = False,
    days: int = USUAL_DAYS,
    by: Member,
) -> Shared:
    """For a guardian, a named professional, or else the examinee. It replaces their last link.

    `email` is a professional's. A family's link goes only to the address on record.
    """
    require(by, "reports.share", report)
    require_consent(report.examinee, Purpose.SCREENING)
    report = open_report(by, report.pk)  # as it is under the lock
    _check_report(report, audience)
    if not 1 <= days <= MOST_DAYS:
        raise Refused(f"A link lasts from 1 to {MOST_DAYS} days.", field="days")
    last_day = by.organisation.today() + timedelta(days=days)
    link = ReportLink(
        organisation=by.organisation,
        report=report,
        audience=audience,
        shared_by=by,
        expires_at=datetime.combine(last_day, time.max, by.organisation.zone),
    )
    _address(link, guardianship, professional)
    if send_email:
        link.sent_to = email.lower() if professional else link.address_on_record
        _check_email(link)
    if end := link.end():
        raise Refused(f"{end.label}, so this link would not open.", field="to")
    same = {"audience": audience, "guardianship": guardianship, "professional": professional}
    close(report.links.filter(**same), End.REPLACED, by=by)
    code = codes.set_code(link)
    link.save()
    audit.record(by, "report_link.made", link)
    if send_email:
        jobs.enqueue(send_report_link, link)
    return Shared(link, _mint(link), code)


@transaction.atomic
def revoke(link: ReportLink, *, by: Member) -> None:
    require(by, "reports.share", link)
    close(ReportLink.objects.filter(pk=link.pk), End.REVOKED, by=by)


def close(chosen: QuerySet[ReportLink], why: str, *, by: Member | None = None) -> None:
    """For good: these stay closed when a bar is lifted or consent is given again."""
    still_open = chosen.filter(closed_because="", expires_at__gt=timezone.now())
    if closing := list(still_open.select_related("report__sitting__examinee")):
        ReportLink.objects.filter(pk__in=[each.pk for each in closing]).update(closed_because=why)
        audit.record(by, "report_link.closed", *closing)


@jobs.job("Sending the link", permission="reports.share")
def send_report_link(run: Run) -> None:
    with transaction.atomic():
        found = ReportLink.objects.filter(pk=run.job.subject_id)
        if link := found.first():
            lock_case(link.examinee)
            link = found.first()
        if link is None or link.end():
            return
        context = {"link": link, "address": _mint(link), "words": WORDS}
    with speaking(link.language):
        subject = WORDS["mail_subject"].format(organisation=link.organisation.name)
        mail.send(run, link.sent_to, subject, "reports/delivery/link.txt", context)


def check_shareable(report: Report) -> None:
    if report.state != Report.State.SIGNED:
        raise Refused("Only the current signed version can be shared.")


def _mint(link: ReportLink) -> str:
    return links.mint(REPORT_LINK, link, lifetime=link.expires_at - timezone.now())


def _check_report(report: Report, audience: str) -> None:
    check_shareable(report)
    if audience not in Audience.values:
        raise Refused("Choose the family or the professional version.", field="audience")


def _address(link: ReportLink, guardianship: Guardianship | None, professional: str) -> None:
    if guardianship and (professional or guardianship.examinee_id != link.examinee.pk):
        raise Refused("Choose one of this examinee's guardians, or someone else.", field="to")
    if professional:
        require_consent(link.examinee, Purpose.SHARING)
        link.recipient, link.professional = Recipient.PROFESSIONAL, professional
    elif guardianship:
        link.recipient = Recipient.GUARDIAN
        link.guardianship = Guardianship.objects.get(pk=guardianship.pk)  # as it is under the lock
    else:
        link.recipient = Recipient.EXAMINEE


def _check_email(link: ReportLink) -> None:
    if not settings.SENDS_EMAIL:
        raise Refused("This installation sends no e-mail.", field="send_email")
    if not link.sent_to:
        field = "email" if link.professional else "send_email"
        raise Refused(f"There is no e-mail address for {link.addressee}.", field=field)
    with whole_organisation():
        ties = Guardianship.objects.filter(guardian__email=link.sent_to)
        children = ties.values("examinee").distinct().count() if link.guardianship else 0
    if children > Guardian.MOST_CHILDREN:
        raise Refused(
            f"Too many children share {link.sent_to} for it to be a family's address.",
            field="send_email",
        )
