"""The colour task's passages."""

import re
import shutil
from statistics import fmean

import pytest

from screening.content import built_in_folders, faults, load

FOLDERS = [folder for folder in built_in_folders() if folder.name.startswith("colour-")]
COLOUR_WORDS = re.compile(
    r"\b(red|blue|yellow|orange|purple|green|white|black|roj[oa]|azul|verde|blanc[oa]|negr[oa])\b"
)


@pytest.fixture(scope="module", params=FOLDERS, ids=lambda folder: folder.name)
def folder(request):
    return request.param


def test_both_languages_are_built_in_without_faults(folder):
    assert [each.name for each in FOLDERS] == ["colour-en", "colour-es"]
    assert faults(load(folder), folder) == []


def test_a_levels_passages_are_alike_and_the_levels_are_not(folder):
    content, letters = load(folder), {}
    for form in ("easier", "harder"):
        texts = [item.text for item in content.columns(form).values()]
        assert len(set(texts)) == 25
        assert {text.count(".") for text in texts} == {3}
        assert max(map(len, texts)) < 1.13 * min(map(len, texts))
        lengths = [fmean(map(len, re.findall(r"\w+", text))) for text in texts]
        assert all(abs(each / fmean(lengths) - 1) < 0.12 for each in lengths)
        letters[form] = lengths
    assert max(letters["easier"]) < min(letters["harder"])


def test_only_the_passage_tells_the_answer(folder):
    for item in load(folder).columns().values():
        passage, question = (set(re.findall(r"\w+", t.lower())) for t in (item.text, item.ask))
        telling = set(item.answer.lower().split()) - set(
            " ".join(each for each in item.options if each != item.answer).lower().split()
        )
        assert any(len(word) > 1 for word in telling & passage - question), item.id
        assert not COLOUR_WORDS.search(item.text.lower()), item.id
        assert "answer" not in item.shown()


def test_the_form_goes_by_age_and_an_adult_can_be_given_the_easier(folder):
    content = load(folder)
    assert [content.form_for(age).name for age in (7, 11.9, 12, 40)] == [
        *["easier"] * 2,
        *["harder"] * 2,
    ]
    assert content.form_for(40, "easier").name == "easier"
    assert content.form_for(6) is None


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (" They sat on the grass by the pond.", "", "item e01: its length is"),
        ("dad. They sat", "dad and sat", "item e01: its number of sentences is 2"),
        ('["easier"]', '["harder"]', '"easier" has 12 passages, and needs 13'),
        ("timed = true", "timed = false", "must be `timed`"),
    ],
)
def test_an_unmatched_version_has_a_fault(old, new, fault, tmp_path):
    own = shutil.copytree(FOLDERS[0], tmp_path / "own")
    file = own / "first.toml"
    file.write_text(file.read_text().replace(old, new, 1))
    assert any(fault in each for each in faults(load(own), own))
