"""The staff's side of a report's links."""

from base64 import b64encode
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string

from records.audit import log as audit
from records.errors import Refused
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from records.wording import speaking
from reports.delivery.links import services
from reports.delivery.links.forms import ShareForm
from reports.delivery.words import WORDS
from reports.models import Report, ReportLink


@page("reports.share", form=True)
def share(request: MemberRequest, pk: UUID) -> HttpResponse:
    report = get_object_or_404(Report.objects.select_related("sitting__examinee"), pk=pk)
    services.check_shareable(report)
    form = ShareForm(report, request.POST or None)
    if not form.fields["to"].choices:  # type: ignore[attr-defined]
        raise Refused("There is nobody to send it to. Add a guardian, or take consent to sharing.")
    audit.record(request.user, "case.read", report.examinee)

    def submit(_: dict[str, Any]) -> HttpResponse:
        shared = services.share_by_link(report, **form.details(), by=request.user)
        context = {"shared": shared, "link": shared.link, "slip": _slip(shared)}
        return render(request, "reports/delivery/shared.html", context)

    return FormPage(
        f"Send the report of {report.examinee} by link",
        "Make the link",
        lead="The link opens only with a code, which you give the recipient in another way.",
        back=report,
    ).respond(request, form, submit)


@action("reports.share")
def revoke(request: MemberRequest, pk: UUID) -> HttpResponse:
    link = get_object_or_404(ReportLink, pk=pk)
    services.revoke(link, by=request.user)
    messages.success(
        request, "The link is closed. A PDF that was already saved cannot be recalled."
    )
    return redirect(link.report)


def _slip(shared: services.Shared) -> str:
    """The link on paper, for a phone's camera."""
    import qrcode
    from qrcode.image.svg import SvgPathFillImage

    square = qrcode.make(shared.address, image_factory=SvgPathFillImage).to_string()
    context = {
        "link": shared.link,
        "address": shared.address,
        "square": b64encode(square).decode(),
        "words": WORDS,
    }
    with speaking(shared.link.language):
        return render_to_string("reports/delivery/slip.html", context)
