from typing import Any

from allauth.account.internal.decorators import login_stage_required
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from records.members.second_factor import factors
from records.members.second_factor.confirming import (
    challenge,
    needs_fresh_code,
    note_code,
    use_code,
)
from records.members.second_factor.forms import CodeForm, SetUpForm
from records.members.second_factor.stage import SecondFactorStage
from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage, confirmation

SET_UP = FormPage(
    "Set up your second factor", "Finish setting up", template="account/factor_set_up.html"
)


@login_stage_required(stage=SecondFactorStage.key, redirect_urlname="account_login")  # type: ignore[untyped-decorator]
def sign_in(request: HttpRequest) -> HttpResponse:
    """After the password or sign-on: ask for a code, or have the member set up their app."""
    stage = request._login_stage  # type: ignore[attr-defined]
    member, secret = stage.login.user, stage.state["secret"]
    if member.has_second_factor:
        form = CodeForm(request.POST or None, user=member)

        def accept(_: Any) -> HttpResponse:
            use_code(request, form)
            response: HttpResponse = stage.exit()
            note_code(request)  # only now, since signing in may start a new session
            return response

        asking = FormPage("Give your code", "Continue", template="account/factor_code.html")
        return asking.respond(request, form, accept)

    def set_up(_: Any) -> HttpResponse:
        factors.set_up(member, secret)
        then = stage.exit().url
        note_code(request)
        return _show_codes(request, then=then)

    return SET_UP.respond(request, SetUpForm(request.POST or None, member, secret), set_up)


@page("home.read", form=True)
def replace(request: MemberRequest) -> HttpResponse:
    # Before the page too, which shows the new key.
    if asking := challenge(request, "set up a new phone", back="account"):
        return asking
    member = request.user
    secret = request.session.setdefault("new_secret", factors.new_secret())

    def set_up(_: Any) -> HttpResponse:
        factors.set_up(member, secret, replacing=True)
        update_session_auth_hash(request, member)
        del request.session["new_secret"]
        return _show_codes(request, then=reverse("account"))

    data = request.POST if "code" in request.POST else None
    return SET_UP.respond(request, SetUpForm(data, member, secret), set_up)


@page("home.read", form=True)
@needs_fresh_code("make new recovery codes", back="account")
def recovery_codes(request: MemberRequest) -> HttpResponse:
    """Show codes once, straight after they are made. At any other time, offer to make more."""
    member = request.user
    if then := request.session.pop("after_codes", None):
        context = {"codes": factors.unused_codes(member), "then": then}
        return render(request, "account/recovery_codes.html", context)

    def renew(_: Any) -> HttpResponse:
        factors.renew_codes(member)
        return _show_codes(request, then=reverse("account"))

    return FormPage(
        "Make new recovery codes",
        "Make new codes",
        lead="Codes are shown only once. When you make new ones, the old ones stop working.",
        back="account",
    ).respond(request, confirmation(request), renew)


def _show_codes(request: HttpRequest, *, then: str) -> HttpResponse:
    request.session["after_codes"] = then
    return redirect("recovery_codes")
