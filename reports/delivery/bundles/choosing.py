"""Whose report goes into a group's download, and why the others' do not."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from records.consent.checks import consenting
from records.consent.models import Purpose
from records.consent.rounds.asking import roll_of
from records.models import Examinee, Group, Guardianship, Member
from reports.models import LeftOut, Report
from screening.models import Sitting, TestVersion
from screening.ratings.blindness import veiled_from
from screening.sittings.models import AS_TAKEN


@dataclass(frozen=True)
class Envelope:
    examinee: Examinee
    report: Report
    guardians: list[str]


@dataclass
class Sorting:
    """A group's members in the order of their names, by whether their report can go out."""

    envelopes: list[Envelope] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)


def digest_of(envelopes: list[Envelope]) -> str:
    """It changes when any of them would have to be made again."""
    said = sorted(
        (each.report.pk, each.examinee.name, each.examinee.consents_alone, each.guardians)
        for each in envelopes
    )
    return hashlib.sha256(repr(said).encode()).hexdigest()


def sort_reports(group: Group, *, outside: bool, by: Member) -> Sorting:
    """Only a latest sitting's report goes: last year's must not stand in for an unsigned one."""
    members, ids = roll_of(group), group.memberships.values("examinee")
    screened, sharing = (
        set(
            Examinee.objects.filter(consenting(purpose, ""), pk__in=ids).values_list(
                "pk", flat=True
            )
        )
        for purpose in (Purpose.SCREENING, Purpose.SHARING)
    )
    to_rate = veiled_from(by).filter(sitting__examinee__in=ids)
    veiled = set(to_rate.values_list("sitting__examinee", flat=True))
    latest = _latest_reports(ids)
    ties: dict[UUID, list[Guardianship]] = defaultdict(list)
    for tie in Guardianship.objects.filter(examinee__in=ids).select_related("guardian"):
        ties[tie.examinee_id].append(tie)
    sorting = Sorting()
    for examinee in members:
        report = latest.get(examinee.pk)
        guardians = [] if outside or examinee.consents_alone else ties[examinee.pk]
        allowed = [tie.guardian.name for tie in guardians if not tie.barred]
        obstacles = {
            "No consent to screening": examinee.pk not in screened,
            "No report yet": examinee.pk not in latest,
            "The latest sitting has no report yet": report is None,
            "A correction is not signed yet": report and report.is_draft and report.version > 1,
            "The latest report is not signed yet": report and report.is_draft,
            "No consent to sharing": outside and examinee.pk not in sharing,
            "Every guardian is barred": guardians and not allowed,
            "Hidden while you can still rate it blind": examinee.pk in veiled,
        }
        if why := next((reason for reason, holds in obstacles.items() if holds), ""):
            sorting.left_out.append(
                LeftOut(organisation=by.organisation, examinee=examinee, why=why)
            )
        elif report:
            sorting.envelopes.append(Envelope(examinee, report, sorted(filter(None, allowed))))
    return sorting


def _latest_reports(examinees: QuerySet[Any, Any]) -> dict[UUID, Report | None]:
    """For each who has sat a battery, the last version of their last sitting's report."""
    batteries = Sitting.objects.filter(examinee__in=examinees, test__kind=TestVersion.Kind.BATTERY)
    last_sat = dict(batteries.order_by(*AS_TAKEN).values_list("examinee", "pk"))
    reports = Report.objects.filter(sitting__in=last_sat.values()).order_by("version")
    of_sitting = {
        report.sitting_id: report
        for report in reports.select_related("sitting__examinee").defer("content")
    }
    return {examinee: of_sitting.get(sitting) for examinee, sitting in last_sat.items()}
