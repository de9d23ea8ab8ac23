"""The Spearman matrix as a grid of shades."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from psychometrics.plots.style import BRAND, TEXT, Axis, Plot, canvas, finish

SHADES = LinearSegmentedColormap.from_list("shades", ["white", BRAND])
KEY = (0.2, 0.5, 0.8)
PAIRS_NAMED = 3


def matrix_plot(codes: Sequence[str], matrix: Sequence[Sequence[float]]) -> Plot | None:
    """As in the paper, the shade is the size of the correlation, whatever its sign."""
    if len(codes) < 2:
        return None
    sizes = np.abs(np.array(matrix))
    pairs = sorted(zip(*np.triu_indices(len(codes), 1), strict=True), key=lambda at: -sizes[at])
    strongest = "; ".join(
        f"{codes[i]} and {codes[j]}, {matrix[i][j]:.2f}" for i, j in pairs[:PAIRS_NAMED]
    )
    places, small = range(len(codes)), TEXT | {"fontsize": 9}
    with canvas(Axis("", (0, 1)), None, width=7.6, height=7.5, left=0.5) as axes:
        axes.grid(visible=False)
        axes.imshow(sizes, cmap=SHADES, vmin=0, vmax=1, aspect="auto", interpolation="none")
        axes.set_xlim(-0.5, len(codes) - 0.5)
        axes.set_xticks(places, codes, rotation=90, **small)
        axes.set_yticks(places, codes, **small)
        for size in KEY:
            axes.plot([], [], "s", markersize=12, color=SHADES(size), label=f"{size}")
        return finish(axes, f"Spearman correlations between supports. The strongest: {strongest}.")
