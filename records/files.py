"""Private files: where they are kept, how they are sent, and how they go."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path, PurePath
from typing import IO, Any

from django.conf import settings
from django.db import models, transaction
from django.db.models.fields.files import FieldFile
from django.http import FileResponse


def private_path(record: Any, filename: str) -> str:
    """A place for an upload that says nothing of what its owner called it."""
    suffix = PurePath(filename).suffix.lower()[:8]
    return f"{record.organisation_id}/{record._meta.model_name}/{uuid.uuid4().hex}{suffix}"


def private_file(**options: Any) -> models.FileField:
    return models.FileField(upload_to=private_path, blank=True, max_length=200, **options)


def file_fields(model: type[models.Model]) -> list[str]:
    return [field.name for field in model._meta.fields if isinstance(field, models.FileField)]


def scratch() -> IO[bytes]:
    """It has no name on the disk, so a crash leaves nothing that erasure would miss."""
    return tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)


@contextmanager
def on_disk(upload: IO[bytes]) -> Iterator[Path]:
    """An upload that is not kept, for a reader that needs a path."""
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        path = Path(folder, "upload")
        path.write_bytes(upload.read())
        yield path


def download(file: FieldFile, *, name: str) -> FileResponse:
    return FileResponse(file.open("rb"), as_attachment=True, filename=name)


def printout(content: bytes, *, name: str) -> FileResponse:
    """A file that is in memory, such as a PDF that is not kept because it holds codes."""
    return FileResponse(BytesIO(content), as_attachment=True, filename=name)


def drop(file: FieldFile) -> None:
    """Empty the field now, and delete its file once the caller's transaction has committed."""
    if file.name:
        transaction.on_commit(partial(file.storage.delete, file.name))
        setattr(file.instance, file.field.attname, "")
