"""Reading and writing tens of thousands of rows at once."""

import json
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from operator import attrgetter
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.base import ModelState
from django.db.models.expressions import RawSQL

Row = TypeVar("Row", bound=models.Model)
Rows = TypeVar("Rows", bound="models.QuerySet[Any, Any]")


def among(rows: Rows, field: str, values: Collection[Any]) -> Rows:
    """The rows whose field has one of these texts, numbers or ids, however many there are."""
    wanted: Any = list(set(values) - {"", None})
    if wanted and connections[DEFAULT_DB_ALIAS].vendor == "sqlite":
        # One parameter, since SQLite limits their number and Django is slow to compile them.
        listed = json.dumps(wanted, default=attrgetter("hex"))
        wanted = RawSQL("SELECT value FROM json_each(%s)", [listed])
    return rows.filter(**{f"{field}__in": wanted})


def maker(model: type[Row], **shared: Any) -> Callable[..., Row]:
    """A quick constructor, which takes foreign keys as ids and works out defaults once."""
    prototype, new_id = vars(model(**shared)), model._meta.pk.get_default

    def make(**values: Any) -> Row:
        row = model.__new__(model)
        row.__dict__ = prototype | values | {"id": new_id(), "_state": ModelState()}
        return row

    return make


@dataclass(frozen=True)
class Write:
    """A statement with its cells. Making one is the slow part, and needs no transaction."""

    sql: str = ""
    cells: Sequence[tuple[Any, ...]] = ()


def write(*writes: Write) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    # Ids are random, so they touch more pages of each index than SQLite's usual 2 MB can hold.
    roomy = connection.vendor == "sqlite" and sum(len(each.cells) for each in writes) > 5000
    with connection.cursor() as cursor, ExitStack() as after:
        if roomy:
            cursor.execute("PRAGMA cache_size=-64000")
            after.callback(cursor.execute, "PRAGMA cache_size=-2000")
        for each in writes:
            if each.cells:
                cursor.executemany(each.sql, each.cells)


def insert(rows: Sequence[models.Model], *, ignore_conflicts: bool = False) -> None:
    write(inserting(rows, ignore_conflicts=ignore_conflicts))


def inserting(rows: Sequence[models.Model], *, ignore_conflicts: bool = False) -> Write:
    """Like `bulk_create`, whose time goes on compiling each cell."""
    if not rows:
        return Write()
    meta = rows[0]._meta
    fields = [field for field in meta.fields if field is not meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    places = ", ".join(["%s"] * len(fields))
    sql = f'INSERT INTO "{meta.db_table}" ({columns}) VALUES ({places})'  # noqa: S608
    return Write(sql + " ON CONFLICT DO NOTHING" * ignore_conflicts, _cells(rows, fields))


def updating(rows: Sequence[models.Model], names: Collection[str]) -> Write:
    """Like `bulk_update`, and like it sends no signal."""
    if not rows:
        return Write()
    meta = rows[0]._meta
    fields = [field for field in meta.fields if field.name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    sql = f'UPDATE "{meta.db_table}" SET {changes} WHERE id = %s'  # noqa: S608
    return Write(sql, _cells(rows, [*fields, meta.pk]))


def _cells(
    rows: Sequence[models.Model], fields: list["models.Field[Any, Any]"]
) -> list[tuple[Any, ...]]:
    connection, columns = connections[DEFAULT_DB_ALIAS], []
    for field in fields:
        prepare: Callable[[Any], Any] = partial(field.get_db_prep_save, connection=connection)
        if not isinstance(field, models.JSONField):  # whose values are not hashable
            prepare = cache(prepare)
        columns.append([prepare(row.__dict__[field.attname]) for row in rows])
    return list(zip(*columns, strict=True))
