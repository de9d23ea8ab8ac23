import json
from dataclasses import replace

import numpy as np
import pytest

from demo.simulators.battery import simulate
from psychometrics.engine.battery import BatteryModel, Settings, equate, score
from psychometrics.engine.battery.equating import rejected_items
from psychometrics.engine.errors import CannotCalibrate
from tests.psychometrics.engine.battery import samples


def is_old(column):
    return int(column.split(".")[1]) % 2 == 1


@pytest.fixture(scope="module")
def model():
    return samples.model_of(samples.only(samples.full().responses, is_old), samples.full().ratings)


@pytest.fixture(scope="module")
def takers():
    """Mostly affected people, unlike the first sample, with a miskeyed and a foreign item."""
    cohort = simulate(600, seed=8)
    responses = cohort.responses.take((cohort.truth.measures[:, 0] > 5) | (np.arange(600) % 3 == 0))
    responses = samples.with_column(responses, "words.20", lambda scores: 1 - scores)
    return replace(responses, columns=(*responses.columns[:-1], "arithmetic.02"))


@pytest.fixture(scope="module")
def equated(model, takers):
    return equate(model, takers)


def test_people_who_took_only_old_items_score_as_before(model, equated):
    responses = samples.only(samples.newcomers().responses.take(slice(300)), is_old)
    responses = replace(responses, ages=np.where(np.arange(300) % 4, responses.ages, np.nan))
    before = score(model, responses)
    after = score(BatteryModel.from_parts(*equated.model.to_parts()), responses)
    assert (after.ranges, after.misfit_reasons) == (before.ranges, before.misfit_reasons)
    for name in ("measures", "errors", "verbal", "reading"):
        np.testing.assert_allclose(getattr(after, name), getattr(before, name), atol=1e-10)


def test_new_items_alone_measure_on_the_old_scale(model, equated):
    people = samples.honest()
    old = score(model, people.responses)
    new = score(equated.model, samples.only(people.responses, lambda column: not is_old(column)))
    assert abs(np.nanmean((new.measures - old.measures)[:, 0])) < 0.15
    assert samples.r_of(new.measures[:, 0], people.truth.measures[:, 0]) > 0.94
    assert 0.92 <= samples.coverage(new, people.truth) <= 0.98


def test_the_summary_says_what_was_banked_and_how_well_it_agrees(equated):
    summary = json.loads(json.dumps(equated.summary, allow_nan=False))
    reasons = {item["name"]: item["reason"] for item in summary["set_aside"]}
    assert "Check its key" in reasons["words.20"]
    assert "no such subtest" in reasons["arithmetic.02"]
    assert "words.22" in summary["new_items"]
    assert "words.20.time" not in equated.model.columns
    held_out = summary["held_out"]
    assert held_out["with_new_items"]["r"] > held_out["new_items_only"]["r"] > 0.85


def test_new_items_need_banked_ones_beside_them(model, takers):
    def keep(column):
        return is_old(column) != column.startswith("memory")

    with pytest.raises(CannotCalibrate, match="as well as banked items of its subtest"):
        equate(model, samples.only(takers, keep))


def test_equating_needs_new_items_and_enough_people(model, takers):
    with pytest.raises(CannotCalibrate, match="no items that the bank lacks"):
        equate(model, samples.only(takers, is_old))
    with pytest.raises(CannotCalibrate, match="at least 30 people"):
        equate(model, takers.take(slice(20)))


def test_an_item_that_equating_rejected_stays_out_until_it_is_kept(equated, takers):
    rejected = rejected_items({"items": [], "equating": equated.summary})
    assert "words.20" in rejected
    assert "arithmetic.02" not in rejected
    few = takers.take(slice(60)).select([*equated.model.columns, "words.20"])
    with pytest.raises(CannotCalibrate, match="no items that the bank lacks"):
        equate(equated.model, few, rejected=rejected)
    rejected = {*rejected, "words.21"}  # which is banked
    kept = equate(equated.model, few, Settings(keep_items=("words.20",)), rejected=rejected)
    assert kept.summary["new_items"] == ["words.20"]
    assert "words.21" not in [item["name"] for item in kept.summary["set_aside"]]


def test_a_banked_item_cannot_be_dropped_by_equating(model, takers):
    with pytest.raises(CannotCalibrate, match=r"To drop words\.21, calibrate afresh"):
        equate(model, takers, Settings(drop_items=("words.21",)))
