from typing import Any

from allauth.account.forms import ChangePasswordForm, LoginForm
from django import forms
from django.contrib.auth import password_validation

from records.members.roles import Role
from records.models import Member

STATES = ("active", "invited", "disabled")
PASSWORD_HINT = "At least 12 characters. A few unrelated words work well."  # noqa: S105
WORK = {
    Role.ADMINISTRATOR: "manages members and policies, and sees no results",
    Role.STAFF: "registers people, takes consent and sends reports",
    Role.DIAGNOSTICIAN: "rates sittings and signs reports",
    Role.LEAD: "imports samples and calibrates, and sees no names",
    Role.ADVISER: "runs the office's plans, letters and exams",
}


class MemberDetails(forms.Form):
    name = forms.CharField(max_length=120)
    job_title = forms.CharField(
        max_length=120, required=False, help_text="Printed under their name on reports they sign."
    )
    roles = forms.MultipleChoiceField(
        choices=[(role.value, f"{role.label}: {work}") for role, work in WORK.items()],
        widget=forms.CheckboxSelectMultiple,
    )


class InvitationForm(MemberDetails):
    email = forms.EmailField(label="E-mail address", max_length=254)
    field_order = ["name", "email"]


class MemberForm(MemberDetails):
    is_active = forms.BooleanField(
        label="Can sign in",
        required=False,
        help_text="Unticking this ends their sessions and API tokens at once. Their work stays.",
    )


class MemberSearch(forms.Form):
    use_required_attribute = False

    words = forms.CharField(label="Name or e-mail address", required=False)
    role = forms.ChoiceField(choices=[("", "Any"), *Role.choices], required=False)
    state = forms.ChoiceField(
        label="Account",
        choices=[("", "Any"), *((each, each.title()) for each in STATES)],
        required=False,
    )

    def matches(self, member: Member) -> bool:
        words, role, state = (self.cleaned_data.get(name, "") for name in self.fields)
        text = f"{member.name} {member.email}".casefold()
        return (
            all(word in text for word in words.casefold().split())
            and role in ("", *member.roles)
            and state in ("", member.state)
        )


class ForgottenForm(forms.Form):
    email = forms.EmailField(
        label="E-mail address", widget=forms.EmailInput(attrs={"autocomplete": "email"})
    )


def _relabel(form: forms.Form, *labels: str) -> None:
    """Make one of allauth's forms read like the others here."""
    for field, label in zip(form.fields.values(), labels, strict=True):
        field.label = label
        del field.widget.attrs["placeholder"]


class SignInForm(LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _relabel(self, "E-mail address", "Password")


class PasswordChangeForm(ChangePasswordForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _relabel(self, "Current password", "New password", "New password again")
        self.fields["password1"].help_text = PASSWORD_HINT


class PasswordForm(forms.Form):
    password = forms.CharField(
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        validators=[password_validation.validate_password],
        help_text=PASSWORD_HINT,
    )
    again = forms.CharField(
        label="Password again",
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if not self.errors and values["password"] != values["again"]:
            self.add_error("again", "The two passwords differ.")
        return values
