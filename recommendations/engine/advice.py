"""Choosing and ordering one person's advice."""

from collections.abc import Iterable
from dataclasses import dataclass

from recommendations.engine.facts import facts_of, reason_from
from recommendations.engine.findings import Findings
from recommendations.engine.loading import built_in_rules
from recommendations.engine.rules import ASSESSMENT, Rule


@dataclass(frozen=True)
class Advice:
    """One rule's advice, with the `reason` that it applies to this person. Priority 1 is first."""

    rule: str
    kind: str
    title: str
    text: str
    reason: str
    basis: str
    strength: str
    priority: int


def advise(findings: Findings, rules: Iterable[Rule] | None = None) -> tuple[Advice, ...]:
    """The advice that applies, most important first; ties go to the more marked finding.

    Everyone is told whether to seek assessment. If `rules` has nothing on that topic for this
    person, the built-in rule stands in, so switching rules off cannot lose a referral.
    """
    facts = facts_of(findings)
    given = built_in_rules() if rules is None else tuple(rules)
    matches = [(rule, found) for rule in given if (found := rule.when.grounds(findings, facts))]
    if not any(rule.topic == ASSESSMENT for rule, _ in matches):
        matches += [
            (rule, found)
            for rule in built_in_rules()
            if rule.topic == ASSESSMENT and (found := rule.when.grounds(findings, facts))
        ]
    matches.sort(key=lambda match: (match[0].priority, facts.index(match[1][0])))
    chosen: dict[tuple[str, str], Advice] = {}
    for rule, found in matches:
        chosen.setdefault(
            (rule.topic, "" if rule.topic else rule.id),
            Advice(
                rule=rule.id,
                kind=rule.kind,
                title=rule.title,
                text=rule.text.replace("{colour}", findings.colour),
                reason=reason_from(found),
                basis=rule.basis,
                strength=rule.strength,
                priority=rule.priority,
            ),
        )
    return tuple(chosen.values())
