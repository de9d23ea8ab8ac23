"""A file as UTF-8 text in pieces, since an export can be larger than the memory to spare."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from eyetracking.engine.formats import limits
from eyetracking.engine.formats.errors import UNKNOWN_FORMAT, GazeError
from eyetracking.engine.formats.headings import is_familiar
from records.tables import Faults, Layout, TableError, workbooks
from records.tables.delimited import ENCODINGS
from records.tables.limits import MEGABYTE

HEAD_BYTES = 2**18
PIECE_BYTES = 2**23
_LONGEST_ROW = 4 * MEGABYTE  # jsPsych puts a whole trial in one cell.

_BINARY = {
    b"SR_RESEARCH": "This is EyeLink's binary EDF format. Convert it to ASC with edf2asc.",
    b"\x1f\x8b": "The file is compressed. Unpack it first.",
}
_WORKBOOK = Layout("time, x and y", lambda column: is_familiar(column.heading), frozenset())
_ANY_WORKBOOK = Layout(_WORKBOOK.needed, lambda column: True, frozenset())


@dataclass(frozen=True)
class Source:
    """A text file, or a workbook's sheet as text. `head` is how it begins."""

    content: Path | bytes
    size: int
    encoding: str
    head: str

    def whole(self) -> str:
        content = self.content.read_bytes() if isinstance(self.content, Path) else self.content
        return content.decode(self.encoding, errors="replace").removeprefix("\ufeff")

    def pieces(self, skip: int = 0, *, quoted: bool = False) -> Iterator[bytes]:
        """Whole lines, after the first `skip`. If `quoted`, no piece ends inside a quotation."""
        content = self.content
        with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as raw:
            # UTF-8 is the usual case, and decoding it would take as long as parsing it.
            plain = self.encoding == "utf_8" and not re.search("\r[^\n]", self.head)
            stream = raw if plain else io.TextIOWrapper(raw, self.encoding, errors="replace")
            for _ in range(skip):
                stream.readline()
            mark = "\ufeff".encode()
            while piece := _encoded(stream.read(_to_line_end(raw) if plain else PIECE_BYTES)):
                parts, mark = [piece.removeprefix(mark)], b""
                quotes = piece.count(b'"') if quoted else 0
                room = _LONGEST_ROW
                while quotes % 2 or not parts[-1].endswith(b"\n"):
                    if not (line := _encoded(stream.readline(room))):
                        break
                    parts.append(line)
                    quotes += line.count(b'"') if quoted else 0
                    room -= len(line)
                    if room <= 0:
                        raise GazeError("A line is too long, or a quotation mark is never closed.")
                yield b"".join(parts)


def _to_line_end(raw: BinaryIO) -> int:
    """How much to read for a piece. Looking ahead saves copying it to add the rest of a line."""
    start = raw.tell()
    raw.seek(start + PIECE_BYTES)
    rest = raw.readline(_LONGEST_ROW)
    raw.seek(start)
    return PIECE_BYTES + len(rest)


def _encoded(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


def open_source(path: Path) -> Source:
    if path.exists() and not path.is_file():
        raise GazeError("This is a folder or a pipe, not a file.")
    size = path.stat().st_size
    check_size(size, limits.MOST_BYTES)
    with path.open("rb") as stream:
        start = stream.read(HEAD_BYTES)
    if start.startswith(workbooks.SIGNATURES):
        text = _workbook_text(path)
        return Source(text.encode(), len(text), "utf_8", text[:HEAD_BYTES])
    for signature, advice in _BINARY.items():
        if start.startswith(signature):
            raise GazeError(advice)
    if size > HEAD_BYTES:
        start = start.rstrip(bytes(range(0x80, 0x100)))  # It may end in half a character.
    match = from_bytes(
        start, cp_isolation=ENCODINGS, steps=1, chunk_size=1, preemptive_behaviour=False
    ).best()
    # In any other code page the numbers are still right, and only names suffer.
    encoding = match.encoding if match else "utf_8"
    head = start.decode(encoding, errors="replace").removeprefix("\ufeff")
    if "\0" in head:
        raise GazeError(f"{UNKNOWN_FORMAT} This one holds null characters, so it is not text.")
    if not head.strip():
        raise GazeError("The file is empty.")
    return Source(path, size, encoding, head)


def check_size(size: int, most: int) -> None:
    if size > most:
        raise GazeError(
            f"The file is too large: its size is over the limit of {most // MEGABYTE:,} MB. "
            "Export one recording at a time, or fewer columns."
        )


def _workbook_text(path: Path) -> str:
    faults = Faults("The file cannot be used")
    try:
        try:
            rows = workbooks.read_workbook(path, _WORKBOOK, faults)
        except TableError as error:
            if _WORKBOOK.not_found not in str(error):
                raise
            rows = workbooks.read_workbook(path, _ANY_WORKBOOK, faults)
    except TableError as error:
        raise GazeError(str(error)) from None
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
