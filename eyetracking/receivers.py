"""What this app does when a consent is decided or a text's layout changes."""

from typing import Any

from django.dispatch import receiver

from eyetracking import consent as gaze_consent
from eyetracking.models import Recording, Setup
from eyetracking.recordings import keeping, services
from eyetracking.setups.services import layout_changed
from records.consent.services import consent_decided
from records.models import Consent


@receiver(consent_decided)
def follow_consent(consent: Consent, **kwargs: Any) -> None:
    if consent.purpose not in gaze_consent.PURPOSES:
        return
    if consent.decision != Consent.Decision.GIVEN:
        keeping.erase_unaccepted(consent.examinee)
        return
    for recording in consent.examinee.recordings.exclude(samples_file="").filter(measured=False):
        services.measure_again(recording)


@receiver(layout_changed)
def place_words_again(setup: Setup, **kwargs: Any) -> None:
    for recording in (
        Recording.objects.filter(setup=setup).exclude(samples_file="").only("organisation")
    ):
        services.measure_again(recording)
