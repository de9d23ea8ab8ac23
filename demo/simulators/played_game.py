"""A simulated child playing the game. Its speeds and error rates are guesses, not measurements."""

from collections.abc import Iterator

import numpy as np

from demo.simulators.played_battery import Delivery
from screening.content import Content, Item, Part, Round

# A typical eleven-year-old's seconds for one tap of a round, and for any other item.
SECONDS_A_TAP, SECONDS_AN_ITEM = 2.4, 5.0
TYPICAL_AGE, YEARS_A_DEVIATION = 11, 3
QUICKEST_SECONDS = 0.7


def play(
    content: Content, *, age: float, ability: float, seed: int, form: str = ""
) -> list[Delivery]:
    """All that the player would send, for `Delivered(**each)`.

    `ability` is in standard deviations among children of that age: -2 is a very weak reader.
    """
    chosen = content.form_for(age, form)
    if chosen is None:
        raise ValueError(f"The game has no such form for the age of {age}.")
    rng = np.random.default_rng(seed)
    level = ability + (age - TYPICAL_AGE) / YEARS_A_DEVIATION
    return [
        delivery
        for section in content.sections
        for part in section.parts
        for delivery in _Child(level + rng.normal(0, 0.6), rng).play(
            section.name, part, chosen.name
        )
    ]


class _Child:
    def __init__(self, level: float, rng: np.random.Generator) -> None:
        self.level, self.rng = level, rng

    def play(self, exercise: str, part: Part, form: str) -> Iterator[Delivery]:
        left = part.part_seconds or np.inf
        for item in part.items_in(form):
            seconds, answer = self._answer(item, part.item_seconds)
            if seconds > left:
                seconds, answer = left, {"outcome": "not_reached"}
            left -= seconds
            yield {"item": f"{exercise}.{item.id}", "spent_ms": round(1000 * seconds), **answer}

    def _answer(self, item: Item, limit: float) -> tuple[float, Delivery]:
        if isinstance(item, Round):
            taps = [
                item.board(turn)[1] if self._is_right() else item.wrong_tap(turn, self.rng)
                for turn in range(min(int(limit / self._seconds(SECONDS_A_TAP)), item.taps))
            ]
            return limit, {"outcome": "answered", "response": taps}
        seconds = self._seconds(SECONDS_AN_ITEM)
        if seconds > limit:
            return limit, {"outcome": "timed_out"}
        response = item.right_response() if self._is_right() else item.wrong_response(self.rng)
        return seconds, {"outcome": "answered", "response": response, "ms": round(1000 * seconds)}

    def _is_right(self) -> bool:
        return bool(self.rng.logistic() < 1.8 + 0.7 * self.level)

    def _seconds(self, typical: float) -> float:
        return max(typical * self.rng.lognormal(-0.22 * self.level, 0.2), QUICKEST_SECONDS)
