"""A model as the arrays of a model file."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from psychometrics.engine.arrays import Floats
from recommendations.engine.supports.items import ITEMS, RATINGS, SUPPORTS
from recommendations.engine.supports.model import STYLE_FEATURES, Style, SupportsModel

# Each array's shape, least value and greatest value.
_FIGURES = {
    "means": ((len(ITEMS),), -5, 10),
    "sds": ((len(ITEMS),), 0.01, 10),
    "correlations": ((len(ITEMS), len(ITEMS)), -1.001, 1.001),
    "shares": ((len(SUPPORTS),), 1e-9, 1 - 1e-9),
}
_STYLE = {
    "frequencies": ((len(ITEMS), len(RATINGS)), 0, 1),
    "weights": ((STYLE_FEATURES,), -100, 100),
}


def to_arrays(model: SupportsModel) -> dict[str, Floats]:
    style = {name: getattr(model.style, name) for name in _STYLE} if model.style else {}
    return {name: getattr(model, name) for name in _FIGURES} | style


def from_arrays(arrays: Mapping[str, Any]) -> SupportsModel:
    """Raises ValueError, in plain words, unless the arrays are a sound model."""
    style = Style(**_checked(arrays, _STYLE)) if "weights" in arrays else None
    model = SupportsModel(**_checked(arrays, _FIGURES), style=style)
    among = model.correlations
    regular = np.allclose(among, among.T) and np.allclose(among.diagonal(), 1)
    if not regular or np.linalg.eigvalsh(among)[0] < 1e-6:
        raise ValueError("The model file is damaged: its correlations are impossible.")
    return model


def _checked(
    arrays: Mapping[str, Any], wanted: Mapping[str, tuple[tuple[int, ...], float, float]]
) -> dict[str, Any]:
    for name, (shape, least, greatest) in wanted.items():
        array = np.asarray(arrays.get(name))
        fits = array.shape == shape and array.dtype.kind == "f"
        if not (fits and np.all((array >= least) & (array <= greatest))):
            raise ValueError(f"The model file is damaged: its {name} are missing or impossible.")
    return {name: arrays[name].astype(float) for name in wanted}
