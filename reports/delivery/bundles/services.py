"""Asking for a group's reports, making them, handing them over, and not keeping them."""

from datetime import timedelta
from zipfile import ZipFile

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from records import files
from records.audit import log as audit
from records.consent.checks import consenting, lock_cases
from records.consent.models import Purpose
from records.errors import Refused
from records.jobs import queueing as jobs
from records.jobs.models import Queue
from records.jobs.running import Run
from records.jobs.sweeps import HOUR, sweep
from records.members.roles import require
from records.models import Group, Member, Organisation
from reports.contents.change import earlier_sittings
from reports.delivery.bundles import packing
from reports.delivery.bundles.choosing import Envelope, digest_of, sort_reports
from reports.editions.pdf import pdf_of
from reports.models import Bundle, LeftOut
from screening.ratings import blindness

KEPT = timedelta(hours=24)
OUT_OF_DATE = (
    "Someone's consent, guardians or report have changed since you asked for this download, "
    "so it is deleted. Make it again."
)


@transaction.atomic
def request_bundle(group: Group, *, audience: str, outside: bool = False, by: Member) -> Bundle:
    """Queue the download, in place of this member's last one for the group."""
    require(by, "reports.share", group)
    lock_cases(group.memberships.values_list("examinee", flat=True))
    sorting = sort_reports(group, outside=outside, by=by)
    if not sorting.envelopes:
        whom = "has consented to sharing and " if outside else ""
        raise Refused(f"Nobody in this group {whom}has a signed report that can go out.")
    group.bundles.filter(made_by=by).delete()
    bundle = Bundle.objects.create(
        organisation=by.organisation,
        group=group,
        audience=audience,
        outside=outside,
        made_by=by,
        digest=digest_of(sorting.envelopes),
        expires_at=timezone.now() + KEPT,
    )
    bundle.reports.set(each.report for each in sorting.envelopes)
    for omission in sorting.left_out:
        omission.bundle = bundle
    LeftOut.objects.bulk_create(sorting.left_out)
    audit.record(by, "group_download.requested", bundle)
    jobs.enqueue(make_bundle, bundle)
    jobs.enqueue(render_ahead, bundle)
    return bundle


def hand_over(bundle: Bundle, *, collated: bool, by: Member) -> FieldFile:
    """The stored file, if everyone in it could still be put in it now."""
    require(by, "reports.share", bundle)
    if bundle.made_by_id != by.pk:
        raise Refused("This download is a colleague's. Make your own from the group's page.")
    if bundle.expires_at <= timezone.now():
        raise Refused("This download has expired. Make it again.")
    reports = [each.report for each in _contents(bundle)]
    if not bundle.archive:
        raise Refused("This download is still being made.")
    sittings = [report.sitting for report in reports]
    compared_with = [earlier for sitting in sittings for earlier in earlier_sittings(sitting)]
    with transaction.atomic():
        blindness.expose(by, *sittings, *compared_with)
        audit.record(by, "report.downloaded", *reports)
    return bundle.collated if collated else bundle.archive


def is_current(bundle: Bundle) -> bool:
    try:
        _contents(bundle)
    except Refused:
        return False
    return True


@transaction.atomic
def discard(bundles: QuerySet[Bundle]) -> None:
    """Delete their files, and stop any that are being made."""
    for bundle in bundles.filter(discarded=False).select_for_update(of=["self"]):
        files.drop(bundle.archive)
        files.drop(bundle.collated)
        Bundle.objects.filter(pk=bundle.pk).update(discarded=True, archive="", collated="")


@jobs.job("Making the group's download", permission="reports.share", queue=Queue.HEAVY)
def make_bundle(run: Run) -> None:
    wanted = Bundle.objects.filter(pk=run.job.subject_id, discarded=False)
    if (bundle := wanted.first()) is None:
        return
    envelopes = _contents(bundle)
    with files.scratch() as archive, files.scratch() as collated:
        with ZipFile(archive, "w") as packed:
            for done, envelope in enumerate(envelopes):
                if not wanted.exists():
                    return
                run.progress(0.8 * done / len(envelopes), f"Report {done + 1} of {len(envelopes)}")
                packed.writestr(
                    packing.file_name(done + 1, envelope.examinee),
                    pdf_of(envelope.report, bundle.audience),
                )
        run.progress(0.8, "Collating for envelopes")
        packing.collate(archive, envelopes, bundle, into=collated)
        with run.finishing():
            lock_cases(envelope.examinee.pk for envelope in envelopes)
            if bundle := wanted.select_for_update().first():
                _contents(bundle)
                bundle.archive.save("reports.zip", File(archive), save=False)
                bundle.collated.save("reports.pdf", File(collated))


@jobs.job("Making the group's PDFs", permission="reports.share")
def render_ahead(run: Run) -> None:
    """Lend a second worker, which starts from the far end of the list.

    It makes one missing PDF and goes to the back of the queue, so scores and e-mails do not wait.
    """
    bundle = Bundle.objects.filter(pk=run.job.subject_id, discarded=False).first()
    if bundle is None:
        return
    unmade = bundle.reports.filter(
        consenting(Purpose.SCREENING, "sitting__examinee"),
        editions__audience=bundle.audience,
        editions__pdf="",
    )
    if report := unmade.order_by("sitting__examinee__search_text").last():
        pdf_of(report, bundle.audience)
        with run.finishing():
            jobs.enqueue(render_ahead, bundle)


@sweep(every=HOUR)
def delete_expired_bundles(organisation: Organisation) -> None:
    Bundle.objects.filter(expires_at__lte=timezone.now()).delete()


def _contents(bundle: Bundle) -> list[Envelope]:
    """Who is in it, as the record stands now. It is discarded if that is not as it was."""
    held = set(bundle.reports.values_list("pk", flat=True))
    now = sort_reports(bundle.group, outside=bundle.outside, by=bundle.made_by)
    envelopes = [each for each in now.envelopes if each.report.pk in held]
    if bundle.discarded or digest_of(envelopes) != bundle.digest:
        discard(Bundle.objects.filter(pk=bundle.pk))
        raise Refused(OUT_OF_DATE)
    return envelopes
