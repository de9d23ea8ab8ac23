"""What a program can tell about whether a test is fit to be given."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from pathlib import Path

from msgspec import structs

from screening.content import mp3
from screening.content.exercises import EXERCISES
from screening.content.items import Choice, Item, Puzzle, Read, Round, Typed
from screening.content.loading import OUTLINE
from screening.content.media import clip_file
from screening.content.passages import colour_faults
from screening.content.pictures import picture_fault
from screening.content.structure import Content, Part, Section

# With fewer items than this, an uneven spread of answers says little.
FEWEST_TO_BALANCE = 8
# How far one position's share of the answers may exceed an even share.
LARGEST_EXCESS = 0.2
LONGEST_RUN = 4


def faults(content: Content, folder: Path) -> list[str]:
    """Every fault, each naming its file. A test is given only if there are none."""
    found = [f"{OUTLINE}: {fault}" for fault in _outline_faults(content)]
    forms = [form.name for form in content.forms]
    for section in content.sections:
        found += [f"{section.name}.toml, {fault}" for fault in _section_faults(section, forms)]
    own = {"battery": _grading_faults, "game": _game_faults, "colour": colour_faults}
    found += [*own[content.test](content), *_type_faults(content)]
    found += _media_faults(content, folder)
    return [fault if fault.endswith('."') else f"{fault}." for fault in found]


def _outline_faults(content: Content) -> Iterator[str]:
    for name in _repeated(content.order):
        yield f'the section "{name}" is in the order twice'
    for name in content.breaks_after:
        if name not in content.order[:-1]:
            yield f'a break follows "{name}", which is not a section before the last'
    if not content.sound_check:
        yield "there is no sound check"
    for item in content.sound_check:
        if not item.say:
            yield f"the sound check's item {item.id} has nothing to hear"
        yield from (f"in the sound check's item {item.id}, {fault}" for fault in item.faults())
    yield from _form_faults(content)


def _form_faults(content: Content) -> Iterator[str]:
    for name in _repeated(form.name for form in content.forms):
        yield f'two forms are called "{name}"'
    for form in content.forms:
        if not form.covers(form.from_age):
            yield f'the form "{form.name}" ends at a lower age than it starts'
        if not content.columns(form.name):
            yield f'the form "{form.name}" has no items'
    by_age = [form for form in content.forms if form.by_age]
    for younger, older in pairwise(sorted(by_age, key=lambda form: form.from_age)):
        if younger.to_age is not None and older.from_age > younger.to_age + 1:
            yield f"no form covers age {younger.to_age + 1}"


def _section_faults(section: Section, forms: list[str]) -> Iterator[str]:
    items = [item for part in section.parts for item in part.all_items]
    for name in _repeated(item.id for item in items):
        yield f"item {name}: two items have this id"
    first_with: dict[object, str] = {}
    for item in items:
        yield from (f"item {item.id}: {fault}" for fault in item.faults())
        if (first := first_with.setdefault(_substance(item), item.id)) != item.id:
            yield f"item {item.id}: it repeats item {first}"
    for number, part in enumerate(section.parts, 1):
        yield from _role_faults(part, forms)
        for form in forms:
            for fault in _balance_faults(part.items_in(form)):
                yield f'part {number}: in the form "{form}", {fault}'


def _type_faults(content: Content) -> Iterator[str]:
    for name, item in content.columns().items():
        if isinstance(item, Read) != (content.test == "colour"):
            where = name.replace(".", ".toml, item ")
            yield f"{where}: a colour task has only `read` items, and no other test has any"


def _grading_faults(content: Content) -> Iterator[str]:
    for section in content.sections:
        for number, part in enumerate(section.parts, 1):
            if not part.practice:
                yield f"{section.name}.toml, part {number}: there is no practice item"
        for item in section.items:
            if item.difficulty is None:
                yield f"{section.name}.toml, item {item.id}: a scored item needs a `difficulty`"


def _game_faults(content: Content) -> Iterator[str]:
    """Like exercises share a practice, but no form may meet a type of item without one."""
    practised: set[tuple[str, type]] = set()
    for section in content.sections:
        file = f"{section.name}.toml"
        if section.name not in (exercise.name for exercise in EXERCISES):
            yield f"{file}: a game's sections are named e01 to e32"
        for part in section.parts:
            for item in part.items:
                if not isinstance(item, Choice | Round | Puzzle):
                    yield f"{file}, item {item.id}: a game cannot count clicks in this type of item"
                met = {(form, type(item)) for form in item.forms}
                if not part.practice and not met <= practised:
                    yield f"{file}, item {item.id}: no practice comes before this type of item"
                practised |= met


def _substance(item: Item) -> object:
    """The item without its labels, and whatever the order of its options."""
    fields = structs.asdict(item) | {"id": "", "forms": (), "difficulty": None, "feedback": ""}
    if isinstance(item, Choice):
        fields["options"] = frozenset(item.options)
    return tuple(fields.items())


def _role_faults(part: Part, forms: list[str]) -> Iterator[str]:
    for item in part.practice:
        if not item.feedback.strip():
            yield f"item {item.id}: a practice item needs `feedback`"
    for item in part.items:
        if not item.forms:
            yield f"item {item.id}: it is in no form"
        for form in item.forms:
            if form not in forms:
                yield f'item {item.id}: there is no form "{form}"'


def _balance_faults(items: Iterable[Item]) -> Iterator[str]:
    """Tapping one place again and again must earn no more than chance."""
    choices = [item for item in items if isinstance(item, Choice | Read)]
    places = [item.options.index(item.answer) + 1 for item in choices]
    for place, run in groupby(places):
        if (length := len(list(run))) > LONGEST_RUN:
            yield f"option {place} is the answer {length} times running"
    if len(choices) >= FEWEST_TO_BALANCE:
        place, count = Counter(places).most_common(1)[0]
        even = sum(1 / len(item.options) for item in choices)
        if count - even > LARGEST_EXCESS * len(choices):
            yield f"option {place} is the answer to {count} of {len(choices)} items"


def _media_faults(content: Content, folder: Path) -> Iterator[str]:
    slots = {
        clip_file(words): item.every_ms
        for section in content.sections
        for part in section.parts
        for item in part.all_items
        if isinstance(item, Typed) and item.every_ms
        for words in item.say
    }
    speech = content.speech()
    for words in dict.fromkeys(content.said()):
        other = speech[file := clip_file(words)]
        if _as_spoken(words) != _as_spoken(other):
            yield f'{file}: "{words}" and "{other}" would share this recording. Reword one'
    for file, words in speech.items():
        if (data := _read(folder / file)) is None:
            yield f'{file}: the recording is missing. It should say "{words}"'
        elif not (seconds := mp3.seconds(data)):
            yield f"{file}: this is not an MP3 recording"
        elif file in slots and seconds * 1000 > slots[file]:
            yield f"{file}: it lasts {seconds:.1f} s, but the next clip starts at {slots[file]} ms"
    for file in content.pictures():
        if (data := _read(folder / file)) is None:
            yield f"{file}: the picture is missing"
        elif fault := picture_fault(data):
            yield f"{file}: {fault}"


def _as_spoken(words: str) -> list[str]:
    """A file's name has no apostrophes, but "we'll" is not "well"."""
    return re.findall(r"\w+(?:'\w+)*", words.lower().replace("\u2019", "'"))


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]
