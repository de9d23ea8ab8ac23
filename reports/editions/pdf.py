"""A report's two PDFs. A draft's is remade when the draft changes; a signed one's is made once."""

from django.core.files.base import ContentFile
from django.db import transaction
from django.template.loader import render_to_string

from records import files
from records.audit import log as audit
from records.consent.checks import allows, lock_case, require_consent
from records.consent.models import Purpose
from records.jobs import queueing as jobs
from records.jobs.running import Run
from records.members.roles import require
from records.models import Member
from records.pdf import render_pdf
from records.wording import speaking
from reports.editions.document import Page, document_of
from reports.models import Audience, Edition, Report


def pdf_of(report: Report, audience: str) -> bytes:
    """One version's PDF, made now if it has not been. Call it outside a transaction."""
    page = document_of(report)[audience]
    if edition := kept_pdf(report, page):
        with edition.pdf.open("rb") as file:
            return bytes(file.read())
    pdf = pdf_bytes(report, page)
    # Whoever kept theirs first has made the one PDF that there will ever be.
    return pdf if _keep(report, page, pdf) else pdf_of(report, audience)


def kept_pdf(report: Report, page: Page) -> Edition | None:
    editions = report.editions.defer("html")
    return editions.filter(audience=page.audience, pdf_digest=page.digest).first()


def pdf_bytes(report: Report, page: Page) -> bytes:
    with speaking(page.language):
        html = render_to_string("reports/pdf.html", {"report": report, "page": page})
    return render_pdf(html, stylesheets=["reports/report.css"])


def file_name(report: Report, audience: str) -> str:
    """It names no person, and says so if the report is not the current signed one."""
    version = "-family" if audience == Audience.FAMILY else ""
    state = "" if report.state == Report.State.SIGNED else f"-{report.state}"
    return f"report-{report.examinee.reference}-v{report.version}{version}{state}.pdf"


def drop_editions(report: Report) -> None:
    for edition in report.editions.all():
        files.drop(edition.pdf)
        edition.delete()


@transaction.atomic
def request_pdf(report: Report, *, by: Member) -> None:
    require(by, "cases.read", report)
    if report.is_draft:
        require_consent(report.examinee, Purpose.SCREENING)
    audit.record(by, "report.pdf_requested", report)
    jobs.enqueue(render_report, report)


@jobs.job("Making the PDF", permission="reports.read")
def render_report(run: Run) -> None:
    report = Report.objects.filter(pk=run.job.subject_id).first()
    if report is None or not _may_render(report):
        return
    for page in document_of(report).pages:
        if not kept_pdf(report, page):
            _keep(report, page, pdf_bytes(report, page))


@transaction.atomic
def _keep(report: Report, page: Page, pdf: bytes) -> bool:
    """Store the PDF unless its draft has gone. False means that another is already stored."""
    now = Report.objects.filter(pk=report.pk).select_related("sitting__examinee")
    if current := now.first():  # a merge may have moved it to another case
        lock_case(current.examinee)
        current = now.first()
    if current is None or current.is_draft != report.is_draft or not _may_render(current):
        return True
    edition, _ = current.editions.get_or_create(
        audience=page.audience, defaults={"organisation_id": report.organisation_id}
    )
    if edition.pdf_digest == page.digest:
        return False
    files.drop(edition.pdf)
    edition.pdf.save("report.pdf", ContentFile(pdf), save=False)
    edition.pdf_digest = page.digest
    edition.save(update_fields=["pdf", "pdf_digest"])
    return True


def _may_render(report: Report) -> bool:
    return not report.is_draft or allows(report.examinee, Purpose.SCREENING)
