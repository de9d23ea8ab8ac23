"""The examinee's way in: link or code, then consent, assent, and "is this you?"."""

from contextlib import nullcontext
from typing import Any

from django import forms
from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.http import require_http_methods

from records import wording
from records.consent import by_link
from records.consent.checks import awaiting_assent, may_sit
from records.consent.forms import LinkConsentForm, LinkWithdrawalForm
from records.consent.models import Purpose
from records.consent.services import withdraw_consent
from records.consent.words import WORDS
from records.errors import Refused
from records.links import codes
from records.links import services as links
from records.models import Link, Member
from records.pages.forms import FormPage
from screening.invitations import passes
from screening.invitations.services import SITTING_LINK
from screening.models import Invitation
from screening.player import words
from screening.player.sittings import begin
from screening.player.words import word
from screening.sittings.models import Device

ASKED_BY_LINK = (Purpose.SCREENING, Purpose.CALIBRATION, Purpose.SHARING, Purpose.RESEARCH)
FORM_PAGE = "screening/entry/form.html"


class CodeForm(forms.Form):
    code = forms.CharField(
        max_length=30,
        widget=forms.TextInput(
            attrs={
                "class": "code",
                "autocomplete": "off",
                "autocapitalize": "characters",
                "spellcheck": "false",
                "autofocus": True,
            }
        ),
    )


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def enter_code(request: HttpRequest) -> HttpResponse:
    def enter(values: dict[str, Any]) -> HttpResponse:
        try:
            link = codes.find(SITTING_LINK, values["code"], address=request.META["REMOTE_ADDR"])
        except Refused:
            raise Refused(word("code_barred")) from None
        if link is None:
            raise Refused(word("code_wrong"), field="code")
        return _admit(request, link)

    with wording.speaking(*wording.asked_for(request)):
        form = CodeForm(request.POST or None)
        form.fields["code"].label = word("code")
        page = FormPage(word("code_title"), word("go_on"), template="screening/entry/code.html")
        return page.respond(request, form, enter)


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def open_link(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(SITTING_LINK, token)
    if link is None:
        return passes.closed(request)
    if request.method != "POST" and _must_sign_out(request):
        with passes.speaking_for(link.subject_id, request):
            return render(request, "screening/entry/hand_over.html")
    return _admit(request, link)


@passes.with_pass
def welcome(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    """Show whichever step is next."""
    examinee = invitation.examinee
    context: dict[str, Any] = {"invitation": invitation, "organisation": invitation.organisation}
    if not invitation.is_open:
        return render(request, "screening/entry/finished.html", context)
    if request.POST.get("me") == "no":
        response = redirect(words.start_url())
        response.delete_cookie(passes.COOKIE)
        return response
    # A no counts even if someone else answered while this page was open.
    if Purpose.SCREENING in request.POST and invitation.addressee_may_consent:
        return _ask_consent(request, invitation, context)
    pending = awaiting_assent(examinee)
    if pending.filter(purpose=Purpose.SCREENING).exists():
        context["purposes"] = set(pending.values_list("purpose", flat=True))
        return _ask_assent(request, invitation, context)
    if not may_sit(examinee):
        if not invitation.addressee_may_consent:
            return render(request, "screening/entry/no_consent.html", context)
        return _ask_consent(request, invitation, context)
    return _confirm_identity(request, invitation, context)


@passes.with_pass
def withdraw(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    def submit(values: dict[str, Any]) -> HttpResponse:
        withdraw_consent(invitation.examinee, **values, asked_by=invitation.addressee, by=None)
        return render(request, "screening/entry/withdrawn.html", context)

    context = {"invitation": invitation, "organisation": invitation.organisation}
    with _speaking_to_family(request, invitation):
        form = LinkWithdrawalForm(invitation.examinee, request.POST or None)
        return FormPage(
            word("withdraw_title"),
            WORDS["withdraw"],
            lead=word("withdraw_lead"),
            back=reverse("welcome", args=[invitation.pk]),
            template=FORM_PAGE,
        ).respond(request, form, submit, context=context)


def _speaking_to_family(request: HttpRequest, invitation: Invitation) -> translation.override:
    """Consent is asked in the family's own language, which need not be the test's."""
    known = invitation.examinee.first_language, invitation.test.language
    return wording.speaking(*wording.asked_for(request, *known))


def _must_sign_out(request: HttpRequest) -> bool:
    """An examinee must not be handed a browser that can read other people's records."""
    return isinstance(request.user, Member) and not request.user.organisation.is_demonstration


def _admit(request: HttpRequest, link: Link) -> HttpResponse:
    if _must_sign_out(request):
        auth.logout(request)
    response = redirect("welcome", link.subject_id)
    passes.grant(response, link)
    return response


def _ask_consent(
    request: HttpRequest, invitation: Invitation, context: dict[str, Any]
) -> HttpResponse:
    examinee = invitation.examinee
    decided = set(examinee.consents.values_list("purpose", flat=True)) - {Purpose.SCREENING}
    asked = [each for each in ASKED_BY_LINK if each not in decided or each in request.POST]

    def submit(_: object) -> HttpResponse:
        answers = form.answers()
        by_link.consent_by_link(examinee, answers, guardianship=invitation.guardianship)
        if not answers[form.texts[Purpose.SCREENING]]:
            return render(request, "screening/entry/declined.html", context)
        return redirect(request.get_full_path())

    with _speaking_to_family(request, invitation):
        form = LinkConsentForm(asked, request.POST or None)
        page = FormPage(WORDS["title"], WORDS["send"], template="screening/entry/consent.html")
        return page.respond(request, form, submit, context=context)


def _ask_assent(
    request: HttpRequest, invitation: Invitation, context: dict[str, Any]
) -> HttpResponse:
    # At home a guardian reads it out. In class it is in the language of the test.
    with _speaking_to_family(request, invitation) if invitation.guardianship else nullcontext():
        if request.POST.get("assent") not in ("yes", "no"):
            return render(request, "screening/entry/assent.html", context)
        agrees = request.POST["assent"] == "yes"
        by_link.record_assent(invitation.examinee, agrees=agrees)
        if not agrees:
            return render(request, "screening/entry/declined.html", context)
    return redirect("welcome", invitation.pk)


def _confirm_identity(
    request: HttpRequest, invitation: Invitation, context: dict[str, Any]
) -> HttpResponse:
    if request.POST.get("me") == "yes":
        device = request.POST.get("device", "")
        try:
            begin(invitation, device=device if device in Device.values else Device.OTHER)
        except Refused:
            context["refused"] = True
        else:
            return redirect("play", invitation.pk)
    context["lasts"] = words.words("pages").get(f"lasts_{invitation.test.kind}", "")
    return render(request, "screening/entry/identity.html", context)
