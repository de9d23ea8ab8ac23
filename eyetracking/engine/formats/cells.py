"""Pieces of text as columns of cells, and cells as numbers."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from eyetracking.engine.formats.errors import GazeError
from eyetracking.engine.formats.limits import MOST_SAMPLES
from records.tables import quote
from records.tables.numbers import MISSING

_THOUSANDS = r"^\s*-?[1-9]\d{0,2}[.,]\d{3}\s*$"
_CHECKED_ROWS = 5_000


def split(
    pieces: Iterator[bytes], separator: str, wanted: Sequence[int], *, quoted: bool, first_row: int
) -> Iterator[pl.DataFrame]:
    """Each piece's `row` numbers and wanted cells, named by position. Rows may be ragged."""
    schema = {str(index): pl.String for index in range(max(wanted) + 1)}
    for piece in pieces:
        if separator == " ":
            piece = re.sub(rb"(?m)^ | (?=\r?$)", b"", re.sub(rb"[ \t]+", b" ", piece))
        elif quoted and b' "' in piece:
            piece = piece.replace(f'{separator} "'.encode(), f'{separator}"'.encode())
        try:
            frame = pl.read_csv(
                piece,
                has_header=False,
                schema=schema,
                missing_columns="insert",
                extra_columns="ignore",
                raise_if_empty=False,
                separator=separator,
                columns=sorted(set(wanted)),
                quote_char='"' if quoted else None,
                truncate_ragged_lines=True,
                encoding="utf8-lossy",
            )
        except pl.exceptions.PolarsError:
            raise GazeError(
                "A quotation mark is out of place or never closed. "
                "The file may have been cut short."
            ) from None
        yield frame.with_row_index("row", first_row)
        first_row += frame.height
        if first_row > MOST_SAMPLES:
            raise GazeError(
                f"The file is too large: it is over the limit of {MOST_SAMPLES:,} rows. "
                "Export one recording at a time."
            )


def _values(cells: pl.Series) -> pl.Series:
    """The values, with a decimal point or comma. Any other cell is null."""
    if cells.head(100).cast(pl.Float64, strict=False).null_count() == cells.head(100).null_count():
        values = cells.cast(pl.Float64, strict=False)
        if values.null_count() == cells.null_count():
            return values
    plain = cells.str.strip_chars().str.replace(",", ".", literal=True)
    return plain.cast(pl.Float64, strict=False)


def numbers(cells: pl.Series, rows: pl.Series, heading: str) -> pl.Series:
    """The values, null where a cell is marked as missing. Any other text is refused."""
    values = _values(cells)
    if values.null_count() > cells.null_count():
        odd = (values.is_null() & cells.is_not_null()).arg_true()
        wrong = odd.filter(~cells[odd].str.strip_chars().str.to_lowercase().is_in(list(MISSING)))
        if len(wrong):
            raise _fault(cells, rows, heading, wrong[0], "is not a number.")
    _refuse_thousands(cells.head(_CHECKED_ROWS), values.head(_CHECKED_ROWS), rows, heading)
    return values.fill_nan(None)


def _refuse_thousands(cells: pl.Series, values: pl.Series, rows: pl.Series, heading: str) -> None:
    """980 followed by 1,000 would otherwise fall to one."""
    if not (grouped := cells.str.contains(_THOUSANDS)).any():
        return
    marked = cells.str.contains(r"\d[.,]\d")
    if (grouped == marked).all() and values.filter(~marked).abs().is_between(100, 998).any():
        cause = "could be a decimal or a number in the thousands. Use no thousands separator."
        raise _fault(cells, rows, heading, grouped.arg_true()[0], cause)


def _fault(cells: pl.Series, rows: pl.Series, heading: str, index: int, cause: str) -> GazeError:
    return GazeError(f"Row {rows[index]}, column {quote(heading)}: {quote(cells[index])} {cause}")
