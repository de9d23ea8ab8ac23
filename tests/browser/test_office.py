"""A student's way through the disability office, with e-mail delivered on loopback."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.browser.questionnaire import fill_in_questionnaire
from tests.installation.harness import Installation, wait_until
from tests.mail import link_in

pytestmark = [pytest.mark.installation, pytest.mark.thorough]

PHONE = {"width": 375, "height": 720}
STUDENT, INSTRUCTOR = "ines@uni.example", "rosa@uni.example"
ENROLMENTS = f"""Student number,Course code,Course title,Instructor,Instructor email
00417,BIO101,Cell biology,Rosa Anand,{INSTRUCTOR}
00417,ART100,Drawing,Sam Pike,sam@uni.example
00418,LAW100,Contract,Jo Lee,jo@uni.example
"""


@pytest.fixture
def site(tmp_path, mail_server):
    with Installation(tmp_path, EMAIL_URL=f"smtp://127.0.0.1:{mail_server.port}") as site:
        site.set_up()
        site.start()
        yield site
        site.check_log()


def share_a_signed_report(site):
    site.run(
        """
        from datetime import date
        from records.consent.texts import current_texts
        from records.consent.services import record_consent
        from records.examinees.services import save_examinee
        from reports.services import share_with_office
        from tests.clinic import Clinic
        clinic = Clinic.__new__(Clinic)
        clinic.organisation = organisation
        clinic.staff = clinic.diagnostician = organisation.members.get(email=clinician)
        details = {"given_name": "Ines", "family_name": "Marchetti", "external_id": "00417"}
        ines = Examinee(**details, email=address, date_of_birth=date(2001, 5, 4))
        save_examinee(ines, by=clinic.staff)
        yes = dict.fromkeys(map(current_texts().get, ["screening", "sharing"]), True)
        record_consent(ines, yes, by=clinic.staff)
        sitting = clinic.sit(ines, age=22)
        clinic.rate(sitting, 9)
        share_with_office(clinic.sign(sitting), shared=True, by=clinic.staff)
        """,
        clinician=site.add_member("Cleo Marsh", "staff", "diagnostician"),
        address=STUDENT,
    )


def day(offset):
    return (datetime.now(UTC).date() + timedelta(days=offset)).isoformat()


def add_term(adviser, name, first, last):
    adviser.page.goto("/office/terms/add/")
    adviser.main.get_by_label("Name").fill(name)
    adviser.main.get_by_label("First day").fill(day(first))
    adviser.main.get_by_label("Last day").fill(day(last))
    adviser.press("Save")
    adviser.sees("Import enrolments")
    return adviser.page.url


def test_from_referral_to_renewal(site, visit, mail_server):
    def link_number(count, address):
        wait_until(lambda: len(mail_server.handler.to(address)) >= count, f"e-mail to {address}")
        return link_in(mail_server.handler.to(address)[count - 1])

    share_a_signed_report(site)
    adviser = visit(site).sign_in(site.add_member("Avery Dunn", "adviser"))
    student, instructor = visit(site, viewport=PHONE), visit(site)
    autumn = add_term(adviser, "Autumn", -10, 60)
    adviser.follow("Import enrolments")
    file = {"name": "all.csv", "mimeType": "text/csv", "buffer": ENROLMENTS.encode()}
    adviser.main.get_by_label("File").first.set_input_files(file)
    adviser.press("Preview")
    adviser.sees("Nothing is saved until you confirm")
    adviser.press("Confirm the import")

    adviser.page.goto("/office/queue/")
    adviser.sees("Waiting for a plan")
    adviser.follow("Ines Marchetti")
    adviser.press("Invite to the questionnaire")
    student.page.goto(link_number(1, STUDENT))
    student.press("Answer the questions")
    student.page.wait_for_url("**/start/")
    fill_in_questionnaire(student, student.page.url)

    adviser.page.reload()
    adviser.sees("Chance that it is useful")
    adviser.follow("Decide a plan")
    adviser.sees("In the report")
    adviser.main.get_by_label("Recording lessons").check()
    adviser.main.get_by_label("Provisional, until a date").check()
    adviser.main.get_by_label("Last day").fill(day(120))
    adviser.press("Save the plan")

    student.page.goto(link_number(2, STUDENT))
    student.main.get_by_label("BIO101").check()
    student.press("Save my choice")
    student.sees("Not sent yet")
    adviser.page.goto("/office/letters/")
    adviser.press("Send now")
    instructor.page.goto(link_number(1, INSTRUCTOR))
    instructor.sees("Allow 25% extra time")
    instructor.press("I have read these letters")
    instructor.page.get_by_text("Your acknowledgement is recorded").wait_for()
    adviser.page.reload()
    adviser.sees("Up to date")

    adviser.page.goto(autumn)
    adviser.press("Ask for feedback")
    student.page.goto(link_number(3, STUDENT))
    student.sees("Your instructor has read it")
    student.main.get_by_role("group", name="Recording lessons").get_by_label("5: Very much").check()
    student.press("Save my answers")
    student.page.get_by_text("Your answers are saved").wait_for()

    add_term(adviser, "Spring", 70, 160)
    adviser.press("Renew them all")
    adviser.page.goto("/office/students/")
    adviser.follow("Ines Marchetti")
    adviser.sees("rated it 5 of 5 after using it")
    student.page.goto(link_number(4, STUDENT))
    student.main.get_by_role("heading", name="Spring").wait_for()
    assert {message["To"] for message in mail_server.handler.messages} == {STUDENT, INSTRUCTOR}
