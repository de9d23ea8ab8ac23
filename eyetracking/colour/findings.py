"""What a colour sitting found, in figures and in words."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from eyetracking import consent
from eyetracking.colour.rounds import Passage, Rounds
from eyetracking.engine.colour.decision import FEWEST_OF_EACH, STANDARD_WORD, Comparison, decide
from eyetracking.engine.colour.palette import COLOURS, Colour
from eyetracking.models import RecordedTrial, Recording
from records.consent.checks import consenting
from screening.models import Sitting

SPEED = "speed"
MEASURES = {
    SPEED: "Reading speed",
    "score_1_60hz": "Score 1 at 60 Hz",
    "score_2_60hz": "Score 2 at 60 Hz",
    "score_1_30hz": "Score 1 at 30 Hz",
    "score_2_30hz": "Score 2 at 30 Hz",
}
COMFORT = "A colour is a comfort setting, not a treatment, and says nothing about dyslexia."


@dataclass(frozen=True)
class Conclusion:
    advised: Colour | None
    title: str
    found: str
    comparison: Comparison | None = None


def conclusion_of(rounds: Rounds) -> Conclusion:
    unclear = "No conclusion"
    if rounds.best is None:
        ended = not all(each.answer for each in rounds.first)
        why = "The task ended early" if ended else "Too few passages were read and understood"
        return Conclusion(None, unclear, f"{why}, so the colours could not be compared.")
    best, decision = COLOURS[rounds.best], decide([each.reading for each in rounds.confirming])
    compared = decision.comparison
    if compared is None:
        found = (
            f"Too few fresh passages were read and understood to compare {best.phrase} with white. "
            f"At least {FEWEST_OF_EACH} of each are needed."
        )
        return Conclusion(None, unclear, found)
    if decision.verdict == "helps":
        found = (
            f"On fresh passages, reading was faster with {best.phrase} than on white, by about "
            f"{compared.gain:.0%}. The everyday gain may be smaller."
        )
        return Conclusion(best, f"{best.phrase.capitalize()} is worth trying", found, compared)
    found = (
        f"Reading was faster with {best.phrase} than on white, but less was understood."
        if decision.verdict == "less_understood"
        else f"The fastest colour at first was {best.phrase}, but on fresh passages it was not "
        "clearly faster than white. The task can miss a small benefit."
    )
    return Conclusion(None, "No colour is advised", found, compared)


def gaze_of(sittings: Iterable[Sitting]) -> dict[UUID, dict[str, dict[str, int]]]:
    """Each passage's scores, by sitting, from checked recordings of those who still consent."""
    recordings = Recording.objects.filter(
        *map(consenting, consent.PURPOSES),
        colour_sitting__in=[sitting.pk for sitting in sittings],
        state=Recording.State.COLOUR,
    )
    trials = RecordedTrial.objects.filter(recording__in=recordings).order_by("created_at")
    found: dict[UUID, dict[str, dict[str, int]]] = defaultdict(dict)
    for sitting, name, quality in trials.values_list(
        "recording__colour_sitting", "name", "quality"
    ):
        if "scores" in quality:
            found[sitting][name] = quality["scores"]
    return found


def values_of(passage: Passage, gaze: dict[str, dict[str, int]]) -> dict[str, float]:
    """Its speed, and its scores for each 100 standard words, as far as they were measured."""
    hundreds = passage.reading.characters / STANDARD_WORD / 100
    scores = {name: total / hundreds for name, total in gaze.get(passage.name, {}).items()}
    return scores | ({SPEED: passage.reading.speed} if passage.reading.speed else {})


def by_colour(rounds: Rounds, gaze: dict[str, dict[str, int]], measure: str) -> dict[str, float]:
    """One measure of the first round's passages that count."""
    counted = {
        each.reading.colour: values_of(each, gaze) for each in rounds.first if not each.reason
    }
    return {colour: values[measure] for colour, values in counted.items() if measure in values}
