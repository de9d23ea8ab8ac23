"""Making a backup of one moment, while the server goes on working."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, models, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from config.backup import archive, ledger, rows
from config.models import LedgerEntry
from config.placing import files_in, written_whole
from records.storage import flush

ATTEMPTS = 10


def check_possible() -> None:
    if LedgerEntry._meta.db_table not in connection.introspection.table_names():
        raise CommandError(f"There is nothing to back up in {settings.DATA_FOLDER}.")
    ledger.append([])  # for its refusal


def back_up(file: Path, to: list[Any]) -> archive.Totals:
    migrations = sorted(MigrationRecorder(connection).applied_migrations())
    tables = rows.tables_after(migrations)
    manifest = archive.Manifest(
        format=archive.FORMAT,
        version=version("lexiscope"),
        made_at=timezone.now(),
        ledger_entry=ledger.note(LedgerEntry.Kind.BACKUP, None),
        secret_key=settings.SECRET_KEY,
        migrations=migrations,
        columns={name: rows.columns_of(table) for name, table in tables.items()},
    )
    ledger.settle()
    with (
        tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch,
        written_whole(file) as draft,
    ):
        held = Path(scratch, "files")
        with archive.writing(draft, to, manifest) as writer:
            with _moment(list(tables.values()), held) as missing:
                for name, table in tables.items():
                    for part in rows.parts_of(table):
                        writer.add_rows(name, part)
            writer.totals.missing_files = sorted(missing)
            for path in files_in(held):
                writer.add_file(path.relative_to(held).as_posix(), path)
    flush(file.parent)
    return writer.totals


@contextmanager
def _moment(tables: list[rows.Table], held: Path) -> Iterator[set[str]]:
    """One view of the database, with its files linked in `held`. Gives those that are lost.

    A file is written before its row commits, never changes, and is deleted after its row is. So
    one that goes before it is linked is no longer named at the next attempt.
    """
    lost: set[str] = set()
    for _ in range(ATTEMPTS):
        shutil.rmtree(held, ignore_errors=True)
        with _snapshot():
            missing = {name for name in _named_files(tables) if not _hold(name, held)}
            if missing <= lost:
                yield missing
                return
        lost = missing
    raise CommandError("Files are being deleted too fast for a backup. Try again shortly.")


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
            return
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the only write lock
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _named_files(tables: Iterable[rows.Table]) -> Iterator[str]:
    for table in tables:
        for field in table._meta.local_concrete_fields:
            if isinstance(field, models.FileField):
                named = rows.every_row(table).filter(**{f"{field.name}__gt": ""})
                yield from named.values_list(field.name, flat=True).iterator()


def _hold(name: str, held: Path) -> bool:
    source, link = Path(settings.MEDIA_ROOT, name), held / name
    link.parent.mkdir(parents=True, exist_ok=True)
    try:
        try:
            os.link(source, link)
        except FileExistsError:
            pass  # several rows name it
        except OSError:
            shutil.copyfile(source, link)  # it is on another disk, or on one without links
    except FileNotFoundError:
        return False
    return True
