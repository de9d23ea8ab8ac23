"""Limiting a member of staff to groups. `records.organisations.reach` enforces it."""

from collections.abc import Iterable

from django.db import transaction

from records.audit import log as audit
from records.errors import Refused
from records.groups.models import GroupLimit
from records.members.roles import Role, require
from records.models import Group, Member


@transaction.atomic
def limit_to_groups(member: Member, groups: Iterable[Group] | None, *, by: Member) -> None:
    """None lifts the limit. With no groups, the member sees nobody."""
    require(by, "organisation.manage", member)
    if groups is not None and Role.STAFF not in member.roles:
        raise Refused("Only clinic staff can be limited to groups. Give them that role first.")
    GroupLimit.objects.filter(member=member).delete()
    for group in () if groups is None else (None, *groups):
        require(by, "organisation.manage", group)
        GroupLimit.objects.create(organisation=by.organisation, member=member, group=group)
    audit.record(by, "member.unlimited" if groups is None else "member.limited", member)
