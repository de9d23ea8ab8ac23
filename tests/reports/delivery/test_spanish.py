"""What a Spanish-speaking family gets, and the wording behind it."""

import re
from string import Formatter

import pytest

from records.consent import words as consent
from records.consent.rounds.asking import ask_by_email, prepare_forms
from records.consent.texts import current_texts
from records.models import Examinee
from reports.delivery import words as delivery
from screening.invitations.services import invite
from screening.versions.publishing import built_in_test
from tests.classes import make_class
from tests.visiting import Visitor, pages_of, run_jobs, text_of, url

ENGLISH = re.compile(r"\b(the|your|and|for|this|please|yes)\b", re.I)


def places(words):
    if isinstance(words, dict):
        return {key: places(value) for key, value in words.items()}
    return {name for _, name, _, _ in Formatter().parse(words) if name}


@pytest.mark.parametrize("wording", [consent.WORDS, delivery.WORDS])
def test_spanish_has_every_sentence_with_the_same_places(wording):
    assert places(wording.tables["es"]) == places(wording.tables["en"])


@pytest.fixture
def mixed(clinic):
    """A class of Ana, whose first language is Spanish, and Bo, whose is not on record."""
    group, (ana, bo) = make_class(clinic, "Ana", "Bo")
    Examinee.objects.filter(pk=ana.pk).update(first_language="es")
    ana.refresh_from_db()
    return group, ana, bo


def test_by_e_mail_from_the_request_to_the_printed_decision(clinic, mixed, settings, mailoutbox):
    settings.SENDS_EMAIL = True
    group, ana, _ = mixed
    ask_by_email(group, [], by=clinic.staff)
    run_jobs()
    spanish, english = sorted(mailoutbox, key=lambda mail: mail.to)
    assert "asks for your answer" in english.subject
    link = re.search(r"http\S+", spanish.body)[0]
    assert "Screening is not a diagnosis" in text_of(Visitor().get(link + "?lang=en"))
    # An answer to the English text is no answer to the Spanish one.
    pages = [Visitor().get(link), Visitor().post(link, {"screening": "yes-1"})]
    pages.append(Visitor().post(link, {"screening": "yes-es1"}, follow=True))
    assert "Sí, si el menor" in text_of(pages[-1])

    given = ana.consents.get()
    assert given.text == current_texts("es")["screening"]
    (printed,) = pages_of(Visitor(clinic.staff).download("consent_pdf", given))
    assert all(part in printed for part in ("no es un diagnóstico", "Pat 0", "Página 1 de 1"))
    for said in (spanish.subject, spanish.body.replace(link, ""), printed, *map(text_of, pages)):
        assert not ENGLISH.search(said), said


def test_an_invitation_to_an_english_test_asks_the_family_in_spanish(
    clinic, mixed, settings, mailoutbox
):
    settings.SENDS_EMAIL = True
    ana, battery = mixed[1], built_in_test(clinic.organisation, "battery", "en")
    invite(ana, battery, guardianship=ana.guardianships.get(), send_email=True, by=clinic.staff)
    run_jobs()
    link = re.search(r"http\S+", mailoutbox[0].body)[0]
    page = text_of(Visitor().get(link, follow=True))
    assert "no es un diagnóstico" in page
    assert not ENGLISH.search(page + mailoutbox[0].subject + mailoutbox[0].body.replace(link, ""))


def test_a_paper_form_is_recorded_in_the_language_that_was_printed(clinic, mixed):
    group, ana, bo = mixed
    staff = Visitor(clinic.staff)
    first, second = pages_of(staff.post(url("consent_forms", group), {"language": "en"}).getvalue())
    assert "Consentimiento para Ana" in first
    assert not ENGLISH.search(first)
    assert "Consent for Bo" in second

    prepare_forms(group, [], part=slice(2), with_codes=False, language="es", by=clinic.staff)
    assert staff.get(url("consent_returns", group)).content.count(b'-language" aria') == 1
    Examinee.objects.update(first_language="en")
    rows = {f"{each.pk.hex}-all_yes": "on" for each in (ana, bo)}
    rows |= {f"{each.pk.hex}-signed_by": "Pat" for each in (ana, bo)}
    rows[f"{bo.pk.hex}-language"] = "en"
    staff.send("consent_returns", group, shown=[ana.pk.hex, bo.pk.hex], **rows)
    assert [each.consents.get().text.language for each in (ana, bo)] == ["es", "en"]


def test_each_language_has_its_own_versions_and_a_lagging_one_is_pointed_out(clinic):
    administrator, spanish = Visitor(clinic.administrator), url("consent_texts") + "?lang=es"
    wording = {purpose: text.text for purpose, text in current_texts("es").items()}
    page = text_of(administrator.post(spanish, wording | {"sharing": "Nuevo."}, follow=True))
    assert [current_texts(each)["sharing"].version for each in ("en", "es")] == [1, 2]
    assert "puede mostrar el informe" in page.partition("Earlier versions")[2]
    assert "in another language" not in page
    assert "in another language Sharing with" in administrator.read("consent_texts")
