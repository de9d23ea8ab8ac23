"""A diagnostician's edits, kept apart from the rules' advice and laid over it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import msgspec
from django.utils.translation import gettext

from recommendations.engine import Advice, Findings
from recommendations.engine.advice import FIRST_STEPS
from recommendations.engine.facts import facts_of
from recommendations.rules.book import OWN
from records.wording import language_spoken

ORDER = "order"


class Words(msgspec.Struct, frozen=True):
    title: str = ""
    text: str = ""
    reason: str = ""


class Edit(msgspec.Struct, frozen=True):
    """What was done to one item, or to the order. `against` is the grounds at the time."""

    key: str
    action: Literal["reworded", "noted", "dropped", "added", "ordered"]
    against: str
    title: str = ""  # to name the item once its rule no longer applies
    words: dict[str, Words] = {}  # by language
    kind: str = ""
    why: str = ""
    order: tuple[str, ...] = ()

    def words_in(self, language: str) -> tuple[str, Words]:
        """Words typed in one language stand in for the other, so both versions advise alike."""
        written = language if language in self.words else min(self.words)
        return written, self.words[written]


@dataclass(frozen=True)
class Item(Advice):
    edited: str = ""  # the edit's action

    @property
    def is_local(self) -> bool:
        """Written here, so that even the family's list of titles gives its words."""
        return bool(self.edited) or self.rule.startswith(OWN)


def grounds_of(findings: Findings) -> str:
    """It changes with any fact that advice can rest on, but not with a score's decimals."""
    facts = sorted(fact.name for fact in facts_of(findings))
    told = " ".join([*facts, findings.context.stage, findings.colour])
    return hashlib.sha256(told.encode()).hexdigest()[:16]


def has_lapsed(edit: Edit, advice: Sequence[Advice], findings: Findings) -> bool:
    """Whether there is no longer anything to which the edit could apply."""
    if edit.action == "added":
        return edit.kind not in kinds_allowed(findings)
    return edit.key != ORDER and all(item.rule != edit.key for item in advice)


def kinds_allowed(findings: Findings) -> tuple[str, ...]:
    """Answers that could not be interpreted lead only to further assessment."""
    others = () if findings.misfit else ("instruction", "accommodation", "remediation")
    return (*others, "further_assessment")


def apply_edits(advice: Sequence[Advice], edits: Sequence[Edit]) -> list[Item]:
    """In the language being spoken. The required item stays, and among the first steps."""
    by_key = {edit.key: edit for edit in edits}
    items = [_edited(Item(**vars(each)), by_key.get(each.rule)) for each in advice]
    items = [item for item in items if item.edited != "dropped"]
    items += [_added(edit) for edit in edits if edit.action == "added"]
    if ORDER in by_key:
        # An item that the order does not know keeps its place.
        rank = {key: place for place, key in enumerate(by_key[ORDER].order)}
        ordered = iter(sorted((i for i in items if i.rule in rank), key=lambda i: rank[i.rule]))
        items = [next(ordered) if item.rule in rank else item for item in items]
    for item in items[FIRST_STEPS:]:
        if item.required:
            items.remove(item)
            items.insert(FIRST_STEPS - 1, item)
    return items


def _edited(item: Item, edit: Edit | None) -> Item:
    if edit is None:
        return item
    if edit.action == "dropped":
        return item if item.required else replace(item, edited=edit.action)
    language, words = edit.words_in(language_spoken())
    if item.required:
        return replace(item, text=f"{item.text} {words.text}", edited="noted")
    # The rule's evidence was for the rule's own words.
    return replace(
        item,
        title=words.title,
        text=words.text,
        strength=gettext("Clinical opinion"),
        basis=gettext("Reworded by the diagnostician."),
        language=language,
        edited=edit.action,
    )


def _added(edit: Edit) -> Item:
    language, words = edit.words_in(language_spoken())
    return Item(
        rule=edit.key,
        kind=edit.kind,
        title=words.title,
        text=words.text,
        reason=words.reason,
        strength=gettext("Clinical opinion"),
        basis=gettext("Added by the diagnostician."),
        priority=1,
        language=language,
        edited=edit.action,
    )
