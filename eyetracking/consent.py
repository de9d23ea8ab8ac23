"""Gaze is kept and shown only with consent to both screening and eye tracking."""

from records.consent.checks import allows, consenting, lock_case
from records.consent.models import Purpose
from records.errors import Refused
from records.models import Examinee

PURPOSES = (Purpose.EYE_TRACKING, Purpose.SCREENING)


def lacking(examinee: Examinee) -> str:
    """Which consent is missing, as a sentence, or nothing."""
    # One query in the usual case, since every live batch asks.
    if Examinee.objects.filter(
        *(consenting(each, "") for each in PURPOSES), pk=examinee.pk
    ).exists():
        return ""
    missing = Purpose.SCREENING if allows(examinee, Purpose.EYE_TRACKING) else Purpose.EYE_TRACKING
    return f"There is no consent in force for {missing.label.lower()}."


def check(examinee: Examinee) -> None:
    if missing := lacking(examinee):
        raise Refused(f"{missing} Without it, no gaze is kept or shown.")


def require(examinee: Examinee) -> None:
    """Call it inside the transaction that uses the data: its lock makes a withdrawal wait."""
    lock_case(examinee)
    check(examinee)
