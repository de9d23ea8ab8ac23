import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from threadpoolctl import threadpool_info, threadpool_limits

from psychometrics.engine import factorize, threads
from psychometrics.engine.least_squares import solve_rows

pytestmark = pytest.mark.filterwarnings("error")


def low_rank(rows, columns, rank, *, decay=1.0, seed=0):
    rng = np.random.default_rng(seed)
    persons = rng.normal(size=(rows, rank)) * decay ** np.arange(rank)
    return persons @ rng.normal(size=(rank, columns))


def observe(truth, missing, *, noise=0.0):
    rng = np.random.default_rng(99)
    noisy = truth + noise * rng.normal(size=truth.shape)
    return np.where(rng.random(truth.shape) < missing, np.nan, noisy)


def by_form(data):
    """Three forms of half the items each. The first and the last have no item in common."""
    rows, columns = np.indices(data.shape)
    position = columns / data.shape[1] - rows % 3 / 4
    return np.where((position >= 0) & (position < 0.5), data, np.nan)


def estimate(data, rank):
    factors = factorize(data, rank)
    return factors.persons @ factors.items.T


def rms(values):
    return np.sqrt(np.mean(values**2))


@pytest.mark.parametrize(
    ("rows", "columns", "rank", "missing"),
    [
        (10, 5, 5, 0),
        (120, 80, 3, 0.5),
        (400, 300, 1, 0.95),
        (100, 100, 5, 0.8),
        (90, 70, 30, 0.05),
        (30, 900, 4, 0.4),
        (3000, 30, 4, 0.3),
    ],
)
def test_exactly_low_rank_data_is_recovered(rows, columns, rank, missing):
    truth = low_rank(rows, columns, rank)

    assert rms(estimate(observe(truth, missing), rank) - truth) < 1e-7


@pytest.mark.parametrize("seed", range(3))
def test_forms_that_barely_overlap_are_linked(seed):
    truth = low_rank(240, 120, 5, decay=0.5, seed=seed)

    assert rms(estimate(by_form(truth), 5) - truth) < 1e-6


@pytest.mark.parametrize("noise", [0.5, 1, 2])
def test_noisy_forms_that_barely_overlap_are_linked(noise):
    truth = low_rank(240, 120, 5, decay=0.5)

    assert rms(estimate(by_form(observe(truth, 0, noise=noise)), 5) - truth) < 0.1 + 0.3 * noise


@pytest.mark.parametrize("mean", [10, 1e5])
def test_a_mean_takes_up_one_dimension(mean):
    truth = low_rank(150, 90, 3) + mean

    assert rms(estimate(observe(truth, 0.5), 4) - truth) < 1e-4


def test_spare_dimensions_invent_nothing():
    truth = low_rank(150, 90, 2)

    assert rms(estimate(observe(truth, 0.5), 7) - truth) < 1e-6


@pytest.mark.parametrize(
    ("rows", "columns", "missing"), [(400, 200, 0.25), (4000, 60, 0.25), (500, 400, 0.9)]
)
def test_noisy_data_is_fitted_as_well_as_its_degrees_of_freedom_allow(rows, columns, missing):
    truth = low_rank(rows, columns, 4)
    data = observe(truth, missing, noise=1)
    floor = np.sqrt(4 * (rows + columns) / np.isfinite(data).sum())

    assert rms(estimate(data, 4) - truth) < 1.2 * floor


def test_a_tall_table_places_items_that_its_sample_would_miss():
    truth = low_rank(6000, 40, 2)
    data = observe(truth, 0.1, noise=0.1)
    data[12:, 0] = np.nan

    assert rms((estimate(data, 2) - truth)[:, 0]) < 0.15


@pytest.mark.parametrize("spoiler", [np.inf, 1e25])
def test_a_tall_table_notices_a_wild_value_outside_its_sample(spoiler):
    data = observe(low_rank(6000, 40, 2), 0.1, noise=0.5)
    data[np.random.default_rng(0).permutation(6000)[-1], 0] = spoiler

    if np.isinf(spoiler):
        with pytest.raises(ValueError, match="infinite"):
            factorize(data, 2)
    else:
        assert np.nanmax(estimate(data, 2)) == pytest.approx(spoiler, rel=1e-3)


def test_a_person_with_few_cells_gets_a_cautious_estimate():
    truth = low_rank(200, 100, 5)
    data = observe(truth, 0, noise=1)
    data[:20, 5:] = np.nan

    assert rms((estimate(data, 5) - truth)[:20]) < rms(truth[:20])


def test_complete_data_gives_the_principal_axes_in_order():
    data = observe(low_rank(200, 80, 3, decay=0.6), 0, noise=0.3)
    directions = np.linalg.svd(data)[2][:3]

    factors = factorize(data, 3)

    unit_items = factors.items / np.linalg.norm(factors.items, axis=0)
    np.testing.assert_allclose(np.abs(directions @ unit_items), np.eye(3), atol=0.01)
    np.testing.assert_allclose(np.mean(factors.persons**2, axis=0), 1, atol=0.05)


@pytest.mark.parametrize("noise", [0, 0.5])
def test_empty_rows_and_columns_get_zeros_and_disturb_nothing(noise):
    truth = low_rank(200, 120, 3)
    data = observe(truth, 0.3, noise=noise)
    data[:100], data[:, :40] = np.nan, np.nan

    factors = factorize(data, 3)

    assert not factors.persons[:100].any()
    assert not factors.items[:40].any()
    assert rms((factors.persons @ factors.items.T - truth)[100:, 40:]) < 1e-7 + 0.4 * noise


@pytest.mark.parametrize("scale", [1e-200, 1e-20, 1e-5, 1e5, 1e30, 1e200])
def test_the_unit_does_not_matter(scale):
    data = observe(low_rank(80, 50, 3), 0.3, noise=0.5)

    np.testing.assert_allclose(estimate(data * scale, 3) / scale, estimate(data, 3), atol=1e-3)


@pytest.mark.parametrize(
    "relay",
    [
        np.asfortranarray,
        np.float32,
        np.ndarray.tolist,
        lambda data: np.repeat(data, 2, axis=1)[:, ::2],
        lambda data: np.ma.array(np.nan_to_num(data, nan=99), mask=np.isnan(data)),
    ],
)
def test_the_layout_does_not_matter(relay):
    data = observe(low_rank(80, 50, 3), 0.3, noise=0.5)

    np.testing.assert_array_equal(estimate(relay(data), 3), estimate(data, 3))


@settings(max_examples=80)
@given(
    arrays(
        np.float64,
        array_shapes(min_dims=2, max_dims=2, max_side=7),
        elements=st.floats(-1e100, 1e100) | st.sampled_from([np.nan, 0.0, 1.0]),
    ),
    st.integers(1, 7),
)
def test_any_table_gives_finite_factors_and_is_left_unchanged(data, rank):
    rank = min(rank, *data.shape)
    data.flags.writeable = False

    factors = factorize(data, rank)

    assert factors.persons.shape == (data.shape[0], rank)
    assert factors.items.shape == (data.shape[1], rank)
    cells = np.nan_to_num(data)
    residuals = np.nan_to_num(factors.persons @ factors.items.T - data)
    assert np.isfinite(factors.persons).all()
    assert np.isfinite(factors.items).all()
    assert np.abs(residuals).max() <= 7 * np.abs(cells).max()


def test_sharing_the_work_between_threads_changes_nothing(monkeypatch):
    data = observe(low_rank(101, 51, 3), 0.3, noise=0.5)
    alone = estimate(data, 3)
    monkeypatch.setattr(threads, "CELLS_WORTH_A_THREAD", 1)

    np.testing.assert_allclose(estimate(data, 3), alone, atol=1e-4)


def test_concurrent_calls_agree_and_give_blas_its_threads_back():
    data = observe(low_rank(100, 50, 3), 0.3, noise=0.5)
    with threadpool_limits(2, user_api="blas"), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        results = list(pool.map(estimate, [data] * 12, [3] * 12))

        assert threadpool_info() == before
    assert all(np.array_equal(result, results[0]) for result in results)


@pytest.mark.parametrize(
    ("data", "rank", "message"),
    [
        ([[1, np.inf], [2, 3]], 1, "infinite"),
        ([[np.nan, -np.inf], [2, 3]], 1, "infinite"),
        (np.ones((4, 3)), 0, "from 1 to 3, not 0"),
        (np.ones((4, 3)), 4, "from 1 to 3, not 4"),
        (np.ones((4, 3)), 1.5, "whole number"),
        (np.ones(4), 1, "rows and columns"),
        (np.ones((0, 3)), 1, "rows and columns"),
        ([["a"]], 1, "real numbers"),
        ([[1j]], 1, "real numbers"),
    ],
)
def test_impossible_input_is_explained(data, rank, message):
    with pytest.raises(ValueError, match=message):
        factorize(data, rank)


def test_anchored_rows_match_least_squares_on_their_own_cells():
    anchors = low_rank(30, 4, 4) * [1e-3, 1, 1, 1e3]
    data = observe(low_rank(10, 30, 10, seed=1), 0.4)
    expected = [np.linalg.lstsq(anchors[row == row], row[row == row])[0] for row in data]

    np.testing.assert_allclose(solve_rows(data, anchors), expected, rtol=1e-6)


def test_importing_the_engine_loads_no_heavy_library():
    heavy = {"scipy", "sklearn", "polars", "matplotlib", "django"}
    code = f"import sys, psychometrics.engine; print(*{heavy} & set(sys.modules))"
    root = Path(__file__).parents[3]

    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b""
