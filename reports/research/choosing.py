"""Who and what may be in a research export today."""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from recommendations.engine.supports.items import Answer
from records.bulk import among
from records.consent.checks import consenting, not_declining
from records.consent.models import Purpose
from records.models import Organisation
from screening.models import Rating, Sitting, TestVersion

Kind = TestVersion.Kind
KINDS = (Kind.BATTERY, Kind.GAME, Kind.GAZE)


@dataclass(frozen=True)
class Set:
    """The sittings of one table: one a person, as a calibration needs."""

    test: TestVersion
    device: str  # the game's thresholds do not carry from one to another
    sittings: list[Sitting]


def allowed_sittings() -> QuerySet[Sitting]:
    """An archive's legal basis does not cover research, so everyone here has said yes to it."""
    sittings = Sitting.objects.filter(
        consenting(Purpose.RESEARCH),
        not_declining(Purpose.SCREENING),
        test__kind__in=KINDS,
        unratable_reason="",
    )
    return sittings.exclude(~consenting(Purpose.EYE_TRACKING), test__kind=Kind.GAZE)


def allowed_sheets(organisation: Organisation) -> dict[UUID, dict[str, Answer]]:
    from recommendations.method.sample import stored_sheets  # it brings in the mathematics

    return stored_sheets(organisation, Purpose.RESEARCH)


def are_allowed(sources: Iterable[str], organisation: Organisation) -> bool:
    """`sources` are the ids of sittings, and of students whose sheets are in an export."""
    ids = set(map(UUID, sources)) - allowed_sheets(organisation).keys()
    return among(allowed_sittings(), "pk", ids).count() == len(ids)


def sets() -> list[Set]:
    """Each person's first sitting, or their first with a blind rating if they have one."""
    rated = Exists(Rating.objects.filter(sitting=OuterRef("pk"), blind=True))
    chosen: dict[tuple[UUID, str], dict[UUID, Sitting]] = {}
    for each in allowed_sittings().prefetch_related("test").order_by(rated.desc(), "created_at"):
        device = each.device if each.test.kind == Kind.GAME else ""
        chosen.setdefault((each.test_id, device), {}).setdefault(each.examinee_id, each)
    tests = TestVersion.objects.in_bulk({test for test, _ in chosen})
    found = [Set(tests[test], device, list(own.values())) for (test, device), own in chosen.items()]
    return sorted(found, key=lambda each: (each.test.kind, str(each.test), each.device))
