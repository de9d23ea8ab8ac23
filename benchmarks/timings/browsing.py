"""An installation of real processes and a browser, as the tests make them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Error, sync_playwright

from benchmarks.timings.measuring import CannotMeasure


@contextmanager
def site_and_browser() -> Iterator[tuple[Any, Browser]]:
    """The site is not yet set up or started."""
    harness, launching = map(
        import_module, ("tests.installation.harness", "tests.browser.conftest")
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        harness.Installation(Path(folder)) as site,
        sync_playwright() as playwright,
    ):
        try:
            browser = playwright.chromium.launch(
                executable_path=launching.system_chromium(), args=launching.OFFLINE + launching.LEAN
            )
        except Error as error:
            raise CannotMeasure("Install Chromium, or name it in CHROMIUM.") from error
        yield site, browser
