from collections.abc import Iterator, Sequence
from typing import Annotated, Protocol, TypeVar

from msgspec import Meta

from screening.content.exercises import Counts
from screening.content.fields import Strict
from screening.content.media import Json

T = TypeVar("T")

# The silence between one clip of an item and the next.
GAP_MS = 400


class Chance(Protocol):
    """Either `random.Random` or NumPy's `Generator`."""

    def random(self) -> float: ...


def pick(rng: Chance, among: Sequence[T]) -> T:
    return among[int(rng.random() * len(among))]


class BaseItem(Strict, frozen=True, kw_only=True, tag_field="type"):
    """What all items have. Scored items need `forms` and `difficulty`; practice, `feedback`."""

    id: Annotated[str, Meta(pattern=r"^[a-z0-9]{1,12}\Z")]
    forms: tuple[str, ...] = ()
    difficulty: Annotated[float, Meta(ge=0, le=1)] | None = None
    feedback: str = ""

    def shown(self) -> Json:
        """What the browser gets: enough to present the item, and no key."""
        raise NotImplementedError

    def mark(self, response: object) -> float:
        """The score, from 0 to 1. Raises `ValueError` for a response of the wrong shape."""
        raise NotImplementedError

    def counts(self, response: object) -> Counts:
        """The clicks, hits and misses in a response, for a type that a game can use."""
        raise NotImplementedError

    def describe(self, response: object) -> str:
        """What the examinee answered, for a rater."""
        raise NotImplementedError

    def question(self) -> str:
        """What was asked, for a rater."""
        raise NotImplementedError

    def key(self) -> str:
        """The right answer, for a rater."""
        return self.describe(self.right_response())

    def right_response(self) -> object:
        raise NotImplementedError

    def wrong_response(self, rng: Chance) -> object:
        """A well-formed response that scores below 1."""
        raise NotImplementedError

    def speech(self) -> tuple[str, ...]:
        """The words of each clip that presenting the item plays, in order."""
        return ()

    def symbols(self) -> tuple[str, ...]:
        return ()

    def faults(self) -> Iterator[str]:
        """What makes the item unanswerable or unfair."""
        raise NotImplementedError
