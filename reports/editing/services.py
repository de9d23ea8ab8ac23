"""What can be changed on a draft: its languages, comments, range and advice."""

import uuid
from collections.abc import Mapping

import msgspec
from django.db import transaction

from psychometrics.engine.ranges import RANGES
from recommendations.engine.advice import FIRST_STEPS
from records.audit import log as audit
from records.consent.checks import require_consent
from records.consent.models import Purpose
from records.errors import Refused
from records.members.roles import require
from records.models import Member, Organisation
from records.wording import Language
from reports.contents.advice_edits import ORDER, Edit, Item, Words, kinds_allowed
from reports.contents.draft import Contents
from reports.models import Report

MOST_ADDED = 10


def hold_draft(report: Report) -> None:
    """Lock the case, and read the report again as it stands under that lock."""
    require_consent(report.examinee, Purpose.SCREENING)
    report.refresh_from_db(from_queryset=Report.objects.select_related("sitting__examinee"))
    if not report.is_draft:
        raise Refused(f"This report has already been signed, by {report.signed_by}.")


@transaction.atomic
def set_options(
    report: Report, *, professional_language: str, family_language: str, paper: str, by: Member
) -> None:
    require(by, "cases.annotate", report)
    hold_draft(report)
    if not {professional_language, family_language} <= set(Language.values):
        raise Refused("A report is in English or Spanish.")
    if paper not in Organisation.Paper.values:
        raise Refused("A report is on A4 or Letter.", field="paper")
    languages = {"professional_language": professional_language, "family_language": family_language}
    _save(report, by, paper=paper, **languages)


@transaction.atomic
def save_comment(
    report: Report,
    comment: str,
    *,
    family_comment: str | None = None,
    correction_reason: str | None = None,
    by: Member,
) -> None:
    _open(report, by)
    typed = {"family_comment": family_comment, "correction_reason": correction_reason}
    _save(report, by, comment=comment, **{k: v for k, v in typed.items() if v is not None})


@transaction.atomic
def set_override(
    report: Report, new_range: str, *, reason: str, seen: str = "", by: Member
) -> None:
    """`seen` is the range that the diagnostician was looking at."""
    contents = _open(report, by)
    original = contents.conclusion.findings.range
    if contents.bar_to_overriding:
        raise Refused(contents.bar_to_overriding)
    if seen and seen != original:
        raise Refused("The result has changed since you opened this page. Check it, then save.")
    if new_range not in RANGES or new_range == original:
        raise Refused("Choose another range than the result's own.", field="range")
    if not reason.strip():
        raise Refused("Give the reason. Both versions print it.", field="reason")
    fields = {"overridden_range": original, "override_reason": reason.strip()}
    _save(report, by, "report.overridden", override_range=new_range, **fields)


@transaction.atomic
def remove_override(report: Report, *, by: Member) -> None:
    _open(report, by)
    fields = dict.fromkeys(["override_range", "overridden_range", "override_reason"], "")
    _save(report, by, "report.override_removed", **fields)


@transaction.atomic
def add_advice(
    report: Report, kind: str, words: Mapping[str, Words], *, seen: str = "", by: Member
) -> None:
    """`words` are by language. `seen` is the grounds that the diagnostician was looking at."""
    contents = _open(report, by)
    if kind not in kinds_allowed(contents.findings):
        raise Refused("This result leads only to further assessment.", field="kind")
    if sum(edit.action == "added" for edit in contents.edits) >= MOST_ADDED:
        raise Refused(f"A report can have up to {MOST_ADDED} added items.")
    title = _checked(words, "title", "text", "reason").title
    key = f"added-{uuid.uuid4().hex[:8]}"
    _put(contents, Edit(key, "added", seen or contents.grounds, title, dict(words), kind), by)


@transaction.atomic
def reword_advice(
    report: Report, key: str, words: Mapping[str, Words], *, seen: str = "", by: Member
) -> None:
    """A rule's item keeps its reason. The required item keeps its words, and gains these."""
    contents = _open(report, by)
    item, against = _item(contents, key), seen or contents.grounds
    if item.required:
        _checked(words, "text")
        edit = Edit(key, "noted", against, item.title, dict(words))
    elif item.edited == "added":
        title = _checked(words, "title", "text", "reason").title
        edit = Edit(key, "added", against, title, dict(words), item.kind)
    else:
        edit = Edit(key, "reworded", against, _checked(words, "title", "text").title, dict(words))
    _put(contents, edit, by)


@transaction.atomic
def drop_advice(report: Report, key: str, *, why: str, seen: str = "", by: Member) -> None:
    contents = _open(report, by)
    item = _item(contents, key)
    if item.required:
        raise Refused("Every report says whether to seek assessment, so this item stays.")
    if item.edited == "added":
        undo_edit(report, key, by=by)
    elif not why.strip():
        raise Refused("Say why the item does not suit this person.", field="why")
    else:
        _put(contents, Edit(key, "dropped", seen or contents.grounds, item.title, why=why), by)


@transaction.atomic
def move_advice(report: Report, key: str, *, to: int, by: Member) -> None:
    """Put an item in a place, counted from 0."""
    contents = _open(report, by)
    item, items = _item(contents, key), contents.advice("en")
    items.remove(item)
    items.insert(max(to, 0), item)
    if any(each.required for each in items[FIRST_STEPS:]):
        raise Refused("The advice on assessment stays among the first three steps.")
    order = tuple(each.rule for each in items)
    _put(contents, Edit(ORDER, "ordered", contents.grounds, "The order", order=order), by)


@transaction.atomic
def keep_edit(report: Report, key: str, *, seen: str = "", by: Member) -> None:
    """Confirm that an edit which was made for other findings holds for these."""
    contents = _open(report, by)
    edit = next((each for each in contents.edits if each.key == key), None)
    if edit is None or contents.has_lapsed(edit):
        raise Refused("This edit no longer has an item to apply to.")
    _put(contents, msgspec.structs.replace(edit, against=seen or contents.grounds), by)


@transaction.atomic
def undo_edit(report: Report, key: str, *, by: Member) -> None:
    kept = [edit for edit in _open(report, by).edits if edit.key != key]
    _save(report, by, advice_edits=msgspec.to_builtins(kept))


def arrange_advice(
    report: Report, *, do: str, item: str, to: int | None, why: str, seen: str, by: Member
) -> None:
    """Do what an `ItemActionForm` asks."""
    match do:
        case "move":
            move_advice(report, item, to=to or 0, by=by)
        case "drop":
            drop_advice(report, item, why=why, seen=seen, by=by)
        case "keep":
            keep_edit(report, item, seen=seen, by=by)
        case _:
            undo_edit(report, item, by=by)


def _open(report: Report, by: Member) -> Contents:
    require(by, "reports.sign", report)
    hold_draft(report)
    return Contents(report)


def _item(contents: Contents, key: str) -> Item:
    for item in contents.advice("en"):
        if item.rule == key:
            return item
    raise Refused("This item is no longer in the draft.")


def _checked(words: Mapping[str, Words], *parts: str) -> Words:
    whole = all(getattr(each, part).strip() for each in words.values() for part in parts)
    if not (words and whole and set(words) <= set(Language.values)):
        raise Refused(f"The item needs its {', '.join(parts)}, in English or Spanish.")
    return words[min(words)]


def _put(contents: Contents, edit: Edit, by: Member) -> None:
    edits = {each.key: each for each in [*contents.edits, edit]}
    _save(contents.report, by, advice_edits=msgspec.to_builtins(list(edits.values())))


def _save(report: Report, by: Member, action: str = "report.edited", **fields: object) -> None:
    for name, value in (fields | {"listed": True}).items():
        setattr(report, name, value)
    report.save(update_fields=[*fields, "listed"])
    audit.record(by, action, report)
