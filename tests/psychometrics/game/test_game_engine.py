from dataclasses import replace

import numpy as np
import pytest

from demo.simulators.game import simulate
from psychometrics.engine import metrics
from psychometrics.engine.classifier import Settings
from psychometrics.engine.errors import CannotCalibrate
from psychometrics.engine.game import ensemble
from psychometrics.engine.game.calibration import calibrate
from psychometrics.engine.game.fitting import fit
from psychometrics.engine.game.model import GameModel
from psychometrics.engine.game.plays import HITS, Plays
from psychometrics.engine.game.trees import Trees

SAMPLE = simulate(300, seed=1, prevalence=0.3, ages=(7, 11)).sample
OTHERS = simulate(600, seed=2, prevalence=0.3, ages=(7, 11))


@pytest.fixture(scope="module")
def made():
    return calibrate(SAMPLE, Settings())


def probabilities(model, plays):
    return np.array([risk.probability for risk in model.score(plays)], float)


def test_held_out_evidence_foretells_how_new_children_are_scored(made):
    found, held_out = probabilities(made.model, OTHERS.plays), made.evidence.held_out
    area = metrics.auc(found, OTHERS.dyslexia).value
    assert 0.75 < held_out.auc_interval[0] < area < held_out.auc_interval[1]
    assert found.mean() == pytest.approx(0.3, abs=0.04)
    assert 0.6 < made.evidence.baseline.auc < held_out.auc
    assert [each.people for each in made.evidence.learning_curve] == [19, 38, 75, 150, 270]
    assert "12-17" not in made.evidence.subsets
    assert "e29" not in made.evidence.importance.exercises


def test_shuffled_labels_are_not_predicted():
    shuffled = replace(SAMPLE, positive=np.random.default_rng(0).permutation(SAMPLE.positive))
    evidence = calibrate(shuffled, Settings()).evidence
    assert evidence.held_out.auc == pytest.approx(0.5, abs=0.1)
    assert evidence.baseline.auc == pytest.approx(0.5, abs=0.1)


def test_neither_row_order_nor_sex_changes_a_result(made):
    order = np.argsort(SAMPLE.positive, kind="stable")
    telling = {"sex": ["male" if each else "female" for each in SAMPLE.positive]}
    again = calibrate(replace(SAMPLE, groups=telling)[order], Settings())
    assert again.held_out == [made.held_out[row] for row in order]
    assert list(again.model.score(OTHERS.plays)) == list(made.model.score(OTHERS.plays))
    assert again.evidence.baseline.auc > made.evidence.baseline.auc


def test_a_child_scores_the_same_alone_and_from_the_models_parts(made):
    model = GameModel.from_parts(*made.model.to_parts())
    together = list(made.model.score(OTHERS.plays))
    for row in (0, 251, 599):
        assert list(model.score(OTHERS.plays[row : row + 1])) == [together[row]]


def test_the_same_play_is_a_higher_risk_in_an_older_child(made):
    young = OTHERS.plays[OTHERS.plays.years == 7]
    older = Plays(young.ages + 4, young.counts)
    assert probabilities(made.model, older).mean() > probabilities(made.model, young).mean() + 0.1


def test_an_exercise_that_was_not_given_is_neither_a_zero_nor_a_pass(made):
    plays = OTHERS.plays[OTHERS.plays.years > 8]
    whole = probabilities(made.model, plays)

    def change(value):
        counts = plays.counts.copy()
        counts[:, :9] = value
        return probabilities(made.model, Plays(plays.ages, counts)) - whole

    assert abs(change(np.nan).mean()) < 0.02 < 0.1 < change(0).mean()
    assert abs(change(np.nan)[whole > 0.6].mean()) < 0.03


@pytest.mark.parametrize(
    ("age", "given", "count", "note"),
    [
        (9, 14, 1, "Too few exercises were given: 14"),
        (9, 32, 0, "hardly played"),
        (np.nan, 32, 1, "not known"),
        (12, 32, 1, "outside the model's ages, 7 to 11"),
        (6.9, 32, 1, "outside"),
        (7, 15, 1, "Too few exercises could be compared"),
    ],
)
def test_a_child_who_cannot_be_judged_gets_a_note_and_no_score(made, age, given, count, note):
    counts = np.full((1, 32, 3), np.nan)
    counts[0, :given] = count, count, 0
    [risk] = made.model.score(Plays(np.array([age], float), counts))
    assert (risk.probability, risk.skills) == (None, {})
    assert note in risk.note


def test_a_skill_group_is_low_for_a_fifth_and_left_out_if_not_given(made):
    skills = [risk.skills for risk in made.model.score(OTHERS.plays)]
    assert np.mean([own["Syllables"] == "low" for own in skills]) == pytest.approx(0.2, abs=0.06)
    assert not any("Memory and dictation" in own for own in skills)


def test_importance_finds_the_one_exercise_that_tells():
    rng = np.random.default_rng(0)
    counts = rng.poisson((12, 5, 1), (160, 32, 3)).astype(float)
    positive = np.arange(160) < 60
    counts[positive, 4, HITS] = 0
    sample = replace(SAMPLE, plays=Plays(np.full(160, 9.0), counts), positive=positive, groups={})
    importance = calibrate(sample, Settings()).evidence.importance
    *_, second, first = sorted(importance.exercises.values())
    assert importance.exercises["e05"] == first > 10 * second
    assert importance.measures["hits"] > 10 * abs(importance.measures["misses"])


def test_the_copied_trees_score_as_scikit_learn_does():
    inputs, positive = fit(SAMPLE, np.arange(300) < 200, 0).inputs, SAMPLE.positive
    trees = Trees.joining(list(ensemble.boosted_trees(inputs, positive, 0)), 1)
    theirs = ensemble.booster(0).fit(inputs, positive).decision_function(inputs)
    assert trees.scores(inputs) + np.log(0.3 / 0.7) == pytest.approx(theirs, abs=1e-5)
    gap = np.where(positive, 1 / 90, -1 / 210)
    assert trees.contributions(inputs, gap).sum() == pytest.approx(gap @ theirs, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("children", lambda array: array + 10**6),
        ("features", lambda array: array.astype(float)),
        ("values", lambda array: array * np.nan),
        ("weights", lambda array: array[1:]),
        ("quantiles", lambda array: array[0]),
    ],
)
def test_damaged_parts_are_refused(made, name, damage):
    header, arrays = made.model.to_parts()
    with pytest.raises(ValueError, match="damaged"):
        GameModel.from_parts(header, arrays | {name: damage(arrays[name])})


def test_diagnoses_count_only_if_the_child_can_be_judged():
    ages = SAMPLE.plays.ages.copy()
    ages[np.flatnonzero(SAMPLE.positive)[4:]] = np.nan
    with pytest.raises(CannotCalibrate, match=r"4 with dyslexia .* 86 had to be left out"):
        calibrate(replace(SAMPLE, plays=Plays(ages, SAMPLE.plays.counts)), Settings())
    with pytest.raises(CannotCalibrate, match="Nobody in the sample"):
        calibrate(SAMPLE[np.array([], int)], Settings())
