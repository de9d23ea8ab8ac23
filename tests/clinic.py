"""An organisation, and the everyday things that its members do."""

from datetime import UTC, date, datetime
from functools import cached_property

from django.core.files.base import ContentFile

from psychometrics.calibrations.approval import approve
from psychometrics.calibrations.making import import_model, start_calibration
from psychometrics.models import Calibration
from psychometrics.samples.services import confirm_sample, upload_sample
from records.consent.services import record_consent, withdraw_consent
from records.consent.texts import current_texts
from records.examinees.services import add_guardian, save_examinee
from records.members.services import create_member
from records.models import Examinee
from records.organisations.services import found_organisation
from reports.editions.document import document_of
from reports.services import sign_report
from screening.diagnoses.services import record_diagnosis
from screening.models import Sample, Sitting, SubtestAnswers
from screening.ratings.services import rate
from screening.sittings.services import sittings_finished
from screening.versions import services as versions
from tests import simulation
from tests.visiting import run_jobs

USUAL_PURPOSES = ("screening", "calibration", "sharing")
LAST_YEAR = date(datetime.now(UTC).year - 1, 1, 1)  # a day in the life of every examinee


def _give_password(member):
    member.set_password("only ever used in tests")
    member.save()
    return member


class Clinic:
    def __init__(self, name):
        self.domain = f"{name.split()[0].lower()}.example"
        self.administrator = found_organisation(
            name, member_name="The head", email=f"head@{self.domain}", roles=["administrator"]
        )
        self.organisation = self.administrator.organisation
        _give_password(self.administrator)
        self.staff = self.hire("staff")
        self.diagnostician = self.hire("diagnostician")
        self.lead = self.hire("lead")
        self.adviser = self.hire("adviser")

    def hire(self, *roles):
        number = self.organisation.members.count()
        email = f"member{number}@{self.domain}"
        member = create_member(self.organisation, name=f"Member {number}", email=email, roles=roles)
        return _give_password(member)

    def set_policies(self, **policies):
        for name, value in policies.items():
            setattr(self.organisation, name, value)
        self.organisation.save()

    @cached_property
    def test(self):
        items = simulation.battery_items()
        return versions.test_with_items(self.organisation, simulation.TEST_NAME, "en", items)

    def register(self, *, purposes=USUAL_PURPOSES, **details):
        """A child of nine with a guardian, who has consented to `purposes`."""
        born = date(self.organisation.today().year - 9, 1, 1)
        usual = {"given_name": "Ottilie", "family_name": "Quarrington", "date_of_birth": born}
        examinee = save_examinee(Examinee(**usual | details), by=self.staff)
        add_guardian(examinee, name="Peregrine Quarrington", by=self.staff)
        if purposes:
            self.consent(examinee, dict.fromkeys(purposes, True))
        return examinee

    def consent(self, examinee, answers, **details):
        texts = current_texts()
        usual = {"guardianship": examinee.guardianships.first(), "child_assented": True}
        decisions = {texts[purpose]: agreed for purpose, agreed in answers.items()}
        record_consent(examinee, decisions, **usual | details, by=self.staff)

    def withdraw(self, examinee, *purposes):
        withdraw_consent(examinee, purposes, asked_by="The father", by=self.staff)

    def sit(self, examinee=None, *, level=9, behaviour="honest", answers=None, age=9.5, **context):
        """A finished sitting, whose jobs are left queued. Every test's sittings are made here."""
        sitting = Sitting.objects.create(
            organisation=self.organisation,
            examinee=examinee or self.register(),
            test=self.test,
            age=age,
            device="tablet",
            **context,
        )
        if answers is None:
            answers = simulation.answers_of(level, age=age, behaviour=behaviour)
        rows = [SubtestAnswers.of(sitting, *subtest) for subtest in answers.items()]
        SubtestAnswers.objects.bulk_create(rows)
        sittings_finished.send(Sitting, test=self.test, sittings=[sitting])
        return sitting

    def scored(self, *args, **kwargs):
        sitting = self.sit(*args, **kwargs)
        run_jobs()
        return sitting

    def rate(self, sitting, overall, *, by=None, **subscales):
        return rate(sitting, {"overall": overall, **subscales}, by=by or self.diagnostician)

    def diagnose(self, examinee, outcome):
        details = {"assessed_on": self.organisation.today(), "source": "A full assessment"}
        record_diagnosis(examinee, outcome=outcome, **details, by=self.diagnostician)

    def upload(self, responses, ratings=None, **details):
        """A sample, with its preview made."""
        usual = {
            "test_name": simulation.TEST_NAME,
            "language": "en",
            "device": "tablet",
            "legal_basis": "Consent held on paper",
            "real_people": True,
            "ratings_source": "experts" if ratings else "",
        }
        sample = Sample(**usual | details)
        sample.responses_file = ContentFile(responses.encode(), "responses.csv")
        if ratings:
            sample.ratings_file = ContentFile(ratings.encode(), "ratings.csv")
        upload_sample(sample, by=self.lead)
        run_jobs()
        return Sample.objects.get(pk=sample.pk)

    def import_sample(self, *files, **details):
        sample = self.upload(*files, **details)
        confirm_sample(sample, by=self.lead)
        run_jobs()
        return Sample.objects.get(pk=sample.pk)

    def calibrate(self, *, equate=False, **options):
        """The job, once it has ended, and its calibration if it made one."""
        job = start_calibration(self.test, options, equate=equate, by=self.lead)
        run_jobs()
        job.refresh_from_db()
        return job, Calibration.objects.filter(pk=job.arguments["calibration"]).first()

    def candidate(self, **provenance):
        model = simulation.model_bytes(**provenance)
        calibration = import_model(model, test=self.test, by=self.lead)
        run_jobs()
        return calibration

    def approve_items(self):
        versions.approve_items(self.test, seen=len(self.test.items), by=self.diagnostician)

    def put_to_use(self, calibration=None, *, clinical=True):
        """Approve a calibration: the shared model, unless another is given."""
        calibration = calibration or self.candidate()
        if clinical:
            self.approve_items()
        approve(calibration, clinical=clinical, by=self.lead)
        run_jobs()
        return calibration

    def sign(self, sitting):
        """Sign the latest version, leaving its PDF queued."""
        report = sitting.reports.latest("version")
        return sign_report(report, seen=document_of(report).digest, by=self.diagnostician)

    def signed_report(self, examinee=None):
        """A first-day report that rests on a rating of 9."""
        sitting = self.sit(examinee)
        self.rate(sitting, 9)
        return self.sign(sitting)
