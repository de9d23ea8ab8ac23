"""Consent that people give or withdraw themselves. The caller has checked their link.

A guardian's yes waits for the child's assent, which may come days later.
"""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction

from records.consent.checks import awaiting_assent, lock_case, may_be_invited, open_purposes
from records.consent.models import Consent, ConsentText, Purpose
from records.consent.services import check_giver, decide
from records.models import Examinee, Guardianship, Member

Decision = Consent.Decision


@transaction.atomic
def consent_by_link(
    examinee: Examinee, answers: Mapping[ConsentText, bool], *, guardianship: Guardianship | None
) -> None:
    """Staff may invite again after a refusal, which reopens the question of screening."""
    lock_case(examinee)
    again = () if may_be_invited(examinee) else (Purpose.SCREENING,)
    record_answers(examinee, answers, guardianship=guardianship, way=Consent.Way.LINK, again=again)


@transaction.atomic
def record_answers(
    examinee: Examinee,
    answers: Mapping[ConsentText, bool],
    *,
    guardianship: Guardianship | None,
    way: str,
    scan: Any = None,
    again: Collection[str] = (),
    by: Member | None = None,
) -> None:
    """Answers that were given away from the clinic, where nobody asked the child.

    A no always counts, and a yes only settles a question that is open or is asked `again`. So
    neither a second guardian nor a form that turns up late can undo a refusal or a withdrawal.
    """
    lock_case(examinee)
    today = examinee.organisation.today()
    check_giver(examinee, guardianship, today)
    yes = Decision.AWAITS_ASSENT if guardianship else Decision.GIVEN
    still_open = {*open_purposes(examinee), *again}
    for text, agreed in answers.items():
        if agreed and text.purpose not in still_open:
            continue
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
