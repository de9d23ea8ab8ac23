import pytest

from psychometrics.engine.game import ensemble, paper


@pytest.fixture(scope="package", autouse=True)
def few_trees():
    """The real fitting, with forests small enough for a test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ensemble, "EXTRA_TREES", 6)
        patch.setattr(ensemble, "BOOSTED_TREES", 6)
        patch.setattr(paper, "TREES", 8)
        yield
