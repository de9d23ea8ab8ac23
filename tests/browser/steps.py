"""What members do, by the pages alone. Each step checks the pages that it passes."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.installation.harness import PASSWORD
from tests.visiting import pages_of


def choose_password(visitor, link):
    visitor.page.goto(link)
    visitor.sees("Choose your password")
    visitor.main.get_by_label("Password", exact=True).fill(PASSWORD)
    visitor.main.get_by_label("Password again").fill(PASSWORD)
    visitor.press("Save password")
    visitor.sees("Your password is saved")


def invite(administrator, name, email, role):
    administrator.menu("Members")
    administrator.sees("Invite a member")
    administrator.follow("Invite a member")
    administrator.sees("Job title")
    administrator.main.get_by_label("Name", exact=True).fill(name)
    administrator.main.get_by_label("E-mail address").fill(email)
    administrator.main.get_by_label(role).check()
    administrator.press("Invite")


def register_child(staff, given_name, family_name, external_id):
    """Register a child of nine and a half, with a guardian."""
    born = datetime.now(UTC).date() - timedelta(days=3470)
    staff.menu("Home")
    staff.sees("Your work")
    staff.follow("Register an examinee")
    staff.sees("Date of birth")
    staff.main.get_by_label("Given name").fill(given_name)
    staff.main.get_by_label("Family name").fill(family_name)
    staff.main.get_by_label("Date of birth").fill(born.isoformat())
    staff.main.get_by_label("External id").fill(external_id)
    staff.press("Register")
    staff.sees("Registered.")
    staff.follow("Add a guardian")
    staff.sees("Relationship")
    staff.main.get_by_label("Name", exact=True).fill(f"Pat {family_name}")
    staff.press("Add guardian")
    staff.sees("Guardian added.")


def record_consent(staff):
    """From the case page: the guardian agrees to screening and calibration, and the child too."""
    staff.follow("Record consent")
    staff.sees("Guardian who decides")
    for purpose in ("Screening", "Use in calibration"):
        staff.main.get_by_role("group", name=purpose, exact=True).get_by_label("Yes").check()
    staff.main.get_by_label("the child agrees").check()
    staff.press("Record consent")
    staff.sees("The decisions are recorded.")


def upload(lead, responses, ratings=None):
    lead.menu("Samples")
    lead.sees("Import a sample")
    lead.follow("Import a sample")
    lead.sees("Legal basis")
    lead.main.get_by_label("Responses").set_input_files(responses)
    if ratings:
        lead.main.get_by_label("Ratings (optional)").set_input_files(ratings)
        lead.main.get_by_label("Experts' own judgements").check()
    lead.main.get_by_label("Name of the test").fill("Harbour battery")
    lead.main.get_by_label("Device").select_option("tablet")
    # They are simulated, but a real organisation accepts only real people.
    lead.main.get_by_label("Real people").check()
    lead.main.get_by_label("Legal basis").fill("Consent held on paper")
    lead.press("Check the files")


def import_sample(lead, responses, ratings=None):
    upload(lead, responses, ratings)
    lead.sees("Preview: nothing is imported yet")
    lead.press("Import the sample")
    lead.sees("The uploaded files have been deleted.")


def take_next_case(diagnostician):
    diagnostician.menu("Home")
    diagnostician.sees("Cases to rate")
    diagnostician.press("Rate the next case")
    diagnostician.sees("Your rating")


def rate_by_keyboard(diagnostician, keys):
    """Press the keys, which are separated by spaces, and then Enter."""
    expect(diagnostician.page.locator("#rating :focus")).to_be_attached()
    for key in keys.split():
        diagnostician.page.keyboard.press(key)
    with diagnostician.page.expect_navigation():
        diagnostician.page.keyboard.press("Enter")
    diagnostician.sees("Your rating is saved.")


def open_case(visitor, name):
    visitor.menu("Examinees")
    visitor.sees("Name, id or case reference")
    visitor.follow(name)
    visitor.sees("Next step")


def sign(diagnostician, comment=""):
    diagnostician.sees("Draft, not signed")
    diagnostician.main.get_by_label("Your comment").fill(comment)
    diagnostician.main.get_by_label("I have read this report").check()
    diagnostician.press("Sign")
    diagnostician.sees("Signed, version 1")


def download_pdf(visitor):
    """The text of each page of the open report's PDF."""
    visitor.sees("Download the PDF")
    with visitor.page.expect_download() as download:
        visitor.follow("Download the PDF")
    return pages_of(download.value.path())
