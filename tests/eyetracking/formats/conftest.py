import pytest

from eyetracking.engine.formats import Columns, read_gaze


@pytest.fixture
def read(tmp_path):
    """Read lines, or rows of cells, as a file with no telling extension."""

    def read(*rows, separator=",", newline="\n", encoding="utf-8", **stated):
        lines = [row if isinstance(row, str) else separator.join(map(str, row)) for row in rows]
        path = tmp_path / "upload"
        path.write_bytes((newline.join(lines) + newline).encode(encoding))
        return read_gaze(path, columns=Columns(**stated))

    return read
