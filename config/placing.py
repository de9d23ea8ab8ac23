"""Files that appear whole, or not at all."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def written_whole(
    file: Path, place: Callable[[str, Path], None] = os.replace
) -> Iterator[IO[bytes]]:
    descriptor, draft = tempfile.mkstemp(".partial", f".{file.name}.", file.parent)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        place(draft, file)
    finally:
        Path(draft).unlink(missing_ok=True)


def files_in(folder: Path) -> Iterator[Path]:
    return (Path(root, name) for root, _, names in os.walk(folder) for name in names)
