"""A rule's condition in plain words, and whether anyone could meet it."""

import tomllib
from itertools import product
from pathlib import Path

from django.utils.text import get_text_list

from psychometrics.engine.ranges import RANGES
from recommendations.engine import Condition, Context
from recommendations.engine.facts import SKILLS, Fact, members_of
from recommendations.engine.findings import SENSES, SETTINGS

_WORDS = tomllib.loads(Path(__file__).with_name("conditions.toml").read_text("utf-8"))
FACT_GROUPS: dict[str, dict[str, str]] = _WORDS["facts"]
FACTS = {name: clause for group in FACT_GROUPS.values() for name, clause in group.items()}
STAGES: dict[str, str] = _WORDS["stages"]
STATUSES: dict[str, str] = _WORDS["statuses"]
OLDEST = 120

_FROM_SCORES = {
    name for group in ("The result", "Difficulties", "Strengths") for name in FACT_GROUPS[group]
}
_EXCLUSIVE = [
    set(RANGES),
    {"borderline", "lowered", *RANGES[2:]},
    {"strong_verbal", "weak_verbal"},
    *({f"{sense}.{state}" for state in SENSES} for sense in ("hearing", "vision")),
    *({f"difficulty.{skill}", f"strength.{skill}", "no_profile"} for skill in SKILLS),
    *({f"strength.{skill}", "no_strength", "no_profile"} for skill in SKILLS),
]


def sentence_for(when: Condition) -> str:
    needs = [FACTS[name] for name in when.all]
    if when.any:
        needs.append(("either " if when.all and when.any[1:] else "") + _or(when.any, FACTS))
    sentence = f"For {_people(when)}{_ages(when)}, when {', and '.join(needs)}"
    if when.none:
        sentence += f", unless {_or(when.none, FACTS)}"
    if len(when.status) == len(STATUSES):
        return f"{sentence}. The sitting need not have a result."
    if set(when.status) - {"scored", *when.all, *when.any}:
        return f"{sentence}. It applies to sittings {_or(when.status, STATUSES)}."
    return f"{sentence}."


def fault_in(when: Condition) -> str:
    """Why nobody could meet the condition, or nothing if somebody could."""
    ages: list[float | None] = [None, *range(OLDEST + 1)]
    if not any(
        when.fits(Context(age, setting=setting)) for age, setting in product(ages, ("", *SETTINGS))
    ):
        return "Nobody in those settings is of that age."
    choices = [members_of(name) for name in when.all]
    if when.any:
        choices.append({fact for name in when.any for fact in members_of(name)})
    possible = [
        facts
        for facts in map(set, product(*choices))
        if not any(Fact(name).is_one_of(*when.none) for name in facts)
        and all(len(facts & exclusive) < 2 for exclusive in _EXCLUSIVE)
    ]
    if not possible:
        return "These facts contradict each other, so the rule would never apply."
    if not any(_can_hold_in(status, facts) for status, facts in product(when.status, possible)):
        return "These facts are never true of the sittings that are ticked."
    return ""


def _can_hold_in(status: str, facts: set[str]) -> bool:
    if "referred" in facts and status != "misfit":
        return False
    return facts & STATUSES.keys() <= {status} and (status == "scored" or not facts & _FROM_SCORES)


def _or(names: tuple[str, ...], clauses: dict[str, str]) -> str:
    return get_text_list([clauses[name] for name in names], "or")


def _people(when: Condition) -> str:
    left_out = tuple(stage for stage in STAGES if stage not in when.stages)
    if not left_out:
        return "anyone"
    if len(left_out) < len(when.stages):
        return f"anyone (but not {_or(left_out, STAGES)})"
    return get_text_list([STAGES[stage] for stage in when.stages], "and")


def _ages(when: Condition) -> str:
    if when.from_age and when.below_age:
        return f" aged at least {when.from_age:g} and under {when.below_age:g}"
    if when.from_age:
        return f" aged {when.from_age:g} or over"
    return f" aged under {when.below_age:g}" if when.below_age else ""
