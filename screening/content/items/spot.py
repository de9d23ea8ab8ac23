import re
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from screening.content.fields import Tile, Words
from screening.content.items.puzzles import Puzzle, places_in
from screening.content.media import Json

_MARKED = re.compile(r"([^\[\]]*)\[([^\[\]\s]+)\]([^\[\]]*)")


class Spot(Puzzle, frozen=True, kw_only=True, tag="spot"):
    """Tap a word's wrong letter, or a sentence's wrong word, which `text` has in square brackets.

    `fixed` belongs in its place. With `options`, the examinee then picks that too.
    """

    text: Words
    fixed: str = ""
    options: Annotated[tuple[Tile, ...], Meta(max_length=6)] = ()

    def __post_init__(self) -> None:
        marked = _MARKED.fullmatch(self.text)
        if not marked or len(self.pieces) < 2 or (" " not in self.text and len(marked[2]) > 1):
            raise ValueError("put square brackets round one letter of a word, or one word")
        if self.options and self.fixed not in self.options:
            raise ValueError(f'`fixed` is "{self.fixed}", which is not one of the options')

    @property
    def pieces(self) -> list[str]:
        bare = re.sub(r"[\[\]]", "", self.text)
        return bare.split() if " " in bare else list(bare)

    def shown(self) -> Json:
        return {"type": "spot", "id": self.id, "pieces": self.pieces, "options": list(self.options)}

    def solution(self) -> list[int]:
        before = self.text.partition("[")[0]
        place = len(f"{before}[".split()) - 1 if " " in self.text else len(before)
        return [place, self.options.index(self.fixed)] if self.options else [place]

    def slips(self) -> list[list[int]]:
        return [[place, *self.solution()[1:]] for place in range(len(self.pieces))]

    def read(self, made: object) -> tuple[str, bool]:
        limits = [len(self.pieces), len(self.options)][: len(self.solution())]
        chosen = places_in(made, max(limits))
        if len(chosen) != len(limits) or any(map(int.__ge__, chosen, limits)):
            raise ValueError("expected the place of a piece, then that of any option")
        if " " in self.text and not self.options:
            return self.pieces[chosen[0]], chosen == self.solution()
        # By its result, since removing either of a doubled letter is right.
        return self._result(chosen), self._result(chosen) == self._result(self.solution())

    def question(self) -> str:
        text = self._joined(self.pieces)
        return f"{text} ({', '.join(self.options)})" if self.options else text

    def key(self) -> str:
        wrong = super().key()
        return f"{wrong} (for {self.fixed})" if self.fixed and not self.options else wrong

    def faults(self) -> Iterator[str]:
        if len(set(self.options)) < len(self.options):
            yield "two options are the same"
        if f"[{self.fixed}]" in self.text:
            yield "`fixed` changes nothing"

    def _result(self, chosen: list[int]) -> str:
        pieces = self.pieces
        pieces[chosen[0]] = self.options[chosen[1]] if self.options else ""
        return self._joined(pieces)

    def _joined(self, pieces: list[str]) -> str:
        return (" " if " " in self.text else "").join(pieces)
