from datetime import date, timedelta

import pytest
from django.db.models import Q
from django.test import Client

from recommendations.models import Student
from records.consent.checks import allows
from records.consent.models import Purpose
from records.errors import Refused
from records.examinees.services import by_external_id, find_examinees
from records.merging.finding import likely_duplicates
from records.merging.moving import unique_with, way_out
from records.merging.services import mark_distinct, merge_examinees
from records.models import Consent, Examinee
from records.relations import references_to
from reports.editions.document import document_of
from reports.services import share_with_office
from screening.invitations.services import invite
from screening.player.sittings import begin
from screening.versions.publishing import built_in_test
from tests.classes import import_roster
from tests.visiting import Visitor, run_jobs, text_of, url

ZOE = "00417,Zoë,Lane,2015-03-14,4B,Sam Lane,sam@home.example"
ZOEY = "A9,Zoey,Lane,2015-03-14,4B;Choir,Sam Lane,sam@home.example"


def test_a_merge_keeps_everything_and_signed_reports_do_not_change(clinic, plain_pdfs):
    kept = clinic.register(history="Late talker.", sex="female")
    gone = clinic.register(given_name="Otilie", history="Glasses.", hearing="fine", sex="other")
    reports = [clinic.signed_report(each) for each in (kept, gone)]
    share_with_office(reports[0], shared=True, by=clinic.staff)
    clinic.diagnose(kept, "excluded")
    clinic.diagnose(gone, "confirmed")
    clinic.withdraw(gone, "sharing")
    run_jobs()
    staff, consents = Visitor(clinic.staff), Consent.objects.count()
    pdfs = [staff.download("report_pdf", report) for report in reports]
    assert "Given name Differs Ottilie Otilie" in staff.read("merge", kept, gone)

    staff.send("merge", gone, kept, keep=kept.pk, sure="on")
    run_jobs()

    merged = Examinee.objects.get()
    assert (merged.pk, merged.given_name, merged.hearing) == (kept.pk, "Ottilie", "fine")
    assert merged.history == "Late talker.\n\nGlasses."
    assert "Examinee: sex other" in staff.read("examinee_edit", merged)
    assert (merged.sittings.count(), merged.consents.count()) == (2, consents)
    assert dict(merged.diagnoses.values_list("outcome", "is_current")) == {
        "excluded": False,
        "confirmed": True,
    }
    assert [staff.download("report_pdf", report) for report in reports] == pdfs
    for report in reports:
        digest = document_of(report).digest
        report.refresh_from_db()
        assert (document_of(report).digest, report.shared_at) == (digest, None)
    assert allows(merged, Purpose.SCREENING)
    assert not allows(merged, Purpose.SHARING)


@pytest.mark.parametrize("stricter_is_kept", [True, False])
def test_the_stricter_consent_holds_even_if_it_is_older(clinic, stricter_is_kept):
    strict, lax = (clinic.register(purposes=()) for _ in range(2))
    end = clinic.organisation.today() + timedelta(days=3)
    clinic.consent(strict, {"screening": True, "calibration": False}, valid_through=end)
    clinic.consent(lax, dict.fromkeys(["screening", "calibration", "research"], True))
    pair = (strict, lax) if stricter_is_kept else (lax, strict)
    current = merge_examinees(*pair, by=clinic.staff).consents.filter(is_current=True)
    assert {each.purpose: (each.decision, each.valid_through) for each in current} == {
        "screening": ("given", end),
        "calibration": ("refused", None),
        "research": ("given", None),
    }


def test_an_archives_legal_basis_does_not_spread_and_a_bar_does(clinic):
    archived = clinic.register(purposes=(), legal_basis="Held on paper")
    named = clinic.register(purposes=["screening"])
    named.guardianships.update(barred=True)
    merged = merge_examinees(archived, named, by=clinic.staff)
    assert not allows(merged, Purpose.CALIBRATION)
    assert [tie.barred for tie in merged.guardianships.all()] == [True, True]


def test_the_old_id_and_address_lead_to_the_kept_record(clinic):
    import_roster(clinic, ZOE, ZOEY)
    kept, gone = Examinee.objects.order_by("external_id")
    merge_examinees(kept, gone, by=clinic.staff)

    assert import_roster(clinic, ZOEY, ZOE).unchanged == 2
    assert import_roster(clinic, ZOEY.replace("A9", "")).unchanged == 1
    assert Examinee.objects.get().given_name == "Zoë"
    assert (kept.groups.count(), kept.guardianships.count()) == (2, 1)
    assert by_external_id(["A9"]) == {"A9": kept}
    assert find_examinees(gone.reference).get() == find_examinees("a9").get() == kept
    assert Visitor(clinic.staff).get(url("case", gone)).url == url("case", kept)
    log = Visitor(clinic.administrator).get(url("audit"), {"case": kept.reference})
    assert "Merged a record into another" in text_of(log)
    with pytest.raises(Refused, match="merged into another"):
        clinic.register(external_id="A9")
    with pytest.raises(Refused, match="one record already"):
        merge_examinees(kept, gone, by=clinic.staff)


def test_open_invitations_become_one_that_either_card_opens(clinic):
    battery = built_in_test(clinic.organisation, "battery", "en")
    people = [clinic.register() for _ in range(3)]
    begun, unbegun, busy = (invite(each, battery, by=clinic.staff) for each in people)
    for ways in (begun, busy):
        begin(ways.invitation, device="tablet")
    merged = merge_examinees(people[1], people[0], by=clinic.staff)
    assert merged.invitations.get(is_open=True) == begun.invitation
    for ways in (begun, unbegun):
        assert Client().post(url("start"), {"code": ways.code}).url == url(
            "welcome", begun.invitation
        )
    with pytest.raises(Refused, match="Both have a sitting in hand"):
        merge_examinees(merged, people[2], by=clinic.staff)
    assert people[2].consents.count() == 3

    clinic.withdraw(people[2], "screening")
    people[2].invitations.update(is_open=False)
    merge_examinees(merged, people[2], by=clinic.staff)
    assert Client().get(begun.link).status_code == 410


def test_two_rows_of_which_an_examinee_has_one_become_one(clinic):
    kept, gone = (clinic.register(purposes=()) for _ in range(2))
    for examinee, name, number in ((kept, "Ottilie Q", ""), (gone, "Tilly Q", "S7")):
        details = {"organisation": clinic.organisation, "name": name, "number": number}
        Student.objects.create(examinee=examinee, **details)
    merged = merge_examinees(kept, gone, by=clinic.staff)
    student = Student.objects.get()
    assert (student.examinee, student.name, student.number) == (merged, "Ottilie Q", "S7")
    assert "Tilly" not in Visitor(clinic.staff).read("examinee_edit", merged)


def test_every_unique_constraint_that_a_merge_can_meet_has_a_way_out():
    folded, stuck = [Examinee], []
    for model in folded:
        for field in references_to(model):
            for _, condition in unique_with(field):
                if not condition and field.model not in folded:
                    folded.append(field.model)
                elif condition and not way_out(field.model, condition):
                    stuck += [] if hasattr(field.model, "settle_merge") else [field.model]
    assert stuck == []
    assert Student in folded
    assert way_out(Consent, Q(decision="given")) == {}


def test_likely_duplicates_are_found_until_they_are_told_apart(clinic):
    people = {
        "Zoë": ("Zoë", "O'Neil", date(2015, 3, 4)),
        "slip": ("Zoey", "ONeil", date(2015, 3, 4)),
        "twin": ("Zachary", "O'Neil", date(2015, 3, 4)),
        "Bo": ("Bo", "Li", date(2016, 5, 6)),
        "swapped": ("Li", "Bo", date(2016, 6, 5)),
        "namesake": ("Bo", "Li", date(2012, 1, 20)),
        "Amy": ("Amy", "Lee", date(2014, 7, 8)),
        "Ami": ("Ami", "Lee", date(2014, 7, 8)),
        "Ann": ("Ann", "Lee", date(2014, 7, 8)),
        "Lea": ("Ann", "Lea", date(2014, 7, 8)),
        "Mia": ("Mia", "Cruz", date(2013, 9, 1)),
        "rhyming twin": ("Lia", "Cruz", date(2013, 9, 1)),
        "明": ("小明", "李", date(2013, 2, 3)),
        "亮": ("小亮", "李", date(2013, 2, 3)),
    }
    for key, (given, family, born) in people.items():
        details = {"given_name": given, "family_name": family, "date_of_birth": born}
        clinic.register(external_id=key, purposes=(), **details)

    def found():
        return {(one.external_id, other.external_id) for one, other in likely_duplicates(50)}

    slips = {("Zoë", "slip"), ("Amy", "Ami"), ("Ann", "Lea")}
    assert found() == slips | {("Bo", "swapped")}
    mark_distinct(*reversed(likely_duplicates(1)[0]), by=clinic.staff)
    assert found() == slips
    bo = Examinee.objects.get(external_id="Bo")
    page = Visitor(clinic.staff).send("duplicates", one=bo.reference, other="namesake")
    assert "6 May 2016 20 January 2012" in page


def test_a_second_click_on_merge_leads_to_the_merged_record(clinic):
    kept, gone = (clinic.register(purposes=()) for _ in range(2))
    for _ in range(2):
        sent = Visitor(clinic.staff).post(url("merge", kept, gone), {"keep": kept.pk, "sure": "on"})
        assert (sent.status_code, sent.get("Location")) == (302, url("case", kept))


def test_a_sample_with_the_old_id_does_not_bring_the_duplicate_back(clinic):
    kept, gone = (clinic.register(external_id=each) for each in ("a", "b"))
    merge_examinees(kept, gone, by=clinic.staff)
    assert "one examinee" in clinic.upload("person,age,w.1,w.2\na,9,1,0\nb,9,1,0\n").faults[0]
    clinic.import_sample("person,age,w.1,w.2\nb,9,1,0\n")
    assert Examinee.objects.get().sittings.count() == 1
