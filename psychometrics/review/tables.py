"""Tables of figures, ready to print."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from psychometrics.plots.numbers import UNKNOWN, bounds, decimal


@dataclass(frozen=True)
class Cell:
    text: str
    interval: str = ""

    def __str__(self) -> str:
        return f"{self.text} (95% interval {self.interval})" if self.interval else self.text


@dataclass(frozen=True)
class Table:
    """`heads` has one for the rows' names, then one for each cell."""

    caption: str
    heads: list[str]
    rows: list[tuple[str, list[Cell]]]


def estimate(
    value: float | None,
    interval: Sequence[float] | None,
    write: Callable[[float | None], str] = decimal,
) -> Cell:
    text, ends = write(value), [write(end) for end in bounds(interval) or (None,)]
    return Cell(text, "" if UNKNOWN in (text, *ends) else " to ".join(ends))


def table(caption: str, heads: Sequence[str], rows: Iterable[Sequence[str | Cell]]) -> Table | None:
    """Each row starts with its name. A column in which nothing is known is left out."""
    cells = [[cell if isinstance(cell, Cell) else Cell(cell) for cell in row] for row in rows]
    if not cells:
        return None
    kept = [at for at in range(1, len(heads)) if any(row[at].text != UNKNOWN for row in cells)]
    return Table(
        caption,
        [heads[at] for at in (0, *kept)],
        [(row[0].text, [row[at] for at in kept]) for row in cells],
    )


def title(name: str) -> str:
    """A column's name as words: "word_reading" is "Word reading"."""
    words = name.replace("_", " ").strip()
    return words[:1].upper() + words[1:] or "Unnamed"
