"""Narrowing lists. No filter asks about a score, a rating or a flag, so none can give one away."""

from datetime import date, datetime, time
from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone

from records.examinees.ages import months_after
from records.examinees.services import OLDEST
from records.groups.choosing import GroupField
from records.lookups import having
from records.models import Consent, Group, Member, Membership
from records.pages.forms import DateInput
from reports.models import Report
from reports.work import waiting
from reports.work.models import Errand
from screening.models import Invitation, RatingRequest


class ByGroup(filters.Filter):  # type: ignore[misc]
    field_class = GroupField


class Filters(filters.FilterSet):  # type: ignore[misc]
    """`examinee` is the path from the rows to one."""

    def __init__(self, data: Any, rows: QuerySet[Any], member: Member, examinee: str = "") -> None:
        super().__init__(data, rows)
        self.member, self.examinee = member, examinee
        if examinee and (Group.objects.exists() or data.get("group")):
            by_group = ByGroup(label="Group", blank="Any", method=self.in_group)
            self.filters: dict[str, Any] = {"group": by_group, **self.filters}
        self.form.use_required_attribute = False

    def in_group(self, rows: QuerySet[Any], name: str, group: Group) -> QuerySet[Any]:
        return having(rows, Membership.objects.filter(group=group), "examinee", self.examinee)

    @property
    def found(self) -> QuerySet[Any]:
        """A filter that cannot be read must not look like one that was applied."""
        return self.qs if self.is_valid() else self.queryset.none()  # type: ignore[no-any-return]

    @property
    def in_use(self) -> bool:
        return bool(self.form.has_changed())


class Age(filters.NumberFilter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def __init__(self, label: str, method: str) -> None:
        super().__init__(label=label, method=method, min_value=0, max_value=OLDEST)


def _latest_birthday(age: int) -> date:
    """Of anyone who has reached this age today."""
    return months_after(timezone.localdate(), -12 * age)


class ExamineeFilters(Filters):
    youngest = Age("Age from", "at_least")
    oldest = Age("Age to", "at_most")
    consent = filters.ChoiceFilter(
        label="Consent to screening",
        method="by_consent",
        empty_label="Any",
        choices=[
            ("unasked", "Not asked"),
            ("given", "Given"),
            ("assent", "Child to agree"),
            ("expired", "Expired"),
            ("declined", "Refused or withdrawn"),
        ],
    )
    stage = filters.ChoiceFilter(
        label="Stage of work",
        method="by_stage",
        empty_label="Any",
        choices=[
            ("ready", "Ready to invite"),
            ("invited", "Invited, not finished"),
            ("rating", "Waiting for a rating"),
            ("draft", "Report in draft"),
            ("signed", "Report signed"),
        ],
    )

    def at_least(self, rows: QuerySet[Any], name: str, age: int) -> QuerySet[Any]:
        return rows.filter(date_of_birth__lte=_latest_birthday(age))

    def at_most(self, rows: QuerySet[Any], name: str, age: int) -> QuerySet[Any]:
        return rows.filter(date_of_birth__gt=_latest_birthday(age + 1))

    def by_consent(self, rows: QuerySet[Any], name: str, state: str) -> QuerySet[Any]:
        if state == "unasked":
            return having(rows, waiting.to_ask(self.member), "pk")
        given = Q(decision=Consent.Decision.GIVEN)
        which = {
            "given": given & waiting.in_date(),
            "assent": Q(decision=Consent.Decision.AWAITS_ASSENT),
            "expired": given & Q(valid_through__lt=timezone.localdate()),
            "declined": Q(decision__in=Consent.DECLINED),
        }
        return having(rows, waiting.decisions().filter(which[state]), "examinee")

    def by_stage(self, rows: QuerySet[Any], name: str, stage: str) -> QuerySet[Any]:
        if stage == "ready":
            return having(rows, waiting.to_invite(self.member), "pk")
        if stage == "invited":
            return having(rows, Invitation.objects.filter(is_open=True), "examinee")
        if stage == "rating":
            return having(rows, RatingRequest.objects.all(), "sitting__examinee")
        return having(rows, Report.objects.filter(state=stage), "sitting__examinee")


class ReportFilters(Filters):
    since = filters.DateFilter(label="From", method="not_before", widget=DateInput)
    until = filters.DateFilter(label="To", method="not_after", widget=DateInput)
    dated_by = "signed_at"

    def in_group(self, rows: QuerySet[Any], name: str, group: Group) -> QuerySet[Any]:
        """By their own ids, as SQLite would otherwise look up the sitting of every report."""
        members = Membership.objects.filter(group=group).values("examinee")
        return having(rows, Report.objects.filter(sitting__examinee__in=members), "pk")

    def not_before(self, rows: QuerySet[Any], name: str, day: date) -> QuerySet[Any]:
        return rows.filter(**{f"{self.dated_by}__gte": _moment(day, time.min)})

    def not_after(self, rows: QuerySet[Any], name: str, day: date) -> QuerySet[Any]:
        return rows.filter(**{f"{self.dated_by}__lte": _moment(day, time.max)})


class DraftFilters(ReportFilters):
    dated_by = "created_at"


class SignedFilters(ReportFilters):
    state = filters.ChoiceFilter(
        label="State",
        method="by_state",
        empty_label="Current",
        choices=[
            ("unsent", "Not sent yet"),
            ("shared", "Shared with the office"),
            ("superseded", "Superseded"),
            ("withdrawn", "Withdrawn"),
        ],
    )

    def filter_queryset(self, queryset: QuerySet[Any]) -> Any:
        asked = self.form.cleaned_data.get("state")
        state = asked if asked in Report.State.values else Report.State.SIGNED
        return super().filter_queryset(queryset.filter(state=state))

    def by_state(self, rows: QuerySet[Any], name: str, state: str) -> QuerySet[Any]:
        if state == "unsent":
            return having(rows, Errand.objects.filter(kind=Errand.Kind.SEND, done=False), "report")
        if state == "shared":
            return having(rows, Report.objects.filter(shared_at__isnull=False), "pk")
        return rows


def _moment(day: date, clock: time) -> datetime:
    """A slip such as the year 1 has no moment in every time zone."""
    day = min(max(day, date(1900, 1, 1)), date(9000, 1, 1))
    return timezone.make_aware(datetime.combine(day, clock))
