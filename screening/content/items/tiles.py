"""The puzzles that take taps or drags: ordering pieces, and splitting a sentence."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Annotated

from msgspec import Meta

from screening.content.fields import Tile
from screening.content.items.puzzles import Puzzle, places_in
from screening.content.media import Json

# More letters than this do not fit across a tablet that is held upright.
LONGEST_RUN_ON = 24


class Order(Puzzle, frozen=True, kw_only=True, tag="order"):
    """Put letters or syllables in order. What is made lists the pieces' places."""

    pieces: Annotated[tuple[Tile, ...], Meta(min_length=2, max_length=8)]
    answers: Annotated[tuple[Tile, ...], Meta(min_length=1, max_length=10)]

    def __post_init__(self) -> None:
        for answer in self.answers:
            if self._order_of(answer) is None:
                raise ValueError(f'the pieces do not make "{answer}"')

    def shown(self) -> Json:
        return {"type": "order", "id": self.id, "pieces": list(self.pieces)}

    def solution(self) -> list[int]:
        return self._order_of(self.answers[0]) or []

    def slips(self) -> list[list[int]]:
        right = self.solution()
        return [right[place:] + right[:place] for place in range(1, len(right))]

    def read(self, made: object) -> tuple[str, bool]:
        places = places_in(made, len(self.pieces))
        if sorted(places) != list(range(len(self.pieces))):
            raise ValueError("expected the place of every piece, once")
        word = "".join(self.pieces[place] for place in places)
        return word, word in self.answers

    def question(self) -> str:
        return " ".join(self.pieces)

    def faults(self) -> Iterator[str]:
        if "".join(self.pieces) in self.answers:
            yield "the pieces are already in order"

    def _order_of(self, word: str, used: tuple[int, ...] = ()) -> list[int] | None:
        """The places of the pieces that make a word, or what is left of it after `used`."""
        left = {piece: place for place, piece in enumerate(self.pieces) if place not in used}
        if not left:
            return None if word else list(used)
        orders = (
            self._order_of(word.removeprefix(piece), (*used, place))
            for piece, place in left.items()
            if word.startswith(piece)
        )
        return next(filter(None, orders), None)


class Split(Puzzle, frozen=True, kw_only=True, tag="split"):
    """Cut a run-on sentence into words. What is made lists the gaps that were cut, from 0."""

    answer: Annotated[str, Meta(pattern=r"^\S+( \S+)+\Z", max_length=100)]

    def shown(self) -> Json:
        return {"type": "split", "id": self.id, "letters": list(self.question())}

    def solution(self) -> list[int]:
        return [end - 1 for end in accumulate(map(len, self.answer.split()[:-1]))]

    def slips(self) -> list[list[int]]:
        return [sorted({*self.solution()} ^ {gap}) for gap in range(len(self.question()) - 1)]

    def read(self, made: object) -> tuple[str, bool]:
        letters = self.question()
        gaps = places_in(made, len(letters) - 1)
        if len(set(gaps)) < len(gaps):
            raise ValueError("expected each gap at most once")
        sentence = "".join(letter + " " * (gap in gaps) for gap, letter in enumerate(letters))
        return sentence, sentence == self.answer

    def question(self) -> str:
        return self.answer.replace(" ", "")

    def faults(self) -> Iterator[str]:
        if len(self.question()) > LONGEST_RUN_ON:
            yield f"it has over {LONGEST_RUN_ON} letters, which do not fit on a tablet"
