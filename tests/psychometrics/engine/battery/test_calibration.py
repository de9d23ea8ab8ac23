"""Any table of items calibrates, or is refused in plain words."""

import json
from dataclasses import replace

import numpy as np
import pytest

from demo.simulators.battery import simulate
from psychometrics.engine.ages import count_covered, covered_ages
from psychometrics.engine.battery import Ratings, Responses, Settings, calibrate, score
from psychometrics.engine.battery.sample import prepare_sample
from psychometrics.engine.errors import CannotCalibrate
from tests.psychometrics.engine.battery import samples

RESPONSES, RATINGS = samples.small().responses, samples.small().ratings
OVERALL_ONLY = replace(RATINGS, scales=("overall",), values=RATINGS.values[:, :1])


def lines(ratings, rows):
    persons, raters = (tuple(np.array(v)[rows].tolist()) for v in (ratings.persons, ratings.raters))
    return Ratings(persons, raters, ratings.scales, ratings.values[rows])


def in_points(responses, step):
    """Sum the answers that every form shares in threes, as counts or as partial credit."""
    subtests = dict.fromkeys(column.split(".")[0] for column in responses.columns)
    parts = [(subtest, start) for subtest in subtests for start in range(12, 21, 3)]
    sums = [
        responses.select([f"{subtest}.{n}" for n in range(start, start + 3)]).values.sum(axis=1)
        for subtest, start in parts
    ]
    columns = tuple(f"{subtest}.{start}" for subtest, start in parts)
    return replace(responses, columns=columns, values=np.column_stack(sums) * step)


def renamed(responses, name):
    return replace(responses, columns=tuple(map(name, responses.columns)))


TABLES = {
    "untimed": lambda r: samples.only(r, lambda column: not column.endswith(".time")),
    "times only": lambda r: samples.only(r, lambda column: column.endswith(".time")),
    "thirty items": lambda r: r.select([f"words.{n:02d}" for n in range(8, 38)]),
    "one subtest": lambda r: renamed(r, lambda column: "all." + column.replace(".", "_", 1)),
    "sixty subtests": lambda r: renamed(r, lambda c: c.replace(".", "_", 1).replace("_1", "_1.")),
    "counts": lambda r: in_points(r, 1),
    "partial credit": lambda r: in_points(r, 1 / 3),
    "no ages": lambda r: replace(r, ages=r.ages * np.nan),
    "some ages": lambda r: replace(r, ages=np.where(np.arange(r.ages.size) % 3, r.ages, np.nan)),
}


@pytest.mark.parametrize("table", TABLES)
def test_any_kind_of_table_measures_newcomers(table):
    sample, people = samples.full(), samples.honest()
    model = samples.model_of(TABLES[table](sample.responses.take(slice(300))), sample.ratings)
    scores = score(model, TABLES[table](people.responses))
    assert samples.r_of(scores.measures[:, 0], people.truth.measures[:, 0]) > 0.78
    assert samples.coverage(scores, people.truth) > 0.9
    assert np.isnan(scores.measures[:, 0]).mean() < 0.04


def test_the_order_of_rows_columns_and_scales_changes_nothing():
    rng, before = np.random.default_rng(0), samples.small_result()
    rows, scales = rng.permutation(200), [0, 6, 5, 4, 3, 2, 1]
    responses = RESPONSES.take(rows).select(rng.permutation(RESPONSES.columns).tolist())
    ratings = lines(RATINGS, rng.permutation(len(RATINGS.persons)))
    ratings = replace(
        ratings, scales=tuple(RATINGS.scales[s] for s in scales), values=ratings.values[:, scales]
    )
    after = samples.calibrated(responses, ratings)
    for first, second in (
        (before.held_out.take(rows), after.held_out),
        (score(before.model, responses), score(after.model, responses)),
    ):
        assert first.persons == second.persons
        np.testing.assert_allclose(first.measures[:, scales], second.measures, atol=1e-8)
        np.testing.assert_allclose(first.errors[:, scales], second.errors, atol=1e-8)
    assert after.evidence["held_out"] == before.evidence["held_out"]


def test_a_held_out_score_owes_nothing_to_that_persons_ratings():
    before = samples.small_result()
    row = int(np.argmin(before.held_out.misfit))
    values, own = RATINGS.values.copy(), np.array(RATINGS.persons) == RESPONSES.persons[row]
    values[own, 1:] = 10 - values[own, 1:]
    after = samples.calibrated(RESPONSES, replace(RATINGS, values=values))
    assert after.held_out.measures[row] == pytest.approx(before.held_out.measures[row], abs=1e-12)
    assert after.held_out.errors[row] == pytest.approx(before.held_out.errors[row], abs=1e-12)
    assert not np.allclose(after.model.link.weights, before.model.link.weights)


def test_sixty_people_and_a_lone_rater_get_a_model_with_wide_errors_and_say_so():
    lone = replace(OVERALL_ONLY, raters=("A",) * len(RATINGS.raters))
    evidence = samples.calibrated(RESPONSES.take(slice(60)), lone).evidence
    json.dumps(evidence, allow_nan=False)
    held_out = evidence["held_out"]
    assert held_out["error_includes_raters"]
    assert held_out["error"] > 0.8 * held_out["rmse"]
    assert (held_out["expert_r"], held_out["error_from_pairs"]) == (None, None)
    assert any("every figure is uncertain" in warning for warning in evidence["warnings"])


def test_unrated_people_and_empty_rows_keep_their_place():
    values, ratings = RESPONSES.values.copy(), lines(RATINGS, slice(150))
    values[3] = np.nan
    steps = []
    result = samples.calibrated(
        replace(RESPONSES, values=values), ratings, progress=lambda share, _: steps.append(share)
    )
    assert result.held_out.persons == RESPONSES.persons
    assert result.held_out.notes[3].startswith("Too few answers")
    assert result.set_aside[3] == "Too few answers."
    assert np.isfinite(result.held_out.measures[-20:, 0]).sum() >= 15
    assert result.evidence["sample"]["rated"] == len(set(ratings.persons)) - 1
    assert (steps[0], steps[-1], sorted(steps)) == (0, 1, steps)


def test_ages_that_nobody_rated_are_not_scored():
    children = np.array(RESPONSES.persons)[RESPONSES.ages < 10]
    ratings = lines(RATINGS, np.isin(RATINGS.persons, children))
    result = samples.calibrated(RESPONSES, ratings)
    assert result.model.ages == (7, 9)
    assert list(result.evidence["sample"]["age_groups"]) == ["7-9"]
    assert np.isnan(score(result.model, RESPONSES).measures[RESPONSES.ages >= 10]).all()


def test_rated_people_of_unknown_age_do_not_lift_the_limits_of_age():
    ages = np.where(RESPONSES.ages < 10, RESPONSES.ages, np.nan)
    ratings = lines(RATINGS, np.isin(RATINGS.persons, np.array(RESPONSES.persons)[np.isnan(ages)]))
    assert prepare_sample(replace(RESPONSES, ages=ages), ratings, ()).ages == (7, 9)


def test_every_age_group_that_is_scored_is_counted_even_if_empty():
    ages = np.array([6.5, 7, 9.9, 17, np.nan])
    assert count_covered(ages, (7, 15)) == {"7-9": 2, "10-15": 0}
    assert count_covered(ages, (0, None)) == {"under 7": 1, "7-9": 2, "10-15": 0, "16 up": 1}


def test_a_subscale_that_nobody_rated_is_left_out():
    values = RATINGS.values.copy()
    values[:, RATINGS.scales.index("naming_speed")] = np.nan
    model = samples.model_of(RESPONSES, replace(RATINGS, values=values))
    assert set(RATINGS.scales) - set(model.scales) == {"naming_speed"}


def test_a_lenient_rater_with_the_milder_cases_does_not_bend_the_scale():
    sample, people = simulate(500, seed=6, behaviours={}), samples.honest()
    true = sample.truth.measures[:, :1]
    lenient = (true < 5) == (np.arange(500) % 5 > 0)[:, None]
    ratings = Ratings(
        sample.responses.persons,
        tuple("A" if is_lenient else "B" for is_lenient in lenient[:, 0]),
        ("overall",),
        np.clip(true + np.where(lenient, 1, -1), 0, 10),
    )
    measures = score(samples.model_of(sample.responses, ratings), people.responses).measures[:, 0]
    scored = ~np.isnan(measures)
    slope = np.polyfit(measures[scored], people.truth.measures[scored, 0], 1)[0]
    assert slope == pytest.approx(1, abs=0.12)


def unconnected(first_of_second_half="p"):
    half = np.array([column < first_of_second_half for column in RESPONSES.columns])
    taken = (np.arange(200) % 2 == 0)[:, None] == half
    return replace(RESPONSES, values=np.where(taken, RESPONSES.values, np.nan))


@pytest.mark.parametrize(
    ("responses", "ratings", "explanation"),
    [
        (RESPONSES.take(slice(20)), RATINGS, "too small.* it has 20"),
        (RESPONSES.take(slice(0)), RATINGS, "too small"),
        (RESPONSES, lines(RATINGS, slice(0)), "no ratings"),
        (RESPONSES, replace(RATINGS, values=RATINGS.values * 0 + 5), "same overall rating"),
        (RESPONSES, replace(RATINGS, values=RATINGS.values + 1), "from 0 to 10"),
        (replace(RESPONSES, values=RESPONSES.values * 0 + 1), RATINGS, "usable items"),
        (replace(RESPONSES, values=RESPONSES.values * np.nan), RATINGS, "usable items"),
        (Responses(RESPONSES.persons, RESPONSES.ages, (), np.empty((200, 0))), RATINGS, "usable"),
        (RESPONSES.take(np.arange(200) // 2), RATINGS, "more than once"),
        (unconnected(), RATINGS, "2 unconnected blocks"),
        (unconnected("search.06.time"), RATINGS, "2 unconnected blocks"),
    ],
)
def test_a_sample_that_cannot_work_is_explained(responses, ratings, explanation):
    with pytest.raises(CannotCalibrate, match=explanation):
        calibrate(responses, ratings)


@pytest.mark.parametrize("wrong", [{"cuts": (8, 6, 4, 2)}, {"prevalence": 10}, {"seed": -1}])
def test_impossible_settings_are_refused(wrong):
    with pytest.raises(CannotCalibrate):
        Settings(**wrong)


@pytest.mark.parametrize(
    ("ages", "scope"),
    [
        (np.linspace(7.8, 14.6, 100), (7, 14)),
        (np.append(np.linspace(8, 12.9, 100), [4, 45]), (8, 12)),
        (np.linspace(7, 70, 200), (7, None)),
        (np.linspace(18, 25.5, 200), (18, 25)),
        (np.full(50, np.nan), (0, None)),
    ],
)
def test_the_scope_is_the_years_that_the_sample_really_covers(ages, scope):
    assert covered_ages(ages) == scope
