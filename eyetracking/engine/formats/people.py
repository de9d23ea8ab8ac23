"""Keeping to one person, where a file can hold several."""

import polars as pl

from eyetracking.engine.formats.columns import Columns
from eyetracking.engine.formats.errors import GazeError, SeveralPeople, listing
from records.tables import quote


def one_persons(
    samples: pl.DataFrame, marks: pl.DataFrame | None, stated: Columns
) -> tuple[pl.DataFrame, pl.DataFrame | None]:
    """The rows of the stated person and recording. Several people are never mixed."""
    for label, chosen in (("person", stated.person), ("recording", stated.recording)):
        if chosen:
            samples = samples.filter(_choice(samples, label, chosen))
            if marks is not None:
                marks = marks.filter(pl.col(label).str.strip_chars() == chosen.strip())
    if len(people := names_of(samples, "person")) > 1:
        raise SeveralPeople(
            f"The file holds several people: {listing(people)}. "
            "Choose one, or export each person separately.",
            people,
        )
    return samples, marks


def names_of(samples: pl.DataFrame, label: str) -> list[str]:
    if label not in samples.columns:
        return []
    names = samples[label].unique(maintain_order=True).drop_nulls().cast(pl.String)
    return list(dict.fromkeys(name.strip() for name in names if name.strip()))


def _choice(samples: pl.DataFrame, label: str, chosen: str) -> pl.Expr:
    if chosen.strip() not in (names := names_of(samples, label)):
        others = f"It has {listing(names)}." if names else "It names none."
        raise GazeError(f"The file has no {label} {quote(chosen)}. {others}")
    # Some tables give the name only in its first row.
    return pl.col(label).cast(pl.String).str.strip_chars().forward_fill() == chosen.strip()
