"""Gaze is kept and shown only with consent to both screening and eye tracking."""

from records.consent.checks import allows, lock_case
from records.consent.models import Purpose
from records.errors import Refused
from records.models import Examinee

PURPOSES = (Purpose.EYE_TRACKING, Purpose.SCREENING)


def lacking(examinee: Examinee) -> str:
    """Which consent is missing, as a sentence, or nothing."""
    missing = next((purpose for purpose in PURPOSES if not allows(examinee, purpose)), None)
    return f"There is no consent in force for {missing.label.lower()}." if missing else ""


def check(examinee: Examinee) -> None:
    if missing := lacking(examinee):
        raise Refused(f"{missing} Without it, no gaze is kept or shown.")


def require(examinee: Examinee) -> None:
    """Call it inside the transaction that uses the data: its lock makes a withdrawal wait."""
    lock_case(examinee)
    check(examinee)
