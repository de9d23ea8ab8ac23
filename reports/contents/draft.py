"""What a draft says: its sitting's conclusion, with the diagnostician's override and edits."""

from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import msgspec
from django.utils.translation import gettext

from psychometrics.scores.wording import RANGE_NAMES
from recommendations.engine import Advice, Findings, Rule, advise
from recommendations.engine.words import words
from recommendations.rules.services import rules_in_force
from records.wording import Language, speaking
from reports.contents.advice_edits import Edit, Item, apply_edits, grounds_of, has_lapsed
from reports.contents.change import Change, change_of
from reports.contents.conclusion import conclusion_of
from reports.language.words import named
from reports.models import Audience, Report


class Contents:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.conclusion = conclusion_of(report.sitting)
        self.edits = msgspec.convert(report.advice_edits or [], list[Edit])

    @property
    def bar_to_overriding(self) -> str:
        if self.conclusion.flagged:
            return "These answers could not be interpreted, so there is no range to override."
        if self.conclusion.findings.status != "scored":
            return "This report gives no range to override."
        return ""

    @property
    def overridden(self) -> bool:
        """An override holds only against the range for which it was made."""
        same = self.report.overridden_range == self.conclusion.findings.range
        return bool(self.report.override_range) and same and not self.bar_to_overriding

    @property
    def override_has_lapsed(self) -> bool:
        return bool(self.report.override_range) and not self.overridden

    @cached_property
    def findings(self) -> Findings:
        found = self.conclusion.all_findings
        return replace(found, range=self.report.override_range) if self.overridden else found

    @cached_property
    def grounds(self) -> str:
        return grounds_of(self.findings)

    @cached_property
    def change(self) -> Change | None:
        return change_of(self.conclusion)

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return rules_in_force()

    @cached_property
    def by_rules(self) -> dict[str, tuple[Advice, ...]]:
        """The advice before any edit, by language."""
        found = {}
        for language in Language.values:
            with speaking(language):
                worded = replace(self.findings, colour=named(self.findings.colour))
                advice = advise(worded, self.rules, language=language)
                found[language] = tuple(self._credited(item, language) for item in advice)
        return found

    def _credited(self, item: Advice, language: str) -> Advice:
        """A reason must not pass the diagnostician's range off as the screening's."""
        if not self.overridden:
            return item
        given = self.report.override_range
        theirs = gettext("The diagnostician places the risk in the %(range)s range.")
        told = theirs % {"range": named(RANGE_NAMES[given]).lower()}
        return replace(item, reason=item.reason.replace(words(language)["sentences"][given], told))

    def has_lapsed(self, edit: Edit) -> bool:
        return has_lapsed(edit, self.by_rules["en"], self.findings)

    @cached_property
    def edits_in_force(self) -> list[Edit]:
        return [e for e in self.edits if e.against == self.grounds and not self.has_lapsed(e)]

    @cached_property
    def edits_to_review(self) -> list[Edit]:
        """Those made for other findings, but for the dropping of what is no longer advised."""
        return [
            edit
            for edit in self.edits
            if edit not in self.edits_in_force
            and not (edit.action == "dropped" and self.has_lapsed(edit))
        ]

    def advice(self, language: str) -> list[Item]:
        with speaking(language):
            return apply_edits(self.by_rules[language], self.edits_in_force)

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(map(self.report.language_for, Audience)))

    @property
    def untranslated(self) -> list[Item]:
        """Items that a version prints in the other language."""
        return [i for each in self.languages for i in self.advice(each) if i.language != each]

    @property
    def bar_to_signing(self) -> str:
        if self.conclusion.bar_to_signing:
            return self.conclusion.bar_to_signing
        if self.override_has_lapsed:
            return "The result has changed since the range was overridden. Review the override."
        if self.edits_to_review:
            return "The findings or rules have changed since the advice was edited. Review it."
        return ""

    @cached_property
    def as_data(self) -> dict[str, Any]:
        """What signing freezes beside the pages, and what a later correction is compared with."""
        report, conclusion, examinee = self.report, self.conclusion, self.report.examinee
        override = {
            "range": report.override_range,
            "original": report.overridden_range,
            "reason": report.override_reason,
        }
        outside = ("instrument", "taken_on", "standard_score", "percentile")
        data = {
            "basis": conclusion.basis,
            "score": conclusion.score.pk if conclusion.score else None,
            "findings": asdict(conclusion.all_findings),
            "range": self.findings.range,  # after any override
            "override": override if self.overridden else None,
            "change": self.change.as_data() if self.change else None,
            "advice": [asdict(item) for item in self.advice(report.professional_language)],
            "wording": {
                language: [(item.rule, item.title, item.text) for item in self.advice(language)]
                for language in Language.values
            },
            "details": [examinee.name, examinee.date_of_birth, examinee.external_id],
            "evidence": [
                conclusion.other.summary,
                examinee.history,
                list(examinee.outside_scores.values_list(*outside)),
            ],
        }
        as_stored: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(data))
        return as_stored
