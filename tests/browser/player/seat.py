"""An examinee at the player, with real taps, clicks or keys and a virtual clock."""

from pathlib import Path

from playwright.sync_api import expect

from screening.content import Choice, Typed
from tests.browser.player.battery import CONTENT, ITEMS, all_right

HERE = Path(__file__).parent
TABLET = {"viewport": {"width": 1024, "height": 768}, "has_touch": True, "is_mobile": True}
TURN = "[data-ready], .screen:not([data-screen=item]):has(.go:enabled), [data-screen=finished]"
OVERFLOW = """() => {
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = document.documentElement;
    return [scrollWidth - clientWidth, scrollHeight - clientHeight];
}"""
THINKING_MS = 1200
RIGHT = (1, THINKING_MS / 1000)  # the mark of a right answer that was timed
RIGHT_UNTIMED = (1, None)


class Seat:
    """`by` is "mouse", "touch" or "keyboard"."""

    def __init__(self, visitor, by="mouse", page=None):
        self.visitor, self.by, self.page = visitor, by, page or visitor.page
        self.page.add_init_script(path=HERE / "clock.js")

    def enter(self, invited, *, by_code=False):
        if by_code:
            self.page.goto("/start/")
            self.page.get_by_label("Your code").fill(invited.code)
            self.press(self.button("Go on"))
        else:
            self.page.goto(invited.link)
        expect(self.page.get_by_role("heading")).to_contain_text(invited.name)
        self.press(self.button("Yes, that is me"))
        self.page.wait_for_url("**/tasks/")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, target):
        if self.by == "touch":
            target.tap()
        elif self.by == "mouse":
            target.click()
        else:
            self._tab_to(target)
            self.page.keyboard.press("Enter")

    def turn(self):
        """Wait until it is the examinee's turn, and name the item or else the screen."""
        view = self.page.wait_for_selector(TURN)
        return view.evaluate("view => view.dataset.item ?? view.dataset.screen")

    def go_on(self):
        self.press(self.page.locator(".go"))

    def reach(self, goal=None, *, at_each=lambda name: None):
        """Go on, answering rightly, to this item or screen, or else to the next scored item."""
        while True:
            name = self.turn()
            at_each(name)
            if name == goal or (goal is None and name in CONTENT.columns()):
                return name
            assert name != "finished", f"The sitting ended before {goal or 'another item'}."
            if name in ITEMS:
                self.answer()
            else:
                self.go_on()

    def wait(self, ms):
        self.page.evaluate("ms => clock.pass(ms)", ms)

    def answer(self, response=None):
        """Think, and answer the item on show: rightly, unless a response is given."""
        item = ITEMS[self.turn()]
        response = item.right_response() if response is None else response
        self.wait(THINKING_MS)
        if isinstance(item, Choice):
            self._choose(response)
            return
        self.enter_draft(item, response)
        if self.by == "keyboard":
            self.page.keyboard.press("Enter")
        else:
            self.press(self.button("Done"))

    def enter_draft(self, item, response):
        if self.by != "keyboard":
            for each in response:
                typed = isinstance(item, Typed)
                self.press(self.button(each) if typed else self.page.locator(".cell").nth(each))
        elif isinstance(item, Typed):
            self.page.keyboard.type(response)
        else:
            for cell in range(max(response) + 1):
                self.page.keyboard.press("ArrowRight")
                if cell in response:
                    self.page.keyboard.press("Space")

    def play_through(self, script=None):
        """Play to the end from inside the page. What the script leaves out is answered rightly."""
        self.turn()
        self.go_on()  # only a real press unlocks sound
        self.page.evaluate((HERE / "autopilot.js").read_text(), all_right() | (script or {}))
        assert self.turn() == "finished"

    def sees(self, text):
        expect(self.page.get_by_role("main")).to_contain_text(text)

    def stored(self):
        """Everything in the browser's storage."""
        return self.page.evaluate("Object.values({...localStorage, ...sessionStorage})")

    def wait_until_sent(self):
        self.page.wait_for_function("() => localStorage.length === 0")

    def _choose(self, index):
        if self.by == "keyboard":
            self.page.keyboard.press(str(index + 1))
        else:
            self.press(self.page.locator(".option").nth(index))

    def _tab_to(self, target):
        for _ in range(50):
            if target.evaluate("target => target === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"The Tab key does not reach {target}.")
