import numpy as np
import pytest

from demo.simulators.game import simulate
from psychometrics.engine import metrics
from psychometrics.engine.game import starter
from psychometrics.engine.game.plays import HITS, Plays
from psychometrics.game.starter import follow_up_ranks
from records.models import Examinee
from tests.psychometrics.game.players import played_game, sit_game


def ranks_of(plays):
    return np.array([each.rank for each in starter.follow_up(plays)], float)


def test_it_orders_a_school_by_need_and_not_by_age_or_row():
    school = simulate(600, seed=3)
    ranks = ranks_of(school.plays)
    assert (ranks.min(), ranks.max()) == (0, 100)
    assert metrics.auc(ranks, school.dyslexia).value > 0.8
    assert abs(np.corrcoef(ranks, school.plays.ages)[0, 1]) < 0.05
    assert ranks_of(school.plays[::-1]) == pytest.approx(ranks[::-1])


def test_neighbouring_ages_are_pooled_only_until_there_are_twenty():
    ages = np.repeat([9.0, 10.0, 11.0], [1, 20, 20])
    counts = np.zeros((41, 32, 3))
    counts[..., 0], counts[..., HITS] = 100, np.arange(41)[:, None]
    ranks = starter.ranks_within_age(Plays(ages, counts))[:, 0, 0] + 0.5
    assert ranks[[0, 1, 21]] == pytest.approx([0.5 / 21, 0.5 / 20, 0.5 / 20])


def test_a_child_who_cannot_be_ranked_does_not_count_towards_twenty():
    plays = simulate(20, ages=(9, 9)).plays
    assert not np.isnan(ranks_of(plays)).any()
    plays.counts[0, 10:] = np.nan
    first, *others = starter.follow_up(plays)
    assert "Too few exercises" in first.reason
    assert all(each.rank is None and "this group has 19" in each.reason for each in others)
    assert starter.follow_up(plays[:1]) == [first]


def test_refitted_weights_fall_on_the_exercise_that_tells():
    plays, positive = simulate(200, prevalence=0, ages=(9, 10)).plays, np.arange(200) < 40
    plays.counts[positive, 4, HITS] = 0
    assert starter.fit_weights(plays, positive).argmin(axis=0).tolist() == [4, 4]
    assert not starter.fit_weights(plays, ~positive)[4].any()
    assert starter.shipped_weights().max() <= 0


def test_a_class_is_ranked_by_device_with_each_consenting_child_once(clinic):
    game, children = played_game(clinic), simulate(23, ages=(9, 10))
    usual = {"organisation": clinic.organisation, "legal_basis": "On paper"}
    examinees = [Examinee.objects.create(**usual, external_id=str(row)) for row in range(20)]
    earlier = sit_game(game, examinees[0], children, 20)
    sittings = [sit_game(game, each, children, row) for row, each in enumerate(examinees)]
    apart = sit_game(game, clinic.register(), children, 21, device="desktop")
    withdrawn = sit_game(game, clinic.register(), children, 22)
    clinic.withdraw(withdrawn.examinee, "screening")
    found = follow_up_ranks([earlier, *sittings, apart, withdrawn])
    assert [found[each.pk].rank for each in sittings] == pytest.approx(
        ranks_of(children.plays[:20])
    )
    reasons = {earlier: "played again", apart: "this group has 1.", withdrawn: "no consent"}
    assert all(
        found[each.pk].rank is None and why in found[each.pk].reason
        for each, why in reasons.items()
    )
