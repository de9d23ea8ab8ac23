"""What the office does when the apps beneath it announce something."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from recommendations.office import rounds  # noqa: F401  (with it come all of the jobs)
from recommendations.office.catalogue.defaults import install_catalogue
from recommendations.office.letters.issuing import reconcile
from recommendations.office.models import Office
from recommendations.office.students.models import Student
from recommendations.office.students.referrals import withdraw_referrals
from records.consent.models import Purpose
from records.consent.services import consent_decided
from records.models import Consent, Member, Organisation
from records.organisations.workplace import working_in
from screening.models import Sitting
from screening.sittings.services import sitting_voided


@receiver(post_save, sender=Organisation)
def open_office(instance: Organisation, created: bool, **kwargs: Any) -> None:
    if created:
        with working_in(instance):
            Office.objects.create(organisation=instance)
            install_catalogue(instance)


@receiver(post_save, sender=Student)
def follow_student(instance: Student, created: bool, **kwargs: Any) -> None:
    """They may have left, or been merged with a record that had another plan."""
    if not created:
        reconcile(instance.enrolments.all())


@receiver(consent_decided)
def follow_consent(consent: Consent, **kwargs: Any) -> None:
    if consent.purpose == Purpose.SHARING and consent.decision != Consent.Decision.GIVEN:
        withdraw_referrals(consent.examinee, by=consent.recorded_by)


@receiver(sitting_voided)
def follow_voiding(sitting: Sitting, by: Member, **kwargs: Any) -> None:
    withdraw_referrals(sitting.examinee, source=sitting.pk, by=by)
