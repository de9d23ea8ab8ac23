"""Consent that people give or withdraw themselves. The caller has checked their link.

A guardian's yes waits for the child's assent, which may come days later.
"""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from records.consent.checks import awaiting_assent, lock_case
from records.consent.models import Consent, ConsentText
from records.consent.services import check_giver, decide
from records.models import Examinee, Guardianship, Member

Decision = Consent.Decision


def consent_by_link(
    examinee: Examinee, answers: Mapping[ConsentText, bool], *, guardianship: Guardianship | None
) -> None:
    record_answers(examinee, answers, guardianship=guardianship, way=Consent.Way.LINK)


@transaction.atomic
def record_answers(
    examinee: Examinee,
    answers: Mapping[ConsentText, bool],
    *,
    guardianship: Guardianship | None,
    way: str,
    scan: Any = None,
    by: Member | None = None,
) -> None:
    """Answers that were given away from the clinic, where nobody asked the child."""
    lock_case(examinee)
    today = examinee.organisation.today()
    check_giver(examinee, guardianship, today)
    yes = Decision.AWAITS_ASSENT if guardianship else Decision.GIVEN
    for text, agreed in answers.items():
        consent = decide(
            examinee,
            text.purpose,
            by,
            decision=yes if agreed else Decision.REFUSED,
            text=text,
            decided_by=str(guardianship or examinee),
            guardian=guardianship.guardian if guardianship else None,
            way=way,
            scan=scan or "",
            decided_on=today,
        )
        scan = consent.scan.name  # one form covers every purpose


@transaction.atomic
def record_assent(examinee: Examinee, *, agrees: bool) -> None:
    """The child's answer completes, or overrules, each yes that their guardian gave."""
    lock_case(examinee)
    for consent in list(awaiting_assent(examinee)):
        decide(
            examinee,
            consent.purpose,
            None,
            decision=Decision.GIVEN if agrees else Decision.REFUSED,
            text=consent.text,
            decided_by=consent.decided_by if agrees else str(examinee),
            guardian=consent.guardian,
            child_assented=agrees,
            way=consent.way if agrees else Consent.Way.LINK,
            scan=consent.scan.name if agrees else "",
            decided_on=examinee.organisation.today(),
        )
