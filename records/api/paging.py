"""Long lists go by id, so that the last page costs no more than the first and none is counted."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from records.api.bodies import Body, Values
from records.bulk import among
from records.lookups import FEW, having
from records.models import Examinee

USUAL, MOST = 50, 500


class Paged(Body):
    """A list's query. Each field that a subclass adds is a filter, whose `source` is its lookup."""

    after = serializers.UUIDField(required=False, help_text="The `next` of the page before.")
    limit = serializers.IntegerField(min_value=1, max_value=MOST, default=USUAL)


@dataclass
class Page:
    results: list[Any]
    next: UUID | None


def page_of(rows: QuerySet[Any], query: Values, *, maybe_few: bool = False) -> Page:
    """A few among many are quickest found by their own index, and not in the order of ids."""
    filters = dict(query)
    limit = filters.pop("limit")
    if after := filters.pop("after", None):
        filters["pk__gt"] = after
    rows = rows.filter(**filters)
    if maybe_few:
        rows = having(rows, rows, "pk", few=MOST)
    found = list(rows.order_by("pk")[: limit + 1])
    return Page(found[:limit], found[limit - 1].pk if len(found) > limit else None)


def through_few_examinees(rows: QuerySet[Any], path: str) -> QuerySet[Any]:
    """The same rows. In the order of ids, a small organisation's lie among all of a large one's."""
    ids = list(Examinee.objects.order_by().values_list("pk", flat=True)[: FEW + 1])
    return rows if len(ids) > FEW else among(rows, path, ids)


def page_shape(shape: type[serializers.Serializer[Any]]) -> type[serializers.Serializer[Any]]:
    fields = {
        "results": shape(many=True),
        "next": serializers.UUIDField(
            allow_null=True, help_text="Send it as `after` for the next page. Null on the last."
        ),
    }
    return type(f"{shape.__name__.removesuffix('Shape')}Page", (serializers.Serializer,), fields)


def by_id(lookup: str | None = None, help_text: str = "") -> serializers.UUIDField:
    return serializers.UUIDField(required=False, source=lookup, help_text=help_text)


def since(lookup: str = "created_at") -> serializers.DateTimeField:
    return serializers.DateTimeField(
        required=False, source=f"{lookup}__gte", help_text="Only those from this moment on."
    )
