"""Where the scores grew: by word, by line for a coarse tracker, or by area without a layout.

It needs only the increments, so it serves a reading in progress as well as a finished one.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from eyetracking.engine.layout import Layout, Word
from eyetracking.engine.scores import Increments
from psychometrics.engine.arrays import Flags, Floats, Integers

GLANCE = 0.25  # increments within these seconds share a line
COARSE = 0.2  # of the median word's width: with more scatter than this, words are not named
STANDS_OUT = {"word": 2.5, "line": 1.5, "area": 2.5}  # times the growth at the median place
AREAS_ACROSS = 12
DRIFTS = np.linspace(-2.5, 2.5, 31)  # in line spacings


@dataclass(frozen=True)
class Place:
    """A word, line or area, with what each score gained there. An area has no text, and line -1."""

    box: Word
    first: int
    second: int
    struggle: bool


@dataclass(frozen=True)
class Places:
    """Every place where a score grew, in reading order."""

    level: Literal["word", "line", "area"]
    places: tuple[Place, ...]

    @property
    def struggles(self) -> list[Place]:
        """The places that stand out, the hardest first."""
        hard = [place for place in self.places if place.struggle]
        return sorted(hard, key=lambda place: -place.first - place.second)


def find_places(found: Increments, layout: Layout = (), *, coarse: bool = False) -> Places:
    """The places of one trial. `coarse` rules out words, for a tracker known to be inaccurate."""
    level: Literal["word", "line", "area"] = "area" if not layout else "line" if coarse else "word"
    if not found.seconds.size:
        return Places(level, ())
    if not layout:
        boxes, index = _areas(found)
    else:
        lines = _lines(layout)
        line, scatter = _follow_lines(found, lines)
        if coarse or scatter > COARSE * np.median([word.right - word.left for word in layout]):
            level, boxes, index = "line", lines, line
        else:
            boxes, index = layout, _nearest_words(found.x, line, layout, lines)
        on_text = index >= 0
        found, index = found.where(on_text), index[on_text]
    first, second = (np.bincount(index, added, len(boxes)) for added in (found.first, found.second))
    growth = first + second
    grew = np.flatnonzero(growth)
    bar = STANDS_OUT[level] * np.median(growth[grew]) if grew.size else 0
    places = (Place(boxes[i], int(first[i]), int(second[i]), bool(growth[i] >= bar)) for i in grew)
    return Places(level, tuple(places))


def _lines(layout: Layout) -> Layout:
    lines = []
    for number in sorted({word.line for word in layout}):
        words = [word for word in layout if word.line == number]
        edges = np.array([(word.left, word.top, word.right, word.bottom) for word in words])
        box = [*edges[:, :2].min(axis=0).tolist(), *edges[:, 2:].max(axis=0).tolist()]
        lines.append(Word(" ".join(word.text for word in words), number, *box))
    return tuple(lines)


def _follow_lines(found: Increments, lines: Layout) -> tuple[Integers, float]:
    """Each increment's line, or -1 far from the text, and the tracker's scatter."""
    ticks = (found.seconds - found.seconds[0]) // GLANCE
    _, glance, counts = np.unique(ticks, return_inverse=True, return_counts=True)
    # Medians, since the mean of a glance that holds a sweep lies between two lines.
    middle = counts.cumsum() - counts // 2 - 1
    x, y = (values[np.lexsort((values, glance))[middle]] for values in (found.x, found.y))
    middles = np.array([(line.top + line.bottom) / 2 for line in lines])
    height = max(line.bottom - line.top for line in lines)
    spacing = max(float(np.median(np.diff(middles))), height) if len(lines) > 1 else 2 * height
    width = max(line.right - line.left for line in lines)
    error = (y[:, None] - middles) / spacing
    # A sweep can be split between two glances.
    sweeps = x < np.maximum(np.r_[x[0], x[:-1]], np.r_[x[0], x[0], x[:-2]][: x.size]) - width / 2
    path = _best_path(error, sweeps)
    left_over = error[np.arange(x.size), path]
    scatter = max(_scatter(left_over) * spacing, _scatter(found.x))
    return np.where(np.abs(left_over) < 3, path, -1)[glance], scatter


def _best_path(error: Floats, sweeps: Flags) -> Integers:
    """The line of each glance, given its distance from every line in line spacings.

    It is the cheapest path through lines and vertical drifts (Viterbi, 1967): drift is slow, and
    reading starts at the top and moves down a line when the gaze sweeps back.
    """
    glances, lines = error.shape
    down = np.arange(lines) - np.arange(lines)[:, None]  # from row to column
    staying, sweeping = 3.0 * (down != 0), np.where(down == 1, 0, np.where(down == 0, 1.0, 3.0))
    drifting = 10 * np.abs(DRIFTS - DRIFTS[:, None])
    earlier_line, earlier_drift = np.zeros((2, glances, lines, DRIFTS.size), np.int16)
    cost = staying[0][:, None] + np.abs(DRIFTS)
    for now in range(glances):
        moved = cost[:, None] + (sweeping if sweeps[now] else staying)[:, :, None]
        drifted = moved.min(axis=0)[:, None] + drifting
        earlier_line[now], earlier_drift[now] = moved.argmin(axis=0), drifted.argmin(axis=2)
        missed = np.minimum(np.abs(error[now][:, None] - DRIFTS), 1)
        cost = drifted.min(axis=2) + 3 * missed + 0.02 * np.abs(DRIFTS)
    line, drift = divmod(int(cost.argmin()), DRIFTS.size)
    path = np.empty(glances, np.intp)
    for now in reversed(range(glances)):
        path[now], drift = line, earlier_drift[now, line, drift]
        line = earlier_line[now, line, drift]
    return path


def _scatter(values: Floats) -> float:
    """The standard deviation of the noise, from steps, so that drift and jumps do not count."""
    return 1.048 * float(np.median(np.abs(np.diff(values)))) if values.size > 1 else 0.0


def _nearest_words(x: Floats, line: Integers, layout: Layout, lines: Layout) -> Integers:
    """Each increment's word on its line, or -1 more than a word's width from any."""
    left, right, numbers = np.array([(word.left, word.right, word.line) for word in layout]).T
    index = np.full(x.size, -1)
    for position, whole in enumerate(lines):
        words, here = np.flatnonzero(numbers == whole.line), line == position
        outside = np.maximum(left[words] - x[here, None], x[here, None] - right[words])
        near = outside.min(axis=1) < np.median(right - left)
        index[here] = np.where(near, words[outside.argmin(axis=1)], -1)
    return index


def _areas(found: Increments) -> tuple[Layout, Integers]:
    """Clusters about a word wide, each around the busiest spot that no earlier one took."""
    points = np.column_stack((found.x, found.y))
    reach = float(np.ptp(np.percentile(points, [2, 98], axis=0), axis=0).max()) / AREAS_ACROSS / 2
    fine = reach / 2 or 1.0
    cells, cell = np.unique(np.round(points / fine), axis=0, return_inverse=True)
    cell = cell.ravel()
    cluster = np.full(len(cells), -1)
    centres: list[Floats] = []
    for busiest in np.argsort(-np.bincount(cell, found.first + found.second), kind="stable"):
        if cluster[busiest] < 0:
            near = np.abs(cells - cells[busiest]).max(axis=1) <= 2
            cluster[near & (cluster < 0)] = len(centres)
            centres.append(cells[busiest] * fine)
    order = np.lexsort(np.transpose(centres))
    corners = [np.r_[centres[i] - 2.5 * fine, centres[i] + 2.5 * fine].tolist() for i in order]
    return tuple(Word("", -1, *box) for box in corners), np.argsort(order)[cluster[cell]]
