"""Every operation: who may use it, the record that its address names, and a sound request."""

from typing import NamedTuple

from tests.access.rows import ADVISER, CLINICAL, DIAGNOSTICIAN, LEAD, MEMBERS, MODELLERS, STAFF
from tests.clinic import LAST_YEAR
from tests.records.api.calling import upload

READERS = CLINICAL | ADVISER
ROSTER = "given name,family name,date of birth\nTobias,Wren,2016-05-25\n"
RESPONSES = "person,age,words.01,words.02\na,9,1,0\nb,9,0,1\n"
SAMPLE = {
    "test_name": "Another battery",
    "language": "en",
    "device": "tablet",
    "real_people": True,
    "legal_basis": "Consent held on paper",
}


class Use(NamedTuple):
    roles: set
    record: str = ""
    body: object = None  # or a function of the records
    query: str = ""


def members(known):
    return {"examinees": [known["examinee"].pk]}


def consent(known):
    who = {"guardianship": known["guardianship"].pk, "child_assented": True}
    return {"given": [known["text"].pk], **who}


USES = {
    "read_account": Use(MEMBERS),
    "list_examinees": Use(CLINICAL),
    "register_examinee": Use(
        STAFF,
        body=lambda k: {"given_name": "Ana", "date_of_birth": "2015-03-14", "group": k["any"]},
    ),
    "search_examinees": Use(CLINICAL, body={"words": "quarrington"}),
    "read_examinee": Use(CLINICAL, "examinee"),
    "change_examinee": Use(STAFF, "examinee", {"concern": True}),
    "add_guardian": Use(STAFF, "examinee", {"name": "An aunt"}),
    "change_guardian": Use(STAFF, "guardianship", {"phone": "0100"}),
    "add_outside_score": Use(
        CLINICAL, "examinee", {"instrument": "WISC", "taken_on": str(LAST_YEAR), "percentile": 5}
    ),
    "remove_outside_score": Use(CLINICAL, "outside_score"),
    "list_groups": Use(CLINICAL),
    "make_group": Use(STAFF, body={"name": "5C"}),
    "rename_group": Use(STAFF, "group", {"name": "5C"}),
    "delete_group": Use(STAFF, "group"),
    "add_to_group": Use(STAFF, "group", members),
    "remove_from_group": Use(STAFF, "group", members),
    "upload_roster": Use(
        STAFF, body=lambda k: {"file": upload("a.csv", ROSTER), "group": k["any"]}
    ),
    "read_roster": Use(STAFF, "roster"),
    "discard_roster": Use(STAFF, "roster"),
    "confirm_roster": Use(STAFF, "roster", {"seen": "0"}),
    "list_consent_texts": Use(STAFF),
    "list_consents": Use(CLINICAL, "examinee"),
    "record_consent": Use(STAFF, "examinee", consent),
    "withdraw_consent": Use(CLINICAL, "examinee", {"purposes": ["sharing"], "asked_by": "She did"}),
    "list_tests": Use(MODELLERS),
    "list_playable_tests": Use(STAFF),
    "read_test": Use(MODELLERS, "test"),
    "approve_items": Use(DIAGNOSTICIAN, "test", lambda k: {"seen": len(k["test"].items)}),
    "invite": Use(STAFF, "examinee", lambda k: {"test": k["battery"].pk}),
    "list_invitations": Use(CLINICAL),
    "read_invitation": Use(CLINICAL, "begun"),
    "reissue_invitation": Use(STAFF, "invitation", {"send_email": False}),
    "cancel_invitation": Use(STAFF, "invitation"),
    "end_sitting": Use(STAFF, "begun"),
    "list_sittings": Use(CLINICAL),
    "read_sitting": Use(CLINICAL, "sitting"),
    "correct_background": Use(CLINICAL, "sitting", {"vision": "fine"}),
    "read_measures": Use(CLINICAL, "sitting"),
    "release_range": Use(DIAGNOSTICIAN, "held_back", {"reason": "Heard every word"}),
    "void_sitting": Use(CLINICAL, "held_back", {"reason": "Another child took it"}),
    "upload_recording": Use(
        CLINICAL, "examinee", {"file": upload("a.csv", "t,x,y\n0,1,1"), "taken_on": str(LAST_YEAR)}
    ),
    "read_recording": Use(CLINICAL, "recording"),
    "list_samples": Use(LEAD),
    "upload_sample": Use(LEAD, body={"responses_file": upload("a.csv", RESPONSES), **SAMPLE}),
    "read_sample": Use(LEAD, "sample"),
    "discard_sample": Use(LEAD, "sample"),
    "confirm_sample": Use(LEAD, "sample"),
    "list_rating_scales": Use(DIAGNOSTICIAN),
    "list_waiting_cases": Use(DIAGNOSTICIAN),
    "take_next_case": Use(DIAGNOSTICIAN),
    "list_ratings": Use(CLINICAL, "sitting"),
    "rate": Use(DIAGNOSTICIAN, "sitting", {"overall": 0}),
    "pass_case": Use(DIAGNOSTICIAN, "sitting"),
    "mark_unratable": Use(DIAGNOSTICIAN, "sitting", {"reason": "Interrupted"}),
    "unveil": Use(DIAGNOSTICIAN, "sitting"),
    "list_diagnoses": Use(CLINICAL, "examinee"),
    "record_diagnosis": Use(
        DIAGNOSTICIAN,
        "examinee",
        {"outcome": "excluded", "assessed_on": str(LAST_YEAR), "source": "A full assessment"},
    ),
    "start_calibration": Use(LEAD, "test", {"seed": 1}),
    "list_calibrations": Use(MODELLERS),
    "import_model_file": Use(LEAD, body=lambda k: {"file": upload("a.lexiscope", k["model"])}),
    "read_calibration": Use(MODELLERS, "calibration"),
    "read_evidence": Use(MODELLERS, "calibration"),
    "download_model_file": Use(LEAD, "calibration"),
    "approve_calibration": Use(LEAD, "calibration", {"use": "trial"}),
    "retire_calibration": Use(LEAD, "calibration", {"note": "Too old"}),
    "list_jobs": Use(MEMBERS, query="subject={report.pk}"),
    "read_job": Use(MODELLERS, "failed_calibration"),
    "try_job_again": Use(LEAD, "failed_calibration"),
    "list_scores": Use(CLINICAL),
    "list_misfit": Use(DIAGNOSTICIAN),
    "resolve_misfit": Use(DIAGNOSTICIAN, "misfit", {"outcome": "refer"}),
    "read_result": Use(CLINICAL, "sitting"),
    "list_game_results": Use(CLINICAL, "group"),
    "list_reports": Use(READERS),
    "list_reports_to_sign": Use(DIAGNOSTICIAN),
    "read_report": Use(READERS, "report"),
    "comment_on_draft": Use(DIAGNOSTICIAN, "correction", {"comment": "Seen with her father."}),
    "discard_correction": Use(DIAGNOSTICIAN, "correction"),
    "sign_report": Use(DIAGNOSTICIAN, "correction", lambda k: {"seen": k["digest"]}),
    "correct_report": Use(DIAGNOSTICIAN, "report", {"reason": "A name was misspelt"}),
    "choose_languages_and_paper": Use(CLINICAL, "correction", {"paper": "letter"}),
    "override_range": Use(DIAGNOSTICIAN, "correction", {"range": "low", "reason": "Unwell"}),
    "remove_override": Use(DIAGNOSTICIAN, "correction"),
    "write_advice": Use(
        DIAGNOSTICIAN,
        "correction",
        {
            "kind": "instruction",
            "title_en": "Read",
            "text_en": "Daily.",
            "reason_en": "It is slow.",
        },
    ),
    "arrange_advice": Use(DIAGNOSTICIAN, "correction", {"do": "undo", "item": "order"}),
    "download_pdf": Use(READERS, "report"),
    "list_links": Use(CLINICAL, "report"),
    "share_by_link": Use(CLINICAL, "report", lambda k: {"to": k["guardianship"].pk}),
    "revoke_link": Use(CLINICAL, "link"),
    "share_with_office": Use(CLINICAL, "report"),
    "stop_sharing_with_office": Use(CLINICAL, "report"),
}
