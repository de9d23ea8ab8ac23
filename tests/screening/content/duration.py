"""How long a form takes: the recordings' lengths, plus assumed times for thinking and answering."""

from collections.abc import Callable, Iterable
from math import inf
from pathlib import Path

from screening.content import mp3
from screening.content.items import Choice, Find, Item, Puzzle, Read, Round, Typed, Write
from screening.content.items.base import GAP_MS
from screening.content.items.write import SHOWN_MS
from screening.content.media import clip_file
from screening.content.structure import Content, Part

# Judgements of a middling examinee, not measurements.
SECONDS_TO_CHOOSE = 1.3
SECONDS_A_WORD_READ = 0.45
SECONDS_A_WORD_DECODED = 1.0
SECONDS_A_KEY = 0.6
SECONDS_A_CELL = 0.35
SECONDS_OF_FIXATION = 0.8
SECONDS_BETWEEN_ITEMS = 0.4
SECONDS_TO_GO_ON = 2.0

Listening = Callable[[Iterable[str]], float]


def minutes(content: Content, folder: Path, form: str) -> float:
    """The whole sitting, with instructions and practice, but without the breaks themselves."""
    listening, wording = _listening(folder), content.wording
    frame = [wording.welcome, wording.sound_check, wording.end]
    seconds = listening(frame + [wording.pause] * len(content.breaks_after))
    seconds += _items(content.sound_check[:2], listening)
    for part in _parts(content):
        if items := part.items_in(form):
            messages = [part.instructions, *[wording.start] * bool(part.practice)]
            seconds += listening(wording.cheers[:1])
            seconds += listening(messages + [wording.practice_right] * len(part.practice))
            seconds += len(messages) * SECONDS_TO_GO_ON + _items(part.practice, listening)
            seconds += _scored(part, items, listening)
    return seconds / 60


def sample_minutes(content: Content, folder: Path) -> float:
    listening = _listening(folder)
    seconds = listening([content.wording.sample_welcome, content.wording.sample_end])
    for part in _parts(content):
        if part.sample:
            seconds += listening([part.instructions]) + SECONDS_TO_GO_ON
            seconds += _scored(part, part.sample, listening)
    return seconds / 60


def _parts(content: Content) -> list[Part]:
    return [part for section in content.sections for part in section.parts]


def _listening(folder: Path) -> Listening:
    return lambda clips: sum(
        mp3.seconds((folder / clip_file(words)).read_bytes()) + GAP_MS / 1000 for words in clips
    )


def _scored(part: Part, items: tuple[Item, ...], listening: Listening) -> float:
    seconds = _items(items, listening, part.item_seconds)
    return min(seconds, part.part_seconds or seconds)


def _items(items: tuple[Item, ...], listening: Listening, longest: float = inf) -> float:
    passages = {item.passage for item in items if isinstance(item, Choice) and item.passage}
    seconds = sum(len(passage.split()) for passage in passages) * SECONDS_A_WORD_READ
    for item in items:
        paced = isinstance(item, Typed) and item.every_ms
        seconds += len(item.speech()) * paced / 1000 if paced else listening(item.speech())
        seconds += min(_answering(item), longest) + SECONDS_BETWEEN_ITEMS
    return seconds


def _answering(item: Item) -> float:
    if isinstance(item, Round):
        return item.taps * SECONDS_TO_CHOOSE
    if isinstance(item, Puzzle):
        looking = SHOWN_MS / 1000 if isinstance(item, Write) and item.show else 0
        return looking + 2 * SECONDS_TO_CHOOSE + len(item.solution()) * SECONDS_A_KEY
    if isinstance(item, Read):
        words = " ".join([item.text, item.ask, *item.options]).split()
        return SECONDS_OF_FIXATION + 2 * SECONDS_TO_CHOOSE + len(words) * SECONDS_A_WORD_READ
    if isinstance(item, Find):
        return SECONDS_TO_CHOOSE + len(item.cells) * SECONDS_A_CELL
    if isinstance(item, Typed):
        return SECONDS_TO_CHOOSE + len(item.answers[0]) * SECONDS_A_KEY
    seconds = SECONDS_TO_CHOOSE + len((item.text or "").split()) * SECONDS_A_WORD_READ
    if item.options_are == "written":
        pace = SECONDS_A_WORD_READ if item.text else SECONDS_A_WORD_DECODED
        seconds += len(" ".join(item.options).split()) * pace
    return seconds + (SECONDS_OF_FIXATION + item.flash.ms / 1000 if item.flash else 0)
