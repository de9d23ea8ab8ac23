"""The professional and the family version."""

import re
from datetime import date

import pypdfium2
import pytest

from demo.rules import seed_rules
from records.errors import Refused
from reports.editing.services import set_override
from reports.editions.document import document_of
from reports.editions.pdf import pdf_bytes, pdf_of
from reports.letterhead.services import set_letterhead
from reports.services import share_with_office, sign_report
from tests.reports.reading import draft, in_languages, versions
from tests.visiting import Visitor, pages_of, text_of, url

pytestmark = pytest.mark.django_db


def test_the_family_reads_words_before_numbers(clinic):
    professional, family = versions(draft(clinic, scales={"naming_speed": 8, "sub_word": 2}))
    assert family.index("Ottilie , the risk of dyslexia is high") < family.index("7 out of 10")
    for words in ("higher means more difficulty", "how severe", "not a percentage", "a judgement"):
        assert words in family
    assert re.search("Strengths Hearing the separate.* Difficulties Finding the names", family)
    assert len(family) < 0.6 * len(professional)


def test_the_family_is_told_every_reason_and_the_words_of_the_organisations_own_advice(clinic):
    seed_rules(clinic.diagnostician)
    report = draft(clinic, scales={"naming_speed": 8, "sub_word": 2})
    advice, family = document_of(report).content["advice"], versions(report)[1]
    assert family.count("Why:") == len(advice) > 3
    assert all(item["reason"] in family for item in advice)
    assert "Come to our workshop for families On the first Tuesday" in family


def test_an_adult_is_addressed_as_you(clinic):
    adult = clinic.register()
    adult.date_of_birth = date(1990, 1, 1)
    adult.save()
    family = versions(draft(clinic, examinee=adult, age=36))[1]
    assert "Your risk of dyslexia is high" in family
    assert "for the family" not in family


def test_the_family_version_carries_every_caution(clinic):
    clinic.put_to_use(clinical=False)
    clinic.set_policies(is_demonstration=True)
    always = ["Draft, not signed", "Demonstration, simulated data", "not a diagnosis"]
    always += ["For trial use only", "no diagnostician has approved", "cannot rule it out"]
    released = {"released_by": clinic.diagnostician, "release_reason": "Heard well"}
    for context, cautions in [
        ({"behaviour": "random"}, ["could not be interpreted", "What was seen"]),
        ({"hearing": "uncorrected"}, ["held back", "a hearing problem"]),
        ({"hearing": "uncorrected", **released}, ["a hearing problem", "Heard well"]),
        ({"first_language": "fr", "attention": True}, ["first language", "slower", "unchecked"]),
    ]:
        for text in versions(clinic.scored(**context).reports.get()):
            assert [each for each in always + cautions if each not in text] == []
    disputed = clinic.rate(clinic.scored(), 1).sitting.reports.get()
    assert all("disagree" in text for text in versions(disputed))


def test_each_version_has_its_language_and_signing_freezes_both(clinic):
    report = draft(clinic, examinee=clinic.register(first_language="es"))
    assert [page.language for page in document_of(report).pages] == ["en", "es"]
    options = {"professional_language": "en", "family_language": "es", "paper": "letter"}
    page = Visitor(clinic.staff).send("report_options", report, **options)
    assert "the risk of dyslexia is high" in page
    assert "el riesgo de dislexia es alto" in page

    seen = document_of(report.sitting.reports.get()).digest
    signed = sign_report(
        report, seen=seen, comment="Slow.", family_comment="Lento.", by=clinic.diagnostician
    )

    assert [("Slow." in text, "Lento." in text) for text in versions(signed)] == [
        (True, False),
        (False, True),
    ]
    pdf = pdf_of(signed, "family")
    assert "Firmado el" in pages_of(pdf)[-1]
    assert pypdfium2.PdfDocument(pdf).get_page_size(0) == (612, 792)
    assert Visitor(clinic.staff).download("report_family_pdf", signed) == pdf
    with pytest.raises(Refused, match="already been signed"):
        in_languages(clinic, signed, "en", "en")


def test_a_change_to_the_family_version_alone_must_be_read_before_signing(clinic):
    report = draft(clinic)
    seen = document_of(report).digest
    in_languages(clinic, report, "en", "es")
    with pytest.raises(Refused, match="changed since you opened it"):
        sign_report(report, seen=seen, by=clinic.diagnostician)


def test_the_office_reads_the_professional_version_alone(clinic):
    report, adviser = clinic.signed_report(), Visitor(clinic.adviser)
    share_with_office(report, shared=True, by=clinic.staff)
    assert "for the family" not in adviser.read("report", report)
    assert adviser.get(url("report_family_pdf", report)).status_code == 403


@pytest.mark.thorough
def test_the_three_steps_are_on_the_first_page_however_much_else_it_says(clinic):
    set_letterhead(address="a\nb\nc\nd", contact="", by=clinic.administrator)
    clinic.put_to_use(clinical=False)
    sitting = clinic.rate(clinic.scored(), 5).sitting
    report = in_languages(clinic, sitting.reports.get(), "es", "es", "letter")
    set_override(report, "high", reason="Por su historia escolar. " * 6, by=clinic.diagnostician)

    document = document_of(sitting.reports.get())
    steps = document.contents.advice("es")[:3]
    for page in document.pages:
        first = pages_of(pdf_bytes(report, page))[0]
        assert [step.title for step in steps if step.title not in first] == []
        assert all(step.text in text_of(page.html) for step in steps)
