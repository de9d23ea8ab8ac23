import pytest


@pytest.fixture
def member(clinic):
    return clinic.staff
