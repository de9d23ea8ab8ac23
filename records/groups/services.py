from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction

from records.audit import log as audit
from records.bulk import among
from records.consent.checks import lock_cases
from records.errors import Refused
from records.groups.models import GroupLimit
from records.members.roles import require
from records.models import Examinee, Group, Member, Membership, Roster
from records.organisations.reach import limited_member
from records.relations import references_to


@transaction.atomic
def create_group(name: str, *, by: Member) -> Group:
    group = rename_group(Group(organisation=by.organisation), name, by=by)
    if limited_member():
        GroupLimit.objects.create(organisation=by.organisation, member=by, group=group)
    return group


@transaction.atomic
def rename_group(group: Group, name: str, *, by: Member) -> Group:
    require(by, "cases.register", group)
    action = "group.created" if group._state.adding else "group.renamed"
    group.name = name
    try:
        with transaction.atomic():
            group.save()
    except IntegrityError:
        advice = " An administrator can add it to your groups." if limited_member() else ""
        raise Refused(f"Another group has this name.{advice}", field="name") from None
    audit.record(by, action, group)
    return group


@transaction.atomic
def add_to_group(group: Group, examinees: Iterable[Examinee], *, by: Member) -> None:
    """Add those who are not in it yet."""
    require(by, "cases.register", group)
    wanted = {examinee.pk: examinee for examinee in examinees}
    for examinee in wanted.values():
        require(by, "cases.register", examinee)
    # Joining a group brings a person within reach, so nobody may be fetched in from outside.
    if limited_member() and among(Examinee.objects.all(), "pk", wanted).count() < len(wanted):
        raise PermissionDenied
    lock_cases(wanted)
    present = set(group.memberships.values_list("examinee", flat=True))
    added = Membership.objects.bulk_create(
        Membership(organisation=by.organisation, group=group, examinee=examinee)
        for pk, examinee in wanted.items()
        if pk not in present
    )
    audit.record(by, "group.joined", *added)


@transaction.atomic
def remove_from_group(group: Group, examinee: Examinee, *, by: Member) -> None:
    """The examinee and their records stay."""
    require(by, "cases.register", group)
    for membership in group.memberships.filter(examinee=examinee):
        audit.record(by, "group.left", membership)
        membership.delete()


@transaction.atomic
def delete_group(group: Group, *, by: Member) -> None:
    """Only one that has not been used, such as one that a mistyped roster made."""
    require(by, "cases.register", group)
    for field in references_to(Group):
        rows = field.model._base_manager.filter(**{field.name: group})
        if field.model not in (GroupLimit, Membership, Roster) and rows.exists():
            raise Refused("This group has been used, so it stays on record. You can rename it.")
    audit.record(by, "group.deleted", group)
    group.delete()
