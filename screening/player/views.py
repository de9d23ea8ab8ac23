"""The player's page, its media, and the address that takes its answers."""

from datetime import timedelta
from typing import Annotated, Any
from uuid import UUID, uuid4

import msgspec
from django.contrib.auth.decorators import login_not_required
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from django_scopes import scopes_disabled

from records.errors import Refused
from records.models import Organisation
from records.organisations.workplace import working_in
from records.pages.access import MemberRequest, page
from records.wording import speaking
from screening.invitations import passes
from screening.models import Invitation, Sitting
from screening.player import sittings, words
from screening.player.bundle import Bundle, bundle_of, bundle_response
from screening.player.conductors import conductor_of
from screening.player.standing import state_and_answers
from screening.sittings.models import Answer
from screening.versions.publishing import built_in_test, package_of
from screening.versions.views import playable_test

# The key can only add answers to one sitting, so it may wait beside them on a shared tablet.
# It outlasts the link: answers that were given in time must not be lost to a late connection.
KEYS = signing.TimestampSigner(salt="screening.player.delivery")
KEY_LASTS = timedelta(days=60)
# What every answer needs. The last loads any other field when it is read.
USED = ("examinee", "test", "form", "device", "organisation__time_zone")


class Delivery(msgspec.Struct, forbid_unknown_fields=True):
    key: str
    answers: Annotated[list[sittings.Delivered], msgspec.Meta(max_length=1000)]


@passes.with_pass
def play(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    if (in_hand := _in_hand(invitation)) is None:
        return redirect("welcome", invitation.pk)
    sitting, kept = in_hand
    return _player(
        request,
        bundle_of(sitting.test_id, sitting.form),
        invitation.organisation,
        media_url=reverse("play_media", args=[invitation.pk]),
        exit_url=words.start_url(),
        sitting={
            "id": str(sitting.pk),
            "key": KEYS.sign(str(sitting.pk)),
            **_standing(sitting, kept),
        },
    )


@passes.with_pass
def play_media(request: HttpRequest, invitation: Invitation) -> HttpResponseBase:
    if (in_hand := _in_hand(invitation)) is None:
        return passes.closed(request, invitation.pk)
    sitting, _ = in_hand
    return bundle_response(bundle_of(sitting.test_id, sitting.form))


@login_not_required
@csrf_exempt  # no cookie counts here, only the key
@require_POST
def answers(request: HttpRequest) -> JsonResponse:
    try:
        delivery = msgspec.json.decode(request.body, type=Delivery)
        sitting_id = KEYS.unsign(delivery.key, max_age=KEY_LASTS)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        return JsonResponse({"error": f"The delivery is malformed: {error}."}, status=400)
    except signing.BadSignature:
        return JsonResponse({"error": "The key is not valid."}, status=410)
    with scopes_disabled():
        known = Sitting.everything.select_related("organisation").only(*USED)
        try:
            sitting = known.get(pk=sitting_id)
        except Sitting.DoesNotExist:
            return JsonResponse({"error": "There is no such sitting."}, status=410)
    with working_in(sitting.organisation):
        try:
            kept = sittings.deliver(sitting, delivery.answers)
        except sittings.Malformed as error:
            return JsonResponse({"error": str(error)}, status=400)
        except Refused:
            return JsonResponse({"error": "This sitting takes no more answers."}, status=410)
        finished = sitting.state == Sitting.State.FINISHED
        response = JsonResponse(_standing(sitting, kept) | {"finished": finished})
        link = passes.link_of(request) if finished else None
        if link and link.subject_id == sitting.invitation.pk:
            response.delete_cookie(passes.COOKIE)
    return response


@page("items.read")
def preview(request: MemberRequest, pk: UUID, form: int, media: bool = False) -> HttpResponseBase:
    """A form as examinees meet it, or one section of it. Nothing is kept."""
    test = playable_test(pk)
    forms = package_of(pk).content.forms
    if form >= len(forms):
        raise Http404
    bundle = bundle_of(pk, forms[form].name)
    if media:
        return bundle_response(bundle)
    return _player(
        request,
        bundle,
        request.user.organisation,
        media_url=reverse("preview_media", args=[pk, form]),
        exit_url=test.get_absolute_url(),
        only=request.GET.get("section"),
    )


@login_not_required
@require_safe
def sample(request: HttpRequest, media: bool = False) -> HttpResponseBase:
    """The demonstration's sample of `?test=` in `?lang=`. Its answers never leave the browser."""
    organisation = get_object_or_404(Organisation, is_demonstration=True)
    asked = {"test": request.GET.get("test", "battery"), "lang": request.GET.get("lang", "en")}
    with working_in(organisation):
        test = built_in_test(organisation, asked["test"], asked["lang"])
        if test is None:
            raise Http404
        bundle = bundle_of(test.pk, None)
    if media:
        return bundle_response(bundle)
    return _player(
        request,
        bundle,
        organisation,
        media_url=reverse("sample_media", query=asked),
        exit_url=reverse("home"),
        sample=True,
    )


def _in_hand(invitation: Invitation) -> tuple[Sitting, dict[str, Answer]] | None:
    """The sitting with its answers, while it may go on."""
    sitting = invitation.sitting if invitation.is_open else None
    standing = state_and_answers(sitting) if sitting else None
    return (sitting, standing[1]) if sitting and standing else None


def _standing(sitting: Sitting, kept: dict[str, Answer]) -> dict[str, Any]:
    """All that a browser learns of earlier answers: which, the time they used, and any cue."""
    cue = sittings.course_of(sitting, kept).cue
    answered = {name: answer.spent_ms for name, answer in kept.items()}
    return {"answered": answered} | ({"cue": cue} if cue else {})


def _player(
    request: HttpRequest, bundle: Bundle, organisation: Organisation, **settings: Any
) -> HttpResponse:
    seed = settings["sitting"]["id"] if "sitting" in settings else str(uuid4())
    test = conductor_of(bundle.test["test"]).arranged(bundle.test, seed)
    plan = {"test": test, "places": bundle.places, **settings}
    with speaking(bundle.test["language"]):
        context = {"plan": plan | {"words": words.words("player")}, "organisation": organisation}
        return render(request, "screening/player.html", context)
