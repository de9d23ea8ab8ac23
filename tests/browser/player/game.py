"""A child at the game, who goes by what is on the screen and counts their own clicks."""

import re

from screening.content import Choice, built_in_folders, load
from screening.content.items import Odd, Order, Round, Split, Spot, Write
from screening.player.words import LANGUAGES
from tests.browser.player.invited import Invited
from tests.browser.player.seat import THINKING_MS, Seat

GAMES = {game.language: game for game in map(load, built_in_folders()) if game.test == "game"}
FOR_EVER_MS = 1e7


def invited_to_game(site, language="en", *, only=None):
    """Invited to the full form. With `only`, every other exercise is already over."""
    invited = Invited(site, age=12, content=GAMES[language], form="full")
    if only:
        items = GAMES[language].columns()
        script = {
            name: {"item": name, "outcome": "answered", "response": item.right_response()}
            for name, item in items.items()
        }
        invited.with_only([name for name in items if name.partition(".")[0] in only], script)
    return invited


def stored_counts(invited):
    return invited.run("dict(sitting.subtests.values_list('subtest', 'counts'))")


class Gamer(Seat):
    def __init__(self, visitor, by, language="en"):
        super().__init__(visitor, by)
        self.game = GAMES[language]
        self.words = LANGUAGES[language]["player"] | LANGUAGES[language]["pages"]
        self.items = {item.id: item for item in self.game.sound_check} | {
            f"{section.name}.{item.id}": item
            for section in self.game.sections
            for item in section.parts[0].all_items
        }
        self.scored = self.game.columns()

    def enter(self, invited):
        self.page.goto(invited.link)
        self.press(self.button(self.words["identity_yes"]))
        self.page.wait_for_url("**/tasks/")
        return self

    def reach(self, goal=None, *, at_each=lambda name: None):
        """Go on, practising rightly, to this screen, or else to the next scored item or the end."""
        while True:
            name = self.turn()
            at_each(name)
            if name in (goal, "finished") or name in self.scored:
                return name
            assert name != "feedback", "A right answer to a practice item was called wrong."
            if name not in self.items:
                self.go_on()
            elif isinstance(item := self.items[name], Round):
                for _ in range(min(item.taps, 3)):
                    self.give(item)
                if item.taps > 3:
                    self.wait(FOR_EVER_MS)
            else:
                self.give(item)

    def give(self, item, *, right=True):
        """Think, then give one answer, and return the number of clicks that it took."""
        self.wait(THINKING_MS)
        if isinstance(item, Round):
            return self._hit(item, right)
        if isinstance(item, Choice):
            self._choose((item.options.index(item.answer) + (not right)) % len(item.options))
            return 1
        ways = {Spot: self._spot, Order: self._order, Split: self._split, Write: self._write}
        return ways[type(item)](item, right)

    def pick(self, selector, index):
        """Press one of a row of buttons. On a keyboard, the arrows lead to it."""
        target = self.page.locator(selector).nth(index)
        if self.by != "keyboard":
            return self.press(target)
        for key in ["ArrowRight"] * 30 + ["ArrowLeft"] * 30:
            if target.evaluate("target => target === document.activeElement"):
                return self.page.keyboard.press("Space")
            self.page.keyboard.press(key)
        raise AssertionError(f"The arrow keys do not reach {target}.")

    def drag(self, start, end):
        if self.by == "mouse":
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end, steps=2)
            self.page.mouse.up()
            return
        screen = self.page.context.new_cdp_session(self.page)
        for kind, points in (("Start", [start]), ("Move", [end]), ("End", [])):
            touches = [{"x": x, "y": y} for x, y in points]
            screen.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
            )

    def centre(self, selector, index):
        box = self.page.locator(selector).nth(index).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def done(self):
        if self.by == "keyboard":
            self.page.keyboard.press("Enter")
        else:
            self.press(self.button(self.words["done"]))

    def _hit(self, item, right):
        faces = self.page.locator(".face").all_inner_texts()
        wanted = min(faces, key=faces.count) if isinstance(item, Odd) else item.answer
        assert faces.count(wanted) == 1
        index = (faces.index(wanted) + (not right)) % len(faces)
        if self.by == "keyboard" and len(faces) <= 9:
            self.page.keyboard.press(str(index + 1))
        else:
            self.pick(".mole", index)
        return 1

    def _spot(self, item, right):
        pieces = re.findall(r"\S+" if " " in item.text else r"\[.\]|.", item.text)
        place = next(index for index, piece in enumerate(pieces) if "[" in piece)
        self.pick(".tile", place if right else 0 if place else 1)
        if item.options:
            self.pick(".spare", item.options.index(item.fixed))
        return 1 + bool(item.options)

    def _order(self, item, right):
        for place in item.solution()[:: 1 if right else -1]:
            self.pick(f".home:nth-child({place + 1}) .tile", 0)
        return len(item.pieces)

    def _split(self, item, right):
        cuts = item.solution()[0 if right else 1 :]
        for gap in cuts:
            self.pick(".gap", gap)
        self.done()
        return len(cuts)

    def _write(self, item, right):
        text = item.answers[0].lower() if right else "x"
        if self.by == "touch":
            for letter in text:
                self.press(self.button(letter))
        else:
            self.page.keyboard.type(text)
        self.done()
        return len(text)
