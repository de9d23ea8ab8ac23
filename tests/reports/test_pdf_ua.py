from dataclasses import replace
from io import BytesIO

import pytest

from demo import colour
from records.examinees.services import add_outside_score
from records.pdf import render_pdf
from reports.editing.services import set_override
from reports.editions.pdf import pdf_of
from reports.letterhead.services import set_letterhead
from reports.models import Audience
from reports.services import start_correction
from tests.classes import HARD_NAMES
from tests.clinic import LAST_YEAR
from tests.eyetracking.recorded import LAYOUT, a_reading, a_setup, reader, recorded
from tests.recommendations.supports.students import answered, register_student
from tests.reports.logos import picture
from tests.reports.reading import draft, in_languages, overprinted
from tests.verapdf import ua_faults
from tests.visiting import pages_of


@pytest.mark.thorough
def test_reports_of_every_kind_pass_as_pdf_ua(clinic, games, game_model):
    logo = BytesIO(picture())
    set_letterhead(address="1 Hill Road", contact="0100", logo=logo, by=clinic.administrator)
    child = reader(clinic)
    child.given_name, child.family_name = " ".join(HARD_NAMES), ""
    child.save()
    games.play(child, as_well=0.1)
    games.calibrate(game_model, clinical=False)
    recorded(clinic, a_reading(), child, setup=a_setup(clinic, layout=LAYOUT))
    steady = replace(colour.HELPED, noise=0.01, passages=0, gain=0.3)
    colour.sit_colour(child, reader=steady, by=clinic.staff)
    for number in range(45):
        details = {"instrument": f"Subtest {number}", "taken_on": LAST_YEAR}
        add_outside_score(child, **details, percentile=5, by=clinic.staff)
    student = register_student(clinic)
    clinic.consent(student, {"screening": True})
    answered(clinic, student)
    rated = draft(clinic, examinee=student, age=22)
    clinic.put_to_use()
    clinic.sit(child, level=3, age=9)
    signed = clinic.sign(clinic.scored(child))
    corrected = start_correction(signed, reason="李明", by=clinic.diagnostician)
    set_override(corrected, "moderate", reason="محمد", by=clinic.diagnostician)
    reports = {
        "signed": signed,
        "corrected": in_languages(clinic, corrected, "es", "es", "letter"),
        "rated": rated,
        "misfit": clinic.scored(behaviour="random").reports.get(),
        "held back": clinic.scored(hearing="uncorrected").reports.get(),
    }

    pdfs = {f"{name} {a}": pdf_of(each, a) for name, each in reports.items() for a in Audience}

    long_table = [page for page in pages_of(pdfs["signed professional"]) if "Subtest " in page]
    assert len(long_table) > 1
    assert all("Standard score" in page for page in long_table)
    assert all("Página" in page for page in pages_of(pdfs["corrected family"]))
    assert {name: pages for name, pdf in pdfs.items() if (pages := overprinted(pdf))} == {}
    crowded = '<html lang="en"><p>Above</p><p style="margin-top: -2.2em"><b>Then below</b></p>'
    assert overprinted(render_pdf(crowded)) == [1]
    # These two show that the checker can fail.
    pdfs["bad"] = render_pdf('<html lang="en"><title>A</title><h1>A</h1><h4>B</h4>')
    pdfs["junk"] = b"%PDF"
    faults = ua_faults(pdfs)
    assert faults.pop("bad")
    assert faults.pop("junk")
    assert faults == {}
