"""A table of samples: its header, below any titles, and the columns that a reader asks for."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import polars as pl

from eyetracking.engine.formats import cells
from eyetracking.engine.formats.errors import UNKNOWN_FORMAT, GazeError
from eyetracking.engine.formats.headings import is_familiar, key
from eyetracking.engine.formats.source import Source
from records.tables import is_missing, is_number
from records.tables.delimited import SEPARATORS
from records.tables.header import tidy

HEADER_WITHIN_LINES = 200  # SMI lists every calibration point above its header.
_MOST_COLUMNS = 2_000
_LAST_ROWS = 20
_TOTALS = r"(?i)^\s*((grand )?totals?|sum|mean|average):?\s*$"
_CLOCK_TIME = r"(\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:?\d\d)?"


@dataclass(frozen=True)
class Rows:
    """The rows that are samples, and those that have a `mark`. Both have their `row` number."""

    samples: pl.DataFrame
    marks: pl.DataFrame | None = None


@dataclass(frozen=True)
class Sheet:
    source: Source
    separator: str
    header: tuple[str, ...]
    lines_above: int  # the first row of data

    def find(self, *patterns: str) -> int | None:
        """The column whose heading's key matches the earliest of these patterns."""
        keys = [key(heading) for heading in self.header]
        found = (i for p in patterns for i, own in enumerate(keys) if re.fullmatch(p, own))
        return next(found, None)

    def has(self, *patterns: str) -> bool:
        """Whether every one of these patterns has a column."""
        return all(self.find(pattern) is not None for pattern in patterns)

    def text(self, wanted: Mapping[str, int | None]) -> Iterator[pl.DataFrame]:
        """The cells under the names given, a piece at a time. An absent column is all null."""
        # Trackers that write tabs quote nothing, so there a quotation mark is part of a name.
        quoted = self.separator != "\t" or bool(re.search(r'(?m)^"|"\t"', self.source.head))
        pieces = _without_cut_line(
            self.source.pieces(self.lines_above, quoted=quoted), self.separator.encode()
        )
        present = [index for index in wanted.values() if index is not None]
        named = {
            name: pl.lit(None, pl.String) if index is None else pl.col(str(index))
            for name, index in wanted.items()
        }
        first_row = self.lines_above + 1
        for frame in cells.split(
            pieces, self.separator, present, quoted=quoted, first_row=first_row
        ):
            yield frame.select("row", **named)

    def read(
        self,
        numbers: Mapping[str, int | None],
        labels: Mapping[str, int | None],
        *,
        is_sample: pl.Expr | None = None,
        mark: pl.Expr | None = None,
        also: Mapping[str, int | None] | None = None,
    ) -> Rows:
        """Read the columns that exist, of which one of the `numbers` is `time`.

        The expressions see every cell as text, and `also` columns that are not kept.
        """
        found = {name: index for name, index in numbers.items() if index is not None}
        kept = [name for name, index in labels.items() if index is not None]
        # A row wider than the header has shifted. The trackers that mix kinds of row and write
        # tabs are trusted, since looking to the end of their long rows doubles the time.
        beyond = None if self.separator == "\t" and is_sample is not None else len(self.header)
        samples, marks = [], []
        for frame in self.text({**numbers, **labels, **(also or {}), "beyond": beyond, "first": 0}):
            frame = _without_totals(frame)
            if mark is not None:
                marks.append(frame.select("row", *kept, mark=mark).drop_nulls("mark"))
            if is_sample is not None:
                frame = frame.filter(is_sample)
            frame = self._only_data(frame, list(found))
            values = [
                cells.numbers(frame[n], frame["row"], self.header[i]) for n, i in found.items()
            ]
            samples.append(frame.select("row", *values, pl.col(kept).cast(pl.Categorical)))
        if not samples:
            raise GazeError("The file has no gaze samples: there are no rows below the header.")
        return Rows(pl.concat(samples), pl.concat(marks) if marks else None)

    def _only_data(self, frame: pl.DataFrame, numbers: list[str]) -> pl.DataFrame:
        """Drop rows without a number, refuse shifted rows, and put clock times in seconds."""
        shifted = frame.filter(pl.col("beyond").str.strip_chars() != "")
        if shifted.height:
            raise GazeError(
                f"Row {shifted['row'][0]} has more cells than the header. "
                f"Look for a stray {self.separator!r}, such as a decimal comma."
            )
        timed = pl.col("time").str.contains(r"^\s*[-+.,]?\d")
        others = [pl.col(name).str.contains(r"\d") for name in numbers if name != "time"]
        if not frame.select(timed.fill_null(False).all()).item():
            frame = frame.filter(pl.any_horizontal(timed, *others))
        if frame.height and re.fullmatch(_CLOCK_TIME, (frame["time"][0] or "").strip()):
            return frame.with_columns(_clock_seconds(frame["time"]))
        return frame


def _without_totals(frame: pl.DataFrame) -> pl.DataFrame:
    """Drop a spreadsheet's sums below the samples. A trial of such a name has more than one row."""
    first = pl.col("first")
    totals = frame.tail(_LAST_ROWS).filter(first.str.contains(_TOTALS), first.is_unique())
    return frame.filter(~pl.col("row").is_in(totals["row"].to_list())) if totals.height else frame


def _clock_seconds(times: pl.Series) -> pl.Series:
    plain = times.str.strip_chars().str.replace(",", ".").str.replace("T", " ")
    plain = plain.str.replace(r"^(\d\d?:)", "1970-01-01 $1").str.replace(r"Z$|[+-]\d\d:?\d\d$", "")
    moments = plain.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us", strict=False)
    return (moments.dt.epoch("us") / 1e6).cast(pl.String).fill_null(times)


def _without_cut_line(pieces: Iterator[bytes], separator: bytes) -> Iterator[bytes]:
    """A tracker that was stopped short leaves half a line, whose last number is wrong."""
    for piece in pieces:
        if not piece.endswith(b"\n"):
            *before, last = piece.rsplit(b"\n", 2)
            if before and b'"' not in last and last.count(separator) < before[-1].count(separator):
                piece = piece[: -len(last)]
        yield piece


def find_sheet(source: Source) -> Sheet:
    """The header is the row with most familiar headings, or failing that the one above numbers."""
    for separators in (SEPARATORS, " "):
        candidates = [found for s in separators for found in _candidates(source, s)]
        if candidates:
            return max(reversed(candidates), key=lambda candidate: candidate[0])[1]
    raise GazeError(UNKNOWN_FORMAT)


def _candidates(source: Source, separator: str) -> Iterator[tuple[tuple[int, int], Sheet]]:
    """Each row that could be the header, after how likely that is."""
    above: tuple[int, list[str]] | None = None
    named = in_data = False
    for line, row in _head_rows(source.head, separator):
        if len(row) < 3:
            continue
        if sum(map(is_number, row)) < 2:
            above = (line, row)
            if (familiar := sum(map(is_familiar, row))) > 1:
                named = True
                yield (familiar, len(row)), Sheet(source, separator, tuple(row), line)
        elif named:
            return
        elif not in_data and above and len(above[1]) >= len(row) - 1:
            in_data = True
            yield (1, len(above[1])), Sheet(source, separator, tuple(above[1]), above[0])
        elif not in_data and all(is_number(cell) or is_missing(cell) for cell in row):
            in_data = True
            header = tuple(f"column {number}" for number in range(1, len(row) + 1))
            yield (0, len(row)), Sheet(source, separator, header, line - 1)


def _head_rows(head: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank or a tracker's comment, with the number of its last line."""
    lines: Iterator[str] = islice(io.StringIO(head, newline=None), HEADER_WITHIN_LINES)
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):
        for row in reader:
            if any(map(str.strip, row)) and not row[0].startswith("##"):
                yield reader.line_num, [tidy(cell) for cell in row[:_MOST_COLUMNS]]
