from uuid import UUID

from allauth.mfa.models import Authenticator
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db.models import Exists, OuterRef
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from records.jobs import queueing as jobs
from records.links import services as links
from records.members import services
from records.members.forms import InvitationForm, MemberForm, MemberSearch, PasswordForm
from records.members.second_factor import factors
from records.members.second_factor.confirming import needs_fresh_code
from records.members.second_factor.forms import ResetForm
from records.members.sign_on import providers
from records.models import Member
from records.organisations.workplace import working_in
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from records.pages.paging import page_of


@page("organisation.manage")
def member_list(request: MemberRequest) -> HttpResponse:
    form = MemberSearch(request.GET)
    form.full_clean()
    members = request.user.organisation.members.annotate(
        protected=Exists(Authenticator.objects.filter(user=OuterRef("pk")))
    )
    found = [each for each in members.order_by("-is_active", Lower("name")) if form.matches(each)]
    return render(request, "records/members.html", {"form": form, "page": page_of(request, found)})


@page("organisation.manage", form=True)
@needs_fresh_code("invite a member", back="members")
def invite(request: MemberRequest) -> HttpResponse:
    return FormPage("Invite a member", "Invite", back="members").respond(
        request,
        InvitationForm(request.POST or None),
        lambda values: _offer_link(request, services.add_member(**values, by=request.user)),
    )


@page("organisation.manage", form=True)
@needs_fresh_code("change a member", back="members")
def edit(request: MemberRequest, pk: UUID) -> HttpResponse:
    member = get_object_or_404(request.user.organisation.members, pk=pk)
    initial = {field: getattr(member, field) for field in MemberForm.base_fields}
    return FormPage(
        member.name,
        "Save",
        done="The member is saved.",
        back="members",
        template="records/member.html",
    ).respond(
        request,
        MemberForm(request.POST or None, initial=initial),
        lambda values: services.change_member(member, **values, by=request.user),
        then="home" if member == request.user else "members",
        context={
            "subject": member,
            "job": jobs.unfinished(services.send_password_link, member.pk),
            "provider_names": providers.bound_to(member),
        },
    )


@action("organisation.manage")
@needs_fresh_code("make a password link", back="members")
def new_link(request: MemberRequest, pk: UUID) -> HttpResponse:
    return _offer_link(request, get_object_or_404(request.user.organisation.members, pk=pk))


@page("organisation.manage", form=True)
@needs_fresh_code("reset a member's second factor", back="members")
def reset_factor(request: MemberRequest, pk: UUID) -> HttpResponse:
    member = get_object_or_404(request.user.organisation.members, pk=pk)
    return FormPage(
        f"Reset the second factor of {member.name}",
        "Reset the second factor",
        lead="Their app's codes, recovery codes, sessions and API tokens stop working at once. "
        "They set up a new second factor when they next sign in.",
        done="The second factor is reset.",
        back=reverse("member", args=[pk]),
    ).respond(
        request,
        ResetForm(request.POST if request.method == "POST" else None),
        lambda _: factors.reset(member, by=request.user),
    )


@action("organisation.manage")
@needs_fresh_code("untie a member's sign-on account", back="members")
def unbind(request: MemberRequest, pk: UUID) -> HttpResponse:
    providers.unbind(get_object_or_404(request.user.organisation.members, pk=pk), by=request.user)
    messages.success(request, "Their next sign-on will be matched by e-mail address.")
    return redirect("member", pk)


def _offer_link(request: MemberRequest, member: Member) -> HttpResponse:
    link = services.offer_password_link(member, by=request.user)
    if link is None:
        messages.success(request, f"A link is on its way to {member.email}.")
        return redirect("member", member.pk)
    context = {
        "person": member.name,
        "label": "Link to choose a password",
        "link": link,
        "days": services.LINK_LIFETIME.days,
        "once": True,
        "done": reverse("members"),
    }
    return render(request, "components/link_to_copy.html", context)


@login_not_required
def choose_password(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(services.PASSWORD_LINK, token)
    if link is None:
        return render(request, "records/link_closed.html", status=410)
    with working_in(link.organisation):
        return FormPage(
            "Choose your password",
            "Save password",
            done="Your password is saved. You can sign in now.",
            template="records/choose_password.html",
        ).respond(
            request,
            PasswordForm(request.POST or None),
            lambda values: services.choose_password(link, values["password"]),
            then="account_login",
            context={"subject": link.organisation.members.get(pk=link.subject_id)},
        )
