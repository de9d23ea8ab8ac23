import pytest

from demo.simulators.gaze import Tracker, lay_out, simulate_reading
from eyetracking.engine.analysis import analyse
from eyetracking.engine.places import find_places
from eyetracking.engine.scores import NOTHING

LAYOUT = lay_out()
HARD = [at for at, word in enumerate(LAYOUT) if word.text in ("missing,", "scraping", "curious")]


def increments(tracker, hard=HARD, seed=1):
    gaze = simulate_reading(LAYOUT, seed=seed, difficulty=0.3, hard_words=hard, tracker=tracker)
    return analyse(gaze).trials[0].while_reading()


@pytest.mark.parametrize("drift", [0, 100, -100])
@pytest.mark.parametrize("seed", range(3))
def test_the_hard_words_stand_out_most_even_when_the_gaze_drifts_past_a_line(drift, seed):
    places = find_places(increments(Tracker(drift=drift), seed=seed), LAYOUT)
    assert places.level == "word"
    assert {place.box for place in places.struggles[:3]} == {LAYOUT[at] for at in HARD}


def test_every_increment_on_the_text_is_counted_once():
    found = increments(Tracker())
    places = find_places(found, LAYOUT).places
    assert (sum(p.first for p in places), sum(p.second for p in places)) == found.totals


@pytest.mark.parametrize(("noise", "coarse"), [(25, False), (2, True)])
def test_a_coarse_tracker_names_lines(noise, coarse):
    hard = [at for at, word in enumerate(LAYOUT) if word.line == 4][:4]
    places = find_places(increments(Tracker(30, noise), hard), LAYOUT, coarse=coarse)
    assert places.level == "line"
    assert [place.box.line for place in places.struggles] == [4]
    assert places.struggles[0].box.text.startswith(f"{LAYOUT[hard[0]].text} {LAYOUT[hard[1]].text}")


def test_without_a_layout_an_area_over_the_hard_word_stands_out():
    word = LAYOUT[HARD[1]]
    places = find_places(increments(Tracker(), [HARD[1]]))
    area = places.struggles[0].box
    assert (places.level, area.text) == ("area", "")
    assert word.left < (area.left + area.right) / 2 < word.right
    assert word.top < (area.top + area.bottom) / 2 < word.bottom


@pytest.mark.parametrize("layout", [(), LAYOUT, LAYOUT[:1]])
def test_the_first_moments_of_a_stream_have_few_places(layout):
    found = increments(Tracker())
    assert find_places(NOTHING, layout).places == ()
    assert len(find_places(found.where(found.seconds == found.seconds[0]), layout).places) == 1
