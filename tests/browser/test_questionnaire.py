"""A student answers the questionnaire on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.questionnaire import choose, finish_from_the_round
from tests.installation.arranging import give_founder_every_role

pytestmark = [pytest.mark.installation, pytest.mark.thorough]

# A local voice for English, and for Spanish only one that would send the words away.
VOICES = """
window.spoken = [];
window.SpeechSynthesisUtterance = class extends EventTarget {
  constructor(text) { super(); this.text = text; }
};
Object.assign(speechSynthesis, {
  getVoices: () => [
    {name: "Remote", lang: "en-US", localService: false, default: true},
    {name: "Local", lang: "en-GB", localService: true},
    {name: "Remota", lang: "es-ES", localService: false},
  ],
  speak: (sentence) => spoken.push([sentence.voice.name, sentence.text]),
});
"""


def test_a_student_listens_loses_the_connection_resumes_and_finishes(served, visit):
    give_founder_every_role(served)
    link = served.run(
        """
        from datetime import date
        from recommendations.questionnaire.services import invite_to_questionnaire, way_into
        from records.examinees.services import save_examinee
        student = Examinee(given_name="Ines", date_of_birth=date(2001, 5, 4))
        way_into(invite_to_questionnaire(save_examinee(student, by=founder), by=founder))
        """
    )
    student = visit(served, viewport={"width": 360, "height": 740})
    student.context.add_init_script(VOICES)
    page, saved = student.page, student.main.get_by_role("status")
    page.goto(link)

    page.get_by_role("button", name="Español").click()
    student.sees("Quién ve tus respuestas")
    expect(page.locator("html")).to_have_attribute("lang", "es")
    expect(page.get_by_role("button", name="Escuchar")).to_have_count(0)
    page.get_by_role("button", name="English").click()
    student.press("I agree. Start")

    first = student.main.get_by_role("group").first
    first.get_by_role("button", name="Listen").click()
    assert page.evaluate("spoken")[:2] == [["Local", "Reading"], ["Local", "0 Not at all"]]
    first.get_by_role("radio").first.focus()
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    expect(saved).to_have_text("Saved")
    page.reload()
    expect(first.get_by_label("4 A lot")).to_be_checked()
    student.press("Go on")
    student.sees("Choose one answer")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    student.expect_console_error("ERR_INTERNET_DISCONNECTED")
    student.context.set_offline(True)
    for question in range(1, 12):
        choose(student, question, question % 6)
    student.press("Go on")
    expect(saved).to_contain_text("Not saved yet")
    student.context.set_offline(False)
    student.press("Go on")
    finish_from_the_round(student, calibration="Yes, I agree")

    answers = served.run(
        """
        from recommendations.models import Questionnaire
        Questionnaire.objects.get().answers
        """
    )
    assert [answers[f"P{n}"] for n in range(1, 13)] == [4, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5]
    assert len(answers) == 17
