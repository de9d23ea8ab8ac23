"""What should happen next in a case."""

from dataclasses import dataclass

from django.urls import reverse

from psychometrics.models import MisfitResolution
from records.consent.checks import ConsentStatus
from records.models import Consent, Examinee
from reports.case.panels import Panel
from reports.contents.conclusion import Conclusion
from reports.models import Report
from reports.work.models import Errand


@dataclass(frozen=True)
class Step:
    """The words, and the button for whoever may do it."""

    text: str
    label: str = ""
    url: str = ""
    permission: str = "cases.read"


def next_step(
    examinee: Examinee, screening: ConsentStatus, batteries: list[Panel], invitations: list[Panel]
) -> Step:
    decision = screening.consent.decision if screening.consent else ""
    if decision in Consent.DECLINED:
        return Step("No consent for screening is in force, so nothing more is done.")
    if screening.allowed and (veiled := [each for each in batteries if each.get("veiled")]):
        url = reverse("rate", args=[veiled[0]["sitting"].pk])
        return Step("This sitting waits for a blind rating.", "Rate it", url)
    if held := [each["invitation"] for each in invitations]:
        if any(each.expired or not each.addressee_may_enter for each in held):
            return Step("An invitation's link no longer works. Give a new one below, or cancel it.")
        return Step("An invitation is open. This page shows how far the sitting has come.")
    if decision == Consent.Decision.AWAITS_ASSENT:
        return _inviting(
            examinee, "A guardian has agreed. The child is asked when the sitting begins."
        )
    if not screening.allowed and _needs_a_guardian(examinee):
        url = reverse("guardian_add", args=[examinee.pk])
        text = "A child needs a guardian's consent to screening."
        return Step(text, "Add a guardian", url, "cases.register")
    if not screening.allowed:
        text = "Record consent to screening, or send an invitation that asks for it."
        text = f"Consent has run out. {text}" if decision else text
        return Step(
            text, "Record consent", reverse("consent_take", args=[examinee.pk]), "consent.take"
        )
    if not batteries:
        return _inviting(examinee, "There is no sitting of the battery yet.")
    return _after_sitting(examinee, batteries[0])


def _needs_a_guardian(examinee: Examinee) -> bool:
    return examinee.is_minor and not examinee.guardianships.filter(barred=False).exists()


def _inviting(examinee: Examinee, text: str) -> Step:
    return Step(text, "Invite to a sitting", reverse("invite", args=[examinee.pk]), "sittings.run")


def _after_sitting(examinee: Examinee, latest: Panel) -> Step:
    conclusion, reports = latest["conclusion"], latest["reports"]
    signed = bool(reports) and not reports[0].is_draft
    resolution = conclusion.resolution if conclusion.flagged else None
    again = resolution and resolution.outcome == MisfitResolution.Outcome.SIT_AGAIN
    # The report that tells the family why comes first, where it can be signed.
    if again and (signed or conclusion.bar_to_signing):
        return _inviting(examinee, "A diagnostician has asked for another sitting.")
    if signed:
        return _once_signed(reports[0], latest["errands"])
    if conclusion.basis == "nothing" and conclusion.sitting.unratable_reason:
        return _inviting(examinee, "The sitting is marked as unratable. Arrange another.")
    return _before_signing(conclusion, reports)


def _once_signed(report: Report, errands: set[str]) -> Step:
    text = "The report is signed."
    if Errand.Kind.REVIEW in errands:
        text += " The result has changed since, so a diagnostician should look at it again."
    elif Errand.Kind.SEND in errands:
        text += " It has not been sent to the examinee or family yet."
    return Step(text, "Open the report", report.get_absolute_url())


def _before_signing(conclusion: Conclusion, reports: list[Report]) -> Step:
    def judge(text: str, label: str, url: str) -> Step:
        return Step(text, label, reverse(url, args=[conclusion.sitting.pk]), "cases.judge")

    if conclusion.basis == "misfit" and conclusion.bar_to_signing and not conclusion.rated_by_hand:
        return judge(conclusion.bar_to_signing, "Resolve the flag", "misfit_resolve")
    if conclusion.basis == "nothing":
        return judge("The sitting waits for a diagnostician's rating.", "Rate the sitting", "rate")
    if conclusion.bar_to_signing or not reports:
        return judge(conclusion.bar_to_signing, "Rate the sitting", "rate")
    if conclusion.findings.held_back:
        return judge(
            "The range is held back. A diagnostician may release it, or sign without it.",
            "Release the range",
            "sitting_release",
        )
    url = reports[0].get_absolute_url()
    return Step("The draft is ready for a diagnostician to sign.", "Read the draft", url)
