"""A sitting's two rounds: their plan, which the player follows, and what was read in them."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from eyetracking.engine.colour import plan
from eyetracking.engine.colour.decision import Reading, candidate, reasons
from eyetracking.engine.colour.palette import COLOURS, WHITE, Colour
from screening.content import Content, Read
from screening.content.media import Json
from screening.content.passages import CONFIRM, FIRST
from screening.models import Sitting
from screening.player.conductors import Course
from screening.player.sittings import Malformed, answers_of
from screening.sittings.models import Answer
from screening.versions.publishing import package_of

# A preview keeps no answers, so no colour is the best.
STAND_IN = "yellow_background"


@dataclass(frozen=True)
class Passage:
    """One passage as it was given. With a `reason` it does not count."""

    name: str
    item: Read
    answer: Answer | None
    reading: Reading
    reason: str

    @property
    def colour(self) -> Colour:
        return COLOURS[self.reading.colour]

    @property
    def showing(self) -> dict[str, Any] | None:
        """When and where it was on the screen, unless it was interrupted."""
        return self.answer.response.get("showing") if self.answer and self.answer.seconds else None


@dataclass(frozen=True)
class Rounds:
    """Each in the order given. Without a `best` colour there is no confirming round."""

    first: list[Passage]
    best: str | None = None
    confirming: tuple[Passage, ...] = ()

    @property
    def passages(self) -> list[Passage]:
        return [*self.first, *self.confirming]


def rounds_of(sitting: Sitting) -> Rounds:
    content = package_of(sitting.test_id).content
    kept = answers_of(sitting)
    # The colour that was really repeated stands, whatever a later rule would have picked.
    answered = (a for n, a in kept.items() if n.startswith(f"{CONFIRM}.") and a.response)
    repeated = next((a.response["colour"] for a in answered if a.response["colour"] != WHITE), None)
    return _rounds(content, sitting.form, str(sitting.pk), kept, repeated)


def _rounds(
    content: Content, form: str, seed: str, kept: dict[str, Answer], best: str | None = None
) -> Rounds:
    items = {name: item for name, item in content.columns(form).items() if isinstance(item, Read)}
    names = {each: [n for n in items if n.startswith(f"{each}.")] for each in (FIRST, CONFIRM)}

    def passages(colours: dict[str, str]) -> list[Passage]:
        readings = [_reading(colour, items[n], kept.get(n)) for n, colour in colours.items()]
        rows = zip(colours, readings, reasons(readings), strict=True)
        return [Passage(n, items[n], kept.get(n), reading, why) for n, reading, why in rows]

    first = passages(plan.first_round(names[FIRST], seed))
    if best is None and all(each.answer for each in first):
        best = candidate([each.reading for each in first])
    if best is None:
        return Rounds(first)
    return Rounds(first, best, tuple(passages(plan.confirming_round(names[CONFIRM], best, seed))))


def _reading(colour: str, item: Read, answer: Answer | None) -> Reading:
    if answer is None:
        return Reading(colour, len(item.text))
    if answer.outcome != "answered":
        return Reading(colour, len(item.text), None, "timed_out")
    return Reading(colour, len(item.text), answer.seconds, "right" if answer.score else "wrong")


class ColourConductor:
    def arranged(self, shown: Json, seed: str) -> Json:
        plans: dict[str, Callable[[list[str]], dict[str, str]]] = {
            FIRST: lambda ids: plan.first_round(ids, seed),
            CONFIRM: lambda ids: plan.confirming_round(ids, STAND_IN, seed),
        }
        test = deepcopy(shown)
        for section in test["sections"]:
            (part,) = section["parts"]
            items = {item["id"]: item for item in part["items"]}
            section["cued"] = cued = section["name"] == CONFIRM
            part["items"] = [
                items[each] | _shown(colour) | {"cued": cued and colour != WHITE}
                for each, colour in plans[section["name"]](list(items)).items()
            ]
        return test

    def course(self, content: Content, form: str, seed: str, kept: dict[str, Answer]) -> Course:
        rounds = _rounds(content, form, seed, kept)
        colours = {each.name: each.reading.colour for each in rounds.passages}
        for name, answer in kept.items():
            if name not in colours:
                raise Malformed(f"{name}: the confirming round has not begun.")
            if answer.outcome == "answered" and answer.response.get("colour") != colours[name]:
                raise Malformed(f"{name}: it was shown in another colour than the plan's.")
        return Course(frozenset(colours), _shown(rounds.best) if rounds.best else None)


def _shown(name: str) -> Json:
    return {"colour": {"name": name, "ink": COLOURS[name].ink, "paper": COLOURS[name].paper}}
