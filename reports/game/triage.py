"""A class's games, in the order in which to look at the children."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from uuid import UUID

from psychometrics.calibrations.standing import Standing
from psychometrics.scores.risk import Risk, risks_of
from records.audit import log as audit
from records.consent.checks import consenting
from records.consent.models import Purpose
from records.consent.rounds.asking import roll_of
from records.members.roles import require
from records.models import Consent, Examinee, Group, Member
from records.organisations.workplace import whole_organisation
from reports.models import FollowUp
from screening.models import Sitting, TestVersion
from screening.ratings.blindness import veiled_from
from screening.sittings.models import AS_TAKEN

TOP_FIFTH = 80


@dataclass(frozen=True)
class Row:
    """A child with a calibrated `risk`, or a follow-up `rank`, or the `reason` for neither."""

    examinee: Examinee
    sitting: Sitting | None = None
    risk: Risk | None = None
    rank: float | None = None
    reason: str = ""
    follow_ups: list[FollowUp] = field(default_factory=list)

    @property
    def first_in_line(self) -> bool:
        return self.risk.flagged if self.risk else (self.rank or 0) >= TOP_FIFTH


@dataclass(frozen=True)
class Triage:
    rows: list[Row]

    @property
    def scored(self) -> list[Row]:
        rows = [row for row in self.rows if row.risk]
        return sorted(rows, key=lambda row: -((row.risk and row.risk.probability) or 0))

    @property
    def ranked(self) -> list[Row]:
        rows = [row for row in self.rows if row.rank is not None]
        return sorted(rows, key=lambda row: -(row.rank or 0))

    @property
    def others(self) -> list[Row]:
        return sorted((row for row in self.rows if row.reason), key=lambda row: not row.sitting)

    @property
    def played(self) -> int:
        return sum(row.sitting is not None for row in self.rows)

    @property
    def standings(self) -> list[Standing]:
        found = (row.risk.standing for row in self.rows if row.risk)
        return list({each.calibration.pk: each for each in found if each}.values())


def triage_for(group: Group, *, by: Member) -> Triage:
    """As this member may see it, with their reading audited."""
    require(by, "cases.read", group)
    triage = triage_of(group)
    to_rate = veiled_from(by).filter(sitting__examinee__groups=group)
    veiled = set(to_rate.values_list("sitting__examinee", flat=True))
    hidden = "Hidden while you can still rate this child's battery blind."
    rows = [
        Row(row.examinee, row.sitting, reason=hidden) if row.examinee.pk in veiled else row
        for row in triage.rows
    ]
    audit.record(by, "case.read", *(row.examinee for row in rows if row.sitting))
    return replace(triage, rows=rows)


def triage_of(group: Group) -> Triage:
    """By each child's latest game. A calibration that covers it takes the place of the rank."""
    from psychometrics.game.starter import follow_up_ranks  # brings in NumPy

    members = roll_of(group)
    agreed = {each for each in members if each.consent in Consent.AGREED}  # type: ignore[attr-defined]
    games = Sitting.objects.filter(
        consenting(Purpose.SCREENING), examinee__in=members, test__kind=TestVersion.Kind.GAME
    )
    latest = {each.examinee_id: each for each in games.select_related("test").order_by(*AS_TAKEN)}
    sittings = list(latest.values())
    risks = risks_of(sittings)
    with whole_organisation():
        referred = FollowUp.objects.filter(referred_to=group).exists()
    ranks = {} if referred else follow_up_ranks(sittings)
    follow_ups: dict[UUID, list[FollowUp]] = defaultdict(list)
    for each in FollowUp.objects.filter(sitting__in=sittings):
        follow_ups[each.sitting_id].append(each)

    def row_of(examinee: Examinee) -> Row:
        if (sitting := latest.get(examinee.pk)) is None:
            missing = "Has not played." if examinee in agreed else "No consent is in force."
            return Row(examinee, reason=missing)
        risk, done = risks[sitting.pk], follow_ups[sitting.pk]
        if risk.outcome:
            return Row(examinee, sitting, risk, follow_ups=done)
        if sitting.held_back or risk.awaited:
            return Row(examinee, sitting, reason=risk.why_none, follow_ups=done)
        rank, reason = ranks.get(sitting.pk, (None, "A referred group is not ranked."))
        return Row(examinee, sitting, rank=rank, reason=reason, follow_ups=done)

    return Triage([row_of(examinee) for examinee in members])
