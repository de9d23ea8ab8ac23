"""What this app does when the apps beneath it announce something."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models.signals import post_save
from django.dispatch import receiver

from psychometrics.calibrations.approval import calibration_changed
from psychometrics.scores.scoring import scores_saved
from records.bulk import among
from records.consent.models import Purpose
from records.consent.services import consent_decided
from records.models import Consent, Examinee, Member
from records.roster.services import examinees_named
from reports import services
from reports.models import Report
from reports.work import stranded
from screening.diagnoses.services import diagnoses_recorded
from screening.models import Diagnosis, Rating, Sitting, TestVersion
from screening.ratings.services import rating_given
from screening.sittings.services import sitting_voided
from screening.versions.services import item_flagged


@receiver(scores_saved)
def draft_from_scores(test: TestVersion, sittings: Sequence[Sitting], **kwargs: Any) -> None:
    if test.rated:
        services.draft_reports(sittings)
        stranded.queue_unless_scored_well(test, sittings)


@receiver([calibration_changed, item_flagged])
def follow_standing(test: TestVersion, **kwargs: Any) -> None:
    stranded.queue_all_unless_scores_suffice(test)


@receiver(diagnoses_recorded)
def follow_diagnosis_check(diagnoses: Sequence[Diagnosis], **kwargs: Any) -> None:
    theirs = among(Sitting.objects.all(), "examinee", [each.examinee_id for each in diagnoses])
    clinical = TestVersion.objects.filter(calibrations__approved_as_clinical=True)
    for test in clinical.filter(pk__in=theirs.values("test")).distinct():
        stranded.queue_all_unless_scores_suffice(test)


@receiver(rating_given)
def draft_from_rating(rating: Rating, **kwargs: Any) -> None:
    services.draft_reports([rating.sitting])


@receiver(sitting_voided)
def withdraw_reports(sitting: Sitting, by: Member, **kwargs: Any) -> None:
    services.withdraw_reports(sitting, by=by)


@receiver(post_save, sender=Examinee)
def follow_name(instance: Examinee, created: bool, **kwargs: Any) -> None:
    if not created and not instance.unnamed:
        list_drafts_once_named([instance.pk])


@receiver(examinees_named)
def list_drafts_once_named(ids: Sequence[UUID], **kwargs: Any) -> None:
    among(Report.objects.filter(listed=False), "sitting__examinee", ids).update(listed=True)


@receiver(consent_decided)
def follow_consent(consent: Consent, **kwargs: Any) -> None:
    if consent.decision == Consent.Decision.GIVEN:
        return
    if consent.purpose == Purpose.SHARING:
        services.stop_sharing(consent.examinee)
    elif consent.purpose in (Purpose.SCREENING, Purpose.EYE_TRACKING):
        services.drop_draft_pdfs(consent.examinee)
