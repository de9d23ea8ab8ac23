"""The game's rounds: board after board, one tap each, for as long as the item's time lasts."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from screening.content.exercises import Counts
from screening.content.fields import Tile, Words
from screening.content.items.base import BaseItem, Chance, pick
from screening.content.media import Json, shown_clip

MOST_TAPS = 200


class Round(BaseItem, frozen=True, kw_only=True):
    """The boards come in turn, again and again, each time shuffled by the browser.

    The response lists the cell that was tapped on each, by its place before the shuffle.
    """

    taps: Annotated[int, Meta(ge=1, le=MOST_TAPS)] = MOST_TAPS  # fewer end a practice round

    def board(self, turn: int) -> tuple[list[str], int]:
        """The cells of this turn's board, and the place of the right one."""
        raise NotImplementedError

    def _shown(self, boards: int, columns: int) -> Json:
        return {
            "type": "round",
            "id": self.id,
            "audio": [shown_clip(words) for words in self.speech()],
            "boards": [self.board(turn)[0] for turn in range(boards)],
            "columns": columns,
            "taps": self.taps,
        }

    def counts(self, response: object) -> Counts:
        tapped = self._tapped(response)
        hits = sum(place == self.board(turn)[1] for turn, place in enumerate(tapped))
        return Counts(len(tapped), hits, len(tapped) - hits)

    def mark(self, response: object) -> float:
        return self.counts(response).accuracy

    def describe(self, response: object) -> str:
        tapped = enumerate(self._tapped(response))
        return ", ".join(self.board(turn)[0][place] for turn, place in tapped) or "(no tap)"

    def right_response(self) -> list[int]:
        return [self.board(turn)[1] for turn in range(self.taps)]

    def wrong_response(self, rng: Chance) -> list[int]:
        return [self.wrong_tap(turn, rng) for turn in range(self.taps)]

    def wrong_tap(self, turn: int, rng: Chance) -> int:
        cells, right = self.board(turn)
        return pick(rng, [place for place in range(len(cells)) if place != right])

    def _tapped(self, response: object) -> list[int]:
        size = len(self.board(0)[0])
        if (
            not isinstance(response, list)
            or len(response) > self.taps
            or not all(type(place) is int and 0 <= place < size for place in response)
        ):
            raise ValueError(f"expected a list of up to {self.taps} cells, from 0 to {size - 1}")
        return response


class Whack(Round, frozen=True, kw_only=True, tag="whack"):
    """Hear something, and hit it among its look-alikes."""

    say: Words
    answer: Tile
    look_alikes: Annotated[tuple[Tile, ...], Meta(min_length=8, max_length=8)]

    def board(self, turn: int) -> tuple[list[str], int]:
        # In alphabetical order, so that the answer's place tells nothing.
        cells = sorted([self.answer, *self.look_alikes])
        return cells, cells.index(self.answer)

    def shown(self) -> Json:
        return self._shown(boards=1, columns=3)

    def question(self) -> str:
        return f"{self.answer} among {', '.join(self.look_alikes)}"

    def key(self) -> str:
        return self.answer

    def speech(self) -> tuple[str, ...]:
        return (self.say,)

    def faults(self) -> Iterator[str]:
        if self.answer.casefold() in map(str.casefold, self.look_alikes):
            yield "the answer is also among its look-alikes"
        if all(self.look_alikes.count(cell) > 1 for cell in self.look_alikes):
            yield "only the answer is there just once, so it can be found without listening"


class Odd(Round, frozen=True, kw_only=True, tag="odd"):
    """Find the one letter that differs. A pair is the letter that fills a board, then that one."""

    pairs: Annotated[tuple[tuple[Tile, Tile], ...], Meta(min_length=1, max_length=MOST_TAPS)]
    side: Annotated[int, Meta(ge=2, le=6)]

    def board(self, turn: int) -> tuple[list[str], int]:
        usual, odd = self.pairs[turn % len(self.pairs)]
        return [odd, *[usual] * (self.side**2 - 1)], 0

    def shown(self) -> Json:
        return self._shown(boards=len(self.pairs), columns=self.side)

    def question(self) -> str:
        boards = ", ".join(f"{odd} among {usual}" for usual, odd in self.pairs)
        return f"{self.side} by {self.side}: {boards}"

    def key(self) -> str:
        return ", ".join(odd for _, odd in self.pairs)

    def faults(self) -> Iterator[str]:
        if any(usual == odd for usual, odd in self.pairs):
            yield "a pair's two letters are the same"
