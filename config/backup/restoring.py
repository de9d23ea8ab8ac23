"""Putting a backup in the place of what is here."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from config.backup import (
    archive,
    closing,
    in_use,
    ledger,
    noting,
    replacing,
    replaying,
    rows,
    sealing,
)
from config.models import LedgerEntry
from config.placing import files_in, written_whole
from config.settings import env
from records.audit import log as audit
from records.models import Organisation
from records.organisations.workplace import working_in
from records.storage import flush

# Rows take more room with their indexes, and again in SQLite's log until they are committed.
SQLITE_ROOM = 4


@dataclass(frozen=True)
class Choices:
    replace: bool = False
    moving: bool = False
    without_ledger: bool = False
    unsettled: str | None = None
    administrator: list[str] = field(default_factory=list)


def restore(file: Path, keys: list[Any], choices: Choices) -> list[str]:
    """Restore, and say what was done."""
    with in_use.alone():
        replacing.refuse_if_shared()
        manifest, totals = archive.verify(file, keys)
        _check_secret_key(manifest)
        _check_room(totals)
        if not choices.without_ledger:
            _check_ledger(manifest)
        _check_present(replace=choices.replace)
        with replacing.new_database(), _new_files() as restored:
            settings.SECRET_KEY = manifest.secret_key
            _load(file, keys, manifest, restored)
            with transaction.atomic():
                said = _catch_up(choices)
        _keep_secret_key(manifest.secret_key)
        if not sealing.recipients_file().exists():  # on a new server, so that backups go on
            sealing.keep_public(keys)
        for path in files_in(Path(settings.MEDIA_ROOT)):
            if path not in restored:
                path.unlink()
        ledger.settle()
        in_use.unfinished_mark().unlink()
        flush(settings.DATA_FOLDER)
    return [f"Restored {totals}, as they were at {manifest.made_at:%Y-%m-%d %H:%M} UTC.", *said]


def _check_secret_key(manifest: archive.Manifest) -> None:
    if env.str("SECRET_KEY", "") not in ("", manifest.secret_key):
        raise CommandError(
            "SECRET_KEY is set, and is not the key under which this backup's second factors and "
            "codes are kept. Unset it, here and for the server: the backup brings its own."
        )


def _check_room(totals: archive.Totals) -> None:
    needed = totals.file_bytes + SQLITE_ROOM * totals.row_bytes * (connection.vendor == "sqlite")
    if (free := shutil.disk_usage(settings.DATA_FOLDER).free) < needed:
        raise CommandError(
            f"There is too little disk: the restore needs about {needed / 1e6:,.0f} MB in "
            f"{settings.DATA_FOLDER}, and {free / 1e6:,.0f} MB is free."
        )


def _check_ledger(manifest: archive.Manifest) -> None:
    found = ledger.read()
    if not ledger.path().exists():
        fault = "is missing"
    elif found.damaged_lines:
        fault = "is damaged"
    elif manifest.ledger_entry not in found.entries:
        fault = "is older than this backup, or is another installation's"
    else:
        return
    raise CommandError(
        f"The ledger {ledger.path()} {fault}. So this restore could bring back people who have "
        "been erased, and consents that have been withdrawn. Set LEXISCOPE_LEDGER to the current "
        "ledger. If it is lost, add `--without-ledger`, and repeat those changes by hand."
    )


def _check_present(*, replace: bool) -> None:
    """Also learn, from the database that is about to go, what the ledger does not know."""
    ledger.append([])  # for its refusal
    try:
        occupied = LedgerEntry._meta.db_table in connection.introspection.table_names()
        if occupied := occupied and Organisation.objects.exists():
            ledger.settle()
    except DatabaseError:
        occupied = True  # by something too damaged to read
    if not replace and (occupied or any(files_in(Path(settings.MEDIA_ROOT)))):
        raise CommandError(
            "This installation already holds data, which a restore would destroy. "
            "Back it up if you can, then add `--replace`."
        )


@contextmanager
def _new_files() -> Iterator[dict[Path, bool]]:
    """Each restored file, and whether it is new. Names are unique, so old and new can mingle."""
    restored: dict[Path, bool] = {}
    mark, secret_key = in_use.unfinished_mark(), settings.SECRET_KEY
    marked_before = mark.exists()
    mark.touch()
    flush(mark.parent)
    try:
        yield restored
    except (CommandError, DatabaseError, OSError) as error:
        settings.SECRET_KEY = secret_key
        for path in (path for path, is_new in restored.items() if is_new):
            path.unlink(missing_ok=True)
        if not marked_before:
            mark.unlink()
        cause = str(error).splitlines()[0]  # the next line may quote a row
        raise CommandError(f"Nothing was restored. {cause}") from None


def _load(
    file: Path, keys: list[Any], manifest: archive.Manifest, restored: dict[Path, bool]
) -> None:
    tables = rows.tables_after(manifest.migrations)
    expected = {name: set(rows.columns_of(table)) for name, table in tables.items()}
    if expected != {name: set(columns) for name, columns in manifest.columns.items()}:
        raise CommandError("The backup's tables are not those of any released version.")
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    everything = executor.migration_plan(graph.leaf_nodes(), clean_start=True)
    then = [step for step in everything if (step[0].app_label, step[0].name) in manifest.migrations]
    executor.migrate(graph.leaf_nodes(), plan=then)
    with transaction.atomic(), archive.reading(file, keys) as entries:
        rows.empty(tables.values())
        for name, content in entries:
            if name.startswith(archive.ROWS):
                table = name.split("/")[1]
                rows.load(tables[table], manifest.columns[table], content.read())
            elif name.startswith(archive.FILES):
                path = Path(settings.MEDIA_ROOT, name.removeprefix(archive.FILES))
                restored[path] = not path.exists()
                _write(path, content)
        rows.finish_loading(tables.values())
    for folder, _, _ in os.walk(settings.MEDIA_ROOT):
        flush(Path(folder))
    if len(then) < len(everything):
        call_command("migrate", verbosity=0)


def _catch_up(choices: Choices) -> list[str]:
    found = ledger.read()
    if choices.moving and any(e.kind != LedgerEntry.Kind.BACKUP for e in replaying.lacking(found)):
        raise CommandError(
            "The ledger shows that work went on after this backup. Stop the server and back up "
            "again, or restore without `--moving`."
        )
    said = [] if choices.moving else [closing.close_the_unknown()]
    said += replaying.replay(found, unsettled=choices.unsettled)
    with noting.paused():
        needing = set() if choices.moving else closing.locked_out()  # a move keeps password links
        said += closing.appoint(choices.administrator, needing)
    action = "organisation.restored" + "_without_ledger" * choices.without_ledger
    for organisation in Organisation.objects.all():
        with working_in(organisation):
            audit.record(None, action, organisation)
    return said


def _keep_secret_key(key: str) -> None:
    if not env.str("SECRET_KEY", ""):
        _write(settings.DATA_FOLDER / "secret-key", io.BytesIO(key.encode()))


def _write(path: Path, content: IO[bytes]) -> None:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with written_whole(path) as draft:
        shutil.copyfileobj(content, draft)
