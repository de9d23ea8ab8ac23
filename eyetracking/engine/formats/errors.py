"""Why a file gives no gaze, in words for its owner."""

from collections.abc import Sequence

from records.tables import quote

LISTED = 12
UNKNOWN_FORMAT = (
    "The file is in an unknown format. Use an export from Tobii, EyeLink (ASC), SMI, Gazepoint, "
    "Pupil Core, Pupil Cloud or jsPsych, or a table of time, x and y."
)


class GazeError(ValueError):
    """A file that cannot be used."""


class UnknownColumns(GazeError):
    """A table that can be read once the user has chosen from its `header`."""

    def __init__(self, message: str, header: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.header = tuple(heading for heading in header if heading)


class UnknownTimeUnit(UnknownColumns):
    """A table that can be read once the user has stated `Columns.time_unit`."""


class SeveralPeople(GazeError):
    """A file that can be read once the user has stated `Columns.person`, one of `people`."""

    def __init__(self, message: str, people: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.people = tuple(people)


def events_only(advice: str) -> GazeError:
    return GazeError(
        f"The file holds only events, such as fixations, and no gaze samples. {advice}"
    )


def listing(names: Sequence[str]) -> str:
    more = f" and {len(names) - LISTED:,} more" if len(names) > LISTED else ""
    return ", ".join(map(quote, names[:LISTED])) + more
