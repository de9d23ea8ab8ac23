"""The staff's side of an invitation."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from records.consent.checks import may_sit
from records.models import Examinee, Group
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from screening.invitations import services
from screening.invitations.forms import InvitationForm
from screening.models import Invitation
from screening.player.sittings import end_early, progress_of


@page("sittings.run", form=True)
def invite(request: MemberRequest, pk: UUID) -> HttpResponse:
    examinee = get_object_or_404(Examinee, pk=pk, office_only=False)
    return FormPage(
        f"Invite {examinee} to a sitting",
        "Make the invitation",
        lead="The examinee needs a tablet or a computer with sound, a quiet place, and no help.",
        back=examinee,
    ).respond(
        request,
        InvitationForm(examinee, request.POST or None, kind=request.GET.get("kind", "")),
        lambda values: hand_over(request, services.invite(examinee, **values, by=request.user)),
    )


@action("sittings.run")
def reissue(request: MemberRequest, pk: UUID, send_email: bool) -> HttpResponse:
    invitation = get_object_or_404(Invitation, pk=pk)
    return hand_over(request, services.reissue(invitation, send_email=send_email, by=request.user))


@action("sittings.run")
def cancel(request: MemberRequest, pk: UUID) -> HttpResponse:
    invitation = get_object_or_404(Invitation, pk=pk)
    services.cancel(invitation, by=request.user)
    messages.success(request, "The invitation is cancelled.")
    return redirect(invitation)


@page("sittings.run", form=True)
def end(request: MemberRequest, pk: UUID) -> HttpResponse:
    invitation = get_object_or_404(Invitation, pk=pk)
    return FormPage(
        f"End the sitting of {invitation.examinee}",
        "End and score",
        lead="Do this only if the examinee will not go on. The items that are left count as not "
        "given, and a result from fewer answers is less certain. Answers that are still waiting "
        "on a device without a connection can no longer be added.",
        done="The sitting is ended.",
        back=invitation,
        template="screening/invitation_end.html",
    ).respond(
        request,
        forms.Form(request.POST or None),
        lambda _: end_early(invitation, by=request.user),
        context={"progress": progress_of(invitation)},
    )


@page("cases.read", poll=True)
def progress(request: MemberRequest, pk: UUID) -> HttpResponse:
    invitation = get_object_or_404(Invitation.objects.select_related("sitting"), pk=pk)
    if not invitation.is_open or request.GET.get("begun") != str(int(bool(invitation.sitting))):
        return HttpResponseClientRefresh()
    context = {"invitation": invitation, "progress": progress_of(invitation)}
    return render(request, "screening/invitation_progress.html", context)


def hand_over(
    request: MemberRequest, ways: services.WaysIn, *, group: Group | None = None
) -> HttpResponse:
    context = {
        "ways": ways,
        "group": group,
        "invitation": ways.invitation,
        "start": services.code_page(ways.invitation.test),
        "asks_consent": not may_sit(ways.invitation.examinee),
    }
    return render(request, "screening/ways_in.html", context)
