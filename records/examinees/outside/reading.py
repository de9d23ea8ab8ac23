"""Reading a table of outside scores and history."""

import math
import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from records.examinees.likeness import plain_words
from records.roster.headings import SPELLINGS as ROSTER
from records.tables import (
    Block,
    Column,
    DateOrder,
    Layout,
    NumberReader,
    Table,
    is_missing,
    open_table,
    quote,
    read_dates,
)

MAX_ROWS = 25_000
SPELLINGS = {
    "person": f"{ROSTER['external_id']} case casereference",
    "given_name": ROSTER["given_name"],
    "family_name": ROSTER["family_name"],
    "name": f"{ROSTER['name']} {ROSTER['full_name']} {ROSTER['family_then_given']}",
    "instrument": "instrument test testname measure assessment instrumento prueba",
    "subtest": "subtest scale index subprueba escala indice",
    "taken_on": "date takenon datetaken testdate datetest datetested assessmentdate fecha",
    "standard_score": "standardscore standardisedscore standardizedscore ss puntuaciontipica "
    "puntuacionestandar",
    "percentile": "percentile percentilerank pr centile percentil centil",
    "history": "history casehistory historia antecedentes",
}
_MEANINGS = {each: meaning for meaning, words in SPELLINGS.items() for each in words.split()}
_IDLE_WORDS = {"of", "student", "students", "pupil", "pupils", "examinee", "de", "del", "alumno"}
_ORDINAL = re.compile(r"(?<=\d)\s*(st|nd|rd|th|%)\s*$", re.IGNORECASE)
_BOUND = re.compile(r"\s*[<>\N{LESS-THAN OR EQUAL TO}\N{GREATER-THAN OR EQUAL TO}]")
# A percentile rank is never 0 or 100, so these stand for the ends of a test's table.
_ENDS = {0.0: re.compile(r"<(1([.,]0+)?|0?[.,]\d+)"), 100.0: re.compile(r">99([.,]\d+)?")}
_NO_BOUND = {
    "standard_score": "Empty the cell, and put it in a column History if it matters.",
    "percentile": "Only <1 and >99 can be kept. For another, empty the cell and give the "
    "standard score, or put it in a column History.",
}


@dataclass(frozen=True)
class Entry:
    row: int
    person: str
    name: str
    instrument: str
    taken_on: date | None
    standard_score: float | None
    percentile: float | None
    history: str


def read_entries(
    path: Path, *, today: date, name: str, order: DateOrder | None = None
) -> tuple[list[Entry], tuple[str, ...]]:
    """The rows, and the headings that were not used. Raises TableError for an unreadable cell."""
    layout = Layout("an id", lambda column: _meaning(column) == "person", frozenset(SPELLINGS))
    with open_table(path, layout, name=name, max_rows=MAX_ROWS) as table:
        columns = _columns(table)
        blocks = list(table.blocks())
        table.faults.check()
        block = Block([n for b in blocks for n in b.rows], [row for b in blocks for row in b.cells])

        def text(meaning: str) -> list[str]:
            return block.text(columns[meaning]) if meaning in columns else [""] * len(block.rows)

        days: list[date | None] = [None] * len(block.rows)
        if column := columns.get("taken_on"):
            dates = read_dates(
                text("taken_on"),
                block.rows,
                column,
                table.faults,
                last_year=today.year,
                order=order,
            )
            days = dates.values
            for row, cause in dates.wrong.items():
                table.faults.add(cause, row, column)
        names = zip(text("given_name"), text("family_name"), text("name"), strict=True)
        # Merged cells name an instrument once, and a subtest alone would pass for one.
        parts = zip(text("instrument"), text("subtest"), strict=True)
        instruments = (() if is_missing(whole) else (whole, part) for whole, part in parts)
        entries = map(
            Entry,
            block.rows,
            text("person"),
            map(_joined, names),
            map(_joined, instruments),
            days,
            *_numbers(table, block, columns),
            ("" if is_missing(cell) else cell.replace("\r\n", "\n") for cell in text("history")),
        )
        return list(entries), table.unused(list(columns.values()))


def _meaning(column: Column) -> str | None:
    words = plain_words(re.sub(r"\(.*?\)|[_*:]", " ", column.heading))
    return _MEANINGS.get("".join(word for word in words if word not in _IDLE_WORDS))


def _joined(cells: tuple[str, ...]) -> str:
    return " ".join(word for cell in cells if not is_missing(cell) for word in cell.split())


def _columns(table: Table) -> dict[str, Column]:
    meanings = {column: meaning for column in table.columns if (meaning := _meaning(column))}
    table.refuse_repeats(meanings)
    columns = {meaning: column for column, meaning in meanings.items()}
    found = columns.keys()
    scored = {"instrument", "taken_on"} <= found and found & {"standard_score", "percentile"}
    begun = found & {"instrument", "standard_score", "percentile"}
    if not scored and (begun or "history" not in found):
        raise table.faults.fatal(
            'scores need the columns "Instrument", "Date", and "Standard score" or "Percentile". '
            'History needs a column "History".',
            table.header_row,
        )
    return columns


def _numbers(table: Table, block: Block, columns: dict[str, Column]) -> list[list[float | None]]:
    """The standard scores, then the percentiles."""
    reader, found = NumberReader(table), []
    bare = Block(block.rows, [[_ORDINAL.sub("", cell) for cell in row] for row in block.cells])
    ends = _take_bounds(table, bare, columns)
    for meaning in ("standard_score", "percentile"):
        values = [math.nan] * len(block.rows)
        if meaning in columns:
            values = reader.read(bare, [columns[meaning]])[:, 0].tolist()
        found.append([None if math.isnan(value) else round(value, 3) for value in values])
    reader.finish()
    if (given := [each for each in found[1] if each is not None]) and max(given) < 1:
        # Real ones this low come with standard scores far below the mean of 100.
        pairs = [score for score, rank in zip(*found, strict=True) if rank is not None]
        if any(score is None or score > 70 for score in pairs):
            cause = (
                "every percentile is below 1, as when a spreadsheet keeps 25% as 0.25. Give them "
                "from 0 to 100. If they are right, type them on the case page."
            )
            table.faults.add(cause, table.header_row, columns["percentile"])
    return [found[0], [ends.get(row, rank) for row, rank in zip(block.rows, found[1], strict=True)]]


def _take_bounds(table: Table, block: Block, columns: dict[str, Column]) -> dict[int, float]:
    """Empty the cells that hold a bound, and give by row the percentiles that stand for them."""
    ends = {}
    for meaning in _NO_BOUND.keys() & columns.keys():
        column = columns[meaning]
        for row, cells in zip(block.rows, block.cells, strict=True):
            if not _BOUND.match(cell := cells[column.index]):
                continue
            cells[column.index], typed = "", "".join(cell.split())
            kept = [value for value, end in _ENDS.items() if end.fullmatch(typed)]
            if kept and meaning == "percentile":
                ends[row] = kept[0]
            else:
                cause = f"{quote(cell)} is a bound, not a number. {_NO_BOUND[meaning]}"
                table.faults.add(cause, row, column)
    return ends
