"""Who may use each URL. A new URL needs a row in one of the modules in `areas`.

Such a module has a `TABLE`, and may have `NOT_BY_ROLE` and `records(clinic, known)`, which makes
the records that its URLs name.
"""

from importlib import import_module
from pathlib import Path

_FILES = sorted(Path(__file__).with_name("areas").glob("*.py"), key=lambda f: f.stem != "clinic")
AREAS = [import_module(f"tests.access.areas.{file.stem}") for file in _FILES]
TABLE = {name: row for area in AREAS for name, row in area.TABLE.items()}
NOT_BY_ROLE = {
    name: row for area in AREAS for name, row in getattr(area, "NOT_BY_ROLE", {}).items()
}
