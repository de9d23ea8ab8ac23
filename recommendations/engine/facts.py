"""Findings as named facts. A rule's condition lists facts, and its reason quotes them."""

import math
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise

from recommendations.engine.findings import Context, Findings

STRONG_VERBAL, WEAK_VERBAL = 1.0, -1.0

_WORDING = tomllib.loads(files(__package__).joinpath("facts.toml").read_text("utf-8"))
_SENTENCES: dict[str, str] = _WORDING["sentences"]
_SKILLS: dict[str, str] = _WORDING["skills"]
_PROFILE: dict[str, str] = _WORDING["profile"]
_ALSO: dict[str, str] = _WORDING["also"]

_GROUPS = {
    "positive": {"high", "very_high"},
    "negative": {"low", "very_low"},
    "at_risk": {"moderate", "high", "very_high", "stealth"},
    "flagged": {"flagged.game", "flagged.gaze"},
    **{side: {f"{side}.{skill}" for skill in (*_SKILLS, "other")} for side in _PROFILE},
}
FACT_NAMES = frozenset(_SENTENCES).union(_GROUPS, *_GROUPS.values())


@dataclass(frozen=True)
class Fact:
    name: str
    sentence: str
    as_second: str = ""

    def is_one_of(self, *names: str) -> bool:
        """Whether this fact is named, by itself or through its group."""
        return any(self.name in _GROUPS.get(name, {name}) for name in names)


def facts_of(findings: Findings) -> tuple[Fact, ...]:
    """What is true of this person, most telling first.

    Unless the sitting is scored, nothing here depends on a score, so no rule can leak one.
    """
    if findings.status != "scored":
        return tuple(map(_fact, (findings.status, *_others(findings), *_context(findings.context))))
    return (
        *(_profile_fact("difficulty", name) for name in findings.difficulties),
        *(_profile_fact("strength", name) for name in findings.strengths),
        *map(_fact, (*_result(findings), *_others(findings), *_context(findings.context))),
    )


def reason_from(facts: Sequence[Fact]) -> str:
    sentences = [facts[0].sentence]
    for earlier, fact in pairwise(facts):
        alike = any(earlier.is_one_of(side) and fact.is_one_of(side) for side in _PROFILE)
        sentences.append(fact.as_second if alike else fact.sentence)
    return " ".join(sentences)


def _fact(name: str) -> Fact:
    return Fact(name, _SENTENCES[name])


def _profile_fact(side: str, subscale: str) -> Fact:
    skill = _SKILLS.get(subscale, subscale.replace("_", " "))
    name = subscale if subscale in _SKILLS else "other"
    return Fact(
        f"{side}.{name}", _PROFILE[side].format(skill=skill), _ALSO[side].format(skill=skill)
    )


def _result(findings: Findings) -> Iterator[str]:
    verbal = findings.verbal or 0.0
    upper = findings.overall.high if findings.overall else None
    reaches_moderate = upper is not None and upper >= findings.cuts[1]
    holds = {
        "stealth": findings.stealth,
        str(findings.range): True,
        "borderline": findings.range in _GROUPS["negative"] and reaches_moderate,
        "strong_verbal": verbal >= STRONG_VERBAL,
        "weak_verbal": verbal <= WEAK_VERBAL,
        "no_strength": bool(findings.subscales) and not findings.strengths,
        "no_profile": not findings.subscales,
    }
    return (name for name, true in holds.items() if true)


def _others(findings: Findings) -> Iterator[str]:
    yield from (f"flagged.{kind}" for kind in findings.flagged_by)
    if findings.colour:
        yield "colour"


def _context(context: Context) -> Iterator[str]:
    holds = {
        "concern": context.concern,
        "little_schooling": context.little_schooling,
        "second_language": context.second_language,
        "attention": context.attention,
        f"hearing.{context.hearing}": context.hearing != "fine",
        f"vision.{context.vision}": context.vision != "fine",
        "age_unknown": context.age is None or math.isnan(context.age),
    }
    return (name for name, true in holds.items() if true)
