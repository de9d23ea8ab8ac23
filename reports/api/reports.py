from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, Q, QuerySet
from django.http import FileResponse
from rest_framework import serializers

from records import files
from records.api.bodies import Body, Values
from records.api.operations import operation
from records.api.paging import Page, Paged, by_id, page_of, page_shape, since, through_few_examinees
from records.api.shapes import text
from records.audit import log as audit
from records.consent.checks import consenting
from records.consent.models import Purpose
from records.lookups import Found
from records.models import Member
from records.pages.access import MemberRequest
from reports import services
from reports.api.report_shapes import ListedReportShape, ReportShape, read_in_full
from reports.editions import pdf
from reports.models import Audience, Report
from reports.reading import audiences_for, open_report, shared_with_office
from reports.work.signing import listed_drafts, ready_to_sign, report_rows
from screening.ratings.blindness import blind_to

ReportPage = page_shape(ListedReportShape)


class ReportQuery(Paged):
    sitting = by_id()
    examinee = by_id("sitting__examinee")
    group = by_id("sitting__examinee__memberships__group")
    state = serializers.ChoiceField(Report.State.choices, required=False)
    signed_since = since("signed_at")


class PdfQuery(Body):
    audience = serializers.ChoiceField(Audience.choices, default=Audience.PROFESSIONAL.value)


class CorrectionBody(Body):
    reason = text("Both versions print it.", max_length=500)


class SignatureBody(Body):
    seen = text("The `digest` of the draft that the diagnostician has read.", max_length=64)


@operation("GET reports/", "reports.read", query=ReportQuery, gives=ReportPage)
def list_reports(request: MemberRequest, query: Values) -> Page:
    """An adviser has only those that are shared with the office."""
    return page_of(through_few_examinees(_readable_by(request.user), "sitting__examinee"), query)


@operation("GET reports/to-sign/", "reports.sign", query=Paged, gives=ReportPage)
def list_reports_to_sign(request: MemberRequest, query: Values) -> Page:
    # Given their ids, the database checks drafts in that order and stops when the page is full.
    drafts = listed_drafts().values("pk")
    ready = ready_to_sign(request.user).filter(pk=OuterRef("pk"))
    return page_of(report_rows().filter(Found(ready), pk__in=drafts), query)


@operation("GET reports/{id}/", "reports.read", gives=ReportShape)
def read_report(request: MemberRequest, pk: UUID) -> Report:
    """Whoever has read it can no longer rate its sitting blind."""
    return read_in_full(pk, request.user)


@operation("DELETE reports/{id}/", "reports.sign")
def discard_correction(request: MemberRequest, pk: UUID) -> None:
    services.discard_correction(open_report(request.user, pk), by=request.user)


@operation("POST reports/{id}/sign/", "reports.sign", takes=SignatureBody, gives=ReportShape)
def sign_report(request: MemberRequest, pk: UUID, body: Values) -> Report:
    """In the name of the token's member. It is refused if the draft has changed since."""
    services.sign_report(open_report(request.user, pk), **body, by=request.user)
    return read_in_full(pk, request.user)


@operation(
    "POST reports/{id}/correct/",
    "reports.sign",
    takes=CorrectionBody,
    gives=ReportShape,
    creates=True,
)
def correct_report(request: MemberRequest, pk: UUID, body: Values) -> Report:
    """The draft of the next version. The signed one stands until that is signed."""
    draft = services.start_correction(open_report(request.user, pk), **body, by=request.user)
    return read_in_full(draft.pk, request.user)


@operation("GET reports/{id}/pdf/", "reports.read", query=PdfQuery, gives="application/pdf")
def download_pdf(request: MemberRequest, pk: UUID, query: Values) -> FileResponse:
    """A signed version's bytes never change, so its file's name says if it is superseded."""
    if (audience := query["audience"]) not in audiences_for(request.user):
        raise PermissionDenied
    report = open_report(request.user, pk)
    made = pdf.pdf_of(report, audience)
    audit.record(request.user, "report.downloaded", report)
    return files.printout(made, name=pdf.file_name(report, audience))


def _readable_by(member: Member) -> QuerySet[Report]:
    if not member.may("cases.read"):
        return shared_with_office()
    is_open = ~Q(state=Report.State.DRAFT) | consenting(Purpose.SCREENING, "sitting__examinee")
    veiled = blind_to(member, "sitting__examinee")
    return Report.objects.filter(is_open).exclude(veiled).select_related("sitting").defer("content")
