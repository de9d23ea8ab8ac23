import pytest

from tests.browser.player.seat import TABLET, Seat


@pytest.fixture
def site(demonstration):
    return demonstration


@pytest.fixture
def sit(site, visit):
    """Seats someone at a new browser, which is a tablet if they use touch."""

    def seat(by="mouse", **options):
        return Seat(visit(site, **(TABLET if by == "touch" else {}) | options), by)

    return seat
