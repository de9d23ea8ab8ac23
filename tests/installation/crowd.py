"""Simulated people who are invited to the built-in battery. It runs inside an installation."""

import tempfile
from collections import Counter
from datetime import timedelta
from pathlib import Path

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Count

from demo.simulators.battery import simulate
from demo.simulators.played_battery import as_marked, deliveries, pool_of
from psychometrics.battery.tables import write_ratings, write_responses
from psychometrics.calibrations.approval import approve
from psychometrics.calibrations.making import calibrate, start_calibration
from psychometrics.models import Calibration, Score
from psychometrics.samples.services import confirm_sample, upload_sample
from psychometrics.scores.scoring import score_batch
from records.consent.services import record_consent
from records.consent.texts import current_texts
from records.examinees.services import add_guardian, save_examinee
from records.members.roles import Role
from records.models import AuditEntry, Examinee, Job
from reports.editions.document import document_of
from reports.models import Edition, Report
from reports.services import sign_report
from screening.invitations.services import invite
from screening.models import Invitation, Sample, SubtestAnswers
from screening.player.sittings import Delivered, begin, deliver
from screening.ratings.services import rate
from screening.versions.publishing import built_in_test, package_of


class Crowd:
    def __init__(self, organisation):
        organisation.members.update(roles=Role.values)
        self.organisation, self.member = organisation, organisation.members.first()
        self.test = built_in_test(organisation, "battery", "en")
        self.content = package_of(self.test.pk).content
        self.invited = 0

    def upload_archive(self, people):
        cohort, played = self._simulated(people, seed=1)
        # The people are simulated, but a real organisation accepts only real ones.
        self.sample = Sample(
            test_name=self.test.name,
            language="en",
            device="tablet",
            legal_basis="Consent on paper",
            real_people=True,
            ratings_source="experts",
        )
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.csv")
            write_responses(as_marked(self.content, cohort.responses, played), path)
            self.sample.responses_file = ContentFile(path.read_bytes(), "responses.csv")
            write_ratings(cohort.ratings, path)
            self.sample.ratings_file = ContentFile(path.read_bytes(), "ratings.csv")
        upload_sample(self.sample, by=self.member)

    def confirm_archive(self):
        confirm_sample(Sample.objects.get(pk=self.sample.pk), by=self.member)

    def keep_calibrating(self):
        """Start a calibration unless one is in hand, and say whether one was running."""
        in_hand = Job.objects.filter(kind=calibrate.name, due_at__isnull=False).first()
        if in_hand is None:
            start_calibration(self.test, {}, by=self.member)
        return bool(in_hand and in_hand.state == "running")

    def approve(self):
        approve(Calibration.objects.latest("number"), clinical=False, by=self.member)

    @transaction.atomic
    def invite(self, people):
        """Each person's invitation, its code, and all that they will answer."""
        self.invited += people
        cohort, played = self._simulated(max(people, 10), seed=1 + self.invited)
        return [
            (*self._invite(age), answers)
            for age, answers in zip(cohort.responses.ages[:people], played, strict=False)
        ]

    def answer_earlier(self, invitation, answers):
        sitting = begin(Invitation.objects.get(pk=invitation), device="tablet")
        deliver(sitting, [Delivered(**each) for each in answers])

    def unaccounted(self, invitation, answers):
        """How many of these answers are missing or changed, and how many others are stored."""
        stored = Counter(
            repr((f"{row.subtest}.{each.item}", each.outcome, each.response, each.spent_ms))
            for row in SubtestAnswers.objects.filter(sitting__invitation=invitation)
            for each in row.answers
        )
        sent = Counter(
            repr((each["item"], each["outcome"], each.get("response"), each["spent_ms"]))
            for each in answers
        )
        return (sent - stored).total() + (stored - sent).total()

    def results(self, invitation):
        """The most scores under any one calibration, and the number of reports."""
        scores = Score.objects.filter(sitting__invitation=invitation)
        counts = scores.values("calibration").annotate(n=Count("pk")).values_list("n", flat=True)
        return max(counts, default=0), Report.objects.filter(sitting__invitation=invitation).count()

    def entries(self, invitation, *actions):
        """How often the audit log has each of these actions for the sitting."""
        own = AuditEntry.objects.filter(record_id=Invitation.objects.get(pk=invitation).sitting_id)
        return [own.filter(action=action).count() for action in actions]

    def scoring_attempts(self, invitation):
        sitting = str(Invitation.objects.get(pk=invitation).sitting_id)
        return Job.objects.get(kind=score_batch.name, arguments__sittings=[sitting]).attempt

    def sign(self, invitation):
        """Sign the report, with a Spanish version for the family."""
        reports = Report.objects.filter(sitting__invitation=invitation)
        reports.update(family_language="es")
        rate(reports.get().sitting, {"overall": 7}, by=self.member)
        report = reports.get()
        sign_report(report, seen=document_of(report).digest, by=self.member)

    def pdfs(self, invitation):
        editions = Edition.objects.filter(report__sitting__invitation=invitation)
        return {each.audience: each.pdf.path for each in editions}

    def _simulated(self, people, *, seed):
        cohort = simulate(people, seed=seed, behaviours={}, pool=pool_of(self.content))
        return cohort, list(deliveries(self.content, cohort.responses, seed=seed))

    def _invite(self, age):
        # The middle of the year of age, so that the form is the one that was simulated.
        born = self.organisation.today() - timedelta(days=365.25 * (int(age) + 0.5))
        examinee = Examinee(given_name="Robin", family_name="Example", date_of_birth=born)
        save_examinee(examinee, by=self.member)
        signer = {}
        if not examinee.consents_alone:
            add_guardian(examinee, name="Alex Example", by=self.member)
            signer = {"guardianship": examinee.guardianships.get(), "child_assented": True}
        record_consent(examinee, {current_texts()["screening"]: True}, **signer, by=self.member)
        ways = invite(examinee, self.test, by=self.member)
        return ways.invitation.pk, ways.code
