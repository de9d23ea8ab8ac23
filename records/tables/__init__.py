"""The one reader of tables, for every upload and command, and the one writer of CSV."""

from records.tables.dates import AmbiguousDates, DateOrder, Dates, read_dates
from records.tables.faults import Faults, TableError, quote
from records.tables.header import Column, Layout
from records.tables.limits import MAX_ROWS
from records.tables.numbers import NumberReader, is_missing, is_number
from records.tables.table import Block, Table, open_table
from records.tables.writing import as_cell, write_csv

__all__ = [
    "MAX_ROWS",
    "AmbiguousDates",
    "Block",
    "Column",
    "DateOrder",
    "Dates",
    "Faults",
    "Layout",
    "NumberReader",
    "Table",
    "TableError",
    "as_cell",
    "is_missing",
    "is_number",
    "open_table",
    "quote",
    "read_dates",
    "write_csv",
]
