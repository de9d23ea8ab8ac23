from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from records.errors import Refused
from records.jobs import queueing as jobs
from records.models import Examinee
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from records.pages.paging import page_of
from records.rights import forms, retention
from records.rights.erasure import finish_erasure
from records.rights.finding import only_side, within_reach
from records.rights.models import Erasure, RetentionPolicy


@page("rights.handle")
def due_list(request: MemberRequest) -> HttpResponse:
    member = request.user
    ids = retention.due_for(member)
    shown = page_of(request, ids)
    people = list(Examinee.objects.filter(pk__in=shown.rows).order_by("created_at", "pk"))
    last, today = retention.last_activity(people, by=member), member.organisation.today()
    unfinished = Erasure.objects.filter(finished_at=None).order_by("created_at").first()
    holds = retention.holds_for(member)
    context = {
        "policy": RetentionPolicy.objects.first(),
        "page": shown,
        "rows": [(each, last[each.pk], each.age_on(today)) for each in people],
        "count": len(ids),
        "capped": len(ids) == retention.MOST_CONFIRMED,
        "seen": retention.digest_of(ids),
        "job": retention.in_hand()
        or (unfinished and jobs.unfinished(finish_erasure, unfinished.pk)),
        "holds": holds.select_related("examinee", "placed_by").order_by("-created_at"),
        "side": only_side(member),
    }
    return render(request, "records/rights/retention.html", context)


@page("rights.handle", form=True)
def periods(request: MemberRequest) -> HttpResponse:
    return FormPage(
        "How long records are kept",
        "Save",
        lead="Take the periods from the law and the guidance that apply to you. They only decide "
        "who is listed: nobody is erased until you confirm it.",
        done="Saved.",
        back="retention",
    ).respond(
        request,
        forms.PeriodsForm(request.POST or None, instance=RetentionPolicy.objects.first()),
        lambda values: retention.set_periods(**values, by=request.user),
    )


@page("rights.handle", form=True)
def confirm(request: MemberRequest) -> HttpResponse:
    ids = retention.due_for(request.user)
    if not ids or request.GET.get("seen") != retention.digest_of(ids):
        messages.info(request, "The list has changed since you opened it. Look at it again.")
        return redirect("retention")

    def submit(values: dict[str, Any]) -> None:
        if values["number"] != len(ids):
            raise Refused(f"The list has {len(ids):,}.", field="number")
        retention.confirm_due(seen=request.GET["seen"], by=request.user)

    return FormPage(
        f"Erase {len(ids):,} {'person' if len(ids) == 1 else 'people'}",
        "Erase for good",
        lead="Everything about them goes, in the clinic and in the disability office: details, "
        "consents, answers, reports, plans and files. Anyone who is put on hold or has new "
        "activity before their turn is kept.",
        done="The erasure has begun.",
        back="retention",
        final=True,
    ).respond(request, forms.ConfirmDueForm(request.POST or None), submit)


@page("rights.handle", form=True)
def hold(request: MemberRequest, pk: UUID | None = None) -> HttpResponse:
    member, data = request.user, request.POST or None
    given = get_object_or_404(within_reach(member), pk=pk) if pk else None

    @transaction.atomic
    def submit(values: dict[str, Any]) -> None:
        for each in [given] if given else values["people"]:
            retention.place_hold(each, values["reason"], by=member)

    return FormPage(
        f"Hold case {given.reference}" if given else "Hold someone's records",
        "Place the hold",
        lead="Until the hold is lifted, they are erased neither by retention nor on request.",
        done="The hold is placed.",
        back="retention",
        template="records/rights/look_up.html",
    ).respond(
        request,
        forms.ReasonForm(data) if given else forms.HoldForm(member, data),
        submit,
        context={"side": not given and only_side(member)},
    )


@action("rights.handle")
def lift(request: MemberRequest, pk: UUID) -> HttpResponse:
    held = get_object_or_404(retention.holds_for(request.user), pk=pk)
    retention.lift_hold(held, by=request.user)
    messages.success(request, "The hold is lifted.")
    return redirect("retention")
