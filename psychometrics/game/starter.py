"""`starter-game`, for the `score` command and for a class's results."""

from collections.abc import Sequence
from pathlib import Path
from uuid import UUID

from psychometrics.engine.game.starter import FollowUp, follow_up
from psychometrics.game.records import plays_of
from psychometrics.game.wording import STARTER_CAVEAT
from psychometrics.methods import Printed
from records.consent.checks import consenting
from records.consent.models import Purpose
from screening.models import Sitting


class StarterGame:
    caveat = STARTER_CAVEAT

    def score_file(self, path: Path) -> Printed:
        from psychometrics.game.table import read_game_file

        file = read_game_file(path, to_score=True)
        return ["person", "follow_up_rank", "note"], (
            (person, None if rank is None else round(rank, 2), reason)
            for person, (rank, reason) in zip(file.names, follow_up(file.plays), strict=True)
        )


def follow_up_ranks(sittings: Sequence[Sitting]) -> dict[UUID, FollowUp]:
    """Each of a whole class's finished game sittings, by its id. Show `STARTER_CAVEAT` beside them.

    Children are compared only with those who played the same game on the same kind of device,
    since a tablet's counts are not a desktop's. Each counts once, by their latest sitting.
    """
    asked = Sitting.objects.filter(pk__in=[sitting.pk for sitting in sittings])
    allowed = set(asked.filter(consenting(Purpose.SCREENING)).values_list("pk", flat=True))
    found: dict[UUID, FollowUp] = {}
    alike: dict[tuple[UUID, str], dict[UUID, Sitting]] = {}
    for sitting in sorted(sittings, key=lambda each: each.created_at, reverse=True):
        if sitting.pk not in allowed:
            found[sitting.pk] = FollowUp(reason="There is no consent to screening in force.")
            continue
        latest = alike.setdefault((sitting.test_id, sitting.device), {})
        if latest.setdefault(sitting.examinee_id, sitting) is not sitting:
            found[sitting.pk] = FollowUp(reason="The child has played again since.")
    for latest in alike.values():
        compared = list(latest.values())
        ranks = follow_up(plays_of(compared))
        found |= {sitting.pk: rank for sitting, rank in zip(compared, ranks, strict=True)}
    return found
