"""The Spearman matrix as a grid of shades."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from psychometrics.plots.style import BRAND, TEXT, Axis, Plot, canvas, finish

SHADES = LinearSegmentedColormap.from_list("shades", ["white", BRAND])
SMALL: dict[str, Any] = TEXT | {"fontsize": 9}
KEY = (0.2, 0.5, 0.8)
PAIRS_NAMED = 3


def matrix_plot(codes: Sequence[str], matrix: Sequence[Sequence[float]]) -> Plot | None:
    """As in the paper, the shade is the size of the correlation, whatever its sign."""
    if len(codes) < 2:
        return None
    places, sizes = range(len(codes)), np.abs(np.array(matrix))
    pairs = sorted(combinations(places, 2), key=lambda at: -sizes[at])
    strongest = "; ".join(
        f"{codes[i]} and {codes[j]}, {matrix[i][j]:.2f}" for i, j in pairs[:PAIRS_NAMED]
    )
    with canvas(Axis("", (0, 1)), None, width=7.6, height=7.5, left=0.5) as axes:
        axes.grid(visible=False)
        axes.imshow(sizes, cmap=SHADES, vmin=0, vmax=1, aspect="auto", interpolation="none")
        axes.set_xlim(-0.5, len(codes) - 0.5)
        axes.set_xticks(places, codes, rotation=90, **SMALL)
        axes.set_yticks(places, codes, **SMALL)
        for size in KEY:
            axes.plot([], [], "s", markersize=12, color=SHADES(size), label=f"{size}")
        return finish(axes, f"Spearman correlations between supports. The strongest: {strongest}.")
