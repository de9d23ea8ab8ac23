"""Asking for a code again, so that a computer left signed in gives nobody lasting access."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone

from records.audit import log as audit
from records.members.second_factor import factors
from records.members.second_factor.forms import CodeForm
from records.pages.access import MemberRequest, View
from records.pages.forms import FormPage

# For this long after giving a code, a member is not asked for another.
FRESH_SECONDS = 10 * 60
CODE = "confirm-code"


def needs_fresh_code(to: str, *, back: str) -> Callable[[View], View]:
    """Beneath `@page` or `@action`: a POST reaches the view only once a code has been given."""

    def decorate(view: View) -> View:
        @wraps(view)
        def confirmed(request: MemberRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            asking = challenge(request, to, back=back) if request.method == "POST" else None
            return asking or view(request, *args, **kwargs)

        return confirmed

    return decorate


def challenge(request: MemberRequest, to: str, *, back: str) -> HttpResponse | None:
    """The page that asks, if one is needed. It posts again, with the code, whatever was posted."""
    age = timezone.now().timestamp() - request.session.get("code_at", 0)
    if age < FRESH_SECONDS or not request.user.has_second_factor:
        return None
    data = request.POST if CODE in request.POST else None
    form = CodeForm(data, user=request.user, prefix="confirm")
    if form.is_valid():
        use_code(request, form)
        note_code(request)
        return None
    posted = [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name not in (CODE, "csrfmiddlewaretoken")
    ]
    asking = FormPage("Confirm that it is you", "Continue", lead=f"Give a code to {to}.")
    context = {"page": asking, "form": form, "back": reverse(back), "posted": posted}
    return render(request, "account/confirm.html", context)


def use_code(request: HttpRequest, form: CodeForm) -> None:
    form.save()
    if form.authenticator.type == Authenticator.Type.RECOVERY_CODES:
        audit.record(form.user, "factor.recovery_code_used", form.user)
        messages.info(
            request,
            f"You used a recovery code, and have {factors.codes_left(form.user)} left. "
            "If your phone is lost, go to your account and set up a new one now.",
        )


def note_code(request: HttpRequest) -> None:
    request.session["code_at"] = timezone.now().timestamp()
