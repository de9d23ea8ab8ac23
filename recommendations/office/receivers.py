"""What the office does when the apps beneath it announce something."""

from typing import Any

from django.dispatch import receiver

from recommendations.office.students.referrals import withdraw_referrals
from records.consent.models import Purpose
from records.consent.services import consent_decided
from records.models import Consent, Member
from screening.models import Sitting
from screening.sittings.services import sitting_voided


@receiver(consent_decided)
def follow_consent(consent: Consent, **kwargs: Any) -> None:
    if consent.purpose == Purpose.SHARING and consent.decision != Consent.Decision.GIVEN:
        withdraw_referrals(consent.examinee, by=consent.recorded_by)


@receiver(sitting_voided)
def follow_voiding(sitting: Sitting, by: Member, **kwargs: Any) -> None:
    withdraw_referrals(sitting.examinee, source=sitting.pk, by=by)
