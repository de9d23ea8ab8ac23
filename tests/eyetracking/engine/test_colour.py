"""The colour task's plan, decision, group tests and alignment."""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from benchmarks.validation import colour as validation
from demo.simulators.colour import Reader
from eyetracking.engine.colour import alignment, decision, groups, plan
from eyetracking.engine.colour.decision import Reading
from eyetracking.engine.colour.palette import COLOURS, WHITE

RED = "red_overlay"
ORDER = [RED, WHITE, WHITE, RED] * 3


def readings(colours, seconds, wrong=()):
    return [
        Reading(colour, 120, each, "wrong" if place in wrong else "right")
        for place, (colour, each) in enumerate(zip(colours, seconds, strict=True))
    ]


def luminance(colour):
    levels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722)


def test_all_thirteen_colours_have_the_strictest_contrast():
    assert len({each.paper for each in COLOURS.values()}) == 13
    for each in COLOURS.values():
        assert (luminance(each.paper) + 0.05) / (luminance(each.ink) + 0.05) >= 7, each


def test_colour_is_confounded_with_neither_passage_nor_place():
    plans = [plan.first_round("abcdefghijklm", str(seed)) for seed in range(1300)]
    assert all(next(iter(each.values())) == WHITE for each in plans)
    assert all(sorted(each.values()) == sorted(COLOURS) for each in plans)
    with_passage = Counter(pair for each in plans for pair in each.items())
    with_place = Counter(pair for each in plans for pair in enumerate([*each.values()][1:]))
    assert (len(with_passage), len(with_place)) == (13 * 13, 12 * 12)
    for counts in (with_passage, with_place):
        assert stats.chisquare(list(counts.values())).pvalue > 0.01


def test_a_seeds_plan_never_changes_since_stored_sittings_are_read_by_it():
    first = plan.first_round("abcdefghijklm", "seed")
    fresh = plan.confirming_round("nopqrstuvwxy", "x", "seed")
    initials = "".join(colour[0] for colour in [*first.values(), *fresh.values()])
    assert ("".join([*first, *fresh]), initials) == (
        "lbjiafeckdmhgqwrtnxvsuoyp",
        "wrbproptybytoxwxwwxwxwxxw",
    )


def test_the_confirming_round_is_counterbalanced():
    orders = {tuple(plan.confirming_round(range(12), RED, str(n)).values()) for n in range(300)}
    assert len(orders) == 20
    for order in orders:
        assert sum(place for place, colour in enumerate(order) if colour == RED) == 33
        assert order[::2].count(RED) == order[1::2].count(RED) == 3


@pytest.mark.parametrize(
    ("seconds", "wrong", "reason"),
    [
        (8, [1], decision.MISUNDERSTOOD),
        (4, [], decision.SKIMMED),
        (None, [], decision.INTERRUPTED),
    ],
)
def test_a_passage_that_was_not_properly_read_does_not_win(seconds, wrong, reason):
    first = readings(COLOURS, [7, seconds, 9, *[10] * 10], wrong)
    assert decision.reasons(first) == ["", reason, *[""] * 11]
    assert decision.candidate(first) == RED


def test_there_is_no_candidate_for_someone_who_did_not_read():
    assert decision.candidate(readings(COLOURS, [1] * 13)) is None
    assert decision.candidate(readings(COLOURS, [10] * 13, wrong=range(5))) is None
    assert decision.candidate(readings(COLOURS, [10] * 13, wrong=range(4)))


def test_the_comparison_is_the_regressions_t_test():
    seconds = np.random.default_rng(1).lognormal(2.3, 0.1, 12)
    found = decision.decide(readings(ORDER, seconds, wrong=[5])).comparison
    places = np.delete(np.arange(12), 5)
    speed, coloured = (
        each - np.polyval(np.polyfit(places, each, 1), places)
        for each in (-np.log(seconds[places]), np.array(ORDER)[places] == RED)
    )
    line = stats.linregress(coloured, speed)
    error = line.stderr * np.sqrt(9 / 8)  # the trend took a degree of freedom
    assert found.gain == pytest.approx(np.expm1(line.slope))
    assert found.p == pytest.approx(stats.t.sf(line.slope / error, 8))
    assert found.low == pytest.approx(np.expm1(line.slope - stats.t.ppf(0.975, 8) * error))


@pytest.mark.parametrize(
    ("in_colour", "wrong", "verdict"),
    [
        (8, [], "helps"),
        (8, [0, 1], "helps"),
        (8, [0], "less_understood"),
        (8, [1, 2, 5], "too_few"),
        (9.7, [], "no_gain"),
        (10, [], "no_gain"),
        (12, [], "no_gain"),
    ],
)
def test_the_verdict(in_colour, wrong, verdict):
    seconds = [in_colour if colour == RED else 10 for colour in ORDER]
    assert decision.decide(readings(ORDER, seconds, wrong)).verdict == verdict


@pytest.mark.parametrize("kind", ["never wrong", "all of these", "skims on every colour"])
def test_under_five_in_a_hundred_unhelped_readers_are_advised_a_colour(kind):
    assert validation.advice(validation.UNHELPED[kind], 1000)[None] > 950


def test_most_readers_whom_a_hue_helps_greatly_are_advised_it():
    hue = validation.HELPING["one hue, both ways"]
    advised = validation.advice(Reader(helped_by=hue, gain=0.5), 200)
    assert sum(advised[colour] for colour in hue) > 120


def test_holms_correction():
    assert groups.holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_a_group_shows_only_a_difference_that_is_there_and_needs_enough_readers():
    rng = np.random.default_rng(0)
    readers = [{c: rng.normal(100 + 60 * (c == RED), 10) for c in COLOURS} for _ in range(12)]
    tested = groups.between_colours(readers)
    assert len(tested) == 78
    assert all(each.differs == (RED in each.colours) for each in tested)
    assert groups.between_colours(readers[:7]) == groups.between_readers(readers, readers[:7]) == []
    assert {each.p for each in groups.between_colours([dict.fromkeys(COLOURS, 0)] * 8)} == {1}


@pytest.mark.parametrize("seed", range(2))
def test_gaze_is_lined_up_with_its_own_sitting_and_no_other(seed):
    assert validation.misalignment(Reader(), seed, noise=60) < 0.2
    assert validation.misalignment(Reader(), seed, noise=2, own=False) is None


@pytest.mark.parametrize("height", [np.nan, 300.0])
def test_gaze_that_is_lost_or_still_is_not_lined_up(height):
    shown = [alignment.Shown(15 * n, 15 * n + 9, 15 * n + 13) for n in range(13)]
    seconds = np.arange(0, 300, 1 / 30)
    assert alignment.find(seconds, np.full(seconds.size, height), shown) is None
