"""The battery's way from registration to a signed report."""

from django.core.files.base import ContentFile

from records.examinees.services import add_outside_score
from records.members.services import mint_password_link
from reports.services import share_with_office, start_correction
from screening.invitations.services import invite
from screening.player.sittings import begin
from screening.versions.publishing import package_of, playable_tests
from screening.versions.services import flag_item
from tests.access.rows import (
    ADMINISTRATOR,
    ADVISER,
    ANYONE,
    CLINICAL,
    DIAGNOSTICIAN,
    LEAD,
    MEMBERS,
    MODELLERS,
    STAFF,
    Access,
    button,
    form,
    page,
)
from tests.clinic import LAST_YEAR
from tests.visiting import run_jobs

TABLE = {
    "account_login": form(ANYONE),
    "account_logout": form(ANYONE),
    "account_inactive": page(ANYONE),
    "password_link": form(ANYONE, "token"),
    "account_change_password": form(MEMBERS),
    "home": page(MEMBERS),
    "members": page(ADMINISTRATOR),
    "member_invite": form(ADMINISTRATOR, name="New", email="new@hill.example", roles="staff"),
    "member": form(ADMINISTRATOR, "member", name="Renamed", roles="diagnostician"),
    "member_link": button(ADMINISTRATOR, "member"),
    "policies": form(ADMINISTRATOR),
    "consent_texts": form(ADMINISTRATOR),
    "audit": page(ADMINISTRATOR),
    "examinees": form(CLINICAL, words="quarrington"),
    "examinee_register": form(STAFF),
    "examinee_edit": form(STAFF, "examinee"),
    "guardian_add": form(STAFF, "examinee", name="An aunt"),
    "guardian_edit": form(STAFF, "guardianship", name="An aunt"),
    "outside_add": form(CLINICAL, "examinee", instrument="W", taken_on=LAST_YEAR, percentile=5),
    "outside_remove": button(CLINICAL, "outside_score"),
    "consent_history": page(CLINICAL, "examinee"),
    "consent_take": form(STAFF, "examinee"),
    "consent_withdraw": form(CLINICAL, "examinee", purposes="screening", asked_by="The child"),
    "consent_scan": page(CLINICAL, "consent"),
    "job": page(MODELLERS, "failed_calibration"),
    "job_again": button(LEAD, "failed_calibration"),
    "tests": page(MODELLERS),
    "test": page(MODELLERS, "test"),
    "test_approve": button(DIAGNOSTICIAN, "test", "item_count"),
    "test_upload": form(MODELLERS),
    "test_download": page(MODELLERS, "battery"),
    "test_section": page(MODELLERS, "battery", "section"),
    "test_media": page(MODELLERS, "battery", "clip"),
    "item_flag": form(DIAGNOSTICIAN, "battery", "item", note="Two answers fit"),
    "flag_clear": button(DIAGNOSTICIAN, "flag"),
    "preview": page(MODELLERS, "battery", "form"),
    "preview_media": page(MODELLERS, "battery", "form"),
    "invite": form(STAFF, "examinee"),
    "invitation_progress": page(CLINICAL, "invitation"),
    "invitation_reissue": button(STAFF, "invitation"),
    "invitation_resend": button(STAFF, "invitation"),
    "invitation_cancel": button(STAFF, "invitation"),
    "invitation_end": form(STAFF, "invitation", confirm="yes"),
    "sitting_void": form(CLINICAL, "held_back", reason="Another child took it"),
    "scoring_progress": page(CLINICAL, "misfit"),
    "start": form(ANYONE),
    "sitting_link": form(ANYONE, "sitting_token"),
    "diagnosis": form(
        DIAGNOSTICIAN, "examinee", outcome="confirmed", assessed_on=LAST_YEAR, source="WISC"
    ),
    "sitting": page(CLINICAL, "sitting"),
    "sitting_background": form(CLINICAL, "sitting", hearing="fine", vision="fine"),
    "sitting_release": form(DIAGNOSTICIAN, "held_back", reason="Heard every word"),
    "unveil": button(DIAGNOSTICIAN, "sitting"),
    "rate_next": button(DIAGNOSTICIAN),
    "rate": form(DIAGNOSTICIAN, "sitting", overall=5),
    "rate_pass": button(DIAGNOSTICIAN, "sitting"),
    "rate_unratable": form(DIAGNOSTICIAN, "sitting", reason="Interrupted"),
    "samples": page(LEAD),
    "sample_upload": form(LEAD),
    "sample": page(LEAD, "sample"),
    "sample_confirm": button(LEAD, "sample"),
    "sample_discard": button(LEAD, "sample"),
    "calibrations": page(MODELLERS),
    "calibration_start": form(LEAD),
    "calibration_progress": page(MODELLERS, "failed_calibration"),
    "model_import": form(LEAD),
    "calibration": page(MODELLERS, "calibration"),
    "calibration_approve": form(LEAD, "calibration", use="trial"),
    "calibration_retire": form(LEAD, "calibration", note="Too old"),
    "calibration_compare": button(LEAD, "calibration"),
    "calibration_rescore": button(LEAD, "calibration"),
    "model_export": page(LEAD, "calibration"),
    "evidence_make": button(MODELLERS, "calibration"),
    "evidence_pdf": page(MODELLERS, "calibration"),
    "agreement": page(MODELLERS),
    "agreement_of_test": page(MODELLERS, "test"),
    "misfit_queue": page(DIAGNOSTICIAN),
    "misfit_resolve": form(DIAGNOSTICIAN, "misfit", outcome="refer"),
    "case": page(CLINICAL, "examinee"),
    "drafts": page(DIAGNOSTICIAN),
    "signed_reports": page(CLINICAL),
    "shared_reports": page(ADVISER),
    "shared_report": page(ADVISER, "sitting"),
    "report": Access(("shared",), CLINICAL | ADVISER, DIAGNOSTICIAN, {"seen": "0", "comment": "A"}),
    "report_pdf": page(CLINICAL | ADVISER, "shared"),
    "report_pdf_progress": page(CLINICAL | ADVISER, "shared"),
    "report_make_pdf": button(CLINICAL, "shared"),
    "report_correct": button(DIAGNOSTICIAN, "shared"),
    "report_discard": button(DIAGNOSTICIAN, "correction"),
    "report_share": button(CLINICAL, "shared"),
    "report_unshare": button(CLINICAL, "shared"),
}

# No role opens these, only an examinee's pass or key or the demonstration. Each has the records
# that it names, and what it answers everyone else.
NOT_BY_ROLE = {
    "welcome": (("invitation",), 410),
    "welcome_withdraw": (("invitation",), 410),
    "play": (("invitation",), 410),
    "play_media": (("invitation",), 410),
    "answers": ((), 400),
    "try_sample": ((), 404),
    "sample_media": ((), 404),
}


def records(clinic, known):
    clinic.set_policies(monitoring_share=0)
    calibration, examinee = clinic.put_to_use(), clinic.register()
    clinic.consent(examinee, {"research": True}, way="paper", scan=ContentFile(b"%PDF", "a.pdf"))
    sitting = clinic.scored(examinee)
    shared = clinic.sign(sitting)
    share_with_office(shared, shared=True, by=clinic.staff)
    run_jobs()
    battery = next(test for test in playable_tests(clinic.organisation) if test.kind == "battery")
    ways = invite(clinic.register(), battery, by=clinic.staff)
    begin(ways.invitation, device="tablet")
    return {
        "battery": battery,
        "section": "words",
        "item": "words.01",
        "form": 0,
        "clip": next(iter(package_of(battery.pk).media)),
        "flag": flag_item(battery, "words.02", note="Regional", by=clinic.diagnostician),
        "invitation": ways.invitation,
        "sitting_token": ways.link.split("/")[-2],
        "token": mint_password_link(clinic.staff).split("/")[-2],
        "member": clinic.staff,
        "examinee": examinee,
        "guardianship": examinee.guardianships.get(),
        "outside_score": add_outside_score(
            examinee,
            instrument="TOWRE",
            taken_on=clinic.organisation.today(),
            percentile=5,
            by=clinic.staff,
        ),
        "consent": examinee.consents.get(purpose="research"),
        "failed_calibration": clinic.calibrate()[0],
        "test": clinic.test,
        "item_count": len(clinic.test.items),
        "sitting": sitting,
        "held_back": clinic.scored(hearing="uncorrected"),
        "misfit": clinic.scored(behaviour="random"),
        "sample": clinic.upload("person,age,words.01,words.02\na,9,1,0\nb,9,0,1\n"),
        "calibration": calibration,
        "shared": shared,
        "correction": start_correction(shared, by=clinic.diagnostician),
    }
