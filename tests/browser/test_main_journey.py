"""From an empty machine to signed reports, in a real organisation, by the pages alone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.installation import tables
from tests.installation.harness import FOUNDER

pytestmark = pytest.mark.installation

ZOE, MAX = "Zoë O'Neil-Nuñez", "Max Hart"
COLLEAGUES = {
    "Sam Okafor": "Clinic staff",
    "Dana Reyes": "Diagnostician",
    "Lee Chan": "Calibration lead",
}


def test_from_responses_and_ratings_to_signed_reports(installation, visit, tmp_path):
    administrator = given_a_new_clinic(installation, visit)
    staff, diagnostician, lead = given_invited_colleagues(administrator, installation, visit)
    given_two_children_with_consent(staff)

    when_the_archive_and_the_children_are_imported(lead, tmp_path)
    when_the_first_child_is_rated(diagnostician)
    when_the_items_are_approved(diagnostician)
    when_a_calibration_is_approved_as_clinical(lead)
    installation.finish_jobs()

    when_the_scored_report_is_signed(diagnostician)
    then_its_pdf_gives_the_range_and_its_basis(staff)

    when_the_misfit_is_resolved_and_signed(diagnostician)
    then_its_pdf_gives_no_range(diagnostician)

    then_the_audit_log_names_no_child(administrator)


def given_a_new_clinic(installation, visit):
    link = installation.set_up("--time-zone", "Europe/London")
    installation.start()
    administrator = visit(installation)
    steps.choose_password(administrator, link)
    administrator.sign_in(FOUNDER).sees("Invite your colleagues")
    return administrator


def given_invited_colleagues(administrator, installation, visit):
    for name, role in COLLEAGUES.items():
        email = f"{name.split()[0].lower()}@clinic.example"
        steps.invite(administrator, name, email, role)
        administrator.sees(f"Give this link to {name}")
        link = administrator.main.get_by_label("Link to choose a password").input_value()
        colleague = visit(installation)
        steps.choose_password(colleague, link)
        yield colleague.sign_in(email)


def given_two_children_with_consent(staff):
    for name, external_id in ((ZOE, "00417"), (MAX, "00418")):
        steps.register_child(staff, *name.split(), external_id)
        steps.record_consent(staff)


def when_the_archive_and_the_children_are_imported(lead, folder):
    steps.import_sample(lead, *tables.write_cohort(folder))
    lead.sees(f"{tables.PEOPLE} sittings")
    children = {"00417": tables.STRUGGLING, "00418": tables.GUESSING}
    steps.import_sample(lead, tables.write_children(folder / "children.csv", children))
    lead.sees("2 sittings and 0 ratings were added")
    expect(lead.main).not_to_contain_text("Zoë")


def when_the_first_child_is_rated(diagnostician):
    steps.open_case(diagnostician, ZOE)
    diagnostician.follow("Rate it")
    diagnostician.sees("Blind: you have seen no score")
    steps.rate_by_keyboard(diagnostician, "9 8 8 9 7 t 8")


def when_the_items_are_approved(diagnostician):
    diagnostician.menu("Tests")
    diagnostician.sees("to approve")
    diagnostician.follow("Harbour battery")
    diagnostician.sees("wait for a diagnostician's approval")
    diagnostician.press("Approve these items")
    diagnostician.sees("Dana Reyes approved")


def when_a_calibration_is_approved_as_clinical(lead):
    lead.follow("Calibrate this test")
    lead.sees("It uses the blind ratings")
    lead.press("Calibrate")
    lead.sees("Export the model file")
    lead.follow("Item fit and drift")
    expect(lead.main.get_by_role("heading", name="Item fit and drift")).to_be_in_viewport()
    lead.follow("Approve")
    lead.sees("Approve it for")
    lead.main.get_by_label("Clinical use").check()
    lead.press("Approve and score")
    lead.sees("Export the model file")


def when_the_scored_report_is_signed(diagnostician):
    steps.open_case(diagnostician, ZOE)
    diagnostician.follow("Read the draft")
    steps.sign(diagnostician, "Zoë worked hard <b>throughout</b>.")


def then_its_pdf_gives_the_range_and_its_basis(staff):
    steps.open_case(staff, ZOE)
    staff.follow("Open the report")
    pages = steps.download_pdf(staff)
    text = " ".join(pages)
    assert all(ZOE in page for page in pages)
    assert re.search(r"The risk of dyslexia is (very )?high", pages[0])
    figures = r"The score is ([\d.]+) out of 10, with a 95% interval of ([\d.]+) to (\d+\.\d)"
    value, low, high = map(float, re.search(figures, pages[0]).groups())
    assert low < value < high
    expect(staff.main).to_contain_text(f"The score is {value} out of 10")
    for words in (
        "A diagnostician's own rating is 9",
        "Zoë worked hard <b>throughout</b>.",
        "Passage reading",
        "approved for clinical use",
        "unchecked against confirmed diagnoses",
        "by Dana Reyes",
    ):
        assert words in text
    assert not re.search(r"draft|trial use|demonstration", text, re.IGNORECASE)


def when_the_misfit_is_resolved_and_signed(diagnostician):
    steps.open_case(diagnostician, MAX)
    # A share of cases stays in the rating queue by lot, and is veiled until it is rated.
    if diagnostician.main.get_by_role("link", name="Rate it").count():
        diagnostician.press("Show them, and leave the blind rating to a colleague")
    diagnostician.follow("Resolve the flag")
    diagnostician.sees("The model could not interpret them")
    diagnostician.main.get_by_label("Sit the test again").check()
    diagnostician.main.get_by_label("Note").fill("Seemed to be in a hurry")
    diagnostician.press("Save decision")
    diagnostician.follow("Read the draft")
    steps.sign(diagnostician)


def then_its_pdf_gives_no_range(diagnostician):
    text = " ".join(steps.download_pdf(diagnostician))
    assert "The answers could not be interpreted" in text
    assert "sit the test again" in text
    assert "by Dana Reyes" in text
    hints = r"out of 10|risk of dyslexia is|very low|very high|moderate|interval|\bfak|in a hurry"
    assert re.findall(hints, text, re.IGNORECASE) == []
    assert "Passage reading" not in text
    steps.open_case(diagnostician, MAX)
    diagnostician.sees("A diagnostician has asked for another sitting.")


def then_the_audit_log_names_no_child(administrator):
    administrator.menu("Audit log")
    administrator.sees("Dana Reyes")
    expect(administrator.main).not_to_contain_text(re.compile("Zoë|Hart"))
