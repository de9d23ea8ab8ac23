"""Moving everything that points to one row over to another, whatever app it belongs to.

Where two rows then break a unique constraint, one gives way and no data is lost:

1. If the model has `settle_merge(self, other)`, that returns the row that gives way, and may change
   either. Otherwise the older row gives way under a condition, and the moved row under none.
2. Under a condition, that row steps out of it: a flag is flipped, an empty date becomes now, a
   state becomes "superseded" or "replaced", or a text that had to be filled is emptied. If none
   of these fits, the merge is refused.
3. Under no condition the two become one, by these same rules. Values that differed are set aside.
"""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from records.errors import Refused
from records.models import Job, Link
from records.organisations.models import BOOKKEEPING
from records.relations import references_to


def fold(gone: Any, kept: Any) -> list[list[str]]:
    """Make two rows one, and return what had to be set aside."""
    set_aside = []
    for field in references_to(type(kept)):
        for names, condition in unique_with(field):
            set_aside += _settle(field, names, condition, gone, kept)
        field.model._base_manager.filter(**{field.name: gone}).update(**{field.name: kept})
    for model in (Link, Job):
        model.objects.filter(subject_id=gone.pk).update(subject_id=kept.pk)
    kept_fields = [field for field in kept._meta.fields if field.name not in BOOKKEEPING]
    set_aside += [note for field in kept_fields if (note := _combine(field, gone, kept))]
    type(gone)._base_manager.filter(pk=gone.pk).delete()
    kept.save()
    return set_aside


def unique_with(field: "models.ForeignKey[Any, Any]") -> Iterator[tuple[list[str], Q]]:
    """The other fields and the condition of each unique constraint that the field is in."""
    meta = field.model._meta
    found = [(names, Q()) for names in meta.unique_together] + [
        (each.fields, each.condition or Q())
        for each in meta.constraints
        if isinstance(each, models.UniqueConstraint)
    ]
    for names, condition in [*found, *([((field.name,), Q())] if field.unique else [])]:
        if field.name in names:
            yield [meta.get_field(n).attname for n in names if n != field.name], condition  # type: ignore[union-attr]


def way_out(model: type[models.Model], condition: Q) -> dict[str, Any]:
    """Values that take a row out of the condition, if there are any."""
    for term in condition.children if condition.connector == Q.AND else ():
        if isinstance(term, Q):
            if values := way_out(model, term):
                return values
            continue
        lookup, value = term  # type: ignore[misc]
        name = lookup.removesuffix("__isnull")
        field = model._meta.get_field(name.partition("__")[0])
        if condition.negated:
            if value == "":
                return {name: ""}
        elif isinstance(field, models.BooleanField):
            return {name: not value}
        elif ended := {"superseded", "replaced"} & dict(getattr(field, "flatchoices", ())).keys():
            return {field.name: min(ended)}
        elif isinstance(field, models.DateField) and value is (True if name != lookup else None):
            timed = isinstance(field, models.DateTimeField)
            return {name: timezone.now() if timed else timezone.localdate()}
    return {}


def _settle(
    field: "models.ForeignKey[Any, Any]", names: list[str], condition: Q, gone: Any, kept: Any
) -> list[list[str]]:
    model, set_aside = field.model, []
    bound = model._base_manager.filter(condition)
    for moved in bound.filter(**{field.name: gone}):
        same = {name: getattr(moved, name) for name in names}
        twin = bound.filter(**same, **{field.name: kept}).first()
        if twin is None or None in same.values():
            continue
        if hasattr(twin, "settle_merge"):
            loser = twin.settle_merge(moved)
        else:
            loser = min(twin, moved, key=attrgetter("created_at")) if condition else moved
        if not condition:
            setattr(moved, field.name, kept)
            set_aside += fold(loser, twin if loser is moved else moved)
        elif values := way_out(model, condition):
            bound.filter(pk=loser.pk).update(**values)
        elif bound.filter(pk=loser.pk).exists():
            raise Refused(f"Both have a current {model._meta.verbose_name}. End one of them first.")
    return set_aside


def _combine(field: "models.Field[Any, Any]", gone: Any, kept: Any) -> list[str] | None:
    """Fill a gap in the kept row. Return the other row's value if it has no place there."""
    ours, theirs = getattr(kept, field.attname), getattr(gone, field.attname)
    unsaid = (None, "", field.get_default())
    if not field.editable or theirs == ours or theirs in unsaid:
        return None
    if ours in unsaid:
        setattr(kept, field.attname, theirs)
    elif isinstance(field, models.FileField):
        raise Refused(f"Both have a {kept._meta.verbose_name} with a file. Remove one first.")
    elif isinstance(field, models.TextField):
        setattr(kept, field.attname, f"{ours}\n\n{theirs}")
    else:
        what = f"{kept._meta.verbose_name}: {field.verbose_name}"
        return [kept._meta.app_label, what.capitalize(), str(getattr(gone, field.name))]
    return None
