"""Installations in this process, each with a data folder and a database that really commits."""

import hashlib
import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path

import environ
from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.db import ConnectionHandler, connections, models
from django.test import override_settings

from config import data_folder
from tests.commands import run
from tests.installation import services
from tests.installation.harness import migrated

USUAL = "postgresql" if services.DATABASE_URL else "sqlite"


@contextmanager
def site(folder, vendor=USUAL, *, tables=False):
    """An empty installation. Migrating takes seconds, so its tables are copied if they can be."""
    model = migrated() if tables and vendor == USUAL else None
    folder = data_folder.prepare(folder)
    with ExitStack() as stack:
        if vendor == "postgresql":
            source = model.environment["DATABASE_URL"] if model else "template1"
            url = stack.enter_context(services.private_database(source.rpartition("/")[2]))
            database = environ.Env.db_url_config(url)
        else:
            options = {"transaction_mode": "IMMEDIATE", "init_command": "PRAGMA journal_mode=WAL"}
            name = folder / "lexiscope.sqlite3"
            if model:
                shutil.copy(model.data / name.name, name)
            database = {"ENGINE": "django.db.backends.sqlite3", "NAME": name, "OPTIONS": options}
        own = override_settings(
            DATA_FOLDER=folder,
            MEDIA_ROOT=folder / "files",
            FILE_UPLOAD_TEMP_DIR=data_folder.prepare(folder / "incoming"),
            SECRET_KEY=data_folder.kept_secret(folder / "secret-key"),
            JOB_LEASE_SECONDS=3600,
        )
        stack.enter_context(own)
        stack.enter_context(connected(database))
        if tables and not model:
            run("migrate")
        yield folder


@contextmanager
def connected(database):
    before = connections["default"]
    connections["default"] = ConnectionHandler({"default": dict(database)})["default"]
    try:
        yield
    finally:
        connections["default"].close()
        connections["default"] = before
        ContentType.objects.clear_cache()


def contents():
    """Every row as the models read it, and every file's digest."""
    held = {}
    for model in apps.get_models(include_auto_created=True):
        rows = models.QuerySet(model).values()
        held[model._meta.label] = {row[model._meta.pk.attname]: row for row in rows}
    del held["sessions.Session"]  # a restore signs everyone out
    root = Path(settings.MEDIA_ROOT)
    held["files"] = {
        path.relative_to(root).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in root.rglob("*")
        if path.is_file()
    }
    return held
