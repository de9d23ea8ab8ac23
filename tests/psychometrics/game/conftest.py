import pytest

from tests.samples import few_trees


@pytest.fixture(scope="module", autouse=True)
def small_forests():
    with few_trees(6):
        yield
