"""The colour task's two rounds, and the checks that its passages are alike."""

import re
from collections.abc import Callable, Iterator
from statistics import fmean

from screening.content.items import Read
from screening.content.structure import Content

FIRST, CONFIRM = "first", "confirm"
PASSAGES = {FIRST: 13, CONFIRM: 12}
# How far a passage may stray from the mean of its form.
TOLERANCE = 0.12
MATCHED: dict[str, Callable[[str], float]] = {
    "length": len,
    "number of words": lambda text: len(text.split()),
    "mean word length": lambda text: len(re.findall(r"\w", text)) / len(text.split()),
    "number of sentences": lambda text: len(re.findall(r"[.!?]+", text)),
}


def colour_faults(content: Content) -> Iterator[str]:
    if content.order != tuple(PASSAGES) or any(len(each.parts) > 1 for each in content.sections):
        yield f'test.toml: a colour task has the sections "{FIRST}" and "{CONFIRM}", of a part each'
        return
    if not content.sections[0].parts[0].practice:
        yield f"{FIRST}.toml: there is no practice item"
    for section in content.sections:
        (part,), needed = section.parts, PASSAGES[section.name]
        if part.part_seconds or not part.timed:
            yield f"{section.name}.toml: the part must be `timed`, and have no `part_seconds`"
        for form in content.forms:
            if (count := len(part.items_in(form.name))) != needed:
                yield f'{section.name}.toml: "{form.name}" has {count} passages, and needs {needed}'
    for form in content.forms:
        yield from _matching_faults(content, form.name)


def _matching_faults(content: Content, form: str) -> Iterator[str]:
    texts = {
        name.replace(".", ".toml, item "): item.text
        for name, item in content.columns(form).items()
        if isinstance(item, Read)
    }
    first_with: dict[str, str] = {}
    for where, text in texts.items():
        if first_with.setdefault(text, where) != where:
            yield f"{where}: its passage has been read before"
    for quality, measure in MATCHED.items() if texts else ():
        usual = fmean(map(measure, texts.values()))
        for where, text in texts.items():
            if abs((own := measure(text)) - usual) > TOLERANCE * usual:
                yield f'{where}: its {quality} is {own:.3g}, and the mean in "{form}" {usual:.3g}'
