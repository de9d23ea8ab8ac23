from pathlib import Path

import pytest

from screening.content import faults, load, mp3
from screening.content.pictures import picture_fault
from tests.screening.content.duration import minutes
from tests.screening.content.miniature import FRAME, SVG, edit, write_miniature


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    return write_miniature(tmp_path)


def found(folder: Path) -> list[str]:
    return faults(load(folder), folder)


def add_choices(folder: Path, answers: str) -> None:
    with (folder / "mixed.toml").open("a") as file:
        for n, answer in enumerate(answers):
            file.write(f'[[parts.items]]\nid = "x{n}"\nforms = ["old"]\ntext = "{n}?"\n')
            file.write(f'options = ["a", "b"]\nanswer = "{answer}"\n')


def test_a_sound_test_has_no_faults(folder: Path) -> None:
    add_choices(folder, "aabababb")
    assert found(folder) == []


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('id = "02"', 'id = "01"', "item 01: two items have this id"),
        ('"a hen"', '"An owl"', "item 01: two options are the same"),
        ('forms = ["old"]', 'forms = ["odl"]', 'item 02: there is no form "odl"'),
        ('forms = ["old"]', "", "item 02: it is in no form"),
        ('["49"]', '["4x"]', 'item 02: the answer "4x" cannot be typed with digits alone'),
        (', feedback = "Two."', "", "item p1: a practice item needs `feedback`"),
        ("practice = ", "# ", "part 1: there is no practice item"),
        (", difficulty = 0.5", "", "item 01: a scored item needs a `difficulty`"),
        ('["o", "c"]', '["dot.svg", "dot.svg"]', "item 03: over half of the cells are targets"),
        (
            '"Four?", options = ["3", "4"], answer = "4"',
            '"Two?", options = ["3", "2"], answer = "2"',
            "item s1: it repeats item p1",
        ),
        (
            'text = "Four?"',
            'flash = { row = ["3", "4"], place = 1, ms = 200 }',
            "item s1: the answer is not the symbol at place 1",
        ),
    ],
)
def test_faults_in_a_section(folder: Path, old: str, new: str, fault: str) -> None:
    edit(folder / "mixed.toml", old, new)
    assert found(folder)[0].startswith(f"mixed.toml, {fault}")


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("from_age = 10", "from_age = 11", "no form covers age 10"),
        ("to_age = 9", "to_age = 6", 'the form "young" ends at a lower age'),
        ('"old"', '"young"', 'two forms are called "young"'),
        ('"old"', '"adult"', 'the form "adult" has no items'),
        ('["mixed"]', '["mixed", "mixed"]', 'the section "mixed" is in the order twice'),
        ('["mixed"]', '["mixed"]\nbreaks_after = ["mixed"]', 'a break follows "mixed"'),
        ("sound_check = [", "# ", "there is no sound check"),
        ('say = ["one"], ', "", "the sound check's item c1 has nothing to hear"),
    ],
)
def test_faults_in_the_outline(folder: Path, old: str, new: str, fault: str) -> None:
    edit(folder / "test.toml", old, new)
    assert found(folder)[0].startswith(f"test.toml: {fault}")


@pytest.mark.parametrize(
    ("answers", "fault"),
    [("aaaaa", "the answer 5 times running"), ("aaaabaaaa", "the answer to 8 of 10 items")],
)
def test_answers_that_favour_a_position(folder: Path, answers: str, fault: str) -> None:
    add_choices(folder, answers)
    assert found(folder) == [f'mixed.toml, part 1: in the form "old", option 1 is {fault}.']


def test_words_that_differ_by_an_apostrophe_never_share_a_recording(folder: Path) -> None:
    edit(folder / "mixed.toml", 'feedback = "Two."', 'feedback = "Do the\'se."')
    assert found(folder) == [
        'audio/do-these.mp3: "Do these." and "Do the\'se." would share this recording. Reword one.'
    ]


def test_missing_unplayable_and_overlong_files(folder: Path) -> None:
    (folder / "audio/do-these.mp3").unlink()
    (folder / "audio/four.mp3").write_bytes(b"RIFF....WAVEfmt ")
    (folder / "audio/nine.mp3").write_bytes(FRAME * 50)
    (folder / "pictures/dot.svg").unlink()
    assert found(folder) == [
        'audio/do-these.mp3: the recording is missing. It should say "Do these."',
        "audio/four.mp3: this is not an MP3 recording.",
        "audio/nine.mp3: it lasts 1.2 s, but the next clip starts at 1000 ms.",
        "pictures/dot.svg: the picture is missing.",
    ]


@pytest.mark.parametrize(
    "picture",
    [
        SVG.format("<script/>"),
        SVG.format('<rect onclick="x"/>'),
        SVG.format('<rect fill="url(#a)"/>'),
        SVG.format("<text>b</text>"),
        "<!DOCTYPE svg>" + SVG.format(""),
        '<?xml-stylesheet href="a.css"?>' + SVG.format(""),
        "<html/>",
        "not a picture",
    ],
)
def test_a_picture_may_hold_only_shapes(folder: Path, picture: str) -> None:
    (folder / "pictures/dot.svg").write_text(picture)
    assert [fault.partition(":")[0] for fault in found(folder)] == ["pictures/dot.svg"]


def test_a_picture_may_have_a_declaration_and_comments() -> None:
    text = '<?xml version="1.0"?><!-- a dot -->' + SVG.format('<circle r="1" fill="red"/>')
    assert picture_fault(text.encode()) is None


def test_the_length_of_an_mp3() -> None:
    tag = b"ID3\x03\0\0\0\0\x01\x00" + b"x" * 128
    compact_disc = b"\xff\xfb\x92\x00".ljust(418, b"\0")
    assert mp3.seconds(tag + FRAME * 10 + FRAME[:50]) == pytest.approx(0.24)
    assert mp3.seconds(compact_disc * 100 + b"TAG") == pytest.approx(100 * 1152 / 44100)


def test_longer_recordings_lengthen_the_estimate(folder: Path) -> None:
    before = minutes(load(folder), folder, "old")
    (folder / "audio/do-these.mp3").write_bytes(FRAME * 2520)
    assert minutes(load(folder), folder, "old") == pytest.approx(before + 1)
