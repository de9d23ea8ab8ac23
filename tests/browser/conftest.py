import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import Visitor
from tests.installation.fixtures import clean_logs, gate, installation, served  # noqa: F401
from tests.installation.harness import PATIENCE, Installation

# The headless shell does the same work in under half the time.
CHROMIUM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-proxy-server",
]
# Emulating a graphics card takes most of the time.
LEAN = ["--disable-gpu", "--disable-software-rasterizer"]


def system_chromium():
    """Its path, or None for the one that Playwright installs."""
    on_path = filter(None, map(shutil.which, CHROMIUM_NAMES))
    return os.environ.get("CHROMIUM") or next(on_path, None)


# Not for the session: Django refuses queries in this process while Playwright's event loop runs.
@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=system_chromium(), args=OFFLINE + LEAN
        )
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def demonstration(tmp_path_factory):
    """Seeded once, since that is slow: the tests that use it all go to one process."""
    with Installation(tmp_path_factory.mktemp("demonstration"), from_nothing=True) as site:
        site.greeting = site.start(command="demo")
        site.password = re.search(r"password\s+(\S+)", site.greeting)[1]
        yield site


@pytest.fixture
def visit(browser):
    """Opens a browser on an installation. Keyword arguments go to Playwright's `new_context`."""
    visitors = []

    def open_on(target, **options):
        visitors.append(Visitor(browser, target.url, **options))
        return visitors[-1]

    yield open_on
    for visitor in visitors:
        visitor.context.close()
    faults = [fault for visitor in visitors for fault in visitor.faults]
    assert not faults, "\n".join(faults)
