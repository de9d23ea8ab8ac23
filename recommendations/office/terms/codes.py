"""One spelling of each code, since enrolment files and timetables come from different systems."""

import re
import unicodedata

from records.tables import is_missing

LONGEST_CODE = 40


def without_point(written: str) -> str:
    """A program that takes ids for numbers writes 417 as 417.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", written)


def course_code(written: str) -> str:
    code = "".join(unicodedata.normalize("NFKC", written).upper().split())
    return re.sub(r"(?<=[^\W\d])[-_.\u2010-\u2014](?=\d)", "", code)  # BIO-101


def section_code(written: str) -> str:
    code = "" if is_missing(written) else without_point(course_code(written))
    return code.lstrip("0") or code


def sections_meet(one: str, other: str) -> bool:
    """No section stands for all of them."""
    return not one or not other or one == other
