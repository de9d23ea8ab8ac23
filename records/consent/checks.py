"""Whether an examinee's data may be used for a purpose. Ask wherever it is used."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from records.consent.models import Consent, Purpose
from records.errors import Refused
from records.lookups import Found
from records.models import Examinee

# What the legal basis of an imported sample covers, for the people whom the import created.
ARCHIVE_PURPOSES = {Purpose.SCREENING, Purpose.CALIBRATION}


def consenting(purpose: Purpose, examinee: str = "examinee", *, archives: bool = True) -> Q:
    """A filter for rows whose examinee allows the purpose today.

    `examinee` is the path from the rows to the examinee, or empty for examinees themselves.
    Without `archives` only a decision counts: an import's legal basis covers no new sitting.
    """
    prefix = f"{examinee}__" if examinee else ""
    decisions = Consent.objects.filter(
        examinee=OuterRef(f"{prefix}pk"), purpose=purpose, is_current=True
    )
    in_force = decisions.filter(
        Q(valid_through=None) | Q(valid_through__gte=timezone.localdate()),
        decision=Consent.Decision.GIVEN,
    )
    if archives and purpose in ARCHIVE_PURPOSES:
        return Q(Found(in_force)) | ~Q(**{f"{prefix}legal_basis": ""}) & ~Q(Found(decisions))
    return Q(Exists(in_force))


def not_declining(purpose: Purpose) -> Q:
    """A filter for rows whose examinee's decision, if there is one, is a yes, even a lapsed one."""
    decisions = Consent.objects.filter(
        examinee=OuterRef("examinee"), purpose=purpose, is_current=True
    )
    return Q(~Exists(decisions.exclude(decision=Consent.Decision.GIVEN)))


def allows(examinee: Examinee, purpose: Purpose) -> bool:
    return Examinee.objects.filter(consenting(purpose, ""), pk=examinee.pk).exists()


def may_sit(examinee: Examinee) -> bool:
    """Whether someone has consented to a new sitting."""
    decided = consenting(Purpose.SCREENING, "", archives=False)
    return Examinee.objects.filter(decided, pk=examinee.pk).exists()


def may_be_invited(examinee: Examinee) -> bool:
    """Consent is given, or lacks only the child's assent, which is asked at sign-in."""
    return may_sit(examinee) or awaiting_assent(examinee).filter(purpose=Purpose.SCREENING).exists()


def require_consent(examinee: Examinee, purpose: Purpose) -> None:
    """Call it inside the transaction that uses the data: its lock makes a withdrawal wait."""
    lock_case(examinee)
    if not allows(examinee, purpose):
        raise Refused(f"There is no consent in force for this purpose: {purpose.label.lower()}.")


def lock_case(examinee: Examinee) -> None:
    """Make changes to one case happen one after another, until the transaction ends."""
    lock_cases([examinee.pk])


def lock_cases(ids: Iterable[UUID]) -> None:
    ordered = sorted(set(ids))  # one order everywhere, so that two jobs cannot deadlock
    for start in range(0, len(ordered), 1000):
        list(locking(ordered[start : start + 1000]))


def locking(ids: Iterable[UUID]) -> QuerySet[Examinee, tuple[UUID]]:
    some = Examinee.objects.filter(pk__in=ids).order_by("pk")
    return some.select_for_update(no_key=True).values_list("pk")


@dataclass(frozen=True)
class ConsentStatus:
    examinee: Examinee
    purpose: Purpose
    consent: Consent | None

    @cached_property
    def allowed(self) -> bool:
        return allows(self.examinee, self.purpose)

    @property
    def is_open(self) -> bool:
        """Nobody has been asked, or their yes has expired."""
        expired = self.consent and self.consent.decision == Consent.Decision.GIVEN
        return self.consent is None or bool(expired and not self.allowed)

    @property
    def state(self) -> str:
        """A decision, "expired" or "not_asked"."""
        if self.consent is None:
            return "not_asked"
        return "expired" if self.is_open else self.consent.decision

    @property
    def label(self) -> str:
        if self.consent is None:
            return "By import" if self.allowed else "Not asked"
        if self.consent.decision == Consent.Decision.GIVEN and not self.allowed:
            return "Expired"
        return self.consent.get_decision_display()


def statuses(examinee: Examinee) -> list[ConsentStatus]:
    """Where the examinee stands on each purpose."""
    current = {consent.purpose: consent for consent in examinee.consents.filter(is_current=True)}
    return [ConsentStatus(examinee, purpose, current.get(purpose)) for purpose in Purpose]


def open_purposes(examinee: Examinee) -> set[str]:
    return {each.purpose for each in statuses(examinee) if each.is_open}


def awaiting_assent(examinee: Examinee) -> QuerySet[Consent]:
    return examinee.consents.filter(is_current=True, decision=Consent.Decision.AWAITS_ASSENT)


def withdrawable(examinee: Examinee) -> list[Purpose]:
    pending = set(awaiting_assent(examinee).values_list("purpose", flat=True))
    return [purpose for purpose in Purpose if purpose in pending or allows(examinee, purpose)]
