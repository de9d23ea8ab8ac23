"""Named amounts, a bar each."""

from collections.abc import Mapping

from psychometrics.plots.numbers import decimal, known
from psychometrics.plots.style import BOTTOM, BRAND, TEXT, TOP, Axis, Plot, canvas, finish

NAMED_IN_WORDS = 3


def bar_plot(amounts: Mapping[str, float], label: str) -> Plot | None:
    shown = {name: amount for name, amount in amounts.items() if known(amount)}
    if not shown:
        return None
    largest = sorted(shown, key=shown.__getitem__, reverse=True)[:NAMED_IN_WORDS]
    listed = "; ".join(f"{name} ({decimal(shown[name])})" for name in largest)
    x, rows = Axis.spanning(label, [0, *shown.values()]), range(len(shown))
    with canvas(x, None, width=7.6, height=TOP + BOTTOM + 0.19 * len(shown), left=2.7) as axes:
        axes.set_yticks(rows, list(shown), **TEXT)
        axes.set_ylim(len(shown) - 0.4, -0.6)
        axes.barh(rows, list(shown.values()), height=0.65, color=BRAND)
        return finish(axes, f"{label}. The largest are: {listed}.")
