"""Sign-in cards. Codes are kept only as hashes, so each printing has codes of its own."""

from datetime import timedelta
from itertools import zip_longest
from pathlib import Path

from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone

from records.audit import log as audit
from records.consent.checks import lock_cases
from records.consent.rounds.asking import roll_of
from records.errors import Refused
from records.links import codes
from records.members.roles import require
from records.models import Member
from records.pdf import render_pdf
from records.wording import Wording, language_spoken, speaking
from screening.groups.inviting import consent_obstacle
from screening.invitations.services import LASTS, SITTING_LINK, code_page
from screening.models import GroupInvitation, Invitation

WORDS = Wording(Path(__file__).with_name("cards.toml"))


def card_holders(whole: GroupInvitation) -> list[Invitation]:
    """In the order of their names. A guardian's code can consent, so it is never put on a card."""
    own = whole.members_invitations().filter(is_open=True, guardianship=None)
    held = {invitation.examinee_id: invitation for invitation in own}
    holders = []
    for examinee in roll_of(whole.group):
        if examinee.pk in held and not consent_obstacle(examinee):
            held[examinee.pk].examinee = examinee
            holders.append(held[examinee.pk])
    return holders


@transaction.atomic
def mint_cards(whole: GroupInvitation, *, again: bool, by: Member) -> list[tuple[Invitation, str]]:
    """A code for each who needs a card, or `again` for all. Earlier cards go on working."""
    require(by, "sittings.run", whole)
    lock_cases(whole.group.memberships.values_list("examinee", flat=True))
    chosen = [each for each in card_holders(whole) if again or each.needs_card]
    if not chosen:
        raise Refused("There is no card left to print.")
    now = timezone.now()
    for invitation in chosen:
        invitation.card_printed_at = now
        # A fresh one keeps its end, by which its e-mail knows that it has not been replaced.
        if invitation.expires_at < now + LASTS - timedelta(days=1):
            invitation.expires_at = now + LASTS
    Invitation.objects.bulk_update(chosen, ["card_printed_at", "expires_at"])
    whole.expires_at = now + LASTS
    whole.save(update_fields=["expires_at"])
    audit.record(by, "invitation.card_printed", *chosen)
    return [
        (each, codes.mint(SITTING_LINK, each, lifetime=each.expires_at - now)) for each in chosen
    ]


def cards_pdf(whole: GroupInvitation, cards: list[tuple[Invitation, str]]) -> bytes:
    with speaking(whole.test.language):
        context = {
            "whole": whole,
            "pairs": zip_longest(cards[::2], cards[1::2]),
            "language": language_spoken(),
            "words": WORDS.now(),
            "address": code_page(whole.test),
        }
        html = render_to_string("screening/groups/cards_pdf.html", context)
    return render_pdf(html, stylesheets=["records/sheets.css"])
