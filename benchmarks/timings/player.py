"""The player in Chromium, against the demonstration's real server and worker."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import pairwise
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page

from benchmarks.timings import player_trials as trials
from benchmarks.timings.browsing import site_and_browser
from benchmarks.validation.tables import Table, Target, show

PRESSES = 24
SITTINGS = 5
ERROR = Target("recorded time's error, ms", ".0f", high=20)
GAP = Target("answer to next item, ms", ".0f", high=400)
RESULT = Target("last answer to result, ms", ".0f", high=2000)


def table() -> Table:
    result = Table(
        "The player",
        f"Headless Chromium in real time. {PRESSES} presses by each means, held for"
        f" {trials.HELD_MS} ms, 400 to 900 ms after the frame that shows a word. The error is the"
        " stored time's distance from that delay; it leaves out a real screen's and keyboard's own"
        " delay. The baseline reads the clock when the word is inserted and in the key or click"
        " handler. The gap before the next item includes a blank of 300 ms. The result is that of"
        f" {SITTINGS} simulated people, on a case page that is already open.",
        ["figure", "condition", "median", "worst", "target", "baseline's median"],
    )

    def add(target: Target, where: str, values: list[float], baseline: float | None = None) -> None:
        worst = result.judge(target, max(values), where)
        usual = target.show(median(values))
        result.rows.append([target.name, where, usual, worst, str(target), show(baseline, ".0f")])

    with _demonstration() as bench:
        runs = {by: bench.press(by) for by in ("keyboard", "mouse", "touch")}
        for by, (pressed, stored) in runs.items():
            errors = [abs(stored[each.name] - (each.pressed - each.frame)) for each in pressed]
            usual = [
                abs(each.handled - each.inserted - each.pressed + each.frame) for each in pressed
            ]
            add(ERROR, by, errors, median(usual))
        stalled = bench.press("keyboard", stalled=True)
        for network, (pressed, _) in (("fast", runs["keyboard"]), ("stalled", stalled)):
            add(GAP, f"{network} network", [b.frame - a.pressed for a, b in pairwise(pressed)])
        add(RESULT, "case page", [bench.finish((n + 0.5) / SITTINGS) for n in range(SITTINGS)])
    return result


class _Bench:
    """It arranges sittings as the browser tests do. Their modules have no types."""

    def __init__(self, site: Any, browser: Browser, password: str) -> None:
        self.site, self.browser = site, browser
        self.battery = import_module("tests.browser.player.battery")
        self.invite = import_module("tests.browser.player.invited").Invited
        self.staff = browser.new_page(base_url=site.url)
        self.staff.goto("/sign-in/")
        self.staff.get_by_label("E-mail address").fill("staff@demo.example")
        self.staff.get_by_label("Password").fill(password)
        self.staff.get_by_role("button", name="Sign in").click()

    def press(
        self, by: str, *, stalled: bool = False
    ) -> tuple[list[trials.Trial], dict[str, float]]:
        """The trials, and the times in ms that the server has for them."""
        # The first item's time is void after a resumption, and the last keeps the sitting open.
        first, *names, last = self.battery.written_items(PRESSES + 2)
        invited = self.invite(self.site).with_only([first, *names, last])
        with self._seated(invited, first, touch=by == "touch") as page:
            if stalled:
                page.route("**/sit/answers/", lambda _: None)
            trials.press_after(page, first, 400, by)
            pressed = [
                trials.press_after(page, name, 400 + 500 * place / (PRESSES - 1), by)
                for place, name in enumerate(names)
            ]
            if not stalled:
                page.wait_for_function("() => localStorage.length === 0")
        return pressed, {name: 1e3 * (mark[1] or 0) for name, mark in invited.marks().items()}

    def finish(self, difficulty: float) -> float:
        """The ms from a simulated person's last key to their result on the case page."""
        age, script = self.battery.simulated_reader(self.battery.YOUNGEST, difficulty=difficulty)
        [last] = self.battery.written_items(1)
        invited = self.invite(self.site, age=age).with_only([last], script)
        self.staff.goto(invited.case)
        with self._seated(invited, last) as page:
            pressed = trials.press_after(page, last, 400 + 700 * difficulty, "keyboard").pressed
            self.staff.wait_for_function(
                "() => document.querySelector('main')?.textContent.includes('The score is')"
            )
            return trials.now() - pressed

    @contextmanager
    def _seated(self, invited: Any, first: str, *, touch: bool = False) -> Iterator[Page]:
        with self.browser.new_context(base_url=self.site.url, has_touch=touch) as context:
            context.add_init_script(path=trials.WATCH)
            page = context.new_page()
            page.goto(invited.link)
            page.get_by_role("button", name="Yes, that is me").click()
            page.wait_for_url("**/tasks/")
            right = {item.id: item.right_response() for item in self.battery.CONTENT.sound_check}
            trials.pass_the_sound_check(page, right, first)
            yield page


@contextmanager
def _demonstration() -> Iterator[_Bench]:
    with site_and_browser() as (site, browser):
        [password] = re.findall(r"password\s+(\S+)", site.start(command="demo"))[:1]
        site.finish_jobs()
        yield _Bench(site, browser, password)
