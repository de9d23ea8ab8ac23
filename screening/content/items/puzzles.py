"""What the game's puzzles share: an answer that is built with one or more clicks."""

from typing import Any

from screening.content.exercises import Counts
from screening.content.items.base import BaseItem, Chance, pick
from screening.content.media import Json

MOST_CLICKS = 1000


class Puzzle(BaseItem, frozen=True, kw_only=True):
    """The response is `{"made": ..., "clicks": ...}`: the answer, and the clicks that it took."""

    def read(self, made: object) -> tuple[str, bool]:
        """The answer in words, and whether it is right. Raises `ValueError` if it is malformed."""
        raise NotImplementedError

    def solution(self) -> list[int] | str:
        raise NotImplementedError

    def slips(self) -> list[Any]:
        """Well-formed answers that are near the solution."""
        raise NotImplementedError

    def counts(self, response: object) -> Counts:
        made, clicks = self._parts(response)
        right = self.read(made)[1]
        return Counts(clicks, int(right), int(not right))

    def mark(self, response: object) -> float:
        return float(self.counts(response).hits)

    def describe(self, response: object) -> str:
        return self.read(self._parts(response)[0])[0]

    def right_response(self) -> Json:
        return _directly(self.solution())

    def wrong_response(self, rng: Chance) -> Json:
        return _directly(pick(rng, [made for made in self.slips() if not self.read(made)[1]]))

    def _parts(self, response: object) -> tuple[object, int]:
        if not isinstance(response, dict) or response.keys() != {"made", "clicks"}:
            raise ValueError("expected what was `made`, and its `clicks`")
        made, clicks = response["made"], response["clicks"]
        self.read(made)
        if type(clicks) is not int or not _directly(made)["clicks"] <= clicks <= MOST_CLICKS:
            raise ValueError("this answer cannot have taken that many clicks")
        return made, clicks


def _directly(made: Any) -> Json:
    """The response of someone who wastes no click. Even an empty answer takes one to give."""
    return {"made": made, "clicks": max(len(made), 1)}


def places_in(made: object, count: int) -> list[int]:
    if not isinstance(made, list) or not all(type(i) is int and 0 <= i < count for i in made):
        raise ValueError(f"expected a list of places, from 0 to {count - 1}")
    return made
