"""Reading eye trackers' exports, told apart by their content."""

from pathlib import Path

from eyetracking.engine.formats.columns import PER_SECOND, Columns
from eyetracking.engine.formats.errors import (
    GazeError,
    SeveralPeople,
    UnknownColumns,
    UnknownTimeUnit,
)
from eyetracking.engine.formats.limits import MOST_BYTES
from eyetracking.engine.gaze import Gaze

__all__ = [
    "MOST_BYTES",
    "PER_SECOND",
    "Columns",
    "GazeError",
    "SeveralPeople",
    "UnknownColumns",
    "UnknownTimeUnit",
    "read_gaze",
]


def read_gaze(path: Path | str, *, columns: Columns | None = None) -> Gaze:
    """One person's gaze. A GazeError says what is wrong, without naming the file."""
    from eyetracking.engine.formats.choosing import read  # Polars is slow to import.

    try:
        return read(Path(path), columns or Columns())
    except OSError as error:
        raise GazeError(f"The file cannot be read: {error.strerror or error}.") from None
