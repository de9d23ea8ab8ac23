import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from records.consent.by_link import record_assent
from records.consent.checks import allows
from records.consent.models import Purpose
from records.consent.rounds.asking import ask_by_email, prepare_forms
from records.consent.texts import current_texts, revise_texts
from records.examinees.services import add_guardian
from records.models import Consent, Guardian
from tests.classes import HARD_NAMES, make_class
from tests.visiting import Visitor, pages_of, run_jobs, text_of, url


@pytest.fixture
def emailed(clinic, settings, mailoutbox):
    """Asks a group by e-mail, and gives the link that each address got."""
    settings.SENDS_EMAIL = True

    def ask(group):
        mailoutbox.clear()
        Visitor(clinic.staff).send("consent_email", group, purposes="sharing")
        run_jobs()
        return {mail.to[0]: re.search(r"http\S+", mail.body)[0] for mail in mailoutbox}

    return ask


def decisions(examinee):
    return dict(examinee.consents.filter(is_current=True).values_list("purpose", "decision"))


def prepare(clinic, group, *purposes, with_codes=False):
    return prepare_forms(group, purposes, part=slice(100), with_codes=with_codes, by=clinic.staff)


def tick(clinic, group, rows, **fields):
    for child, row in rows.items():
        fields |= {f"{child.pk.hex}-{name}": value for name, value in row.items()}
    shown = [child.pk.hex for child in rows]
    return Visitor(clinic.staff).send("consent_returns", group, shown=shown, **fields)


def test_each_guardian_is_e_mailed_once_and_the_child_still_assents(clinic, emailed, mailoutbox):
    group, (ann, bo, cy) = make_class(clinic, "Ann", "Bo", "Cy")
    clinic.consent(bo, {"screening": False})
    cy.guardianships.update(barred=True)
    links = emailed(group)
    assert list(links) == ["pat0@home.example"]
    assert not re.search("dyslexia|screen", mailoutbox[0].subject + mailoutbox[0].body, re.I)
    assert ask_by_email(group, ["sharing"], by=clinic.staff) == 0

    answers = {"screening": "yes-1", "sharing": "no-1"}
    assert "Yes, if the child" in text_of(Visitor().post(*links.values(), answers, follow=True))
    assert not allows(ann, Purpose.SCREENING)
    record_assent(ann, agrees=True)
    assert decisions(ann) == {"screening": "given", "sharing": "refused"}
    Visitor().post(*links.values(), {"purposes": "screening"})
    assert decisions(ann)["screening"] == "withdrawn"


def test_between_two_guardians_a_no_holds(clinic, emailed):
    group, (ann,) = make_class(clinic, "Ann")
    add_guardian(ann, name="Lee Doe", email="lee@home.example", by=clinic.staff)
    first, second = emailed(group).values()
    Visitor().post(first, {"screening": "yes-1", "sharing": "no-1"})
    Visitor().post(second, {"screening": "no-1", "sharing": "yes-1"})
    assert decisions(ann) == {"screening": "refused", "sharing": "refused"}


def test_a_link_ends_with_a_bar_or_a_corrected_address(clinic, emailed):
    group, (ann, _) = make_class(clinic, "Ann", "Bo")
    links = emailed(group)
    ann.guardianships.update(barred=True)
    Guardian.objects.filter(name="Pat 1").update(email="right@home.example")
    assert [Visitor().get(link).status_code for link in links.values()] == [410, 410]
    assert list(emailed(group)) == ["right@home.example"]


def test_forms_are_one_pdf_and_a_printed_code_answers_online(clinic):
    group, children = make_class(clinic, *HARD_NAMES)
    children[0].guardianships.all().delete()
    fields = {"purposes": ["calibration", "sharing"], "with_codes": "on"}
    pages = pages_of(Visitor(clinic.staff).post(url("consent_forms", group), fields).getvalue())
    assert len(pages) == len(children)
    assert all("Screening is not a diagnosis" in page for page in pages)
    (page,) = (page for page in pages if "Consent for Zoë O'Neil-Nuñez" in page)

    link = (
        Visitor().post(url("consent_code"), {"code": re.search(r"\w{3}-\w{3}-\w{3}", page)[0]}).url
    )
    answers = dict.fromkeys(["screening", "calibration", "sharing"], "yes-1")
    assert "required" in text_of(Visitor().post(link, answers))
    Visitor().post(link, answers | {"signed_by": "Sam Lane"})
    assert set(children[0].consents.values_list("decided_by", flat=True)) == {"Sam Lane"}


def test_the_tick_list_keeps_refusals_and_the_text_that_was_printed(clinic):
    group, (ann, bo, cy) = make_class(clinic, "Ann", "Bo", "Cy")
    printed, _ = prepare(clinic, group, "sharing")
    wording = {purpose: f"{text.text} More." for purpose, text in current_texts().items()}
    revise_texts(wording, by=clinic.administrator)
    assert prepare(clinic, group, "sharing")[0] != printed
    scan = SimpleUploadedFile("ann.pdf", b"%PDF")
    rows = {
        ann: {"all_yes": "on", "sharing": "no", "signed_by": "Pat 0", "scan": scan},
        bo: {"screening": "no", "signed_by": "Lee Doe"},
        cy: {"signed_by": "Pat 2"},
    }
    page = tick(clinic, group, rows, form=printed.reference)

    assert "1 said yes, 1 said no, 1 to answer" in page
    assert decisions(ann) == {"screening": "awaits_assent", "sharing": "refused"}
    assert bo.consents.get().decided_by == "Lee Doe"
    record_assent(ann, agrees=True)
    given = ann.consents.get(decision="given")
    assert (given.way, given.text.version, given.scan.read()) == ("paper", 1, b"%PDF")


def test_a_wrong_row_saves_nothing_and_a_late_form_undoes_no_withdrawal(clinic):
    group, (ann, bo) = make_class(clinic, "Ann", "Bo")
    prepare(clinic, group, "sharing")
    bo.guardianships.update(barred=True)
    yes = {"all_yes": "on", "signed_by": "Pat 1"}
    assert "may not consent" in tick(clinic, group, {ann: yes, bo: yes})
    assert "Say who signed" in tick(clinic, group, {ann: {"all_yes": "on"}})
    assert "on screening too" in tick(clinic, group, {ann: {"sharing": "yes", "signed_by": "P"}})
    assert not Consent.objects.exists()
    clinic.consent(ann, {"screening": True})
    clinic.withdraw(ann, "screening")
    tick(clinic, group, {ann: yes})
    assert decisions(ann)["screening"] == "withdrawn"


def test_an_adult_signs_for_themself(clinic):
    group, (adult,) = make_class(clinic, "Ann", age=19)
    assert prepare(clinic, group)[1][0].guardianship is None
    tick(clinic, group, {adult: {"all_yes": "on"}})
    assert allows(adult, Purpose.SCREENING)


def test_an_address_that_a_whole_class_shares_is_not_asked(clinic, emailed):
    group, _ = make_class(clinic, *"ABCDEFGH")
    Guardian.objects.exclude(name="Pat 0").update(email="teacher@school.example")
    assert list(emailed(group)) == ["pat0@home.example"]
    assert "teacher@school.example" in Visitor(clinic.staff).read("consent_email", group)


def test_a_link_ends_if_someone_at_its_address_is_barred(clinic, emailed):
    group, (ann,) = make_class(clinic, "Ann")
    (link,) = emailed(group).values()
    other = add_guardian(ann, name="Lee Doe", email="pat0@home.example", by=clinic.staff)
    ann.guardianships.filter(pk=other.pk).update(barred=True)
    assert Visitor().get(link).status_code == 410


def test_an_archives_legal_basis_is_no_consent_to_a_new_sitting(clinic, emailed):
    group, _ = make_class(clinic, "Ann")
    group.examinees.update(legal_basis="Held on paper")
    assert list(emailed(group)) == ["pat0@home.example"]
