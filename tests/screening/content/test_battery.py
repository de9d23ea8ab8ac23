"""What a program can check about the built-in battery's items."""

import json
import random
import re
from collections import Counter
from itertools import pairwise
from typing import TypeVar

import pytest

from screening.content import Choice, Typed, built_in_folders, load
from tests.screening.content.duration import minutes, sample_minutes

T = TypeVar("T")

FOLDER = next(folder for folder in built_in_folders() if folder.name == "battery-en")
BATTERY = load(FOLDER)
FORMS = [form.name for form in BATTERY.forms]
SECTIONS = {section.name: section for section in BATTERY.sections}
PARTS = [part for section in BATTERY.sections for part in section.parts]
DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def items_of(name: str, kind: type[T]) -> list[T]:
    every: list[object] = [item for part in SECTIONS[name].parts for item in part.all_items]
    items = [item for item in every if isinstance(item, kind)]
    assert items
    return items


def test_the_size_of_the_battery() -> None:
    assert 310 <= len(BATTERY.columns()) <= 330
    assert sum(len(part.items) for part in PARTS if part.timed) > 250
    assert sum(file.stat().st_size for file in FOLDER.rglob("*.*")) < 6_000_000


@pytest.mark.parametrize("form", FORMS)
def test_a_form_has_three_quarters_of_the_items_and_takes_half_an_hour(form: str) -> None:
    assert 0.72 <= len(BATTERY.columns(form)) / len(BATTERY.columns()) <= 0.78
    assert 26 <= minutes(BATTERY, FOLDER, form) <= 34


def test_the_sample_takes_two_minutes() -> None:
    assert 1.5 <= sample_minutes(BATTERY, FOLDER) <= 2.5


def test_older_forms_are_harder_and_every_part_links_all_forms() -> None:
    for part in PARTS:
        young, middle, old = ([i.difficulty or 0 for i in part.items_in(form)] for form in FORMS)
        assert sum(young) < sum(middle) < sum(old)
        assert sum(set(item.forms) == set(FORMS) for item in part.items) >= 3


def test_every_item_can_be_got_right_and_wrong() -> None:
    rng = random.Random(0)
    for part in PARTS:
        for item in part.all_items:
            assert item.mark(item.right_response()) == 1
            assert all(item.mark(item.wrong_response(rng)) < 1 for _ in range(5))


@pytest.mark.parametrize("form", FORMS)
def test_answers_are_spread_evenly_over_positions(form: str) -> None:
    for part in PARTS:
        if choices := [item for item in part.items_in(form) if isinstance(item, Choice)]:
            counts = Counter(item.right_response() for item in choices)
            assert len(counts) == len(choices[0].options)
            assert max(counts.values()) - min(counts.values()) <= 3, part.instructions


@pytest.mark.parametrize("name", ["vocabulary", "passages", "nonwords"])
def test_choosing_the_longest_option_earns_little(name: str) -> None:
    items = [item for item in items_of(name, Choice) if item.options_are != "yes_no"]
    wins = sum(
        all(len(item.answer) > len(option) for option in item.options if option != item.answer)
        for item in items
    )
    assert wins <= sum(1 / len(item.options) for item in items)


def test_the_browser_is_told_of_exactly_the_files_in_the_folder() -> None:
    shown = json.dumps([BATTERY.shown_sample(), *map(BATTERY.shown, FORMS)])
    assert set(re.findall(r"[\w-]+\.(?:mp3|svg)", shown)) == set(BATTERY.media())
    files = {file.relative_to(FOLDER).as_posix() for file in FOLDER.glob("*/*")}
    assert files == set(BATTERY.media().values())


def test_no_dictated_word_is_ever_written() -> None:
    shown = json.dumps([BATTERY.shown_sample(), *map(BATTERY.shown, FORMS)]).lower()
    for item in SECTIONS["spelling"].items:
        assert not re.search(rf"\b{item.right_response()}", shown)


def test_a_dictated_word_is_said_alone_then_in_a_sentence_then_alone() -> None:
    for item in items_of("spelling", Typed):
        word, sentence, again = item.say
        assert (word,) == (again,) == item.answers
        assert word in re.findall(r"\w+", sentence.lower())


@pytest.mark.parametrize("name", ["sounds", "vocabulary"])
def test_listening_tasks_need_no_reading_and_ask_about_no_word_twice(name: str) -> None:
    items = items_of(name, Choice)
    assert {(item.options_are, item.text, item.passage) for item in items} == {
        ("spoken", None, None)
    }
    assert len({item.say[0] for item in items}) == len(items)


def test_digit_spans_have_the_right_key_and_no_pattern() -> None:
    for part, direction in zip(SECTIONS["memory"].parts, (1, -1), strict=True):
        for item in part.all_items:
            digits = [DIGITS.index(word) for word in item.speech()]
            assert item.right_response() == "".join(map(str, digits[::direction]))
            assert len(set(digits)) == len(digits)
            assert all(abs(one - other) > 1 for one, other in pairwise(digits)), digits


def test_naming_is_yes_exactly_when_the_symbol_has_the_spoken_name() -> None:
    for item in items_of("naming", Choice):
        name = (item.symbol or "").removesuffix(".svg")
        name = DIGITS[int(name)] if name.isdigit() else name
        assert (item.answer == "Yes") == (item.say[0].lower() == name)


def test_made_up_options_share_a_frame_and_can_be_pronounced() -> None:
    for item in items_of("nonwords", Choice):
        frames = [
            {option[:i] + "_" + option[i + n :] for i in range(len(option)) for n in (1, 2)}
            for option in item.options
        ]
        assert set.intersection(*frames), item.options
        assert all(re.search("[aeiouy]", option) for option in item.options)


def test_length_does_not_tell_real_words_from_made_up_ones() -> None:
    lengths: dict[str, list[int]] = {"Yes": [], "No": []}
    for item in items_of("words", Choice):
        lengths[item.answer].append(len(item.text or ""))
    real, made_up = (sum(values) / len(values) for values in lengths.values())
    assert abs(real - made_up) < 0.5
