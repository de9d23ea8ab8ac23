import pytest
from playwright.sync_api import expect

from tests.authenticator import code_for
from tests.browser.second_factor import pass_second_factor
from tests.browser.steps import invite
from tests.installation.harness import PASSWORD

pytestmark = [pytest.mark.installation, pytest.mark.thorough]

END_SESSIONS_IN = """
    from datetime import timedelta
    from django.utils import timezone
    Session.objects.update(expire_date=timezone.now() + timedelta(seconds=seconds))
"""
AGE_CODES = """
    for session in Session.objects.all():
        held = session.get_decoded() | {"code_at": 0}
        Session.objects.save(session.pk, held, session.expire_date)
"""


def give_password(visitor, email):
    visitor.sees("Forgotten your password?")
    visitor.main.get_by_label("E-mail address").fill(email)
    visitor.main.get_by_label("Password").fill(PASSWORD)
    visitor.press("Sign in")


def test_an_administrator_sets_up_a_factor_loses_it_and_looks_after_the_members(served, visit):
    email, kim = served.add_member("Kim Vale", "administrator"), visit(served)
    kim.page.goto("/members/")
    give_password(kim, email)
    kim.sees("Set up your second factor")
    kim.main.get_by_label("Code from the app").fill(code_for(kim.page.inner_text("#key")))
    kim.press("Finish setting up")
    kim.sees("Keep these recovery codes")
    spare, another, *_ = kim.main.get_by_role("listitem").all_inner_texts()
    kim.follow("I have kept them")
    kim.sees("Last sign-in")

    kim.page.get_by_role("button", name="Sign out").click()
    kim.sees("Forgotten your password?")
    kim.page.goto("/account/")
    give_password(kim, email)
    kim.sees("Give your code")
    kim.main.get_by_label("Code").fill(spare)
    kim.press("Continue")
    kim.sees("You have 9 recovery codes left.")

    kim.menu("Members")
    kim.follow("Kim Vale")
    kim.sees("Change your own in your account.")
    kim.follow("their sign-ins and roles")
    kim.sees("Used a recovery code")

    served.run(AGE_CODES)
    invite(kim, "Al Ng", "al@hill.example", "Calibration lead")
    kim.sees("Give a code to invite a member.")
    kim.main.get_by_label("Code").fill(another)
    kim.press("Continue")
    kim.sees("have 8 left")
    kim.menu("Members")
    expect(kim.main.get_by_role("row", name="Al Ng")).to_contain_text("Calibration lead")


def test_an_idle_member_is_warned_and_loses_nothing_typed(served, visit):
    email, sam = served.add_member("Sam Okafor", "staff"), visit(served)
    sam.sign_in(email).page.clock.install()
    sam.page.goto("/groups/new/")
    name, dialog = sam.main.get_by_label("Name"), sam.page.get_by_role("dialog")
    name.fill("Year 4")

    served.run(END_SESSIONS_IN, seconds=110)
    sam.page.clock.fast_forward("28:10")
    expect(dialog.get_by_text("signed out within two minutes")).to_be_visible()
    sam.check_accessibility()
    with sam.page.expect_response(lambda response: response.request.method == "POST") as renewal:
        dialog.get_by_role("button", name="Stay signed in").click()
    assert renewal.value.json()["seconds"] > 1700

    served.run(END_SESSIONS_IN, seconds=0)
    sam.page.clock.fast_forward("31:00")
    expect(dialog.get_by_text("You have been signed out")).to_be_visible()
    expect(sam.page.locator("main")).to_be_hidden()
    with sam.context.expect_page() as opened:
        dialog.get_by_role("link", name="Sign in again").click()
    tab = opened.value
    tab.get_by_label("E-mail address").fill(email)
    tab.get_by_label("Password").fill(PASSWORD)
    tab.get_by_role("button", name="Sign in").click()
    pass_second_factor(tab, email)
    sam.page.evaluate("dispatchEvent(new Event('focus'))")  # a headless tab never loses it

    expect(dialog).to_be_hidden()
    name.press("Enter")
    expect(sam.main.get_by_role("heading", name="Year 4")).to_be_visible()

    served.run(END_SESSIONS_IN, seconds=0)
    sam.page.clock.fast_forward("31:00")
    sam.sees("Forgotten your password?")  # with nothing typed, the page goes
