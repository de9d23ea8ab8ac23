from unicodedata import normalize

import pytest

from demo.simulators import game, supports
from psychometrics.calibrations.evidence_pdf import current_pdf, request_pdf
from psychometrics.calibrations.making import import_model
from psychometrics.calibrations.provenance import Provenance
from psychometrics.engine.model_file import dump
from psychometrics.methods import method_named
from recommendations.models import Instructor, Letter
from recommendations.office.letters.paper import pdf_response
from records import pdf
from records.consent.paper import decision_pdf, forms_pdf
from records.consent.rounds.asking import prepare_forms
from records.models import AuditEntry, ConsentRound
from reports.delivery.bundles.services import request_bundle
from reports.game.letters import letters_pdf
from reports.game.triage import Row
from reports.letterhead.services import set_letterhead
from reports.models import FollowUp
from screening.groups.cards import cards_pdf, mint_cards
from screening.groups.inviting import invite_group
from screening.versions.publishing import built_in_test
from tests.classes import HARD_NAMES, make_class
from tests.eyetracking.recorded import a_setup
from tests.recommendations.office.desk import BIO, Desk
from tests.samples import few_trees, write_readers, write_sheets
from tests.verapdf import ua_faults
from tests.visiting import Visitor, pages_of, run_jobs, text_of, url


def test_a_third_printout_at_once_is_refused_before_anything_is_recorded(clinic):
    group, _ = make_class(clinic, "Ann")
    with pdf.turn_to_print(), pdf.turn_to_print():
        page = Visitor(clinic.staff).post(
            url("consent_forms", group), {"language": "en"}, follow=True
        )
    assert "Try again in a few seconds" in text_of(page)
    assert not ConsentRound.objects.exists()


def test_letters_wait_their_turn_too_by_link_and_at_the_desk(clinic):
    desk = Desk(clinic)
    student = desk.with_letter()
    links = [url("instructor_pdf", desk.token(BIO)), url("own_letters", desk.token(student))]
    at_the_desk = url("office_instructor_pdf", Instructor.objects.get())
    recorded = AuditEntry.objects.count()
    with pdf.turn_to_print(), pdf.turn_to_print():
        for link in links:
            page = Visitor().get(link)
            assert page.status_code == 429
            assert "Reload this page in a few seconds" in text_of(page)
        page = desk.browser.post(at_the_desk)
        assert page.status_code == 302
    assert AuditEntry.objects.count() == recorded
    assert "Try again in a few seconds" in desk.browser.read("office_letters")
    for link in links * 2:
        assert "Ines Marchetti" in pages_of(Visitor().get(link).getvalue())[0]


def instructor_letters(clinic):
    desk = Desk(clinic)
    for name in HARD_NAMES:
        desk.with_letter(name)
    return pdf_response(list(Letter.objects.all())).getvalue()


def evidence(clinic, folder):
    """The PDF of a small calibration by each method."""
    game.simulate(80, seed=2, prevalence=0.3, ages=(9, 9)).write(folder / "game.csv")
    write_sheets(folder / "supports.csv", supports.simulate(40, seed=3))
    write_readers(folder / "gaze.csv", difficulty=0.8)
    a_setup(clinic, text_name="gaze 李明")
    calibrations = [clinic.candidate()]
    for method in ("game", "gaze", "supports"):
        origin = Provenance(test=f"{method} 李明", language="en", device="tablet", people="real")
        table = {"table": folder / f"{method}.csv"}
        with few_trees(4):
            model = method_named(method).fit_files(table, origin, lambda *step: None)
        calibrations.append(import_model(dump(model), by=clinic.lead))
    for calibration in calibrations:
        request_pdf(calibration, by=clinic.lead)
    run_jobs()
    return {f"{each.method} evidence": current_pdf(each).pdf.read() for each in calibrations}


@pytest.mark.parametrize("language", ["en", "es"])
def test_a_follow_up_letter_fits_one_page_under_the_fullest_letterhead(clinic, language):
    clinic.set_policies(paper="letter")
    set_letterhead(address="A street\n" * 4, contact="A number\n" * 4, by=clinic.administrator)
    referred = [FollowUp(step=FollowUp.Step.REFERRAL)]
    row = Row(clinic.register(first_language=language), None, follow_ups=referred)
    assert len(pages_of(letters_pdf([row], by=clinic.staff))) == 1


@pytest.mark.thorough
def test_every_paper_but_the_report_is_pdf_ua_with_any_name(clinic, tmp_path):
    group, children = make_class(clinic, *HARD_NAMES)
    group.examinees.filter(external_id="000").update(first_language="es")
    staff = clinic.staff
    purposes = ["calibration", "sharing"]
    forms = prepare_forms(group, purposes, part=slice(9), with_codes=True, by=staff)
    children = list(group.examinees.order_by("external_id"))
    for child in children:
        clinic.consent(child, {"screening": True})
        clinic.signed_report(child)
    played = built_in_test(clinic.organisation, "game", "en")
    invite_group(group, played, by=staff)
    whole = group.invitations.get()
    named = {
        "forms": forms_pdf(*forms),
        "cards": cards_pdf(whole, mint_cards(whole, again=True, by=staff)),
        "follow-up letters": letters_pdf([Row(child, None) for child in children], by=staff),
        "instructor letters": instructor_letters(clinic),
    }
    for audience in ("family", "professional"):
        bundle = request_bundle(group, audience=audience, by=staff)
        run_jobs()
        named[f"{audience} envelopes"] = Visitor(staff).download("bundle_collated", bundle)
    others = {f"decision {n}": decision_pdf(each.consents.get()) for n, each in enumerate(children)}
    others |= evidence(clinic, tmp_path)
    assert ua_faults(named | others) == {}
    for paper, made in named.items():
        text = normalize("NFKC", " ".join(pages_of(made)))
        # A PDF may give right-to-left letters in the order drawn.
        assert all(name in text or name[::-1] in text for name in HARD_NAMES), paper
