from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psychometrics.engine.battery import Responses, score
from psychometrics.engine.battery.scoring import CHUNK, UNINFORMATIVE
from tests.psychometrics.engine.battery import samples

SEEDS = st.integers(0, 2**32 - 1)
PROPERTY = settings(max_examples=15)


@pytest.fixture(scope="module")
def model():
    return samples.full_model()


@pytest.fixture(scope="module")
def person():
    return samples.honest().responses.take(slice(1))


def ragged(rng, people):
    """Sittings from nearly empty to whole, some with no age."""
    responses = samples.newcomers().responses.take(rng.permutation(3000)[:people])
    lost = rng.random(responses.values.shape) < rng.random((people, 1))
    ages = np.where(rng.random(people) < 0.3, np.nan, responses.ages)
    return replace(responses, ages=ages, values=np.where(lost, np.nan, responses.values))


def assert_same(first, second):
    for name, value in vars(first).items():
        if isinstance(value, tuple):
            assert value == getattr(second, name)
        else:
            np.testing.assert_allclose(value, getattr(second, name), atol=1e-9)


def assert_no_score(scores, note):
    assert note in scores.notes[0]
    assert np.isnan(scores.measures).all()
    assert (scores.ranges, scores.misfit.tolist()) == (("",), [False])


@PROPERTY
@given(SEEDS)
def test_the_order_of_rows_and_columns_changes_no_score(model, seed):
    rng = np.random.default_rng(seed)
    responses, rows = ragged(rng, 30), rng.permutation(30)
    shuffled = responses.take(rows).select(rng.permutation(responses.columns).tolist())
    assert_same(score(model, shuffled), score(model, responses).take(rows))


@PROPERTY
@given(SEEDS)
def test_scoring_alone_equals_scoring_in_a_batch(model, seed):
    responses = ragged(np.random.default_rng(seed), CHUNK + 3)
    batch = score(model, responses)
    for row in np.array([[0], [CHUNK - 1], [CHUNK + 2]]):
        assert_same(score(model, responses.take(row)), batch.take(row))


@PROPERTY
@given(SEEDS)
def test_everyone_gets_exactly_one_of_a_score_a_misfit_and_a_note(model, seed):
    scores = score(model, ragged(np.random.default_rng(seed), 100))
    scored = np.isfinite(scores.measures[:, 0] + scores.errors[:, 0])
    assert (scored * 1 + scores.misfit + (np.array(scores.notes) != "") == 1).all()
    assert (scored == (np.array(scores.ranges) != "")).all()
    assert ((scores.lows < scores.measures) & (scores.measures < scores.highs))[scored, 0].all()


def test_unknown_columns_are_ignored(model, person):
    extra = person.select([*person.columns, "new.1"])
    extra.values[:, -1] = 7
    assert_same(score(model, extra), score(model, person))


@pytest.mark.parametrize("seconds", [0, -1, np.inf])
def test_an_impossible_time_is_missing(model, person, seconds):
    odd, blank = (
        samples.with_column(person, "words.20.time", lambda _, v=v: v) for v in (seconds, np.nan)
    )
    assert_same(score(model, odd), score(model, blank))


def test_one_long_break_hardly_moves_a_score(model, person):
    paused = samples.with_column(person, "words.20.time", lambda _: 3600)
    assert score(model, paused).measures == pytest.approx(score(model, person).measures, abs=0.2)


@pytest.mark.parametrize("answers", [0, 9])
def test_too_few_answers_give_no_score(model, person, answers):
    columns = [f"words.{number}" for number in range(15, 15 + answers)]
    assert_no_score(
        score(model, person.select(columns)), f"Too few answers to give a score: {answers}"
    )


@pytest.mark.parametrize("value", [2, -1])
def test_a_score_that_the_item_cannot_have_gives_no_score(model, person, value):
    odd = samples.with_column(person, "words.20", lambda _: value)
    assert_no_score(score(model, odd), "words.20")


@pytest.mark.parametrize("age", [6.9, 0, -3])
def test_an_age_outside_the_sample_gives_no_score(model, person, age):
    assert_no_score(score(model, replace(person, ages=np.array([age]))), "(7 and up)")


def test_the_last_year_in_scope_runs_to_the_next_birthday(model, person):
    children = replace(model, ages=(7, 14))
    assert score(children, replace(person, ages=np.array([14.99]))).notes == ("",)
    assert_no_score(score(children, replace(person, ages=np.array([15.0]))), "(7 to 14)")


def test_vocabulary_alone_says_nothing_about_risk(model, person):
    vocabulary = samples.only(person, lambda column: column.startswith("vocabulary"))
    assert_no_score(score(model, vocabulary), UNINFORMATIVE)


@pytest.mark.parametrize(
    ("subtest", "scale"),
    [
        ("memory", "working_memory"),
        ("naming", "naming_speed"),
        ("search", "visual_attention"),
        ("passages", "passage_reading"),
    ],
)
def test_a_subscale_whose_subtest_was_not_taken_is_left_out(model, person, subtest, scale):
    scores = score(model, samples.only(person, lambda column: not column.startswith(subtest)))
    assert np.isnan(scores.measures[0]).tolist() == [name == scale for name in scores.scales]


def test_without_vocabulary_there_is_no_gap(model, person):
    scores = score(model, samples.only(person, lambda column: not column.startswith("vocab")))
    assert np.isnan([scores.verbal, scores.reading]).all()
    assert scores.ranges != ("",)


def test_the_models_own_cuts_set_the_range(model, person):
    assert score(replace(model, cuts=(0.01, 0.02, 0.03, 9.99)), person).ranges == ("high",)


def test_nobody(model):
    assert score(model, Responses((), np.empty(0), (), np.empty((0, 0)))).measures.shape == (0, 7)
