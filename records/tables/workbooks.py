"""The rows of an Excel or OpenDocument workbook, as text."""

import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from records.tables.archives import check_archive, check_size
from records.tables.faults import Faults, quote
from records.tables.header import Layout, Row
from records.tables.padding import padded_cells

ZIP = b"PK\x03\x04"
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")

_DAMAGED = "this is not a workbook that can be read. It may be damaged; save it again."


def read_workbook(path: Path, layout: Layout, faults: Faults) -> Iterator[Row]:
    """The rows of the one visible sheet that holds this kind of table."""
    try:
        with path.open("rb") as stream:
            if zipped := stream.read(len(ZIP)) == ZIP:
                check_archive(path, faults)
            else:
                check_size(path.stat().st_size, faults)
            stream.seek(0)
            book = CalamineWorkbook.from_filelike(stream)
        with book:
            sheet = _choose_sheet(book, layout, faults)
            padded = padded_cells(path, sheet.name) if zipped else {}
            return _with_zeros(_rows(sheet), padded) if padded else _rows(sheet)
    except PasswordError:
        raise faults.fatal("the workbook has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise faults.fatal(_DAMAGED) from None


def _choose_sheet(book: CalamineWorkbook, layout: Layout, faults: Faults) -> CalamineSheet:
    tables: list[CalamineSheet] = []
    single_headings: list[CalamineSheet] = []
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if recognised := layout.find_header(_rows(sheet))[0]:
                (tables if recognised > 1 else single_headings).append(sheet)
    # A codebook beside the data mentions headings too, but one to a row.
    sheets = tables or single_headings
    if not sheets:
        raise faults.fatal(layout.not_found)
    if len(sheets) > 1:
        raise faults.fatal(
            f"the sheets {quote(sheets[0].name)} and {quote(sheets[1].name)} could both be the "
            "table. Put it on one sheet, or save the right sheet as CSV."
        )
    return sheets[0]


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    # Calamine gives the empty rows above the first cell, but not the empty columns to its left.
    margin = [""] * sheet.start[1]
    for row in sheet.iter_rows(preserve_errors=True):
        yield margin + [_text(cell) for cell in row]


def _with_zeros(rows: Iterator[Row], padded: dict[tuple[int, int], int]) -> Iterator[Row]:
    for i, row in enumerate(rows):
        yield [c.zfill(padded.get((i, j), 0)) if c.isdigit() else c for j, c in enumerate(row)]


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return "true" if cell else "false"
        case float():
            # A spreadsheet keeps 15 digits; any beyond them are noise from its arithmetic.
            return f"{cell:.15g}"
        case CellError():
            return cell.value
        case datetime() if cell.time() == time():
            return cell.date().isoformat()
        case _:
            return str(cell)
