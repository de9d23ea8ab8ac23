"""What this app does when the apps beneath it announce something."""

from collections.abc import Container, Sequence
from typing import Any
from uuid import UUID

from django.dispatch import receiver

from psychometrics.models import Calibration
from psychometrics.scores import scoring
from records.consent.services import consent_decided
from records.models import Consent
from screening.models import Sitting, TestVersion
from screening.ratings import queue
from screening.sittings.services import sittings_finished


@receiver(sittings_finished)
def score_and_queue(
    test: TestVersion, sittings: Sequence[Sitting], rated: Container[UUID] = (), **kwargs: Any
) -> None:
    """Score new sittings, and ask for ratings of all of them or, if scores are relied on, a share.

    A child is waiting, so the calibration's standing is checked later, when the score is saved.
    """
    sampled = False
    for device in {sitting.device for sitting in sittings}:
        if calibration := Calibration.in_use_for(test, device):
            scoring.score_soon(calibration, [each for each in sittings if each.device == device])
            sampled = calibration.relied_on
    if not test.rated:
        return
    # An archive's rated rows need nothing more; someone with a name still needs a report.
    unrated = [each for each in sittings if not (each.examinee.unnamed and each.pk in rated)]
    queue.queue_sittings(unrated, share=test.organisation.monitoring_share if sampled else 100)


@receiver(consent_decided)
def resume_scoring(consent: Consent, **kwargs: Any) -> None:
    if consent.decision == Consent.Decision.GIVEN:
        for sitting in consent.examinee.sittings.select_related("test"):
            needed = consent.purpose in sitting.test.purposes
            if needed and (calibration := Calibration.scoring(sitting)):
                scoring.score_soon(calibration, [sitting])
