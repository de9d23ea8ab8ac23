from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from records.api.bodies import Body, Values, filled
from records.api.operations import operation
from records.api.shapes import RecordShape, Shape, text
from records.audit import log as audit
from records.pages.access import MemberRequest
from reports import services
from reports.delivery.links import services as links
from reports.delivery.links.forms import ShareForm
from reports.models import Audience, ReportLink
from reports.reading import open_report


class LinkBody(Body):
    page_form = ShareForm
    to = text("`examinee`, `professional`, or the id of one of the guardians.", max_length=40)
    audience = serializers.ChoiceField(Audience.choices, default=Audience.FAMILY.value)


class NewLinkShape(Shape):
    id = serializers.UUIDField(source="link.pk")
    link = text("It and the code are not shown again.", source="address")
    code = text("Give it to the recipient in another way than the link.")
    expires_at = serializers.DateTimeField(source="link.expires_at")


class LinkShape(RecordShape):
    addressee = text()
    ended = text("Why it no longer opens.", source="end", allow_null=True)

    class Meta:
        model = ReportLink
        fields = ["id", "audience", "addressee", "expires_at", "opened_at", "ended"]


@operation("GET reports/{id}/links/", "reports.share", gives=LinkShape, many=True)
def list_links(request: MemberRequest, pk: UUID) -> list[ReportLink]:
    report = open_report(request.user, pk)
    audit.record(request.user, "report.read", report)
    return list(report.links.order_by("-created_at"))


@operation(
    "POST reports/{id}/links/", "reports.share", takes=LinkBody, gives=NewLinkShape, creates=True
)
def share_by_link(request: MemberRequest, pk: UUID, body: Values) -> links.Shared:
    """It replaces that recipient's last link to this edition."""
    report = open_report(request.user, pk)
    links.check_shareable(report)
    form = filled(ShareForm(report, None), body)
    return links.share_by_link(report, **form.details(), by=request.user)


@operation("DELETE report-links/{id}/", "reports.share")
def revoke_link(request: MemberRequest, pk: UUID) -> None:
    links.revoke(get_object_or_404(ReportLink, pk=pk), by=request.user)


@operation("PUT reports/{id}/office/", "reports.share")
def share_with_office(request: MemberRequest, pk: UUID) -> None:
    """Let the disability office read it. It needs consent to sharing."""
    services.share_with_office(open_report(request.user, pk), shared=True, by=request.user)


@operation("DELETE reports/{id}/office/", "reports.share")
def stop_sharing_with_office(request: MemberRequest, pk: UUID) -> None:
    services.share_with_office(open_report(request.user, pk), shared=False, by=request.user)
