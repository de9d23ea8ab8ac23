"""The built-in games, and the game's item types."""

import random
import shutil

import msgspec
import pytest

from screening.content import Item, Round, built_in_folders, faults, load
from screening.content.exercises import EXERCISES, Counts
from tests.screening.content.duration import minutes
from tests.screening.content.miniature import edit

FOLDERS = [folder for folder in built_in_folders() if folder.name.startswith("game-")]
GAMES = {folder: load(folder) for folder in FOLDERS}
FORMS = {
    7: [*range(1, 13), *range(14, 18), 22, 23, 30],
    9: [*range(1, 21), 22, 23, 24, 26, 27, 28, 30],
    12: [*range(1, 29), 30, 31, 32],
}
# What one child in a hundred reached in the published game, on a desktop.
MOST_PUBLISHED_HITS = {22: 11, 23: 10, 24: 9, 25: 10, 26: 12, 27: 6, 28: 9, 29: 4}

each_game = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def item(**settings):
    return msgspec.convert({"id": "01"} | settings, Item)


def numbers(game, form):
    return [int(section["name"][1:]) for section in game.shown(form.name)["sections"]]


def test_both_languages_are_there_without_faults():
    found = {game.language: faults(game, folder) for folder, game in GAMES.items()}
    assert found == {"en": [], "es": []}


@each_game
def test_the_forms_are_the_papers_and_the_full_one_never_goes_by_age(folder):
    game = GAMES[folder]
    for age in range(7, 18):
        assert numbers(game, game.form_for(age + 0.9)) == FORMS[max(a for a in FORMS if a <= age)]
    assert game.form_for(18) is game.form_for(6.9) is None
    assert numbers(game, game.form_for(7, "full")) == [each.number for each in EXERCISES]
    reordered = msgspec.structs.replace(game, forms=game.forms[::-1])
    assert reordered.form_for(8).name == "7-8"


@each_game
def test_it_takes_about_a_quarter_of_an_hour_and_nobody_runs_out(folder):
    game = GAMES[folder]
    assert 13 < minutes(game, folder, "12-17") < 19
    for number, hits in MOST_PUBLISHED_HITS.items():
        assert len(game.sections[number - 1].items) >= 1.5 * hits


@each_game
def test_right_and_wrong_responses_are_counted_so_and_no_key_is_shown(folder):
    rng = random.Random(1)
    for name, each in GAMES[folder].columns().items():
        right, wrong = each.counts(each.right_response()), each.counts(each.wrong_response(rng))
        assert right.hits == wrong.misses > right.misses == wrong.hits == 0, name
        shown = each.shown()
        assert not {"answer", "answers", "fixed", "right", "say"} & shown.keys(), name
        assert "[" not in "".join(shown.get("pieces", "")), name
        if isinstance(each, Round) and each.speech():
            assert shown["boards"] == [sorted(shown["boards"][0])], name


def test_the_measures_follow_the_paper():
    typed = Counts(clicks=16, hits=2, misses=1)
    assert (typed.score, typed.accuracy, typed.miss_rate) == (2, 0.125, 0.0625)
    assert (Counts(0, 0, 0).accuracy, Counts(0, 0, 0).miss_rate) == (0, 0)


def test_either_of_a_doubled_letter_can_go():
    doubled = item(type="spot", text="unti[l]l")
    marks = [doubled.mark({"made": [place], "clicks": 1}) for place in range(6)]
    assert marks == [0, 0, 0, 0, 1, 1]


def test_like_pieces_can_change_places():
    banana = item(type="order", pieces=["na", "ba", "na"], answers=["banana"])
    assert banana.counts({"made": [1, 2, 0], "clicks": 5}) == (5, 1, 0)
    assert banana.counts({"made": [1, 0, 2], "clicks": 3}) == (3, 1, 0)


@pytest.mark.parametrize(
    ("name", "response"),
    [
        ("e01.01", [9]),
        ("e01.01", [True]),
        ("e01.01", [0] * 201),
        ("e14.01", 0),
        ("e23.01", [0]),
        ("e23.01", {"made": [], "clicks": 1}),
        ("e23.01", {"made": [0], "clicks": 0}),
        ("e23.01", {"made": [0], "clicks": 1, "hits": 1}),
        ("e26.01", {"made": [0], "clicks": 2}),
        ("e26.01", {"made": [0, 4], "clicks": 2}),
        ("e27.01", {"made": [0, 0, 1], "clicks": 3}),
        ("e29.01", {"made": [1, 1], "clicks": 2}),
        ("e29.01", {"made": [99], "clicks": 1}),
        ("e31.01", {"made": "laugh", "clicks": 4}),
        ("e31.01", {"made": "a\0", "clicks": 2}),
        ("e31.01", {"made": 5, "clicks": 2}),
    ],
)
def test_a_malformed_response_is_refused(name, response):
    with pytest.raises(ValueError, match=r"expected|cannot"):
        GAMES[FOLDERS[0]].columns()[name].mark(response)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"type": "spot", "text": "plain"}, "square brackets"),
        ({"type": "spot", "text": "t[w]o [x]"}, "square brackets"),
        ({"type": "spot", "text": "ca[p]", "fixed": "t", "options": ["b"]}, "not one of"),
        ({"type": "order", "pieces": ["a", "b"], "answers": ["bb"]}, "do not make"),
        ({"type": "write", "answers": ["a"]}, "either"),
    ],
)
def test_an_item_that_has_no_answer_is_not_loaded(settings, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        item(**settings)


def test_a_games_own_faults_are_found(tmp_path):
    folder = shutil.copytree(FOLDERS[0], tmp_path / "ours")
    (folder / "e01.toml").unlink()
    (folder / "e32.toml").rename(folder / "last.toml")
    edit(folder / "test.toml", '"e01", ', "")
    edit(folder / "test.toml", '"e32"', '"last"')
    edit(folder / "e03.toml", 'look_alikes = ["d"', 'look_alikes = ["b"')
    assert faults(load(folder), folder) == [
        "e03.toml, item 01: the answer is also among its look-alikes.",
        "e02.toml, item 01: no practice comes before this type of item.",
        "last.toml: a game's sections are named e01 to e32.",
    ]
