"""Working a change out before the write lock is taken, at no risk of acting on stale rows."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db import connection

T = TypeVar("T")


class WorkedAhead(Generic[T]):
    """Work that only reads, and may be repeated. It is done now, and its queries are noted."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._work = work
        self._reads: list[tuple[str, Any, list[Any]]] = []
        with connection.execute_wrapper(self._note):
            self._result = work()

    def result(self) -> T:
        """Call it under the lock. The work is done again if any query now gives other rows."""
        with connection.cursor() as cursor:
            for sql, parameters, rows in self._reads:
                cursor.execute(sql, parameters)
                if cursor.fetchall() != rows:
                    return self._work()
        return self._result

    def _note(self, execute: Any, sql: str, parameters: Any, many: bool, context: Any) -> Any:
        # Our copy comes first, so that a change between the two readings is noticed too.
        execute(sql, parameters, many, context)
        self._reads.append((sql, parameters, context["cursor"].fetchall()))
        return execute(sql, parameters, many, context)
