from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import CommandError
from django.db import DatabaseError


@contextmanager
def plain_errors(about: Path | None = None) -> Iterator[None]:
    """End a command on bad input, or a failing disk or database, with one plain message."""
    try:
        yield
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise CommandError(f"{place}{error.strerror or error}.") from None
    except DatabaseError as error:
        raise CommandError(f"The database failed: {str(error).splitlines()[0]}") from None
    except ValueError as error:
        raise CommandError(f"{about}: {error}" if about else error) from None
