"""From each eye's coordinates to one point of gaze."""

import polars as pl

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

    Flags are words, 1 and 0, or Tobii's older codes, which run from 0 (certain) to 4 (lost).
    """
    if flag not in samples.columns:
        return pl.lit(True)
    spelt = {
        cell: cell.strip().lower().removesuffix(".0").removesuffix(",0")
        for cell in samples[flag].unique().drop_nulls()
    }
    codes = set(spelt.values())
    graded = codes & {"2", "3", "4"} or ("1" not in codes and flag.endswith("validity"))
    bad = {"2", "3", "4"} if graded else {"0", "-1", "false", "invalid", "no"}
    failing = [cell for cell, code in spelt.items() if code in bad]
    return ~pl.col(flag).is_in(failing).fill_null(False)
