"""Plots whose points are joined by lines."""

from collections.abc import Iterable, Mapping, Sequence

from psychometrics.plots.numbers import bounds, decimal, is_share, known, percent
from psychometrics.plots.style import BRAND, GUIDE, SERIES, UNJOINED, Axis, Plot, canvas, finish

Point = tuple[float | None, float | None]


def drawable(points: Iterable[Point]) -> list[tuple[float, float]]:
    return [(x, y) for x, y in points if known(x) and known(y)]


def roc_plot(points: Iterable[Point], in_use: Point, auc: float | None) -> Plot | None:
    """Every point is a sensitivity and a specificity; `in_use` is that of the chosen cut."""
    curve = sorted((1 - y, x) for x, y in (*points, in_use) if is_share(x) and is_share(y))
    if len(curve) < 2:
        return None
    alt = f"ROC curve. The area under it is {decimal(auc)}, where 0.5 is chance and 1 is perfect."
    x, y = Axis.of_shares("False alarms (1 - specificity)"), Axis.of_shares("Sensitivity")
    with canvas(x, y) as axes:
        axes.plot((0, 1), (0, 1), **GUIDE, label="Chance")
        axes.plot(*zip((0, 0), *curve, (1, 1), strict=True), color=BRAND, linewidth=2)
        found, cleared = in_use
        if is_share(found) and is_share(cleared):
            mark = SERIES[1] | UNJOINED
            axes.plot(1 - cleared, found, **mark, ms=8, mew=2, label="The cut in use")
            alt += (
                f" The cut in use has a sensitivity of {percent(found)}"
                f" and a specificity of {percent(cleared)}."
            )
        return finish(axes, alt)


def precision_recall_plot(points: Iterable[Point], base_rate: float) -> Plot | None:
    """Every point is a sensitivity and a precision. Chance's precision is the base rate."""
    curve = sorted(((x, y) for x, y in points if is_share(x) and is_share(y)), key=_rightward)
    if not curve:
        return None
    middle = min(curve, key=lambda point: abs(point[0] - 0.8))
    with canvas(Axis.of_shares("Sensitivity (recall)"), Axis.of_shares("Precision")) as axes:
        axes.axhline(base_rate, **GUIDE, label="Chance")
        axes.plot(*zip(*curve, strict=True), color=BRAND, linewidth=2)
        return finish(
            axes,
            f"Precision-recall curve. At a sensitivity of {percent(middle[0])} the precision is "
            f"{percent(middle[1])}, against {percent(base_rate)} by chance.",
        )


def _rightward(point: tuple[float, float]) -> tuple[float, float]:
    """Where the sensitivity stands still, a lower cut only loses precision."""
    return point[0], -point[1]


def calibration_plot(
    bands: Iterable[tuple[float | None, float | None, Sequence[float] | None]], x: Axis, y: Axis
) -> Plot | None:
    """Every band is what was predicted, what was observed, and the interval of the latter."""
    shown = [(at, seen, bounds(span)) for at, seen, span in bands if known(at) and known(seen)]
    if not shown:
        return None
    points = sorted((at, seen) for at, seen, _ in shown)
    at, seen = max(points, key=lambda point: abs(point[0] - point[1]))
    with canvas(x, y) as axes:
        ends = x.ticks[0], x.ticks[-1]
        axes.plot(ends, ends, **GUIDE, label="Perfect agreement")
        if spans := [(at, *span) for at, _, span in shown if span]:
            axes.vlines(*zip(*spans, strict=True), color=BRAND, linewidth=1.2)
        axes.plot(*zip(*points, strict=True), **SERIES[0], markersize=5, label="Observed")
        return finish(
            axes,
            f"Calibration curve. It is furthest from perfect agreement where {decimal(at)} was "
            f"predicted and {decimal(seen)} was observed.",
        )


def line_plot(
    series: Mapping[str, Iterable[Point]],
    x: Axis,
    y_label: str,
    *,
    taking_in: Sequence[float] = (),
    mark: tuple[str, float] | None = None,
) -> Plot | None:
    """Up to three named lines. The y axis includes `taking_in`; `mark` names a place on x."""
    lines = {name: line for name, points in series.items() if (line := sorted(drawable(points)))}
    if not lines:
        return None
    heights = {name: [y for _, y in line] for name, line in lines.items()}
    y = Axis.spanning(y_label, [*taking_in, *(y for ys in heights.values() for y in ys)])
    alt = f"{y_label} by {x.label.lower()}." + "".join(
        f" {name} lies between {decimal(min(ys))} and {decimal(max(ys))}."
        for name, ys in heights.items()
    )
    with canvas(x, y) as axes:
        for (name, line), look in zip(lines.items(), SERIES, strict=False):
            axes.plot(*zip(*line, strict=True), **look, markersize=5, label=name)
        if mark and known(mark[1]):
            axes.axvline(mark[1], **GUIDE, label=mark[0])
            alt += f" {mark[0]}: {mark[1]:g}."
        return finish(axes, alt)
