"""How django-allauth behaves here, and the audit of signing in and out."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.signals import password_changed
from django.contrib.auth.signals import user_logged_in, user_logged_out, user_login_failed
from django.dispatch import receiver
from django.http import HttpRequest
from django.urls import reverse

from records.audit import log as audit
from records.models import Member


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    """Nobody signs up: an administrator invites."""

    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": "The e-mail address or the password is wrong.",
        "enter_current_password": "This is not your current password.",
        "too_many_login_attempts": "Too many tries have failed. Wait five minutes, then try again.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def get_login_stages(self) -> list[str]:
        return ["records.members.second_factor.stage.SecondFactorStage"]

    def login(self, request: HttpRequest, user: Member) -> None:
        super().login(request, user)
        request.session.set_expiry(0)  # however they came in, closing the browser signs them out


ACTIONS = {
    user_logged_in: "member.signed_in",
    user_logged_out: "member.signed_out",
    password_changed: "member.chose_password",
}


@receiver(list(ACTIONS))
def audit_account_event(signal: Any, user: Member | None, **kwargs: Any) -> None:
    if user is not None:
        audit.record(user, ACTIONS[signal], user)


@receiver(user_login_failed)
def audit_failure(credentials: dict[str, str], **kwargs: Any) -> None:
    if member := Member.objects.filter(email=credentials.get("email", "").lower()).first():
        audit.record(None, "member.sign_in_failed", member)
