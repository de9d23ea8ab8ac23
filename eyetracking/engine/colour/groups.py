"""The paper's tests of a group: Mann-Whitney, here with Holm's correction within each table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import median
from typing import TypeAlias

from eyetracking.engine.colour.palette import COLOURS

# With fewer on a side, hardly any difference could pass the correction for 78 pairs.
FEWEST = 8
ALPHA = 0.05

Reader: TypeAlias = Mapping[str, float]  # one measure, in each colour that counts


@dataclass(frozen=True)
class Contrast:
    colours: tuple[str, ...]
    counts: tuple[int, int]
    medians: tuple[float, float]
    p: float  # corrected

    @property
    def differs(self) -> bool:
        return self.p < ALPHA


def in_colour(readers: Sequence[Reader], colour: str) -> list[float]:
    return [reader[colour] for reader in readers if colour in reader]


def between_readers(ones: Sequence[Reader], others: Sequence[Reader]) -> list[Contrast]:
    """Two kinds of reader, in each colour that has enough of both."""
    return _tested({(each,): (in_colour(ones, each), in_colour(others, each)) for each in COLOURS})


def between_colours(readers: Sequence[Reader]) -> list[Contrast]:
    """Each pair of colours that have enough readers."""
    values = {colour: in_colour(readers, colour) for colour in COLOURS}
    return _tested({(a, b): (values[a], values[b]) for a, b in combinations(COLOURS, 2)})


def holm(values: Sequence[float]) -> list[float]:
    """Corrected p values (Holm 1979), in the order given."""
    corrected, highest = [1.0] * len(values), 0.0
    for rank, place in enumerate(sorted(range(len(values)), key=values.__getitem__)):
        corrected[place] = highest = min(1, max(highest, values[place] * (len(values) - rank)))
    return corrected


def _tested(sides: Mapping[tuple[str, ...], tuple[list[float], list[float]]]) -> list[Contrast]:
    sides = {name: pair for name, pair in sides.items() if min(map(len, pair)) >= FEWEST}
    if not sides:
        return []
    from scipy.stats import mannwhitneyu

    raw = [float(mannwhitneyu(a, b).pvalue) if len({*a, *b}) > 1 else 1 for a, b in sides.values()]
    return [
        Contrast(name, (len(a), len(b)), (median(a), median(b)), p)
        for (name, (a, b)), p in zip(sides.items(), holm(raw), strict=True)
    ]
