"""Where each member of a group is in their sitting. It counts answers and never reads them."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.core.cache import cache
from django.db.models import Func, IntegerField, Sum
from django.utils import timezone

from records.consent.rounds.asking import roll_of
from records.models import Examinee
from screening.groups.inviting import consent_obstacle
from screening.models import GroupInvitation, Invitation, Sitting, SubtestAnswers
from screening.versions.publishing import package_of

STUCK_AFTER = timedelta(minutes=3)
STUCK, WAITING, WORKING, FINISHED, OUT = STATES = (
    "Seems stuck",
    "Not started",
    "Working",
    "Finished",
    "Not taking part",
)


class Length(Func):
    function = "json_array_length"
    output_field = IntegerField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, function="jsonb_array_length")


@dataclass(frozen=True)
class Seat:
    examinee: Examinee
    state: str
    note: str = ""
    answered: int = 0
    total: int = 0

    @property
    def tone(self) -> str:
        return {STUCK: "error", WAITING: "caution", FINISHED: "good"}.get(self.state, "")


def seats_of(whole: GroupInvitation) -> list[Seat]:
    """Those who need help come first."""
    members = roll_of(whole.group)
    held = {
        each.examinee_id: each for each in whole.members_invitations().select_related("sitting")
    }
    in_hand = [each.sitting for each in held.values() if each.is_open and each.sitting]
    rows = SubtestAnswers.objects.filter(sitting__in=in_hand).values_list("sitting")
    answered = dict(rows.annotate(n=Sum(Length("rows"))))
    moved = _last_moves(whole, {each: answered.get(each.pk, 0) for each in in_hand})
    seats = [_seat(examinee, held.get(examinee.pk), moved) for examinee in members]
    return sorted(seats, key=lambda seat: STATES.index(seat.state))


def _seat(
    examinee: Examinee, invitation: Invitation | None, moved: Mapping[UUID, tuple[int, datetime]]
) -> Seat:
    if invitation and not invitation.is_open:
        return Seat(examinee, FINISHED)
    obstacle = consent_obstacle(examinee)
    if obstacle or invitation is None:
        return Seat(examinee, OUT, obstacle or "Not invited")
    if invitation.sitting is None:
        return Seat(examinee, WAITING, "Their code has run out" if invitation.expired else "")
    answered, since = moved[invitation.sitting.pk]
    places = _places(invitation.test_id, invitation.sitting.form)
    note, quiet = places[min(answered, len(places) - 1)], timezone.now() - since
    if quiet < STUCK_AFTER:
        return Seat(examinee, WORKING, note, answered, len(places))
    minutes = quiet // timedelta(minutes=1)
    note += f". No answer for {f'{minutes} minutes' if minutes < 120 else 'hours'}"
    return Seat(examinee, STUCK, note, answered, len(places))


def _last_moves(
    whole: GroupInvitation, answered: Mapping[Sitting, int]
) -> dict[UUID, tuple[int, datetime]]:
    """Each sitting's count of answers, and since when this view has known it to stand."""
    key, now = f"live:{whole.pk}", timezone.now()
    before, after = cache.get(key, {}), {}
    for sitting, count in answered.items():
        known, since = before.get(sitting.pk, (0, sitting.created_at))
        after[sitting.pk] = (count, since if count == known else now)
    if after != before:
        cache.set(key, after, timedelta(days=1).total_seconds())
    return after


@lru_cache(maxsize=32)
def _places(test_id: UUID, form: str) -> list[str]:
    """For each item of a form, in order, the part that it is in."""
    content = package_of(test_id).content
    titles = {section.name: section.title for section in content.sections}
    sections = [column.partition(".")[0] for column in content.columns(form)]
    order = list(dict.fromkeys(sections))
    return [f"Part {order.index(name) + 1} of {len(order)}: {titles[name]}" for name in sections]
