"""The page on which members make and revoke tokens, and the description of the API."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from records.api import tokens
from records.members.second_factor.confirming import needs_fresh_code
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage


class TokenForm(forms.Form):
    name = forms.CharField(
        label="What it is for", max_length=80, help_text="Such as: the school's record system."
    )
    days = forms.TypedChoiceField(
        label="It works for",
        choices=[(1, "1 day"), (30, "30 days"), (90, "90 days"), (365, "1 year")],
        coerce=int,
        initial=90,
    )


@page("home.read", form=True)
@needs_fresh_code("make an API token", back="api_tokens")
def token_list(request: MemberRequest) -> HttpResponse:
    def make(values: dict[str, Any]) -> HttpResponse:
        secret = tokens.make_token(**values, by=request.user)
        return render(request, "records/api/token.html", {"secret": secret, **values})

    return FormPage("API tokens", "Make the token", template="records/api/tokens.html").respond(
        request,
        TokenForm(request.POST or None),
        make,
        context={"tokens": tokens.revocable_by(request.user).select_related("user")},
    )


@action("home.read")
def revoke(request: MemberRequest, pk: UUID) -> HttpResponse:
    token = get_object_or_404(tokens.live_tokens(), pk=pk)
    tokens.revoke_token(token, by=request.user)
    messages.success(request, "The token is revoked.")
    return redirect("api_tokens")


@login_not_required
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    """It and the document hold no records, and whoever writes a program may have no account."""
    return render(request, "records/api/docs.html")


@login_not_required
@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    from records.api.document import document  # drf-spectacular is slow to import

    return HttpResponse(document(), content_type="application/json")
