"""The case page: all that is on record for one examinee, and the next step."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import HttpResponseClientRefresh

from eyetracking.colour import presenting as colour
from eyetracking.recordings import presenting as gaze
from psychometrics.models import Calibration
from records.audit import log as audit
from records.consent.checks import statuses
from records.consent.models import Purpose
from records.models import Consent, Examinee
from records.pages.access import MemberRequest, page
from reports.case import panels
from reports.case.steps import next_step
from screening.models import Sitting
from screening.ratings.blindness import is_blind_to
from screening.sittings.models import AS_TAKEN


@page("cases.read")
def case_page(request: MemberRequest, pk: UUID) -> HttpResponse:
    member, examinee = request.user, get_object_or_404(Examinee, pk=pk, office_only=False)
    audit.record(member, "case.read", examinee)
    consents, blind = statuses(examinee), is_blind_to(member, examinee)
    screening = next(each for each in consents if each.purpose == Purpose.SCREENING)
    sittings = list(
        examinee.sittings.select_related("test", "sample").order_by(*AS_TAKEN).reverse()
    )
    batteries = panels.batteries(member, sittings, consented=screening.allowed, blind=blind)
    invitations = panels.invitations(examinee)
    step = next_step(examinee, screening, batteries, invitations)
    pending = Consent.Decision.AWAITS_ASSENT
    context = {
        "examinee": examinee,
        "age": examinee.age_on(member.organisation.today()),
        "consents": consents,
        "may_withdraw": any(
            each.allowed or (each.consent and each.consent.decision == pending) for each in consents
        ),
        "guardianships": examinee.guardianships.select_related("guardian"),
        "groups": examinee.groups.all(),
        "outside_scores": examinee.outside_scores.all(),
        "diagnoses": examinee.diagnoses.order_by("-created_at"),
        "blind": blind,
        "invitations": invitations,
        "panels": batteries,
        "games": panels.games(sittings, consented=screening.allowed, blind=blind),
        "gaze": gaze.case_panel(member, examinee),
        "colour": colour.case_panel(member, examinee),
        "supports": panels.supports(batteries),
        "voided": Sitting.everything.filter(examinee=examinee, state=Sitting.State.VOID)
        .select_related("test")
        .prefetch_related("reports"),
        "step": step,
        "step_is_theirs": step.url and member.may(step.permission),
    }
    return render(request, "reports/case/page.html", context)


@page("cases.read", poll=True)
def scoring_progress(request: MemberRequest, pk: UUID) -> HttpResponse:
    """Reload the case page once the sitting has its score."""
    sitting = get_object_or_404(Sitting, pk=pk)
    calibration = Calibration.scoring(sitting)
    if calibration and not sitting.scores.filter(calibration=calibration).exists():
        return HttpResponse(status=204)
    return HttpResponseClientRefresh()
