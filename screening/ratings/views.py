from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from screening.models import Sitting
from screening.ratings import blindness, queue, services
from screening.ratings.forms import RatingForm, UnratableForm
from screening.ratings.table import RatingTable
from screening.sittings.views import answers_context, open_sitting


@action("ratings.give")
def take_next(request: MemberRequest) -> HttpResponse:
    return _next_case(request)


@page("ratings.give", form=True)
def rate(request: MemberRequest, pk: UUID) -> HttpResponse:
    member, sitting = request.user, open_sitting(request, pk)
    if not sitting.test.rated:
        raise Http404
    own = sitting.ratings.filter(member=member, is_current=True).first()
    # A blind rating in hand stays blind, even if a dispute has arisen since the page was opened.
    adjudicating = services.would_adjudicate(member, sitting) and (
        request.method != "POST" or request.POST.get("adjudicating") == "True"
    )
    others = None
    if adjudicating:
        blindness.expose(member, sitting)
        others = RatingTable(list(sitting.ratings.filter(is_current=True).select_related("member")))
    # A dispute can follow its author's own rating at once, and a second Enter must not settle it.
    given = own.by_scale if own and not adjudicating else {}
    initial = {name: int(value) for name, value in given.items()}
    form = RatingForm(request.POST or None, initial=initial | {"adjudicating": adjudicating})

    def save(_: object) -> HttpResponse:
        services.rate(sitting, form.given(), adjudicating=adjudicating, by=member)
        return _move_on(request, sitting, "Your rating is saved.")

    context = answers_context(sitting) | {
        "own": own,
        "others": others,
        "blind": not blindness.is_exposed(member, sitting),
        "in_queue": "queue" in request.GET,
    }
    return FormPage("Rate", "Save rating", template="screening/rate.html").respond(
        request, form, save, context=context
    )


@action("ratings.give")
def pass_on(request: MemberRequest, pk: UUID) -> HttpResponse:
    queue.pass_on(get_object_or_404(Sitting, pk=pk), by=request.user)
    return _next_case(request)


@page("ratings.give", form=True)
def unratable(request: MemberRequest, pk: UUID) -> HttpResponse:
    sitting = open_sitting(request, pk)

    def save(values: dict[str, str]) -> HttpResponse:
        services.mark_unratable(sitting, reason=values["reason"], by=request.user)
        return _move_on(request, sitting, "The sitting is marked as unratable.")

    return FormPage(
        f"Mark the sitting of case {sitting.examinee.reference} as unratable",
        "Mark as unratable",
        lead="It leaves the queue and later samples, and no report can rest on it.",
        back=reverse("rate", args=[pk], query=request.GET),
    ).respond(request, UnratableForm(request.POST or None), save)


@action("ratings.give")
def unveil(request: MemberRequest, pk: UUID) -> HttpResponse:
    sitting = get_object_or_404(Sitting, pk=pk)
    blindness.unveil(sitting, by=request.user)
    return redirect(sitting)


def _move_on(request: MemberRequest, sitting: Sitting, done: str) -> HttpResponse:
    messages.success(request, done)
    return _next_case(request) if "queue" in request.GET else redirect(sitting)


def _next_case(request: MemberRequest) -> HttpResponse:
    if sitting := queue.claim_next(by=request.user):
        return redirect(reverse("rate", args=[sitting.pk], query={"queue": 1}))
    messages.info(request, "No more cases are waiting for you to rate.")
    return redirect("home")
