"""A model as named arrays, and the checks on one that comes from elsewhere."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from psychometrics.engine.battery.age_curve import AgeCurve
from psychometrics.engine.battery.bank import Bank
from psychometrics.engine.battery.coordinates import HIGHEST_RANK, Axes
from psychometrics.engine.battery.layout import KINDS, MOST_STRANDS, Layout
from psychometrics.engine.battery.link import Link
from psychometrics.engine.battery.observations import OVERALL
from psychometrics.engine.battery.person_fit import SIGNS, FitLimits
from psychometrics.engine.battery.placement import Measurement
from psychometrics.engine.battery.population import Population
from psychometrics.engine.battery.sufficiency import Sufficiency
from psychometrics.engine.ranges import check_cuts

VERSION = 1
LARGEST_VALUE = 1e12
LEAST_POSITIVE = 1e-12

# Each part's path in the model, and the axes of each of its arrays.
SHAPES: dict[str, tuple[str, dict[str, str]]] = {
    "layout": (
        "layout",
        {"kinds": "strand"}
        | dict.fromkeys(("strands", "centres", "spreads", "lowest", "highest"), "column"),
    ),
    "bank": (
        "measurement.bank",
        dict.fromkeys(("intercepts", "slopes", "noises", "floors"), "column"),
    ),
    "curve": (
        "measurement.curve",
        {"knots": "knot", "bounds": "pair", "rotation": "term term", "guesses": "guess"},
    ),
    "population": (
        "measurement.population",
        {
            "by_age": "term strand",
            "groups": "pair strand",
            "shares": "pair",
            "covariance": "strand strand",
        },
    ),
    "measurement": ("measurement", {"forms": "guess column"}),
    "limits": (
        "limits",
        {"centres": "sign", "tilts": "sign", "spreads": "sign", "level_bounds": "pair"},
    ),
    "axes": ("axes", {"centres": "column", "spreads": "column", "items": "column rank"}),
    "link": ("link", {"weights": "predictor scale", "residuals": "scale", "scatters": "scale"}),
    "sufficiency": (
        "sufficiency",
        {
            "informs": "strand scale",
            "fewest_cells": "scale",
            "largest_variances": "scale",
            "fewest_gap_cells": "pair",
        },
    ),
}
POSITIVE = (
    "layout.spreads",
    "bank.noises",
    "curve.guesses",
    "population.shares",
    "limits.spreads",
    "axes.spreads",
)
WHOLE = ("layout.kinds", "layout.strands")


def arrays_of(model: object) -> dict[str, NDArray[Any]]:
    """Copies of all of a model's arrays."""
    return {
        f"{part}.{name}": np.array(attrgetter(f"{path}.{name}")(model), order="C")
        for part, (path, shapes) in SHAPES.items()
        for name in shapes
    }


def read_fields(header: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> dict[str, Any]:
    """Check the parts against each other, and give the model's fields."""
    if header.get("version") != VERSION:
        raise ValueError("This battery model was made by another version of Lexiscope.")
    columns, subtests, scales = (_names(header, key) for key in ("columns", "subtests", "scales"))
    _require(len(set(columns)) == len(columns), "a column is listed twice")
    _require(len(set(scales)) == len(scales) and scales[0] == OVERALL, "its scales are wrong")
    fewest = header.get("fewest_answers")
    _require(isinstance(fewest, int) and fewest > 0, "its least number of answers is wrong")
    sizes = {"column": len(columns), "strand": len(subtests), "scale": len(scales)}
    checked = _checked_arrays(arrays, sizes | {"pair": 2, "sign": len(SIGNS)})
    _check_meaning(checked)
    of = {
        part: {name: checked[f"{part}.{name}"] for name in shapes}
        for part, (_, shapes) in SHAPES.items()
    }
    return {
        "scales": scales,
        "cuts": _cuts(header.get("cuts")),
        "ages": _ages(header.get("ages")),
        "fewest_answers": fewest,
        "measurement": Measurement(
            AgeCurve(**of["curve"]),
            Bank(Layout(columns, subtests, **of["layout"]), **of["bank"]),
            Population(**of["population"]),
            **of["measurement"],
        ),
        "limits": FitLimits(**of["limits"]),
        "axes": Axes(**of["axes"]),
        "link": Link(**of["link"]),
        "sufficiency": Sufficiency(**of["sufficiency"]),
    }


def _damaged(fault: str) -> ValueError:
    return ValueError(f"This battery model is damaged: {fault}.")


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise _damaged(fault)


def _names(header: Mapping[str, Any], key: str) -> tuple[str, ...]:
    names = header.get(key)
    if not (isinstance(names, list | tuple) and names and all(isinstance(n, str) for n in names)):
        raise _damaged(f"its {key} are missing")
    return tuple(names)


def _cuts(cuts: object) -> tuple[float, ...]:
    if not (isinstance(cuts, list | tuple) and all(isinstance(cut, int | float) for cut in cuts)):
        raise _damaged("its cuts are missing")
    check_cuts(cuts)
    return tuple(cuts)


def _ages(ages: object) -> tuple[float, float | None]:
    match ages:
        case [int() | float() as lowest, None] if 0 <= lowest < LARGEST_VALUE:
            return lowest, None
        case [int() | float() as lowest, int() | float() as highest] if (
            0 <= lowest <= highest < LARGEST_VALUE
        ):
            return lowest, highest
    raise _damaged("its ages are wrong")


def _checked_arrays(
    arrays: Mapping[str, NDArray[Any]], sizes: dict[str, int]
) -> dict[str, NDArray[Any]]:
    checked = {}
    for part, (_, shapes) in SHAPES.items():
        for field, axes in shapes.items():
            name = f"{part}.{field}"
            _require(name in arrays, f"{name} is missing")
            array = np.asarray(arrays[name])
            _require(
                array.dtype.kind in ("iu" if name in WHOLE else "iuf"), f"{name} is not numbers"
            )
            _require(array.ndim == len(axes.split()), f"{name} has the wrong shape")
            for axis, size in zip(axes.split(), array.shape, strict=True):
                _require(sizes.setdefault(axis, size) == size, f"{name} has the wrong shape")
            checked[name] = array.astype(np.intp if name in WHOLE else np.float64)
            _require((np.abs(checked[name]) < LARGEST_VALUE).all(), f"{name} is not finite")
    _require(
        sizes["predictor"] == sizes["term"] + sizes["strand"] + sizes["rank"]
        and sizes["term"] == max(sizes["knot"], 1)
        and sizes["knot"] != 1
        and sizes["guess"] > 0
        and 1 <= sizes["rank"] <= HIGHEST_RANK
        and sizes["strand"] <= MOST_STRANDS + len(KINDS),
        "its parts have sizes that do not match",
    )
    return checked


def _check_meaning(arrays: Mapping[str, NDArray[Any]]) -> None:
    for name in POSITIVE:
        _require((arrays[name] > LEAST_POSITIVE).all(), f"{name} must be above zero")
    residuals, scatters = arrays["link.residuals"], arrays["link.scatters"]
    _require(
        (np.minimum(residuals, scatters) >= 0).all() and (residuals + scatters > 0).all(),
        "its errors must be above zero",
    )
    floors = arrays["bank.floors"]
    _require(((floors >= 0) & (floors < 0.9)).all(), "a chance of guessing right is impossible")
    kinds, strands = arrays["layout.kinds"], arrays["layout.strands"]
    _require(
        np.isin(kinds, KINDS).all()
        and (np.diff(kinds) >= 0).all()
        and (np.diff(strands) >= 0).all()
        and np.array_equal(np.unique(strands), np.arange(kinds.size)),
        "its columns are out of order",
    )
    _require((np.diff(arrays["curve.knots"]) > 0).all(), "its age curve is out of order")
    covariance = arrays["population.covariance"]
    _require(
        np.allclose(covariance, covariance.T) and np.linalg.eigvalsh(covariance)[0] > 1e-9,
        "its traits have an impossible covariance",
    )
