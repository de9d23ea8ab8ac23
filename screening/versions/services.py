from collections.abc import Sequence

from django.db import transaction
from django.dispatch import Signal

from records.audit import log as audit
from records.errors import Refused
from records.members.roles import require
from records.models import Member, Organisation
from screening.models import ItemApproval, ItemFlag, TestVersion

# Sent with `test`, in the transaction that flags one of its items.
item_flagged = Signal()


def find_test(name: str, language: str) -> TestVersion | None:
    return TestVersion.objects.filter(name__iexact=name, language=language).first()


@transaction.atomic
def test_with_items(
    organisation: Organisation,
    name: str,
    language: str,
    items: Sequence[str],
    *,
    kind: str = TestVersion.Kind.BATTERY,
) -> TestVersion:
    """The test of this name, created or extended to have these items. A published one is fixed."""
    Organisation.objects.select_for_update(no_key=True).get(pk=organisation.pk)
    test = find_test(name, language) or TestVersion(
        organisation=organisation, kind=kind, name=name, language=language
    )
    if test.kind != kind:
        raise Refused(f"{test} is another kind of test. Choose another name.")
    if test.playable:
        return test
    test.items = list(dict.fromkeys([*test.items, *items]))
    test.save()
    return test


@transaction.atomic
def approve_items(test: TestVersion, *, seen: int, by: Member) -> ItemApproval:
    """Approve the test's items, unless there are now more than the `seen` that were on show."""
    require(by, "items.approve", test)
    if seen != len(test.items):
        raise Refused("The test has gained items since you opened this page. Look at them too.")
    approval = ItemApproval.objects.create(
        organisation=by.organisation, test=test, items=test.items, approved_by=by
    )
    audit.record(by, "items.approved", test)
    return approval


@transaction.atomic
def flag_item(test: TestVersion, item: str, *, note: str, by: Member) -> ItemFlag:
    require(by, "items.approve", test)
    flag = test.flags.create(organisation=by.organisation, item=item, note=note, raised_by=by)
    audit.record(by, "item.flagged", flag)
    item_flagged.send(ItemFlag, test=test)
    return flag


@transaction.atomic
def clear_flag(flag: ItemFlag, *, by: Member) -> None:
    require(by, "items.approve", flag)
    flag.cleared_by = by
    flag.save(update_fields=["cleared_by"])
    audit.record(by, "item.flag_cleared", flag)
