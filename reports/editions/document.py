"""The report itself: each version has one template, for the page and for the PDF."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from psychometrics.calibrations.standing import Standing
from recommendations.engine import Findings, Measure, kind_names
from recommendations.engine.advice import FIRST_STEPS
from recommendations.engine.facts import STRONG_VERBAL, WEAK_VERBAL
from records.wording import speaking
from reports.contents.amendment import amendment_of
from reports.contents.conclusion import Conclusion
from reports.contents.draft import Contents
from reports.contents.figures import Figure, overall_figure, profile_rows
from reports.contents.other_evidence import ADULT
from reports.editions.first_page import overflows
from reports.models import Audience, Letterhead, Report
from screening.ratings.scales import OVERALL, SCALES


@dataclass(frozen=True)
class Page:
    """One audience's version, as an `<article>` that a page of the site or a PDF can hold."""

    audience: Audience
    language: str
    paper: str
    html: SafeString

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.paper} {self.html}".encode()).hexdigest()


class Document:
    """A signed report as it was frozen, or a draft as the record stands now."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self._pages: dict[str, Page] = {}

    def __getitem__(self, audience: str) -> Page:
        if audience not in Audience.values:
            raise KeyError(audience)
        if audience not in self._pages:
            self._pages[audience] = self._page(Audience(audience))
        return self._pages[audience]

    @property
    def pages(self) -> list[Page]:
        return [self[audience] for audience in Audience]

    @property
    def digest(self) -> str:
        """Of both versions, so that a signature covers both."""
        return hashlib.sha256("".join(page.digest for page in self.pages).encode()).hexdigest()

    @cached_property
    def contents(self) -> Contents:
        """Of a draft only."""
        return Contents(self.report)

    @property
    def content(self) -> dict[str, Any]:
        """The findings and advice as data."""
        return self.contents.as_data if self.report.is_draft else dict(self.report.content)

    def _page(self, audience: Audience) -> Page:
        report = self.report
        if report.is_draft:
            html = compose(self.contents, audience)
        else:
            html = report.editions.get(audience=audience).html
        return Page(audience, report.language_for(audience), report.paper_size, SafeString(html))


def document_of(report: Report) -> Document:
    return Document(report)


def compose(contents: Contents, audience: Audience) -> str:
    report, conclusion, findings = contents.report, contents.conclusion, contents.findings
    examinee, organisation = report.examinee, report.organisation
    language = report.language_for(audience)
    advice = contents.advice(language)
    age = examinee.age_on(organisation.today()) or report.sitting.age or 0
    with speaking(language):
        context = result_context(conclusion, findings) | {
            "report": report,
            "language": language,
            "organisation": organisation,
            "letterhead": Letterhead.objects.first(),
            "examinee": examinee,
            "adult": age >= ADULT,
            "override": contents.overridden,
            "amendment": amendment_of(contents),
            "change": contents.change,
            "comment": report.comment_for(audience),
            "outside_scores": examinee.outside_scores.all(),
            "other": conclusion.other,
            "next_steps": advice[:FIRST_STEPS],
            "later_steps": advice[FIRST_STEPS:],
            "advice": [
                (heading, items)
                for kind, heading in kind_names(language).items()
                if (items := [item for item in advice if item.kind == kind])
            ],
            "missing_scales": [
                scale.title
                for name, scale in SCALES.items()
                if name != OVERALL and name not in findings.subscales
            ],
            "unmarked": set(findings.subscales) - {*findings.strengths, *findings.difficulties},
            "vocabulary": _vocabulary(findings.verbal),
            "positive_meaning": _positive_meaning(conclusion.standing, organisation.prevalence),
        }
        template = f"reports/document/{audience}.html"
        html = render_to_string(template, context)
        if overflows(html, report.paper_size):
            return render_to_string(template, context | {"crowded": True})
        return html


def result_context(conclusion: Conclusion, findings: Findings | None = None) -> dict[str, Any]:
    """What the case page and the report both say. A report's `findings` may have an override."""
    findings = findings or conclusion.findings
    return {
        "conclusion": conclusion,
        "sitting": conclusion.sitting,
        "findings": findings,
        "standing": conclusion.standing,
        "overall": overall_figure(findings),
        "profile": profile_rows(findings),
        "second_opinion": _second_opinion(conclusion) if findings.overall else None,
    }


def _second_opinion(conclusion: Conclusion) -> Figure | None:
    """The result that the report does not rest on: a score beside a rating, or the reverse."""
    score, standing = conclusion.score, conclusion.standing
    if conclusion.basis == "rating" and score and standing and score.value is not None:
        cuts = standing.calibration.summary["cuts"]
        return Figure(Measure(score.value, score.low, score.high), cuts)
    if conclusion.basis == "score" and conclusion.verdict:
        return Figure(Measure(conclusion.verdict.by_scale[OVERALL]), conclusion.cuts)
    return None


def _vocabulary(verbal: float | None) -> str:
    if verbal is None:
        return ""
    return "strong" if verbal >= STRONG_VERBAL else "weak" if verbal <= WEAK_VERBAL else "usual"


def _positive_meaning(standing: Standing | None, prevalence: int) -> float | None:
    """The share of positives that are right, by recorded diagnoses if there are enough of them."""
    from psychometrics.engine.metrics import predictive_values  # brings in SciPy

    if standing is None:
        return None
    if standing.diagnoses.applies:
        rates = standing.diagnoses.sensitivity.value, standing.diagnoses.specificity.value
    else:
        held_out = standing.calibration.summary["held_out"]
        rates = held_out["sensitivity"], held_out["specificity"]
    # A sample with no false positive at all would otherwise promise that there never is one.
    if None in rates or rates[0] == 0 or rates[1] == 1:
        return None
    return predictive_values(*rates, prevalence / 100)[0]
