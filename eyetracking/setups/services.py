from django.db import transaction

from eyetracking.models import Setup
from records.audit import log as audit
from records.errors import Refused
from records.members.roles import require
from records.models import Member
from screening.models import TestVersion


@transaction.atomic
def setup_for(
    *, text_name: str, language: str, tracker: str, format: str, rate_hz: int, by: Member
) -> Setup:
    """The set-up of this description, which is made if it is new."""
    require(by, "gaze.record")
    # An imported calibration may have brought the test before any recording did.
    test, _ = TestVersion.objects.get_or_create(
        organisation=by.organisation,
        name=f"{text_name}, {tracker}, {rate_hz} Hz",
        language=language,
        defaults={"kind": TestVersion.Kind.GAZE},
    )
    if test.kind != TestVersion.Kind.GAZE:
        raise Refused("Another kind of test has this name.", field="text_name")
    described = {"text_name": text_name, "tracker": tracker, "format": format, "rate_hz": rate_hz}
    setup, created = Setup.objects.get_or_create(
        organisation=by.organisation, test=test, defaults=described
    )
    if created:
        audit.record(by, "setup.added", setup)
    elif setup.format != format:
        raise Refused(
            f"A set-up of this name exists for {setup.format} data. Name the tracker differently.",
            field="tracker",
        )
    return setup
