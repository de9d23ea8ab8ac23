"""What a user can state about a file that does not say it."""

from dataclasses import dataclass

PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}


@dataclass(frozen=True)
class Columns:
    """Columns are named by their headings, and whatever is left empty is worked out.

    Naming a column has the file read as a plain table, whichever tracker wrote it.
    """

    time: str = ""
    x: str = ""
    y: str = ""
    x2: str = ""  # the second eye
    y2: str = ""
    trial: str = ""
    time_unit: str = ""  # a key of PER_SECOND
    y_up: bool = False  # whether y grows upwards in a plain table
    person: str = ""  # whose rows to read, if the file holds several people
    recording: str = ""  # which to read, if the file holds several recordings

    @property
    def names_any(self) -> bool:
        return any((self.time, self.x, self.y, self.x2, self.y2, self.trial))
