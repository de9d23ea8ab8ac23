import pytest

from eyetracking.recordings.uploads import upload_recording
from records.consent.texts import current_texts
from records.examinees.services import add_outside_score
from records.groups.services import add_to_group, create_group
from records.roster.services import upload_roster
from reports.delivery.links.services import share_by_link
from reports.editions.document import document_of
from reports.services import share_with_office, start_correction
from screening.invitations.services import invite
from screening.player.sittings import begin
from screening.versions.publishing import built_in_test
from tests import simulation
from tests.clinic import USUAL_PURPOSES
from tests.records.api.calling import upload
from tests.records.api.operations import RESPONSES, ROSTER
from tests.visiting import run_jobs


@pytest.fixture
def known(clinic, plain_pdfs):
    """One of everything that an operation can name."""
    staff = clinic.staff
    clinic.set_policies(monitoring_share=0)
    calibration = clinic.put_to_use()
    examinee = clinic.register(purposes=(*USUAL_PURPOSES, "eye_tracking"))
    guardianship, group = examinee.guardianships.get(), create_group("4B", by=staff)
    add_to_group(group, [examinee], by=staff)
    sitting = clinic.scored(examinee)
    clinic.rate(sitting, 9)
    clinic.diagnose(examinee, "confirmed")
    report = clinic.sign(sitting)
    share_with_office(report, shared=True, by=staff)
    battery = built_in_test(clinic.organisation, "battery", "en")
    begun, invitation = (invite(clinic.register(), battery, by=staff).invitation for _ in "ab")
    begin(begun, device="tablet")
    today = clinic.organisation.today()
    found = {
        "examinee": examinee,
        "guardianship": guardianship,
        "outside_score": add_outside_score(
            examinee, instrument="TOWRE", taken_on=today, percentile=5, by=staff
        ),
        "group": group,
        "any": group.pk,  # a group of the caller's
        "roster": upload_roster(upload("roster.csv", ROSTER), group=group, by=staff),
        "text": current_texts()["research"],
        "test": clinic.test,
        "battery": battery,
        "invitation": invitation,
        "begun": begun,
        "sitting": sitting,
        "held_back": clinic.sit(hearing="uncorrected"),
        "misfit": clinic.sit(behaviour="random"),
        "sample": clinic.upload(RESPONSES),
        "failed_calibration": clinic.calibrate()[0],
        "calibration": calibration,
        "model": simulation.model_bytes(),
        "report": report,
        "link": share_by_link(report, audience="family", guardianship=guardianship, by=staff).link,
        "correction": start_correction(
            report, reason="A name was misspelt", by=clinic.diagnostician
        ),
    }
    run_jobs()
    return found | {
        "digest": document_of(found["correction"]).digest,
        "recording": upload_recording(examinee, upload("gaze.csv", "t,x,y\n0,1,1\n"), by=staff),
    }
