"""Which passage comes when, and in which colour. One seed always gives one plan."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

from eyetracking.engine.colour.palette import COLOURS, WHITE

T = TypeVar("T")


def first_round(passages: Iterable[str], seed: str) -> dict[str, str]:
    """Each passage's colour, in the order given: white, and then the others at random."""
    others = _shuffled([name for name in COLOURS if name != WHITE], f"{seed} colours")
    return dict(zip(_shuffled(passages, f"{seed} first"), [WHITE, *others], strict=False))


def confirming_round(passages: Iterable[str], best: str, seed: str) -> dict[str, str]:
    """Pairs of the best colour and white, in which each leads equally often, at random.

    A steady gain from practice, or loss from tiredness, then favours neither.
    """
    order = _shuffled(passages, f"{seed} confirming")
    pairs = [(best, WHITE), (WHITE, best)] * (len(order) // 4)
    colours = [colour for pair in _shuffled(pairs, f"{seed} pairs") for colour in pair]
    return dict(zip(order, colours, strict=True))


def _shuffled(values: Iterable[T], seed: str) -> list[T]:
    """By a hash, since a library's shuffle may change between versions."""
    keyed = {hashlib.sha256(f"{seed} {n}".encode()).digest(): v for n, v in enumerate(values)}
    return [keyed[key] for key in sorted(keyed)]
