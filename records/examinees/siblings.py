"""A guardian whom siblings share, when only some of them are in a member's groups."""

from collections.abc import Collection
from uuid import UUID, uuid4

from records.bulk import among
from records.models import Guardian, Guardianship
from records.organisations.reach import limited_member
from records.relations import references_to


def set_apart(guardians: Collection[UUID]) -> None:
    """Call it before changing guardians. Siblings outside a limited member's groups keep a copy.

    Otherwise the member could have another child's links sent to an address of their choosing.
    """
    if limited_member() is None:
        return
    ties = Guardianship._base_manager.exclude(pk__in=Guardianship.objects.values("pk"))
    shared = among(ties, "guardian", guardians).values("guardian")
    for copy in Guardian.objects.filter(pk__in=shared):
        original, copy.id = copy.id, uuid4()
        copy.save(force_insert=True)
        for field in references_to(Guardian):
            rows = field.model._base_manager.filter(**{field.name: original})
            inside = field.model._default_manager.values("pk")
            rows.exclude(pk__in=inside).update(**{field.name: copy})
