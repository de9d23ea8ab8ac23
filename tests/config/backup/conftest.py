import pytest


@pytest.fixture
def own_databases(django_db_blocker):
    with django_db_blocker.unblock():
        yield
