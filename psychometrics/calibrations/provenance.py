"""Where a model came from and what it may score. It travels in the model file."""

from importlib.metadata import version
from typing import Annotated, Any, Literal

import msgspec

from psychometrics.engine.stored import read_as

Words = Annotated[str, msgspec.Meta(max_length=300, pattern=r"^[^\x00]*$")]


class Provenance(msgspec.Struct, frozen=True):
    test: Words = ""
    language: Words = ""
    device: Words = ""
    items: tuple[Words, ...] = ()
    youngest: float | None = None
    oldest: float | None = None
    people: Literal["real", "simulated", "not_stated"] = "not_stated"
    ratings: Literal["experts", "simulated", "derived", "not_stated"] = "not_stated"
    ratings_note: Words = ""
    organisation: Words = ""
    settings: dict[str, Any] = {}
    code_version: Words = msgspec.field(default_factory=lambda: version("lexiscope"))

    @classmethod
    def read(cls, stored: dict[str, Any]) -> "Provenance":
        return read_as(cls, stored, "description of itself")

    def stored(self) -> dict[str, Any]:
        as_json: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self))
        return as_json

    def with_changes(self, **changes: Any) -> "Provenance":
        return msgspec.structs.replace(self, **changes)

    @property
    def ages(self) -> str:
        if self.youngest is None:
            return "not known"
        if self.oldest is None:
            return f"{int(self.youngest)} and over"
        return f"{int(self.youngest)} to {int(self.oldest)}"

    @property
    def people_name(self) -> str:
        return "simulated people" if self.people == "simulated" else "people"

    @property
    def ratings_name(self) -> str:
        """What the ratings are, in words that claim no more than is known."""
        return {
            "experts": "experts' ratings",
            "simulated": "simulated ratings",
            "derived": f"stand-in ratings ({self.ratings_note}; not experts' judgements)",
            "not_stated": "ratings of unstated origin",
        }[self.ratings]
