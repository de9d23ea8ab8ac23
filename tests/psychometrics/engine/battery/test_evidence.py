import json
from dataclasses import replace

import numpy as np
import pytest

from demo.simulators.battery import simulate
from psychometrics.engine.battery import Settings, score
from psychometrics.engine.battery.evidence.accuracy import screening
from psychometrics.engine.battery.evidence.schema import Evidence, HeldOut, Item
from psychometrics.engine.metrics import predictive_values
from tests.psychometrics.engine.battery import samples

COHORT = simulate(700, seed=7, items_per_subtest=16)
SECOND_LANGUAGE = np.arange(700) % 4 == 0


@pytest.fixture(scope="module")
def flawed():
    """Responses with one item of each faulty kind."""
    rng, ages = np.random.default_rng(0), COHORT.responses.ages
    responses = COHORT.responses
    for column, change in {
        "words.08": lambda scores: 1 - scores,
        "sounds.08": lambda scores: rng.random(700) < 0.6,
        "memory.08": lambda scores: 1,
        "naming.08": lambda scores: 1,
        "search.08": lambda scores: np.where(np.arange(700) < 5, scores, np.nan),
        "vocabulary.08": lambda scores: np.where(
            ages < 10, scores * (rng.random(700) < 0.4), scores
        ),
    }.items():
        responses = samples.with_column(responses, column, change)
    return responses


@pytest.fixture(scope="module")
def result(flawed):
    """Raters allow for a second language, which the model cannot see."""
    allowed = np.isin(COHORT.ratings.persons, np.array(flawed.persons)[SECOND_LANGUAGE])
    ratings = replace(
        COHORT.ratings, values=np.maximum(COHORT.ratings.values - allowed[:, None], 0)
    )
    languages = ["Klingon", *("es" if second else "en" for second in SECOND_LANGUAGE[1:])]
    settings = Settings(prevalence=0.2, drop_items=("spelling.08",))
    return samples.calibrated(flawed, ratings, settings, groups={"language": languages})


@pytest.fixture(scope="module")
def items(result):
    return {item["name"]: item for item in result.evidence["items"]}


def test_evidence_is_strict_json_as_described_and_names_nobody(result):
    text = json.dumps(result.evidence, allow_nan=False)
    assert json.loads(text) == result.evidence
    assert "sim7-" not in text
    assert "Klingon" not in text
    assert set(result.evidence) == set(Evidence.__annotations__)
    assert set(result.evidence["held_out"]) == set(HeldOut.__annotations__)
    assert set(result.evidence["items"][0]) == set(Item.__annotations__)


def test_the_figures_are_those_of_the_held_out_scores():
    result, cohort = samples.small_result(), samples.small()
    whose = np.array(cohort.ratings.persons)
    rated = np.array(
        [cohort.ratings.values[whose == p, 0].mean() for p in cohort.responses.persons]
    )
    measures = result.held_out.measures[:, 0]
    rated, measures = rated[~np.isnan(measures)], measures[~np.isnan(measures)]
    expected = {
        "people": measures.size,
        "r": samples.r_of(measures, rated),
        "rmse": np.sqrt(np.mean((measures - rated) ** 2)),
        "sensitivity": (measures[rated >= 6] >= 6).mean(),
        "specificity": (measures[rated < 6] < 6).mean(),
        "positives_rated_low": (rated[measures >= 6] < 4).mean(),
    }
    held_out = result.evidence["held_out"]
    assert {key: held_out[key] for key in expected} == pytest.approx(expected, abs=1e-4)
    for key in set(expected) - {"people"} | {"reliability"}:
        assert held_out[f"{key}_interval"][0] <= held_out[key] <= held_out[f"{key}_interval"][1]


def test_reliability_does_not_exceed_what_the_truth_shows(result):
    for place, scale in enumerate(result.evidence["scales"]):
        true = (
            samples.r_of(result.held_out.measures[:, place], COHORT.truth.measures[:, place]) ** 2
        )
        assert true - 0.15 < scale["reliability"] < true + 0.05


@pytest.mark.parametrize("whole_people", [True, False])
def test_shuffled_ratings_give_no_confident_number(whole_people):
    cohort, rng = samples.small(), np.random.default_rng(1)
    ratings = replace(cohort.ratings, values=rng.permutation(cohort.ratings.values))
    if whole_people:
        persons = cohort.responses.persons
        swap = dict(zip(persons, rng.permutation(persons).tolist(), strict=True))
        ratings = replace(cohort.ratings, persons=tuple(swap[p] for p in cohort.ratings.persons))
    evidence = samples.calibrated(cohort.responses, ratings).evidence
    assert abs(evidence["held_out"]["r"]) < 0.2
    assert evidence["held_out"]["reliability"] < 0.05
    assert evidence["held_out"]["error"] > 2.3
    assert any("mean nothing" in warning for warning in evidence["warnings"])


def test_the_counts_add_up(result):
    evidence, sample = result.evidence, result.evidence["sample"]
    assert sample["used"] + sample["set_aside_people"] == sample["people"] == 700
    assert sample["set_aside_people"] == sum(map(bool, result.set_aside))
    assert sample["positive"] + sample["negative"] == sum(sample["age_groups"].values())
    assert sum(r["people"] for r in evidence["misfit"]["reasons"]) == result.held_out.misfit.sum()
    plots, people = evidence["plots"], evidence["held_out"]["people"]
    assert np.sum(plots["score_against_rating"]["counts"]) == people
    assert sum(band["people"] for band in plots["bands"]) == people
    at_cut = next(point for point in plots["roc"] if point["threshold"] == 6)
    assert at_cut["sensitivity"] == evidence["held_out"]["sensitivity"]


def test_predictive_value_is_at_the_chosen_prevalence(result):
    held_out, found = result.evidence["held_out"], result.evidence["predictive_value"]
    expected = predictive_values(held_out["sensitivity"], held_out["specificity"], 0.2)
    assert (found["ppv"], found["npv"]) == pytest.approx(expected, abs=1e-4)


def test_no_rate_is_given_for_fewer_than_five_people():
    ratings = np.array([8.0, *[2.0] * 11])
    found = screening(ratings, ratings, Settings().cuts)
    assert [found[key] for key in ("sensitivity", "positives_rated_low", "auc")] == [None] * 3
    assert found["specificity"] == 1


def test_the_lenient_and_the_harsh_rater_are_found(result):
    allowed = {rater["name"]: rater["allowed"] for rater in result.evidence["raters"]}
    assert allowed == pytest.approx({"A": 0, "B": 0.6, "C": -0.5, "D": -0.1}, abs=0.25)


def test_every_rank_is_tried(result):
    search = result.evidence["dimensionality"]
    assert [rank["rank"] for rank in search["ranks"]] == list(range(1, 11))
    unused = result.model.link.weights[-10:][search["chosen"] :]
    assert np.abs(unused).sum() < 1e-9


def test_a_group_that_scores_above_its_ratings_is_pointed_out(result):
    english, spanish = result.evidence["groups"]["language"]
    assert spanish["bias_interval"][0] > english["bias_interval"][1]
    assert any("where language is es" in warning for warning in result.evidence["warnings"])


@pytest.mark.parametrize(
    ("name", "reason", "restorable"),
    [
        ("words.08", "Check its key", True),
        ("sounds.08", "does not tell", True),
        ("spelling.08", "Dropped", True),
        ("memory.08", "same result", False),
        ("naming.08", "Only its time is used", False),
        ("search.08", "Fewer than 10", False),
    ],
)
def test_a_faulty_item_is_set_aside_with_its_reason(result, items, name, reason, restorable):
    assert reason in items[name]["set_aside"]
    assert items[name]["restorable"] == restorable
    assert name not in result.model.columns


def test_sound_items_stay_and_only_the_drifting_one_drifts(result, items):
    assert sum(bool(item["set_aside"]) for item in items.values()) == 6
    assert result.evidence["drift"]["drifting"] == ["vocabulary.08"]
    assert np.mean([item["infit"] for item in items.values() if item["banked"]]) == pytest.approx(
        1, abs=0.1
    )


def test_the_lead_can_restore_an_item(flawed, result):
    restored = samples.model_of(flawed, COHORT.ratings, Settings(keep_items=("words.08",)))
    assert {"words.08", "words.08.time"} <= set(restored.columns) - set(result.model.columns)
    assert score(restored, flawed).misfit.mean() < 0.1
