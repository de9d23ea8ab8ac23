"""One person at a browser of their own."""

import re
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Error, expect

from tests.browser.second_factor import pass_second_factor
from tests.installation.harness import PASSWORD, PATIENCE

# A pattern, because a function would hold up every request while a test waits outside Playwright.
BEYOND_LOOPBACK = re.compile(r"^https?://(?!(127\.0\.0\.1|localhost|\[::1\])[:/])")
RECORD_ID = re.compile(r"[0-9a-f-]{36}")
# htmx logs both when a newer request replaces one. A request that fails logs a third.
REPLACED = ("htmx:afterRequest", "htmx:sendAbort")
DESKTOP = {"width": 1280, "height": 900}
CHECKED = set()


class Visitor:
    """Notes console errors, requests that leave loopback and inaccessible pages in `faults`."""

    def __init__(self, browser, url, **options):
        self.faults = []
        self.context = browser.new_context(base_url=url, **{"viewport": DESKTOP} | options)
        self.context.set_default_timeout(PATIENCE * 1000)
        self.context.route(BEYOND_LOOPBACK, self._refuse)
        self.context.on("console", self._hear)
        self.context.on("weberror", lambda raised: self.faults.append(f"Uncaught {raised.error}"))
        self.page = self.context.new_page()
        self.main = self.page.get_by_role("main")
        self._expected = []

    def sign_in(self, email, password=PASSWORD):
        self.page.goto("/sign-in/")
        self.page.get_by_label("E-mail address").fill(email)
        self.page.get_by_label("Password").fill(password)
        self.press("Sign in")
        pass_second_factor(self.page, email)
        return self

    def menu(self, name):
        self.page.get_by_role("navigation", name="Main").get_by_role("link", name=name).click()

    def follow(self, name):
        self.main.get_by_role("link", name=name).first.click()

    def press(self, name):
        self.main.get_by_role("button", name=name, exact=True).click()

    def sees(self, text):
        """Wait for the text, and check the page the first time that it shows that."""
        expect(self.main).to_contain_text(text)
        view = (RECORD_ID.sub("", urlsplit(self.page.url).path), text, str(self.page.viewport_size))
        if view not in CHECKED:
            CHECKED.add(view)
            self.check_accessibility()

    def check_accessibility(self):
        for violation in self._violations():
            places = [node["target"] for node in violation["nodes"]]
            self.faults.append(f"{self.page.url}: {violation['id']} at {places}")

    def expect_console_error(self, text):
        """Allow errors that hold the text, such as "410" or "ERR_INTERNET_DISCONNECTED"."""
        self._expected.append(text)

    def _violations(self):
        self.page.wait_for_load_state()
        try:
            return Axe().run(self.page).response["violations"]
        except Error:
            # A page that shows a job reloads itself when the job ends.
            self.page.wait_for_load_state()
            return Axe().run(self.page).response["violations"]

    def _hear(self, message):
        if message.text.startswith(REPLACED):
            return
        if message.type == "error" and not any(text in message.text for text in self._expected):
            self.faults.append(f"{message.location['url']}: {message.text}")

    def _refuse(self, route):
        self.faults.append(f"A request for {route.request.url} would leave loopback.")
        route.abort()
