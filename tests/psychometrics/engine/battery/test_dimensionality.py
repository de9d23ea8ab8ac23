import math
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psychometrics.engine.battery import dimensionality
from psychometrics.engine.battery.dimensionality import search_dimensionality


def table(people, items, rank, missing=0.2, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(people, rank)) @ rng.normal(size=(rank, items))
    values += rng.normal(size=values.shape)
    return np.where(rng.random(values.shape) < missing, np.nan, values)


def test_hidden_cells_find_the_true_rank_and_stability_falls_beyond_it():
    trials = search_dimensionality(table(300, 120, rank=3), seed=1, ranks=range(1, 7))

    assert [trial.rank for trial in trials] == [1, 2, 3, 4, 5, 6]
    assert min(trials, key=lambda trial: trial.hidden_rmse).rank == 3
    assert max(trials, key=lambda trial: trial.objectivity).rank == 3
    assert trials[2].hidden_rmse == pytest.approx(1, abs=0.06)
    assert trials[2].stability > 0.9 > 0.6 > trials[5].stability
    assert trials[2].objectivity == math.sqrt(trials[2].accuracy * trials[2].stability)


def test_noise_is_neither_accurate_nor_stable():
    trials = search_dimensionality(table(400, 100, rank=0), seed=1, ranks=[1, 4])

    assert max(trial.accuracy for trial in trials) < 0.06
    assert max(trial.stability for trial in trials) < 0.15


def test_the_seed_decides_the_result():
    residuals = table(60, 40, rank=2)
    first, again, other = (search_dimensionality(residuals, seed=s, ranks=[2]) for s in (1, 1, 2))

    assert first == again != other


def test_ranks_that_the_data_cannot_carry_are_skipped():
    narrow = search_dimensionality(table(100, 8, rank=1, missing=0), seed=0)

    assert [trial.rank for trial in narrow] == [1, 2, 3]
    assert search_dimensionality(table(3, 50, rank=1), seed=0) == ()
    assert search_dimensionality(np.full((50, 50), np.nan), seed=0) == ()


def test_a_large_sample_is_capped(monkeypatch):
    sizes, factorize = [], dimensionality.factorize
    monkeypatch.setattr(dimensionality, "MAX_PEOPLE", 50)
    monkeypatch.setattr(
        dimensionality,
        "factorize",
        lambda data, rank: sizes.append(len(data)) or factorize(data, rank),
    )

    search_dimensionality(table(200, 20, rank=1), seed=0, ranks=[1])

    assert max(sizes) == 50


@pytest.mark.filterwarnings("error")
@settings(max_examples=30)
@given(st.integers(0, 30), st.integers(0, 20), st.floats(0, 0.9), st.sampled_from([0, 1]))
def test_every_figure_is_finite(people, items, missing, scale):
    trials = search_dimensionality(scale * table(people, items, 2, missing), seed=0, ranks=[1, 3])

    assert np.isfinite([astuple(trial) for trial in trials]).all()
    assert all(0 <= trial.objectivity <= 1 for trial in trials)
