"""Fixtures for any test. None is automatic, and each imports what it needs."""

import gc

import hypothesis
import pytest

# The same examples every time, however busy the machine is.
hypothesis.settings.register_profile("steady", derandomize=True, database=None, deadline=None)
hypothesis.settings.load_profile("steady")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that use the database, and keep those that share a fixture in one process."""
    for item in items:
        if "db" in item.fixturenames and not item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.django_db)
        group = "demonstration" if "demonstration" in item.fixturenames else item.location[0]
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_collection_finish():
    """Each PDF ends with a full garbage collection, which need not go through every library."""
    gc.freeze()


@pytest.fixture
def clinic(db, settings):
    """A real organisation with a member for each role. The test runs inside it."""
    from records.organisations.workplace import working_in
    from tests.clinic import Clinic

    settings.JOB_LEASE_SECONDS = 3600  # a renewal from another thread could not see the test's rows
    clinic = Clinic("Hill Clinic")
    with working_in(clinic.organisation):
        yield clinic


@pytest.fixture
def other_clinic(db):
    """A second organisation. Enter it with `working_in`."""
    from tests.clinic import Clinic

    return Clinic("Vale Clinic")


@pytest.fixture
def set_clock(monkeypatch):
    """A function that stops Django's clock at a moment."""
    return lambda moment: monkeypatch.setattr("django.utils.timezone.now", lambda: moment)


@pytest.fixture
def plain_pdfs(monkeypatch):
    """Reports' PDFs that hold their HTML, and take no time."""
    monkeypatch.setattr("reports.editions.pdf.render_pdf", lambda html, **_: html.encode())


@pytest.fixture
def commits(django_capture_on_commit_callbacks):
    """A context that, on leaving, does what was put off until a commit, such as deleting files."""
    return lambda: django_capture_on_commit_callbacks(execute=True)


@pytest.fixture(scope="module")
def mail_server():
    """On loopback. Its `handler` is a `Mailbox`."""
    from aiosmtpd.controller import Controller

    from tests.installation.harness import PATIENCE
    from tests.installation.own_servers import free_port
    from tests.mail import Mailbox

    server = Controller(Mailbox(), hostname="127.0.0.1", port=free_port(), ready_timeout=PATIENCE)
    server.start()
    yield server
    server.stop()
