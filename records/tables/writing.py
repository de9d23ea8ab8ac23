"""CSV output that is safe to open in a spreadsheet."""

import csv
import math
import re
from collections.abc import Iterable
from typing import Protocol

import numpy as np

# Leading apostrophes count as part of a formula, so that `unguard` undoes the guard exactly.
_FORMULA = re.compile(r"['\s]*[=+\-@]|'*[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_BOOLEAN, _FLOAT = (bool, np.bool_), (float, np.floating)


class Stream(Protocol):
    def write(self, text: str, /) -> object: ...


def as_cell(value: object) -> str:
    """A value's text, behind an apostrophe if a spreadsheet would run it as a formula."""
    if isinstance(value, str):  # the commonest, and the quickest to tell
        text = value
    elif isinstance(value, _BOOLEAN):
        return "true" if value else "false"
    elif value is None or (isinstance(value, _FLOAT) and math.isnan(value)):
        return ""
    else:
        text = str(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    """Take off the apostrophe that `as_cell` put on."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


class _LineFeeds:
    """Ends rows with LF. `csv` must be told CRLF, or it leaves a CR in a cell unquoted."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def write(self, line: str) -> None:
        self._stream.write(line.removesuffix("\r\n") + "\n")


def write_csv(stream: Stream, header: Iterable[object], rows: Iterable[Iterable[object]]) -> None:
    """Write a table. None and NaN are empty cells, and booleans are `true` and `false`."""
    writer = csv.writer(_LineFeeds(stream))
    writer.writerow(map(as_cell, header))
    writer.writerows(map(as_cell, row) for row in rows)
