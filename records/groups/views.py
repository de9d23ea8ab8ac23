from uuid import UUID

from django.contrib import messages
from django.db.models import Count, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from records.examinees.services import find_examinees
from records.groups import services
from records.groups.forms import ChosenForm, LimitForm, NameForm
from records.groups.limits import limit_to_groups
from records.members.roles import Role
from records.members.second_factor.confirming import needs_fresh_code
from records.models import Group, Membership
from records.pages.access import MemberRequest, action, go_back, page
from records.pages.forms import FormPage, confirmation
from records.pages.paging import page_of


@page("cases.read")
def group_list(request: MemberRequest) -> HttpResponse:
    members = Membership.objects.filter(group=OuterRef("pk")).values("group")
    groups = Group.objects.annotate(size=Subquery(members.annotate(n=Count("*")).values("n")))
    return render(request, "records/groups.html", {"page": page_of(request, groups)})


@page("cases.register", form=True)
def create(request: MemberRequest) -> HttpResponse:
    return FormPage("Make a group", "Make the group", back="groups").respond(
        request,
        NameForm(request.POST or None),
        lambda values: redirect(services.create_group(**values, by=request.user)),
    )


@page("cases.register", form=True)
def rename(request: MemberRequest, pk: UUID) -> HttpResponse:
    group = get_object_or_404(Group, pk=pk)
    return FormPage(
        f"Rename {group}",
        "Rename",
        lead="A roster finds its groups by name, so use the new name there too.",
        done="Renamed.",
        back=group,
    ).respond(
        request,
        NameForm(request.POST or None, initial={"name": group.name}),
        lambda values: services.rename_group(group, **values, by=request.user),
    )


@page("cases.register", form=True)
def delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    group = get_object_or_404(Group, pk=pk)
    return FormPage(
        f"Delete {group}",
        "Delete the group",
        lead="Its examinees and their records stay.",
        done="The group is deleted.",
        back=group,
    ).respond(
        request,
        confirmation(request),
        lambda _: services.delete_group(group, by=request.user),
        then="groups",
    )


@page("cases.register", form=True)
def add(request: MemberRequest, pk: UUID) -> HttpResponse:
    group, form = get_object_or_404(Group, pk=pk), ChosenForm(request.POST)
    if "add" in request.POST and form.is_valid():
        services.add_to_group(group, form.cleaned_data["chosen"], by=request.user)
        messages.success(request, f"Added {len(form.cleaned_data['chosen'])} to the group.")
        return redirect(group)
    words = request.POST.get("words", "").strip()
    others = find_examinees(words).exclude(memberships__group=group)
    found = page_of(request, others if words else others.filter(unnamed=False))
    context = {"group": group, "words": words, "page": found}
    return render(request, "records/group_add.html", context)


@action("cases.register")
def remove(request: MemberRequest, pk: UUID, examinee: UUID) -> HttpResponse:
    group, leaver = (
        get_object_or_404(Group, pk=pk),
        get_object_or_404(find_examinees(), pk=examinee),
    )
    services.remove_from_group(group, leaver, by=request.user)
    messages.success(request, f"{leaver} is no longer in the group. Their records stay.")
    return go_back(request)


@page("organisation.manage", form=True)
@needs_fresh_code("change a member's groups", back="members")
def limit(request: MemberRequest, pk: UUID) -> HttpResponse:
    member = get_object_or_404(request.user.organisation.members, pk=pk)
    lead = "Lists, searches, rosters, reports and the API all follow this, at once."
    if Role.DIAGNOSTICIAN in member.roles:
        lead += " As a diagnostician, they can still read every case."
    elif set(member.roles) - {Role.STAFF}:
        lead += " It does not limit their other roles, except that they open only these reports."
    return FormPage(
        f"Groups of {member}", "Save", lead=lead, done="Saved.", back=reverse("member", args=[pk])
    ).respond(
        request,
        LimitForm(member, request.POST or None),
        lambda values: limit_to_groups(
            member, values["groups"] if values["reach"] == "groups" else None, by=request.user
        ),
    )
