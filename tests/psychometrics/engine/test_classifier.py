import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from psychometrics.classifier.floors import floors, summary
from psychometrics.engine.classifier import Evidence, Settings, fit_scaling, judge
from psychometrics.engine.classifier.probabilities import choose_threshold
from psychometrics.engine.errors import CannotCalibrate
from psychometrics.engine.logistic import logistic


def people(size=2000, seed=0, base=-2.5):
    rng = np.random.default_rng(seed)
    probabilities = logistic(base + 1.8 * rng.normal(size=size))
    return probabilities, rng.random(size) < probabilities


def test_the_figures_are_those_of_the_threshold_with_equal_error_rates():
    probabilities, positive = people()
    evidence = judge(probabilities, positive, Settings(prevalence=0.05))
    flagged, held_out = probabilities >= evidence.threshold.value, evidence.held_out
    found, cleared = flagged[positive].mean(), (~flagged[~positive]).mean()
    assert held_out.auc == pytest.approx(roc_auc_score(positive, probabilities), abs=1e-4)
    assert (held_out.sensitivity, held_out.specificity) == pytest.approx((found, cleared), abs=1e-4)
    assert found == pytest.approx(cleared, abs=0.005)
    ppv = 0.05 * found / (0.05 * found + 0.95 * (1 - cleared))
    assert evidence.predictive_value.ppv == pytest.approx(ppv, abs=1e-4)
    assert "will run too high" in evidence.warnings[0]
    assert Evidence.read(evidence.stored()) == evidence


@pytest.mark.parametrize("target", [0.5, 0.9, 0.999])
def test_a_target_sensitivity_is_reached_by_the_highest_cut_that_does(target):
    probabilities, positive = people()
    threshold = choose_threshold(probabilities, positive, target)
    cases = probabilities[positive]
    assert (cases >= threshold).mean() >= target > (cases > cases[cases >= threshold].min()).mean()


def test_evidence_is_about_groups_and_ignores_row_order():
    probabilities, positive = people(200, base=-1)
    sex = np.array(["male", "female"] * 99 + ["other"] * 2)
    evidence = judge(probabilities, positive, Settings(), groups={"sex": sex})
    assert list(evidence.groups["sex"]) == ["female", "male"]
    assert evidence.threshold.value not in probabilities
    assert min(band.people for band in evidence.bands) >= 20
    assert sum(band.people for band in evidence.bands) == 200
    assert len(evidence.cuts) <= 200 / 5
    assert evidence == judge(
        probabilities[::-1], positive[::-1], Settings(), groups={"sex": sex[::-1]}
    )


def test_a_group_that_is_served_worse_is_named():
    probabilities, positive = people()
    sex = np.array(["male", "female"] * 1000)
    probabilities[sex == "female"] /= 4
    warnings = judge(probabilities, positive, Settings(), groups={"sex": sex}).warnings
    assert any(
        "sensitivity differs by sex" in each and "(female) against" in each for each in warnings
    )


@pytest.mark.parametrize(
    ("cases", "controls", "reason"),
    [
        (0, 50, "one class only: nobody"),
        (50, 0, "one class only: everyone"),
        (9, 500, "too few diagnoses: 9 with dyslexia and 500 without"),
        (0, 0, "Nobody in the sample"),
    ],
)
def test_a_sample_without_enough_of_both_classes_is_refused(cases, controls, reason):
    positive = np.arange(cases + controls) < cases
    with pytest.raises(CannotCalibrate, match=reason):
        judge(positive * 0.5, positive, Settings())


def test_scaling_is_a_logistic_regression_that_stays_finite_and_never_reverses():
    probabilities, positive = people()
    scores = 3 * np.log(probabilities / (1 - probabilities)) + 7
    peer = LogisticRegression(C=1e6).fit(scores[:, None], positive)
    assert fit_scaling(scores, positive).slope == pytest.approx(peer.coef_[0, 0], rel=0.03)
    assert fit_scaling(-scores, positive).slope > 0
    assert fit_scaling(positive * 50.0, positive)(np.array([50.0]))[0] < 0.999


def test_the_floors_count_an_empty_age_group_between_two_full_ones():
    probabilities, positive = people(400, base=-1)

    def failed(ages):
        evidence = judge(probabilities, positive, Settings(), ages=np.resize(ages, 400))
        return [check.found for check in floors(summary(evidence.stored())) if not check.passed]

    assert failed([8.0, 12.0]) == []
    assert failed([8.0, 20.0]) == ["200 aged 7-9; 0 aged 10-15; 200 aged 16 up"]
    assert failed([np.nan]) == ["No ages"]
