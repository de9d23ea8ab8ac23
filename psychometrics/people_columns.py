"""The columns that say who a row is about."""

import re
import unicodedata

from records.tables import Column, Faults, quote

PERSON = ("person", "person_id", "personid")
AGE = ("age", "age_years", "age_(years)", "age_in_years")
SEX = ("sex",)
FIRST_LANGUAGE = ("first_language", "firstlanguage", "first.language")

SUMMARIES = frozenset(["total", "totals", "grand total", "sum", "mean", "average", "median"])
_ROUNDED_ID = re.compile(r"\d([.,]\d+)?[eE]\+\d+")
_SEXES = {
    **dict.fromkeys(["female", "f", "girl", "woman", "femenino", "mujer"], "female"),
    **dict.fromkeys(["male", "m", "boy", "man", "masculino", "hombre"], "male"),
    **dict.fromkeys(["other", "o", "x", "nonbinary", "intersex", "diverse", "otro"], "other"),
}


def check_person(person: str, row: int, column: Column, faults: Faults) -> bool:
    """Whether this can be someone's id. If not, the faults say why."""
    if not person:
        cause = "the person is empty."
    elif person.casefold() in SUMMARIES:
        cause = f"{quote(person)} looks like a summary of the rows, not a person. Delete the row."
    elif _ROUNDED_ID.fullmatch(person):
        cause = (
            f"{quote(person)} is a long id that a spreadsheet has rounded. "
            "Format the column as text and enter the ids again."
        )
    else:
        return True
    faults.add(cause, row, column)
    return False


def check_persons(
    persons: list[str], rows: list[int], column: Column, faults: Faults, *, repeats: bool
) -> None:
    first: dict[str, int] = {}
    for person, row in zip(persons, rows, strict=True):
        valid = check_person(person, row, column, faults)
        if valid and not repeats and first.setdefault(person, row) != row:
            cause = f"{quote(person)} is also in row {first[person]}. Each person has one row."
            faults.add(cause, row, column)


def sex_of(cell: str) -> str:
    """`female`, `male`, `other` or empty. A code such as 1 is empty: files differ on its sense."""
    letters = filter(str.isalpha, unicodedata.normalize("NFKC", cell).casefold())
    return _SEXES.get("".join(letters), "")
