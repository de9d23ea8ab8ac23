"""What the case page may show a member of each invitation and sitting."""

from typing import Any, TypeAlias

from django.conf import settings

from psychometrics.scores import scoring
from psychometrics.scores.risk import risks_of
from psychometrics.scores.wording import OUTCOME_NAMES
from records.jobs import queueing as jobs
from records.models import Examinee, Member
from reports.contents.conclusion import conclusion_of
from reports.editions.document import result_context
from reports.game.section import game_section
from reports.models import Report
from reports.work.errands import outcome_now
from reports.work.models import Errand
from screening.invitations.services import send_invitation
from screening.models import Sitting, TestVersion
from screening.player.sittings import progress_of
from screening.ratings import blindness
from screening.ratings.table import RatingTable

Panel: TypeAlias = dict[str, Any]


def invitations(examinee: Examinee) -> list[Panel]:
    return [
        {
            "invitation": invitation,
            "progress": progress_of(invitation),
            "job": jobs.unfinished(send_invitation, invitation.pk),
            "can_email": settings.SENDS_EMAIL and invitation.email,
        }
        for invitation in examinee.invitations.filter(is_open=True)
    ]


def games(sittings: list[Sitting], *, consented: bool, blind: bool) -> list[Panel]:
    played = [each for each in sittings if each.test.kind == TestVersion.Kind.GAME]
    if blind or not consented:
        return [{"sitting": each, "closed": not consented} for each in played]
    return [game_section(risk) for risk in risks_of(played).values()]


def batteries(
    member: Member, sittings: list[Sitting], *, consented: bool, blind: bool
) -> list[Panel]:
    rated = [each for each in sittings if each.test.rated]
    if blind:
        return [
            {"sitting": each, "closed": not consented, "veiled": blindness.is_veiled(member, each)}
            for each in rated
        ]
    if not consented:
        return [
            {"sitting": each, "closed": True, "reports": [r for r in _reports(each) if r.signed_at]}
            for each in rated
        ]
    return [_results(member, each) for each in rated]


def supports(batteries: list[Panel]) -> Panel | None:
    """What the clinic itself advised. Even whom the office knows is the office's to tell."""
    reports = (each for panel in batteries if "conclusion" in panel for each in panel["reports"])
    signed = next((each for each in reports if each.state == Report.State.SIGNED), None)
    if signed is None:
        return None
    advised = [each for each in signed.content["advice"] if each["kind"] == "accommodation"]
    return {"report": signed, "advised": advised}


def _reports(sitting: Sitting) -> list[Report]:
    return list(sitting.reports.select_related("signed_by").order_by("-version"))


def _results(member: Member, sitting: Sitting) -> Panel:
    reports, conclusion = _reports(sitting), conclusion_of(sitting)
    ratings = list(sitting.ratings.select_related("member", "sample"))
    scores = sitting.scores.filter(calibration__events__isnull=False).distinct()
    earlier = [
        (number, OUTCOME_NAMES["misfit" if reason else name or "no_score"])
        for number, name, reason in scores.exclude(calibration__state="approved")
        .order_by("-calibration__number")
        .values_list("calibration__number", "range", "misfit_reason")
    ]
    if conclusion.score or earlier or any(rating.member != member for rating in ratings) or reports:
        blindness.expose(member, sitting)
    standing, signed = conclusion.standing, next((r for r in reports if not r.is_draft), None)
    awaited = standing is not None and conclusion.score is None
    errands = Errand.objects.filter(report=signed, done=False) if signed else []
    return result_context(conclusion) | {
        "reports": reports,
        "ratings": RatingTable(ratings),
        "rated_by_me": any(rating.member == member for rating in ratings),
        "earlier_scores": [] if sitting.held_back or conclusion.flagged else earlier,
        "awaited": awaited,
        "job": standing
        and awaited
        and jobs.unfinished(scoring.score_batch, standing.calibration.pk),
        "outdated": signed is not None and bool(outcome_now(signed, conclusion)),
        "errands": {errand.kind for errand in errands},
    }
