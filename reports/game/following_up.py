"""What comes after the game: a letter to the family, or the battery."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from records.audit import log as audit
from records.consent.checks import lock_cases
from records.errors import Refused
from records.groups.models import group_key
from records.groups.services import add_to_group, create_group
from records.members.roles import require
from records.models import Group, Member
from reports.game.triage import Row, triage_of
from reports.models import FollowUp
from screening.groups.inviting import invite_group, sort_members
from screening.models import TestVersion
from screening.versions.publishing import playable_tests

MOST_LETTERS = 100


@transaction.atomic
def note_letters(group: Group, sittings: Collection[UUID], *, by: Member) -> list[Row]:
    """Record that these children's letters are printed."""
    if len(sittings) > MOST_LETTERS:
        raise Refused(f"Print at most {MOST_LETTERS} letters at a time.")
    rows = _chosen(group, sittings, by)
    if grown := [str(row.examinee) for row in rows if row.examinee.consents_alone]:
        raise Refused(
            f"No letter goes to the family of someone of the age of consent: {', '.join(grown)}. "
            "Speak to them instead, and tick only the others."
        )
    _record(rows, FollowUp.Step.LETTER, by=by)
    return rows


@transaction.atomic
def refer_to_battery(group: Group, sittings: Collection[UUID], *, by: Member) -> Group:
    """Invite the children as a group of their own, which then has its cards and live view."""
    rows = _chosen(group, sittings, by)
    languages = {row.sitting.test.language for row in rows if row.sitting}
    battery = battery_in(languages, group)
    if battery is None:
        raise Refused(
            "There is no battery in the language of this game, and one in another language would "
            "measure that language. Print a follow-up letter, and arrange an assessment in person."
        )
    name = f"{group.name[:80]}: referred"
    referred = Group.objects.filter(key=group_key(name)).first() or create_group(name, by=by)
    add_to_group(referred, [row.examinee for row in rows], by=by)
    sorting = sort_members(referred, battery)
    invitable = {*sorting.ready, *sorting.invited}
    if stuck := [str(row.examinee) for row in rows if row.examinee not in invitable]:
        raise Refused(
            f"{', '.join(stuck)} cannot be invited to the battery from here, so nobody was "
            "referred. Their case shows an earlier sitting or invitation. Tick only the others."
        )
    invite_group(referred, battery, by=by)
    _record(rows, FollowUp.Step.REFERRAL, referred_to=referred, by=by)
    return referred


def battery_in(languages: set[str], group: Group) -> TestVersion | None:
    batteries = (test for test in playable_tests(group.organisation) if test.rated)
    return next((test for test in batteries if {test.language} == languages), None)


def _chosen(group: Group, sittings: Collection[UUID], by: Member) -> list[Row]:
    require(by, "sittings.run", group)
    if not sittings:
        raise Refused("Tick at least one child first.")
    lock_cases(group.memberships.values_list("examinee", flat=True))
    rows = [row for row in triage_of(group).rows if row.sitting and row.sitting.pk in sittings]
    if len(rows) < len(set(sittings)):
        raise Refused("A child's game or consent has changed since you opened this. Tick again.")
    return rows


def _record(rows: list[Row], step: str, *, referred_to: Group | None = None, by: Member) -> None:
    new = FollowUp.objects.bulk_create(
        FollowUp(
            organisation=by.organisation,
            sitting=row.sitting,
            step=step,
            rank=row.rank,
            referred_to=referred_to,
            member=by,
        )
        for row in rows
        if row.sitting and all(each.step != step for each in row.follow_ups)
    )
    audit.record(by, "follow_up.recorded", *new)
    audit.record(by, "case.read", *(row.examinee for row in rows))
