"""What has been saved is on the disk."""

import os
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection


def test_a_stored_file_and_its_folders_are_flushed_and_a_failed_one_leaves_nothing(
    settings, tmp_path, monkeypatch
):
    settings.MEDIA_ROOT = tmp_path
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.fstat(descriptor).st_ino))
    path = Path(default_storage.path(default_storage.save("a/roster/whole", ContentFile(b"x"))))
    assert flushed == [each.stat().st_ino for each in (path, *path.parents[:3])]

    def full(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        default_storage.save("a/roster/half", ContentFile(b"x"))
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL does so by default.")
def test_sqlite_waits_for_the_disk_at_every_commit(db):
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA synchronous").fetchone() == (2,)
