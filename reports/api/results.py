from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from psychometrics.api.scores import caveat_of
from psychometrics.engine.ranges import RANGES
from psychometrics.game.wording import STARTER_CAVEAT
from records.api.bodies import Values
from records.api.operations import operation
from records.api.shapes import Shape, number, text
from records.errors import Refused
from records.models import Group, Member
from records.pages.access import MemberRequest
from reports.contents.conclusion import Conclusion, conclusion_of
from reports.game.triage import Row, triage_for
from screening.api.ratings import check_not_blind
from screening.api.sittings import sitting_at
from screening.ratings import blindness


class MeasureShape(Shape):
    value = serializers.FloatField(help_text="From 0 to 10. Higher means more difficulty.")
    low = number("With `high`, the interval. A rating has none.")
    high = number()


class FindingsShape(Shape):
    range = serializers.ChoiceField(RANGES, allow_null=True)
    overall = MeasureShape(allow_null=True)
    subscales = serializers.DictField(child=MeasureShape())
    verbal = number("Vocabulary, in standard deviations from that of peers. Higher is stronger.")
    stealth = serializers.BooleanField(help_text="Strong vocabulary may be masking a difficulty.")
    misfit = serializers.BooleanField(help_text="The answers could not be interpreted.")
    held_back = serializers.BooleanField(help_text="Until a diagnostician releases the range.")


class ResultShape(Shape):
    basis = serializers.ChoiceField(["score", "rating", "misfit", "nothing"])
    findings = FindingsShape(help_text="With misfit, or when held back, it has no numbers.")
    caveat = text("Such as that it is for trial use only, and why. Show it with the findings.")
    bar_to_signing = text("Why a report on it cannot be signed yet.")


class GameResultShape(Shape):
    examinee = serializers.UUIDField()
    sitting = serializers.UUIDField(allow_null=True)
    probability = number("Of dyslexia, where a calibration covers the child.")
    range = text("With a probability: `at_risk` or `not_at_risk`.")
    follow_up_rank = number("Otherwise, from 0 to 100 within the class. Higher is sooner.")
    why_none = text("Why there is neither.")
    caveat = text("Show it with the number.")


def result_of(conclusion: Conclusion, member: Member) -> Values:
    calibrated = conclusion.basis in ("score", "misfit")
    return {
        "basis": conclusion.basis,
        "findings": conclusion.findings,
        "caveat": caveat_of(member, conclusion.standing if calibrated else None),
        "bar_to_signing": conclusion.bar_to_signing,
    }


@operation("GET sittings/{id}/result/", "cases.read", gives=ResultShape)
def read_result(request: MemberRequest, pk: UUID) -> Values:
    """What a battery's sitting comes to today. Whoever has read it can no longer rate it blind."""
    member, sitting = request.user, sitting_at(request, pk)
    if not sitting.test.rated:
        raise Refused("Only a battery's sitting has a result. A game's is among the scores.")
    check_not_blind(member, sitting)
    conclusion = conclusion_of(sitting)
    if conclusion.basis != "nothing":
        blindness.expose(member, sitting)
    return result_of(conclusion, member)


@operation("GET groups/{id}/results/", "cases.read", gives=GameResultShape, many=True)
def list_game_results(request: MemberRequest, pk: UUID) -> list[Values]:
    """A class's games, in the order in which to look at the children."""
    triage = triage_for(get_object_or_404(Group, pk=pk), by=request.user)
    return [_game(row, request.user) for row in (*triage.scored, *triage.ranked, *triage.others)]


def _game(row: Row, member: Member) -> Values:
    caveat = caveat_of(member, row.risk.standing if row.risk else None)
    return {
        "examinee": row.examinee.pk,
        "sitting": row.sitting and row.sitting.pk,
        "probability": row.risk and row.risk.probability,
        "range": row.risk.outcome if row.risk else "",
        "follow_up_rank": row.rank,
        "why_none": row.reason,
        "caveat": caveat if row.rank is None else f"{caveat} {STARTER_CAVEAT}".strip(),
    }
