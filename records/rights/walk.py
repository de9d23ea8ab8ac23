"""Finding what reaches an examinee by foreign keys, whatever app it belongs to."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, TypeAlias
from uuid import UUID

from django.apps import apps
from django.db import models

from records.bulk import among
from records.files import file_fields
from records.models import Examinee
from records.relations import references_to

Model: TypeAlias = type[models.Model]
Rows: TypeAlias = dict[Model, set[Any]]  # primary keys


def select(model: Model, ids: Collection[Any], field: str = "pk") -> "models.QuerySet[Any]":
    """Past every manager's filter, so that a void sitting is found too."""
    return among(model._base_manager.all(), field, ids)


def ids_in(rows: Rows) -> set[UUID]:
    return {pk for ids in rows.values() for pk in ids if isinstance(pk, UUID)}


def outlives(field: "models.ForeignKey[Any, Any]") -> bool:
    return field.remote_field.on_delete is models.SET_NULL


def depending_on(start: Rows) -> Rows:
    """These rows, and all that cannot be without them."""
    found = {model: set(ids) for model, ids in start.items() if ids}
    waiting = [(model, set(ids)) for model, ids in found.items()]
    for model, ids in waiting:
        for field in references_to(model):
            if not outlives(field):
                pointing = select(field.model, ids, field.name).values_list("pk", flat=True)
                if new := set(pointing.order_by()) - found.get(field.model, set()):
                    found.setdefault(field.model, set()).update(new)
                    waiting.append((field.model, new))
    return found


def holders_of(rows: Rows) -> Rows:
    """Rows that have a file and list any of these, such as a group's download of reports."""
    return {
        model: {
            pk
            for field in model._meta.many_to_many
            if field.related_model in rows
            for pk in select(model, rows[field.related_model], field.name).values_list(
                "pk", flat=True
            )
        }
        for model in apps.get_models()
        if file_fields(model)
    }


def left_alone(model: Model, rows: Rows) -> set[Any]:
    """Rows of this model to which these rows point, and no others do."""
    fields = references_to(model)
    ids = {
        pk
        for field in fields
        for pk in select(field.model, rows.get(field.model, ())).values_list(field.name, flat=True)
    }
    for field in fields:
        pointing = select(field.model, ids, field.name).values_list("pk", field.name)
        ids -= {target for pk, target in pointing if pk not in rows.get(field.model, ())}
    return ids - {None}


def files_of(rows: Rows) -> Iterator[str]:
    for model, ids in rows.items():
        for name in file_fields(model):
            yield from filter(None, select(model, ids).values_list(name, flat=True))


@cache
def paths() -> dict[Model, str]:
    """The shortest lookup from each model to its examinee, by keys that are never empty."""
    found: dict[Model, str] = {Examinee: "pk"}
    waiting: list[Model] = [Examinee]
    for model in waiting:
        for field in references_to(model):
            if not field.null and field.model not in found:
                found[field.model] = f"{field.name}__{found[model]}"
                waiting.append(field.model)
    return found
