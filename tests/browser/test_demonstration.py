import re
import stat

import pytest
from playwright.sync_api import expect

from tests.browser import steps

pytestmark = pytest.mark.installation


def test_each_printed_account_signs_in(demonstration, visit):
    addresses = re.findall(r"\S+@\S+", demonstration.greeting)
    assert len(addresses) == 6
    demonstration.finish_jobs()  # until then the home page reloads as each stage ends
    for address in addresses:
        visitor = visit(demonstration).sign_in(address, demonstration.password)
        visitor.sees("Your work")
        expect(visitor.page.get_by_role("banner")).to_contain_text("Demonstration, simulated data")


def test_each_case_comes_to_what_its_name_says(demonstration):
    demonstration.finish_jobs()
    demonstration.run("""
        from demo import accounts
        from psychometrics.calibrations.standing import standing_of
        from reports.contents.conclusion import conclusion_of
        from screening.ratings.queue import open_to
        def case(key):
            return Sitting.objects.get(examinee__external_id=key, test__kind="battery")
        def findings(key):
            return conclusion_of(case(key)).findings
    """)
    run = demonstration.run

    assert run("findings('low-risk').range") in ("very_low", "low")
    assert run("findings('high-risk').range") in ("high", "very_high")
    assert run("findings('stealth').stealth")
    assert run("findings('misfit').misfit")
    assert run("findings('held-back').held_back")
    assert run("case('first-day').reports.get().content['basis']") == "rating"
    assert run("open_to(accounts.member('all')).filter(sitting=case('to-rate-child')).exists()")
    made = run("{each.method: standing_of(each).clinical for each in Calibration.objects.all()}")
    assert made == dict.fromkeys(["battery", "game", "gaze", "supports"], False)
    assert (
        run("[each.flagged for each in conclusion_of(case('high-risk')).other.risks]") == [True] * 2
    )
    signed = run(
        "case('high-risk').reports.get(state='signed').editions.get(audience='professional').html"
    )
    for words in ("simulated data", "made from simulated people", "Eye tracking", "Offer a yellow"):
        assert words in signed
    assert len(run("conclusion_of(case('adult')).other.supports['supports']")) == 5


@pytest.mark.thorough
def test_every_menu_page_is_accessible(demonstration, visit):
    demonstration.finish_jobs()
    guide = visit(demonstration).sign_in("all@demo.example", demonstration.password)

    links = guide.page.get_by_role("navigation", name="Main").get_by_role("link")
    for path in [link.get_attribute("href") for link in links.all()]:
        assert guide.page.goto(path).ok
        expect(guide.page.get_by_role("banner")).to_contain_text("Demonstration, simulated data")
        guide.check_accessibility()

    guide.menu("Signed reports")
    guide.main.locator("a[href^='/reports/']").first.click()
    assert all("Demonstration, simulated data" in page for page in steps.download_pdf(guide))


def test_its_folder_is_private_and_debug_is_off(demonstration):
    paths = [demonstration.data, *demonstration.data.rglob("*")]
    assert [path.name for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
    assert demonstration.run("from django.conf import settings; settings.DEBUG") is False


@pytest.mark.thorough
def test_another_demonstration_has_other_secrets(demonstration, installation):
    greeting = installation.start("--no-workers", command="demo")

    assert demonstration.password not in greeting
    secret = "from django.conf import settings; settings.SECRET_KEY"
    assert installation.run(secret) != demonstration.run(secret)


def test_setup_refuses_to_share_its_database(demonstration):
    done = demonstration.command(
        "setup", "--organisation", "Vale School", "--name", "Vi", "--email", "vi@vale.example"
    )

    assert done.returncode != 0
    assert "cannot share a database" in done.stderr
    assert demonstration.run("Organisation.objects.count()") == 1
