"""The cookie that lets one browser into one invitation, once it has shown a link or a code."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.http import require_http_methods
from django_scopes import scopes_disabled

from records.links import services as links
from records.models import Link
from records.organisations.workplace import working_in
from records.pages.access import View
from records.wording import asked_for, speaking
from screening.invitations.services import SITTING_LINK
from screening.models import Invitation

COOKIE = "sitting_pass"
LASTS_SECONDS = 4 * 3600


def grant(response: HttpResponse, link: Link) -> None:
    """A browser holds one pass, so the next child's sign-in ends the last child's."""
    response.set_signed_cookie(
        COOKIE, str(link.pk), httponly=True, samesite="Lax", secure=settings.SESSION_COOKIE_SECURE
    )


def link_of(request: HttpRequest) -> Link | None:
    held = request.get_signed_cookie(COOKIE, default=None, max_age=LASTS_SECONDS)
    return links.still_open(SITTING_LINK, held) if held else None


def closed(request: HttpRequest, invitation_id: UUID | None = None) -> HttpResponse:
    with speaking_for(invitation_id, request):
        return render(request, "screening/entry/closed.html", status=410)


def speaking_for(invitation_id: UUID | None, request: HttpRequest) -> translation.override:
    """The language of the invitation's test, or the browser's if there is no such invitation."""
    with scopes_disabled():
        known = Invitation.objects.filter(pk__in=[invitation_id] if invitation_id else [])
        languages = list(known.values_list("test__language", flat=True))
    return speaking(*languages, *asked_for(request))


def with_pass(view: Callable[[HttpRequest, Invitation], HttpResponseBase]) -> View:
    """A view for whoever holds a pass to the invitation that the URL names."""

    @login_not_required
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def guarded(request: HttpRequest, pk: UUID, **kwargs: Any) -> HttpResponseBase:
        link = link_of(request)
        if link is None or link.subject_id != pk:
            return closed(request, pk)
        with working_in(link.organisation):
            known = Invitation.objects.select_related("examinee", "sitting", "test")
            if (invitation := known.defer("test__items").filter(pk=pk).first()) is None:
                return closed(request, pk)
            invitation.organisation = invitation.examinee.organisation = link.organisation
            if not invitation.addressee_may_enter:
                return closed(request, pk)
            with speaking(invitation.test.language, *asked_for(request)):
                return view(request, invitation)

    return guarded
