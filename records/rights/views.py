"""The administrator's pages for requests. They show case references, and never a name."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from records.audit import log as audit
from records.jobs import queueing as jobs
from records.models import Examinee, Guardian, Member
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage, confirmation
from records.pages.paging import page_of
from records.rights import copies, forms, requests
from records.rights.erasure import finish_erasure
from records.rights.finding import only_side
from records.rights.inventory import inventory
from records.rights.models import DataRequest, Side
from records.rights.walk import depending_on, left_alone


def _asked(request: MemberRequest, pk: UUID) -> DataRequest:
    return get_object_or_404(requests.register(request.user), pk=pk)


@page("rights.handle")
def register(request: MemberRequest) -> HttpResponse:
    rows = requests.register(request.user).order_by(F("closed_on").desc(nulls_first=True), "due_on")
    context = {"page": page_of(request, rows), "side": only_side(request.user)}
    return render(request, "records/rights/register.html", context)


@page("rights.handle", form=True)
def add(request: MemberRequest) -> HttpResponse:
    member = request.user

    @transaction.atomic
    def submit(values: dict[str, Any]) -> HttpResponse:
        details = {name: values[name] for name in ("kind", "asked_by", "received_on")}
        people = values["people"] or [None]
        opened = [requests.open_request(each, **details, by=member) for each in people]
        return redirect(opened[0] if len(opened) == 1 else "data_requests")

    initial = {"received_on": member.organisation.today()}
    return FormPage(
        "Register a request",
        "Register the request",
        lead="It is due one month after it was received.",
        back="data_requests",
        template="records/rights/look_up.html",
    ).respond(
        request,
        forms.RequestForm(member, request.POST or None, initial=initial),
        submit,
        context={"side": only_side(member)},
    )


@page("rights.handle")
def request_page(request: MemberRequest, pk: UUID) -> HttpResponse:
    asked = _asked(request, pk)
    copy = copies.in_force().filter(request=asked).first()
    side = only_side(request.user)
    context: dict[str, Any] = {
        "asked": asked,
        "copy": copy,
        "may_email": settings.SENDS_EMAIL,
        "side": side,
    }
    if copy:
        context["job"] = jobs.unfinished(copies.make_copy, copy.pk) or jobs.unfinished(
            copies.send_copy_link, copy.pk
        )
        context["parts"] = copy.parts.filter(**{"side": side} if side else {}).order_by("side")
        context["own_parts"] = copies.parts_for(request.user).filter(copy=copy)
    if asked.erasure_id:
        context["job"] = jobs.unfinished(finish_erasure, asked.erasure_id)
    if asked.examinee and not asked.outcome:
        context["obstacle"] = requests.obstacle_to_erasure(asked.examinee)
        context["barred"] = side != Side.OFFICE and asked.examinee.guardianships.filter(barred=True)
    return render(request, "records/rights/request.html", context)


@page("rights.handle", form=True)
def extend(request: MemberRequest, pk: UUID) -> HttpResponse:
    asked = _asked(request, pk)
    return FormPage(
        f"Extend request {asked.reference}",
        "Extend by two months",
        lead="You must tell the person why, within the first month. This cannot be undone.",
        done="It is extended.",
        back=asked,
    ).respond(
        request, confirmation(request), lambda _: requests.extend_request(asked, by=request.user)
    )


@page("rights.handle", form=True)
def close(request: MemberRequest, pk: UUID) -> HttpResponse:
    asked = _asked(request, pk)
    return FormPage(
        f"Close request {asked.reference}",
        "Close the request",
        lead="Tell the person the outcome. If you refuse, say why and how they can complain.",
        done="The request is closed.",
        back=asked,
    ).respond(
        request,
        forms.CloseForm(request.POST or None),
        lambda values: requests.close_request(asked, values["outcome"], by=request.user),
    )


@action("rights.handle")
def make_copy(request: MemberRequest, pk: UUID) -> HttpResponse:
    copies.ask_for_copy(_asked(request, pk), by=request.user)
    return redirect("data_request", pk)


@page("rights.handle", form=True)
def send_copy(request: MemberRequest, pk: UUID) -> HttpResponse:
    asked = _asked(request, pk)
    copy = get_object_or_404(copies.in_force(), request=asked)

    def submit(values: dict[str, Any]) -> HttpResponse:
        code = copies.send_copy(copy, values["address"], by=request.user)
        return render(request, "records/rights/code.html", {"code": code, "copy": copy})

    return FormPage(
        f"E-mail a link to the copy for request {asked.reference}",
        "Send the link",
        lead="The link opens only with a code, which you pass on by phone or in person. "
        "An earlier link closes.",
        back=asked,
    ).respond(request, forms.AddressForm(request.POST or None), submit)


@page("rights.handle", form=True)
def erase(request: MemberRequest, pk: UUID) -> HttpResponse:
    asked = _asked(request, pk)
    if asked.outcome or asked.examinee is None or asked.kind != DataRequest.Kind.ERASURE:
        return redirect(asked)
    audit.record(request.user, "erasure.previewed", asked)
    return FormPage(
        f"Erase case {asked.examinee.reference}",
        "Erase for good",
        done="The records are erased.",
        back=asked,
        template="records/rights/erase.html",
        final=True,
    ).respond(
        request,
        forms.EraseForm(request.POST or None),
        lambda values: requests.erase_on_request(asked, case=values["case"], by=request.user),
        context=_what_will_go(asked.examinee, request.user),
    )


def _what_will_go(examinee: Examinee, member: Member) -> dict[str, Any]:
    """Counts, which say nothing of any result, and nothing to one side of the other."""
    rows, side = depending_on({Examinee: {examinee.pk}}), only_side(member)
    counts = [
        {"side": entry.side.label, "title": entry.title, "count": len(rows[model])}
        for model, entry in inventory().items()
        if model in rows and entry.title and side in (None, entry.side)
    ]
    guardians = len(left_alone(Guardian, rows)) if side != Side.OFFICE else 0
    return {"counts": counts, "side": side, "guardians": guardians}
