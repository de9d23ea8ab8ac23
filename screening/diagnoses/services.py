from datetime import date

from django.db import transaction
from django.dispatch import Signal

from records.audit import log as audit
from records.consent.checks import require_consent
from records.consent.models import Purpose
from records.errors import Refused
from records.members.roles import require
from records.models import Examinee, Member
from screening.models import Diagnosis

# Sent with `diagnoses`, in the transaction that records them.
diagnoses_recorded = Signal()


@transaction.atomic
def record_diagnosis(
    examinee: Examinee, *, outcome: str, assessed_on: date, source: str, by: Member
) -> Diagnosis:
    require(by, "cases.judge", examinee)
    require_consent(examinee, Purpose.SCREENING)
    if assessed_on > by.organisation.today():
        raise Refused("This date is in the future.", field="assessed_on")
    examinee.diagnoses.update(is_current=False)
    diagnosis = Diagnosis.objects.create(
        organisation=by.organisation,
        examinee=examinee,
        outcome=outcome,
        assessed_on=assessed_on,
        source=source,
        recorded_by=by,
    )
    audit.record(by, "assessment.recorded", diagnosis)
    diagnoses_recorded.send(Diagnosis, diagnoses=[diagnosis])
    return diagnosis
