"""From each eye's coordinates to one point of gaze."""

import re

import polars as pl

HEAD_WORN = (
    "Positions are in the head-worn camera's picture, so they cannot be placed on the text, "
    "and movements of the head are part of them."
)
_LOST_GRADES = {"2", "3", "4"}
_NO_POSITION = 32_767  # EyeLink's tools write -32768 or 1e8 for a lost sample.


def mean_of_eyes(samples: pl.DataFrame, valid: dict[str, pl.Expr]) -> pl.DataFrame:
    """Give `x` and `y` as the mean of the valid eyes. An eye `l` has the columns `lx` and `ly`."""
    seen = {
        eye: is_valid
        & (pl.col(f"{eye}x").abs() < _NO_POSITION)
        & (pl.col(f"{eye}y").abs() < _NO_POSITION)
        for eye, is_valid in valid.items()
    }
    means = {
        axis: pl.mean_horizontal(pl.when(is_seen).then(eye + axis) for eye, is_seen in seen.items())
        for axis in "xy"
    }
    return samples.with_columns(**means).drop(eye + axis for eye in valid if eye for axis in "xy")


def is_not_at(eye: str, code: float) -> pl.Expr:
    """Many trackers mark a lost sample by the same number in both coordinates."""
    return (pl.col(f"{eye}x") != code) | (pl.col(f"{eye}y") != code)


def passes(samples: pl.DataFrame, flag: str) -> pl.Expr:
    """Whether a column of validity flags, if there is one, does not rule the sample out.

    Flags are words, 1 and 0, or grades from 0 (certain) to 4 (lost) as in Tobii Studio. Both eyes
    are looked at to tell which, since one of them may be lost throughout.
    """
    if flag not in samples.columns:
        return pl.lit(True)
    may_be_graded = flag.endswith("validity")
    alike = [name for name in samples.columns if name.endswith("validity")]
    spelt = {
        cell: re.sub("[.,]0+$", "", cell.strip().lower())
        for name in (alike if may_be_graded else [flag])
        for cell in samples[name].unique().drop_nulls()
    }
    codes = set(spelt.values())
    graded = may_be_graded and (codes & _LOST_GRADES or "1" not in codes)
    bad = {"-1", "false", "invalid", "no"} | (_LOST_GRADES if graded else {"0"})
    failing = [cell for cell, code in spelt.items() if code in bad]
    return ~pl.col(flag).is_in(failing).fill_null(False)
