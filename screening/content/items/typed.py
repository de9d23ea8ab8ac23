import unicodedata
from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta

from screening.content.fields import Words
from screening.content.items.base import GAP_MS, BaseItem, Chance, pick
from screening.content.media import Json, shown_clip

# The same for every item, since a limit that fitted the answer would tell its length.
LONGEST_RESPONSE = 40


class Typed(BaseItem, frozen=True, kw_only=True, tag="typed"):
    """Type what was heard. The response is the text; case and spaces do not count."""

    say: Annotated[tuple[Words, ...], Meta(min_length=1)]
    every_ms: Annotated[int, Meta(ge=300, le=5000)] | None = None
    keys: Literal["digits", "letters"]
    answers: Annotated[tuple[Words, ...], Meta(min_length=1)]

    def shown(self) -> Json:
        return {
            "type": "typed",
            "id": self.id,
            "audio": [shown_clip(words) for words in self.say],
            "gap_ms": GAP_MS,
            "every_ms": self.every_ms,
            "keys": self.keys,
            "max_length": LONGEST_RESPONSE,
        }

    def mark(self, response: object) -> float:
        return float(plain(typed_text(response)) in map(plain, self.answers))

    def describe(self, response: object) -> str:
        return typed_text(response).strip() or "(nothing typed)"

    def question(self) -> str:
        return " ".join(self.say) if self.every_ms else " / ".join(dict.fromkeys(self.say))

    def right_response(self) -> str:
        return self.answers[0]

    def wrong_response(self, rng: Chance) -> str:
        """The answer with one character left out or doubled, or with two neighbours swapped."""
        right = plain(self.answers[0])
        slips = [""] if len(right) == 1 else []
        for i in range(1, len(right)):
            slips.append(right[:i] + right[i + 1 :])
            slips.append(right[:i] + right[i] + right[i:])
            slips.append(right[: i - 1] + right[i] + right[i - 1] + right[i + 1 :])
        wrong = [slip for slip in slips if len(slip) <= LONGEST_RESPONSE and not self.mark(slip)]
        return pick(rng, wrong or [""])

    def speech(self) -> tuple[str, ...]:
        return self.say

    def faults(self) -> Iterator[str]:
        typable = str.isdecimal if self.keys == "digits" else str.isalpha
        for answer in self.answers:
            if not typable(plain(answer)):
                yield f'the answer "{answer}" cannot be typed with {self.keys} alone'
            if len(answer) > LONGEST_RESPONSE:
                yield f"an answer is longer than {LONGEST_RESPONSE} characters"


def typed_text(response: object) -> str:
    if not isinstance(response, str) or len(response) > LONGEST_RESPONSE:
        raise ValueError(f"expected text of up to {LONGEST_RESPONSE} characters")
    # PostgreSQL cannot store a null character, nor UTF-8 half a surrogate pair.
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in response):
        raise ValueError("expected text without control characters")
    return response


def plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
