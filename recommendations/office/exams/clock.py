"""Times of day and lengths of exams, as timetables write them. Each raises ValueError."""

import re
from datetime import time

_TIME = re.compile(
    r"(?:\d+[-/.]\d+[-/.]\d+[ t])?"  # a spreadsheet's date, before the time
    r"(\d{1,2})(?:[:.,h]?(\d\d)(?::\d\d(?:\.\d+)?)?)? ?(?:([ap])\.? ?m\.?|h|hrs)?"
)
_DAY_SHARE = re.compile(r"0[.,]\d+")
_HOURS_AND_MINUTES = re.compile(
    r"(?:(\d+(?:[.,]\d+)?) ?(?:h|hrs?|hours?|horas?)\.? ?(?:and |y )?)?"
    r"(?:(\d+)(?:[.,]0+)? ?(?:m|mins?|minutes?|minutos?|')?\.?)?"
)
_ON_A_CLOCK = re.compile(r"(\d{1,2}):([0-5]\d)(?::00)?")
EARLIEST_HOUR = 7


def time_of_day(cell: str) -> time:
    text = " ".join(cell.casefold().split())
    if _DAY_SHARE.fullmatch(text):  # a spreadsheet's time that lost its format
        return time(*divmod(round(float(text.replace(",", ".")) * 1440) % 1440, 60))
    found = _TIME.fullmatch(text)
    hour, minute = (int(found[1]), int(found[2] or 0)) if found else (24, 0)
    if not found or hour > (12 if found[3] else 23) or minute > 59:
        raise ValueError("is not a time. Write it like 14:30.")
    if found[3]:
        hour = hour % 12 + (12 if found[3] == "p" else 0)
    elif hour < EARLIEST_HOUR:
        raise ValueError("could be morning or afternoon. Write it like 14:30 or 2:30 pm.")
    return time(hour, minute)


def minutes_in(cell: str, *, bare_hours: bool) -> int:
    """A number with no unit is minutes, unless the column's heading says hours."""
    text = " ".join(cell.casefold().split())
    if clock := _ON_A_CLOCK.fullmatch(text):
        return 60 * int(clock[1]) + int(clock[2])
    bare = bare_hours and re.fullmatch(r"[\d.,]+", text)
    found = _HOURS_AND_MINUTES.fullmatch(f"{text}h" if bare else text)
    if not found or not text or len(text) > 40:
        raise ValueError("is not a length. Write minutes, like 90, or hours, like 1h30.")
    hours = float((found[1] or "0").replace(",", "."))
    if hours % 0.25:
        raise ValueError("could be hours and minutes, or a decimal. Write it like 1h30.")
    return round(60 * hours) + int(found[2] or 0)
