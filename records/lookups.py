"""Ways of asking that stay quick on large tables, where a database would choose badly."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from records.bulk import among

FEW = 2000


class Found(Exists):
    """`Exists`, for a few rows against a large table.

    PostgreSQL may first hash every row that the subquery could find, such as all consents, above
    all beside an OR, though a page needs only its own fifty. An offset keeps it to the index.
    """

    template = "EXISTS(%(subquery)s OFFSET 0)"


def having(
    rows: QuerySet[Any], others: QuerySet[Any], path: str, to: str = "pk", *, few: int = FEW
) -> QuerySet[Any]:
    """The rows whose `to` one of `others` leads to by `path`. `others` may be the rows themselves.

    A few are quickest found from their side. Many are quickest met by reading the list in order
    until the page is full. Neither database can be relied on to choose.
    """
    ids = list(others.order_by().values_list(path, flat=True)[: few + 1])
    if len(ids) <= few:
        return among(rows, to, ids)
    if others is rows and path == to:
        return rows
    return rows.filter(Exists(others.filter(**{path: OuterRef(to)})))
