"""What a coordinator and a class do, by the pages alone. Most steps start on the group's page."""

import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.visiting import pages_of

CODE = r"\w{3}-\w{3}-\w{3}"


def write_roster(path, names, *, age=9):
    """As Excel saves it, with dates that could have the day or the month first."""
    year = datetime.now(UTC).year - age - 1
    rows = [
        f"{n:05};{name};{n % 11 + 1:02}/12/{year};4B;Pat {name.split()[-1]}"
        for n, name in enumerate(names)
    ]
    lines = ["Class list;;;;", "Pupil ID;Name;DOB;Class;Parent", *rows]
    path.write_text("\r\n".join(lines), "utf-8-sig")
    return path


def import_roster(staff, path):
    """Ends on the group's page."""
    staff.page.goto("/groups/")
    staff.follow("Import a roster")
    staff.sees("What a roster looks like")
    staff.main.get_by_label("Roster", exact=True).set_input_files(path)
    staff.press("Preview")
    staff.main.get_by_label("The day:").check()
    staff.press("Go on")
    staff.sees("Preview: nothing is imported yet")
    staff.press("Import")
    staff.follow("Go on with 4B")
    staff.sees("Who is in it")


def download(staff, button):
    with staff.page.expect_download() as started:
        staff.main.get_by_role("button", name=button).click()
    return pages_of(started.value.path())


def take_consent_on_paper(staff, *, agree, refuse=()):
    """Returns the text of each printed form."""
    staff.follow("Print forms")
    forms = download(staff, "Download the forms")
    staff.follow("record the returned forms")
    staff.sees("Yes to all")
    for name in agree:
        staff.main.get_by_label(f"{name}: Yes to all").check()
    for name in refuse:
        staff.main.get_by_label(f"{name}: Screening").select_option("No")
    staff.press("Record the forms")
    expect(staff.main).to_contain_text(f"{len(agree)} said yes, {len(refuse)} said no")
    return forms


def invite_and_print_cards(staff, names, *, test):
    """Invite to the first test whose name matches. Returns each name's code, on the cards' page."""
    staff.follow("Invite the group")
    option = staff.main.get_by_role("option", name=re.compile(test, re.I)).first
    staff.main.get_by_label("Test", exact=True).select_option(option.get_attribute("value"))
    staff.sees(f"{len(names)} will be invited")
    staff.press("Invite")
    staff.sees("A lost card")
    cards = " ".join(download(staff, f"Download {len(names)} card"))
    return {name: re.search(f"{re.escape(name)}.*?({CODE})", cards)[1] for name in names}


def open_live_view(staff):
    staff.follow("Open the live view")
    expect(staff.main).to_contain_text("keeps itself up to date")


def sign_in_with_card(child, name, code):
    """The child assents, and is left at the player's first screen."""
    child.page.goto("/start/")
    child.main.get_by_label("Your code").fill(code.lower())
    child.press("Go on")
    child.press("Yes, I would")
    expect(child.main).to_contain_text(name)
    child.press("Yes, that is me")


def sees_live(staff, name, state):
    expect(staff.main.get_by_role("row", name=name)).to_contain_text(state)
