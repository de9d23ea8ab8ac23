"""A parent reads a report on a phone."""

import pytest
from playwright.sync_api import expect

from tests.visiting import pages_of

pytestmark = [pytest.mark.installation, pytest.mark.thorough]

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def test_a_spanish_speaking_parent_opens_reads_and_downloads_until_it_is_closed(served, visit):
    address, code, schools_address, schools_code = served.run(
        """
        from django.conf import settings
        from demo.delivery import share_a_report
        from reports.delivery.links.services import share_by_link
        from screening.ratings.scales import SCALES
        from tests.clinic import Clinic

        settings.PUBLIC_URL = url
        clinic = Clinic.__new__(Clinic)
        clinic.organisation, clinic.domain = organisation, "clinic.example"
        clinic.staff = clinic.diagnostician = clinic.hire("staff", "diagnostician")
        sitting = clinic.sit(clinic.register(first_language="es"))
        clinic.rate(sitting, **dict.fromkeys(SCALES, 8))
        report = clinic.sign(sitting)
        school = share_by_link(
            report, audience="professional", professional="A school", by=clinic.staff
        )
        shared = share_a_report(report, by=clinic.staff)
        shared.address, shared.code, school.address, school.code
        """,
        url=served.url,
    )
    parent = visit(served, **PHONE)
    page = parent.page

    page.goto(address)
    parent.sees("Un documento para usted")
    page.get_by_label("Su código").fill("000000" if code != "000 000" else "111111")
    parent.press("Abrir el documento")
    parent.sees("Intentos restantes: 9")
    page.get_by_label("Su código").fill(code)
    parent.press("Abrir el documento")

    parent.sees("Ottilie Quarrington")
    expect(page.locator("article.report")).to_have_attribute("lang", "es")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    with page.expect_download() as download:
        parent.follow("Descargar el PDF")
    assert "Ottilie Quarrington" in pages_of(download.value.path())[0]

    page.goto(schools_address)
    page.get_by_label("Your code").fill(schools_code)
    parent.press("Open the document")
    parent.sees("Ottilie Quarrington")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]

    served.run('clinic.withdraw(report.examinee, "screening")')
    parent.expect_console_error("410")
    page.goto(address)
    parent.sees("Este enlace está cerrado")
