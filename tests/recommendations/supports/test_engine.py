from dataclasses import replace

import numpy as np
import pytest

from demo.simulators.supports import simulate
from recommendations.engine.supports import moments
from recommendations.engine.supports.answers import as_array, keeping
from recommendations.engine.supports.calibration import calibrate
from recommendations.engine.supports.evidence import mean_auc
from recommendations.engine.supports.items import ITEMS, SUPPORTS
from recommendations.engine.supports.model import condition, probabilities
from recommendations.engine.supports.ranking import next_question, rank
from recommendations.engine.supports.starter import starter_model
from recommendations.engine.supports.storing import from_arrays, to_arrays
from recommendations.method.review import _verdict
from tests.recommendations.supports.students import HARD, ROUND

STARTER = starter_model()


@pytest.fixture(scope="module")
def answers():
    return as_array(simulate(1500, seed=1))


def hidden(answers, shown):
    return np.where(np.isnan(shown), answers, np.nan)[:, 12:]


def test_conditioning_is_the_textbook_formula_for_every_pattern_of_gaps(answers):
    some = np.where(np.random.default_rng(0).random((20, 51)) < 0.6, np.nan, answers[:20])
    covariance = STARTER.correlations * np.outer(STARTER.sds, STARTER.sds)
    found = condition(STARTER, some)
    for row, weights in zip(some, found.weights, strict=True):
        known = np.isfinite(row)
        inverse = np.linalg.inv(covariance[np.ix_(known, known)])
        shift = covariance[12:, known] @ inverse @ (row - STARTER.means)[known]
        assert STARTER.standardised(row) @ weights * STARTER.sds[12:] == pytest.approx(shift)


@pytest.mark.parametrize("known", [0, 10])
def test_probabilities_average_to_the_share_who_find_it_useful(answers, known):
    shown = keeping(answers, known, np.random.default_rng(0))
    chances = np.where(np.isnan(shown[:, 12:]), probabilities(STARTER, shown), np.nan)
    assert np.nanmean(chances, axis=0) == pytest.approx(STARTER.shares, abs=0.03)


def test_never_tried_is_missing_and_own_ratings_order_the_ends():
    ranked = rank(STARTER, HARD | ROUND)
    assert rank(STARTER, HARD | ROUND | {"T2": "never_tried", "S1": "dont_know"}) == ranked
    assert sorted(each.support for each in ranked) == sorted(SUPPORTS)
    assert [each.support for each in ranked[:3] + ranked[-2:]] == ["T8", "T14", "S9", "T1", "S3"]
    assert all(0 < each.probability < 1 for each in ranked[3:-2])


def test_the_next_question_is_the_one_that_leaves_least_variance_in_the_others():
    def variance(sheet):
        return np.square(condition(STARTER, as_array([sheet])).spread[0])

    def removed(sheet, support):
        others = np.array(SUPPORTS) != support
        return (variance(sheet) - variance(sheet | {support: 3}))[others].sum()

    sheet = HARD | {"T9": 4, "T14": "never_tried"}
    best, second, *_ = sorted(set(SUPPORTS) - set(sheet), key=lambda s: -removed(sheet, s))
    assert next_question(STARTER, sheet) == best
    assert next_question(STARTER, sheet, never=[best]) == second
    assert next_question(STARTER, dict.fromkeys(ITEMS, "dont_know")) is None


def test_a_calibration_moves_from_the_starter_as_students_come_in(answers):
    local, t1, s14 = answers.copy(), ITEMS.index("T1"), ITEMS.index("S14")
    local[:, s14] = local[:, t1]  # far less popular than in the starter, and tied to another
    few, many = (moments.update(STARTER, local[:size]) for size in (10, 1500))
    assert STARTER.shares[s14 - 12] > few.shares[s14 - 12] > 0.7
    assert many.shares[s14 - 12] == pytest.approx(0.48, abs=0.04)
    assert few.correlations[t1, s14] < 0.4 < 0.85 < many.correlations[t1, s14]


def test_gaps_that_depend_on_other_answers_do_not_bias_the_mean(answers):
    t8, t9 = ITEMS.index("T8"), ITEMS.index("T9")
    gappy = answers.copy()
    gappy[answers[:, t8] >= 4, t9] = np.nan
    truth = np.nanmean(answers[:, t9])
    assert np.nanmean(gappy[:, t9]) < truth - 0.9
    assert moments.update(STARTER, gappy).means[t9] == pytest.approx(truth, abs=0.15)


def test_students_styles_are_learnt_and_help_with_new_students():
    sample, new = np.split(as_array(simulate(2400, seed=2, style=0.5)), [400])
    fit = calibrate([f"s{n}" for n in range(400)], sample)
    shown = keeping(new, 0, np.random.default_rng(0))
    models = from_arrays(to_arrays(fit.model)), replace(fit.model, style=None)
    corrected, plain = (mean_auc(probabilities(m, shown), hidden(new, shown)) for m in models)
    assert corrected > plain + 0.02
    assert plain < fit.held_out.by_known[0].auc < corrected + 0.02


def test_a_mean_over_the_few_supports_that_a_small_sample_leaves_is_not_given():
    fit = calibrate([f"s{n}" for n in range(34)], as_array(simulate(34, seed=3)))
    *others, last = fit.held_out.by_known
    assert 0 < last.supports < 10
    assert (last.auc, last.starter_auc) == (None, None)
    assert all(level.auc for level in others)


def test_a_small_samples_luck_is_not_called_better_than_the_starter():
    held_out = calibrate(list(map(str, range(20))), as_array(simulate(20, seed=0))).held_out
    assert held_out.auc > held_out.starter_auc + 0.04  # the starter is true of these students
    assert _verdict(held_out) == "unclear"


def test_students_unlike_the_starters_are_told_apart_better(answers):
    unlike = answers[:300, np.random.default_rng(0).permutation(len(ITEMS))]
    assert _verdict(calibrate(list(map(str, range(300))), unlike).held_out) == "better"


def test_answers_with_nothing_in_common_show_no_skill():
    noise = np.random.default_rng(0).integers(6, size=(80, 51)).astype(float)
    assert calibrate([f"s{n}" for n in range(80)], noise).held_out.auc < 0.53


@pytest.mark.parametrize(
    "damage",
    [{"sds": np.zeros(51)}, {"shares": np.full(39, np.nan)}, {"correlations": np.ones((51, 51))}],
)
def test_impossible_figures_in_a_model_file_are_refused(damage):
    with pytest.raises(ValueError, match="damaged"):
        from_arrays(to_arrays(STARTER) | damage)


def test_a_support_that_is_likelier_than_in_general_names_the_answer_that_raised_it():
    sheet = {"S3": 4, "S14": 1, "T8": 1}  # 4 is an ordinary rating, yet it removes much doubt
    (maps,) = [each for each in rank(starter_model(), sheet) if each.support == "S2"]
    assert maps.probability > maps.general
    assert maps.reasons[0] == ("S3", True)
