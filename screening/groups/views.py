from collections import Counter
from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone

from records import files
from records.audit import log as audit
from records.consent.rounds import asking
from records.errors import Refused
from records.models import Consent, ConsentRequest, Group, Job
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from records.pages.paging import page_of
from records.pdf import turn_to_print
from screening.groups import cards, live
from screening.groups.inviting import invite_group, sort_members
from screening.invitations.forms import REMEMBERED, TestChoice
from screening.invitations.services import reissue
from screening.invitations.views import hand_over
from screening.models import GroupInvitation, Invitation, Sitting, TestVersion


class GroupInvitationForm(TestChoice):
    send_email = forms.BooleanField(
        label="Also e-mail a link to examinees who have an address of their own", required=False
    )
    retest_reason = forms.CharField(
        label="Why a new sitting is needed so soon",
        max_length=300,
        required=False,
        help_text=f"With one, those who took it lately are invited too. {REMEMBERED}",
    )

    def __init__(self, group: Group, data: Any) -> None:
        super().__init__(group.organisation, data, kind=TestVersion.Kind.GAME)
        if whole := GroupInvitation.latest_of(group):
            self.initial = {"test": whole.test_id, "form": whole.form}
        if not settings.SENDS_EMAIL:
            del self.fields["send_email"]


@page("cases.read")
def group_page(request: MemberRequest, pk: UUID) -> HttpResponse:
    group = get_object_or_404(Group, pk=pk)
    audit.record(request.user, "group.read", group)
    members, whole = asking.members_of(group), GroupInvitation.latest_of(group)
    consents = Counter(members.order_by().values_list("consent", flat=True))  # type: ignore[misc]
    size, agreed = consents.total(), sum(consents[each] for each in Consent.AGREED)
    context = {
        "group": group,
        "page": page_of(request, members),
        "size": size,
        "too_large": size > Group.MOST_AT_ONCE,
        "agreed": agreed,
        "unanswered": consents[asking.UNANSWERED],
        "declined": size - agreed - consents[asking.UNANSWERED],
        "can_email": settings.SENDS_EMAIL,
        "printed": group.consent_rounds.filter(way=Consent.Way.PAPER).exists(),
        "whole": whole,
        "took_colour": Sitting.objects.filter(
            examinee__in=group.memberships.values("examinee"), test__kind=TestVersion.Kind.COLOUR
        ).exists(),
        **_mail_state(group),
        **(_sitting_state(whole) if whole else {}),
    }
    return render(request, "screening/groups/group.html", context | {"step": _next_step(context)})


@page("sittings.run", form=True)
def invite(request: MemberRequest, pk: UUID) -> HttpResponse:
    group = get_object_or_404(Group, pk=pk)
    group.check_size()
    # Choosing a test shows who can take it, and invites nobody.
    form = GroupInvitationForm(group, request.POST or request.GET or None)
    form.is_valid()
    chosen = getattr(form, "cleaned_data", {})
    test = chosen.get("test") or TestVersion.objects.get(pk=form.initial["test"])
    try:
        sorting = sort_members(group, test, chosen.get("form", form.initial.get("form", "")))
        if request.POST and form.is_valid():
            made = invite_group(group, **chosen, by=request.user)
            messages.success(request, f"Made {len(made)} invitation{pluralize(len(made))}.")
            return redirect("group_cards", pk)
    except Refused as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
        sorting = sort_members(group, test)
    shown = FormPage(f"Invite {group}", "Invite")
    context = {"page": shown, "form": form, "sorting": sorting, "back": group.get_absolute_url()}
    return render(request, "screening/groups/invite.html", context)


@page("sittings.run", form=True)
def cards_page(request: MemberRequest, pk: UUID) -> HttpResponseBase:
    group = get_object_or_404(Group, pk=pk)
    if (whole := GroupInvitation.latest_of(group)) is None:
        return redirect("group_invite", pk)
    if request.method == "POST":
        with turn_to_print():
            minted = cards.mint_cards(whole, again="again" in request.POST, by=request.user)
            pdf = cards.cards_pdf(whole, minted)
        return files.printout(pdf, name=f"cards-{group.reference}.pdf")
    holders = cards.card_holders(whole)
    context = {
        "group": group,
        "whole": whole,
        "holders": holders,
        "needed": sum(each.needs_card for each in holders),
    }
    return render(request, "screening/groups/cards.html", context)


@action("sittings.run")
def replace_card(request: MemberRequest, pk: UUID, invitation: UUID) -> HttpResponse:
    group = get_object_or_404(Group, pk=pk)
    lost = get_object_or_404(Invitation, pk=invitation, examinee__groups=group, guardianship=None)
    return hand_over(request, reissue(lost, by=request.user), group=group)


@page("cases.read")
def live_page(request: MemberRequest, pk: UUID) -> HttpResponse:
    group = get_object_or_404(Group, pk=pk)
    audit.record(request.user, "group.read", group)
    return render(request, "screening/groups/live.html", _live(group))


@page("cases.read", poll=True)
def live_seats(request: MemberRequest, pk: UUID) -> HttpResponse:
    return render(request, "screening/groups/seats.html", _live(get_object_or_404(Group, pk=pk)))


def _live(group: Group) -> dict[str, Any]:
    whole = GroupInvitation.latest_of(group)
    seats = live.seats_of(whole) if whole else []
    counts = Counter(seat.state for seat in seats)
    tally = [(state, counts[state]) for state in live.STATES if state != live.OUT]
    return {"group": group, "whole": whole, "seats": seats, "tally": tally}


def _mail_state(group: Group) -> dict[str, Any]:
    """What became of the latest message to each address of those who have yet to answer."""
    jobs = asking.mailings(group).order_by("created_at")
    latest = dict(jobs.values_list("subject_id", "state"))
    failed = [request for request, state in latest.items() if state == Job.State.FAILED]
    unsent = ConsentRequest.objects.filter(pk__in=failed, examinee__in=asking.to_ask(group))
    return {
        "mail": Counter(latest.values()),
        "unsent": unsent.select_related("examinee")[:20] if failed else [],
    }


def _sitting_state(whole: GroupInvitation) -> dict[str, int]:
    lacks_card = Q(card_printed_at=None, sitting=None) | Q(expires_at__lte=timezone.now())
    return whole.members_invitations().aggregate(
        invited=Count("examinee", distinct=True),
        without_card=Count("pk", filter=lacks_card & Q(is_open=True, guardianship=None)),
        finished=Count("examinee", distinct=True, filter=Q(is_open=False)),
    )


def _next_step(state: dict[str, Any]) -> int:
    """The step whose action is the page's main one."""
    if not state["size"]:
        return 1
    if not state["whole"]:
        return 3 if state["agreed"] > state["unanswered"] else 2
    if state["without_card"]:
        return 4
    return 5 if state["finished"] < state["invited"] else 6
