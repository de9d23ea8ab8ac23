from dataclasses import replace

import numpy as np
import pytest

from demo.simulators.battery import simulate
from psychometrics.engine.battery.paper import calibrate_as_published, score_as_published
from psychometrics.engine.errors import CannotCalibrate


@pytest.fixture(scope="module")
def sample():
    return simulate(500, seed=1)


@pytest.fixture(scope="module")
def others():
    return simulate(800, seed=2)


@pytest.fixture(scope="module")
def model(sample):
    return calibrate_as_published(sample.responses, sample.ratings)


@pytest.fixture(scope="module")
def scores(model, others):
    return score_as_published(model, others.responses)


def test_it_predicts_the_truth_of_new_simulated_people(scores, others):
    measures, truth = scores.measures[~scores.misfit], others.truth.measures[~scores.misfit]

    assert scores.measures.shape == scores.errors.shape == (800, 7)
    assert np.corrcoef(measures[:, 0], truth[:, 0])[0, 1] > 0.88
    assert np.sqrt(np.mean((measures[:, 0] - truth[:, 0]) ** 2)) < 1.3


def test_random_responders_are_flagged_and_most_honest_people_are_not(scores, others):
    behaviours = np.array(others.truth.behaviours)

    assert scores.misfit[behaviours == "random"].mean() > 0.9
    assert scores.misfit[behaviours == "honest"].mean() < 0.15


def test_the_published_faults_are_left_in(scores, others):
    error = (scores.measures - others.truth.measures)[:, 0]
    seven_year_olds = (others.responses.ages < 8) & ~scores.misfit

    assert error[seven_year_olds].mean() > 0.4
    assert np.mean(np.abs(error) < 1.96 * scores.errors[:, 0]) > 0.96
    assert np.ptp(scores.measures[~scores.misfit].mean(axis=0)) < 0.3


def test_scoring_ignores_age_and_the_order_of_columns(model, others, scores):
    responses = others.responses
    changed = replace(
        responses,
        ages=np.full(800, np.nan),
        columns=responses.columns[::-1],
        values=responses.values[:, ::-1],
    )

    np.testing.assert_allclose(score_as_published(model, changed).measures, scores.measures)


def test_too_few_answers_give_no_score(model, others):
    responses = others.responses
    few = replace(responses, columns=responses.columns[:4], values=responses.values[:, :4])

    scores = score_as_published(model, few)

    assert np.isnan(scores.measures).all()
    assert not scores.misfit.any()


def test_objectivity_picks_fewer_dimensions_than_the_paper_used(sample, model):
    picked = calibrate_as_published(sample.responses, sample.ratings, rank=None)

    assert picked.rank < model.rank == 5


def test_constant_items_are_not_banked_and_unknown_ages_are_allowed(sample):
    values, ages = sample.responses.values.copy(), sample.responses.ages.copy()
    values[:, 0], values[:, 1], ages[:20] = 1, np.nan, np.nan
    responses = replace(sample.responses, values=values, ages=ages)

    model = calibrate_as_published(responses, sample.ratings)

    assert model.columns == responses.columns[2:]
    assert np.isfinite(score_as_published(model, responses).measures).all()


def test_an_unusable_sample_is_explained(sample):
    alike = replace(sample.ratings, values=np.full_like(sample.ratings.values, 5))
    tiny = simulate(8, seed=3)

    with pytest.raises(CannotCalibrate, match="ratings that vary"):
        calibrate_as_published(sample.responses, alike)
    with pytest.raises(CannotCalibrate, match="too few people"):
        calibrate_as_published(tiny.responses, tiny.ratings)
