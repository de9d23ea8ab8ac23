"""What closes a report's links, and deletes a group's download, at once and for good."""

from typing import Any

from django.db.models import Q
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from records import files
from records.consent.models import Purpose
from records.consent.services import consent_decided
from records.models import Consent, Guardianship
from records.organisations.workplace import whole_organisation
from reports.delivery.bundles.services import discard
from reports.delivery.links.services import End, Recipient, close
from reports.models import Bundle, Report, ReportLink


@receiver(consent_decided)
@whole_organisation()  # a download may be of a group that this member cannot see
def follow_consent(consent: Consent, **kwargs: Any) -> None:
    ended = consent.decision != Consent.Decision.GIVEN
    if not ended or consent.purpose not in (Purpose.SCREENING, Purpose.SHARING):
        return
    held = Report.objects.filter(sitting__examinee=consent.examinee_id)
    if not held.exists():
        return
    links = ReportLink.objects.filter(report__in=held)
    bundles = Bundle.objects.filter(pk__in=held.values("bundles"))
    if consent.purpose == Purpose.SHARING:
        links = links.filter(recipient=Recipient.PROFESSIONAL)
        bundles = bundles.filter(outside=True)
    close(links, End.CONSENT, by=consent.recorded_by)
    discard(bundles)


@receiver(post_save, sender=Guardianship)
def follow_bar(instance: Guardianship, **kwargs: Any) -> None:
    if instance.barred:
        links = ReportLink.objects.filter(report__sitting__examinee=instance.examinee_id)
        at_their_address = Q(sent_to__iexact=instance.guardian.email) & ~Q(sent_to="")
        close(links.filter(Q(guardianship=instance) | at_their_address), End.BARRED)


@receiver(post_delete, sender=Bundle)
def drop_files(instance: Bundle, **kwargs: Any) -> None:
    files.drop(instance.archive)
    files.drop(instance.collated)
