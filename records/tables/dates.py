"""A column of cells as dates. The order of day and month is settled by the whole column."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from records.tables.faults import Faults, TableError, quote
from records.tables.header import Column
from records.tables.numbers import is_missing

_MONTH_NAMES = (
    "january enero, february febrero, march marzo, april abril, may mayo, june junio, july julio, "
    "august agosto, september septiembre setiembre, october octubre, november noviembre, "
    "december diciembre"
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES.split(","), start=1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_FILLERS = re.compile(
    r"\b(?:of|the|del?|el|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|lun(?:es)?|martes|mie(?:rcoles)?|jue(?:ves)?|vie(?:rnes)?"
    r"|sab(?:ado)?|dom(?:ingo)?)\b|(?<=\d)(?:st|nd|rd|th|\.?o|ro)\b|[年月日°]"
)
_TIME = re.compile(
    r"(?:t|,? +)(\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?)(?: ?[ap]\.? ?m\.?)? ?(z|utc|[+-]\d\d:?\d\d)?$"
)
_PARTS = re.compile(r"[0-9]+|[a-z]+|[^\s/.,'\-\N{HYPHEN}-\N{EM DASH}]")
_SERIAL = re.compile(r"([1-6][0-9]{4})(?:[.,][0-9]+)?")
_SERIAL_ZERO = date(1899, 12, 30)
_LONGEST = 60

NOT_A_DATE = "is not a date. Write it like 2015-03-14 or 14 March 2015."


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class AmbiguousDates(TableError):
    """Nothing settles the order. `cell` is an example, and `readings` what each order makes of it.

    Callers add how to state the order, which differs between a page and a command.
    """

    def __init__(self, message: str, cell: str, readings: dict[DateOrder, date]) -> None:
        super().__init__(message)
        self.cell, self.readings = cell, readings


@dataclass(frozen=True)
class Dates:
    """A date for each cell, or None if it is empty or `wrong`, which gives the cause by row."""

    values: list[date | None]
    wrong: dict[int, str]


def spelled_out(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def read_dates(
    cells: Sequence[str],
    rows: Sequence[int],
    column: Column,
    faults: Faults,
    *,
    last_year: int,
    order: DateOrder | None = None,
) -> Dates:
    """Read a whole column, or raise `AmbiguousDates`. A time of day is dropped.

    A two-digit year comes last in its date, and means the latest such year up to `last_year`.
    """
    # Among dates such as 140315, a 40315 has lost its zero and is no spreadsheet's day number.
    serials = not any(len(cell) == 6 and cell.isdigit() for cell in cells)
    readings = {cell: _readings(cell, last_year, serials) for cell in dict.fromkeys(cells)}
    settling = {next(iter(found)): cell for cell, found in readings.items() if len(found) == 1}
    if order is None and len(settling) == 1:
        (order,) = settling
    if order is None:
        doubts = [cell for cell, found in readings.items() if len(set(found.values())) > 1]
        if doubts or settling:
            cell = (doubts or list(settling.values()))[0]
            error = faults.fatal(_doubt(cell, readings, settling), rows[cells.index(cell)], column)
            raise AmbiguousDates(str(error), cell, readings[cell])
        order = DateOrder.DAY_FIRST  # either would do
    swapped = _half_converted(readings)
    dates = Dates([], {})
    for row, cell in zip(rows, cells, strict=True):
        dates.values.append(None if cell in swapped else readings[cell].get(order))
        if cell in swapped:
            dates.wrong[row] = (
                f"{quote(cell)} may have had its day and month swapped by a spreadsheet, which "
                "left the other dates as text. Write all of the column's dates in one way."
            )
        elif readings[cell] and order not in readings[cell]:
            dates.wrong[row] = f"{quote(cell)} is not a date with the {order.replace('-', ' ')}."
        elif not readings[cell] and not is_missing(cell):
            dates.wrong[row] = f"{quote(cell)} {NOT_A_DATE}"
    return dates


def _doubt(
    cell: str, readings: dict[str, dict[DateOrder, date]], settling: dict[DateOrder, str]
) -> str:
    if settling:
        day_first, month_first = (quote(settling[order]) for order in DateOrder)
        return (
            f"the order of day and month is ambiguous: {day_first} has the day first, "
            f"but {month_first} has the month first."
        )
    either = " or ".join(map(spelled_out, readings[cell].values()))
    return f"the order of day and month is ambiguous: {quote(cell)} could be {either}."


def _half_converted(readings: dict[str, dict[DateOrder, date]]) -> set[str]:
    """A spreadsheet that expects the other order converts days up to 12, wrongly, and no others."""
    days = {cell: found[DateOrder.DAY_FIRST] for cell, found in readings.items() if len(found) > 1}
    converted = all(cell == day.isoformat() and day.day <= 12 for cell, day in days.items())
    left = sum(len(found) == 1 for found in readings.values())
    if converted and min(left, len(days)) >= 3:
        return {cell for cell, day in days.items() if day.day != day.month}
    return set()


def _readings(cell: str, last_year: int, serials: bool) -> dict[DateOrder, date]:
    """The date under each order that can read the cell."""
    if len(cell) > _LONGEST:
        return {}
    letters = unicodedata.normalize("NFKD", cell.casefold())
    text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    if serials and (serial := _SERIAL.fullmatch(text)):
        return dict.fromkeys(DateOrder, _SERIAL_ZERO + timedelta(days=int(serial[1])))
    if time := _TIME.search(text):
        # A local midnight that was exported in universal time lies on another day.
        if time[2] and not time[2].strip("zutc+0:") and time[1].strip("0:."):
            return {}
        text = text[: time.start()]
    found = {}
    for order in DateOrder:
        match _arranged(_PARTS.findall(_FILLERS.sub(" ", text)), order):
            case [year, month, day] if len(year) in (2, 4):
                try:
                    number = last_year - (last_year - int(year)) % 100
                    number = number if len(year) == 2 else int(year)
                    found[order] = date(number, _MONTHS.get(month) or int(month), int(day))
                except (ValueError, OverflowError):
                    continue
    return found


def _arranged(parts: list[str], order: DateOrder) -> list[str]:
    """Year, month and day, if there are three parts."""
    if len(parts) == 1 and len(parts[0]) in (7, 8):
        digits = parts[0].zfill(8)
        year_first = digits[:2] in ("19", "20") and digits[4:6] <= "12"
        first, second = (4, 6) if year_first else (2, 4)
        parts = [digits[:first], digits[first:second], digits[second:]]
    if len(parts) == 4 and parts[0] == "mar":  # martes, since the month is still to come
        parts = parts[1:]
    if len(parts) != 3 or (len(parts[0]) == 4 and parts[0].isdigit()):
        return parts
    one, two, year = parts
    month_first = one in _MONTHS or (order == DateOrder.MONTH_FIRST and two not in _MONTHS)
    return [year, one, two] if month_first else [year, two, one]
