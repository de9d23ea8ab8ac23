import re
import subprocess

import pytest
from playwright.sync_api import expect

from demo.simulators import gaze as simulator
from eyetracking.setups.layouts import words_of
from tests.eyetracking.recorded import HARD, WORDS, a_reading
from tests.installation.harness import LEXISCOPE, PATIENCE, bare_environment
from tests.samples import as_table

pytestmark = [pytest.mark.installation, pytest.mark.thorough]

A_READER = """
    from datetime import date
    from records.consent.services import record_consent
    from records.consent.texts import current_texts
    from records.examinees.services import save_examinee
    staff, texts = Member.objects.get(email=email), current_texts()
    adult = Examinee(given_name="Noor", family_name="Haddad", date_of_birth=date(2001, 2, 3))
    examinee = save_examinee(adult, by=staff)
    record_consent(examinee, {texts["screening"]: True, texts["eye_tracking"]: True}, by=staff)
    str(examinee.pk)
"""


@pytest.fixture(scope="module")
def email(served):
    return served.add_member("Sam Okafor", "staff")


def test_an_upload_is_checked_marked_accepted_and_replayed(served, email, visit, tmp_path):
    examinee, staff = served.run(A_READER, email=email), visit(served).sign_in(email)
    page, file = staff.page, tmp_path / "reading.csv"
    file.write_text(as_table(a_reading()).replace("time_ms,x,y", "time_ms,quer,hoch"))

    page.goto(f"/examinees/{examinee}/gaze/upload/")
    page.get_by_label("The tracker's export").set_input_files(file)
    staff.press("Check the file")
    staff.sees("not clear which columns")
    page.get_by_label("Horizontal gaze").select_option("quer")
    page.get_by_label("Vertical gaze").select_option("hoch")
    staff.press("Read the file")
    staff.sees("There is no set-up yet")

    # One mark is moved with the keyboard, and one on the trace.
    staff.follow("Set its start and end")
    staff.sees("Drag on the trace")
    page.get_by_label("Start").press("ArrowUp")
    trace = page.get_by_role("img", name="gaze over time")
    trace.click(position={"x": 0.9 * trace.bounding_box()["width"], "y": 50})
    staff.press("Save the marks")
    expect(page.get_by_role("row", name="Trial 1")).to_contain_text(re.compile(r"15\.[89] s"))

    staff.follow("Add a set-up")
    page.get_by_label("Name of the text").fill("The wooden boat")
    page.get_by_label("Tracker").fill("Desk tracker")
    staff.press("Add the set-up")
    staff.press("Use this recording")
    expect(staff.main).to_contain_text("% across")
    recording = page.url

    staff.follow("the set-up")
    staff.follow("Upload word boxes")
    boxes = [f'"{w.text}",{w.left},{w.top},{w.right},{w.bottom}' for w in WORDS]
    file.write_text("\n".join(["word,left,top,right,bottom", *boxes]))
    page.get_by_label("Table of word boxes").set_input_files(file)
    staff.press("Save the word boxes")
    staff.sees(f"{len(WORDS)} words")
    page.goto(recording)
    staff.sees(f"{HARD} (line")

    eye = page.locator(".eye")
    expect(eye).to_be_hidden()
    page.get_by_label("Time in the replay").fill("3")
    expect(eye).to_be_visible()
    early = int(eye.get_attribute("cy"))
    page.get_by_label("Speed").select_option("16")
    staff.press("Play")
    expect(staff.main).to_contain_text("18.7 of 18.7 s")
    assert int(eye.get_attribute("cy")) > early + 100
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_a_text_is_shown_and_its_reading_followed_live(served, email, visit, tmp_path):
    examinee, staff = served.run(A_READER, email=email), visit(served).sign_in(email)
    served.run("from demo.gaze import demonstration_setup\nstr(demonstration_setup(by=staff))")
    page, file = staff.page, tmp_path / "reading.csv"
    page.goto(f"/examinees/{examinee}/gaze/live/")
    page.get_by_label("Simulated tracker").check()
    staff.press("Start the recording")
    command = page.get_by_label("Run this").input_value().split()

    with page.context.expect_page() as opened:
        staff.follow("Open the text")
    opened.value.get_by_role("button", name="Show the text").click()
    words = words_of(served.wait_for("LiveFeed.objects.get().layout"))
    assert " ".join(word.text for word in words) == simulator.TEXT
    stuck = [simulator.TEXT.split().index(HARD)]
    file.write_text(as_table(simulator.simulate_reading(words, seed=1, hard_words=stuck)))
    bridge = [*LEXISCOPE, *command[1:], f"--replay={file}", "--speed=20"]
    subprocess.run(bridge, env=bare_environment(), check=True, timeout=PATIENCE)
    opened.value.keyboard.press("Space")
    expect(opened.value.get_by_role("main")).to_contain_text("The reading is over")

    staff.sees("No gaze has come since")
    expect(page.get_by_role("row").nth(1)).to_contain_text(HARD)
    staff.press("Finish the recording")
    staff.sees("Check the recording")
