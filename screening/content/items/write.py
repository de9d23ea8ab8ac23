from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from screening.content.fields import Tile, Words
from screening.content.items.base import GAP_MS
from screening.content.items.puzzles import Puzzle
from screening.content.items.typed import LONGEST_RESPONSE, plain, typed_text
from screening.content.media import Json, shown_clip

SHOWN_MS = 3000


class Write(Puzzle, frozen=True, kw_only=True, tag="write"):
    """Type what was said, or what was on show for three seconds. Each key is a click."""

    say: Words | None = None
    show: Tile | None = None
    answers: Annotated[tuple[Tile, ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if (self.say is None) == (self.show is None):
            raise ValueError("give either `say` or `show`")

    def shown(self) -> Json:
        return {
            "type": "write",
            "id": self.id,
            "audio": [shown_clip(words) for words in self.speech()],
            "gap_ms": GAP_MS,
            "show": self.show and {"letters": list(self.show), "ms": SHOWN_MS},
            "keys": "letters",
            "max_length": LONGEST_RESPONSE,
        }

    def solution(self) -> str:
        return plain(self.answers[0])

    def slips(self) -> list[str]:
        right = self.solution()
        return [right[:place] + right[place + 1 :] for place in range(len(right))]

    def read(self, made: object) -> tuple[str, bool]:
        text = typed_text(made)
        return text.strip() or "(nothing typed)", plain(text) in map(plain, self.answers)

    def question(self) -> str:
        return self.say or f"{self.show}, for {SHOWN_MS // 1000} seconds"

    def key(self) -> str:
        return " or ".join(self.answers)

    def speech(self) -> tuple[str, ...]:
        return (self.say,) if self.say else ()

    def faults(self) -> Iterator[str]:
        if not all(answer.isalpha() for answer in self.answers):
            yield "an answer cannot be typed with letters alone"
        if self.show and not self.read(self.show)[1]:
            yield "what is shown is not an answer"
