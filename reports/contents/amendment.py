"""What a correction changes, worked out by comparing it with the version that it replaces."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext

from psychometrics.scores.wording import RANGE_NAMES
from recommendations.engine import Measure
from records.wording import language_spoken
from reports.contents.draft import Contents
from reports.contents.figures import Figure
from reports.language.words import named
from reports.models import Audience, Report


@dataclass(frozen=True)
class Amendment:
    replaces: Report
    changes: list[str]


def amendment_of(contents: Contents) -> Amendment | None:
    report = contents.report
    if report.version == 1:
        return None
    earlier = report.sitting.reports.filter(version__lt=report.version).latest("version")
    then, now = earlier.content, contents.as_data
    changes = [
        *_finding(*(each["findings"] | {"range": each["range"]} for each in (then, now))),
        *_advice(then["wording"][language_spoken()], now["wording"][language_spoken()]),
    ]
    if others := [name for name, differs in _others(earlier, contents).items() if differs]:
        changes.append(gettext("Also changed: %(parts)s.") % {"parts": "; ".join(others)})
    return Amendment(earlier, changes)


def _finding(then: dict[str, Any], now: dict[str, Any]) -> Iterator[str]:
    outcomes = {"then": _outcome(then), "now": _outcome(now)}
    if outcomes["then"] == outcomes["now"]:
        yield gettext("The finding is unchanged: %(now)s.") % outcomes
    else:
        yield gettext("The finding was: %(then)s. It is now: %(now)s.") % outcomes
    if then["overall"] and now["overall"]:
        values = {"then": _value(then), "now": _value(now)}
        if values["then"] != values["now"]:
            yield gettext("The number on the scale was %(then)s, and is now %(now)s.") % values


def _outcome(findings: dict[str, Any]) -> str:
    if not findings["range"]:
        return gettext("held back") if findings["held_back"] else gettext("no result")
    name = {"range": named(RANGE_NAMES[findings["range"]]).lower()}
    if findings["stealth"]:
        return gettext("%(range)s risk, with reading well behind vocabulary") % name
    return gettext("%(range)s risk") % name


def _value(findings: dict[str, Any]) -> str:
    return Figure(Measure(**findings["overall"]), findings["cuts"]).value


def _advice(then: list[list[str]], now: list[list[str]]) -> Iterator[str]:
    old, new = ({key: words for key, *words in items} for items in (then, now))
    lists = {
        gettext("Advice added: %(titles)s."): [new[key] for key in new if key not in old],
        gettext("Advice removed: %(titles)s."): [old[key] for key in old if key not in new],
        gettext("Advice reworded: %(titles)s."): [
            new[key] for key in new if old.get(key, new[key]) != new[key]
        ],
    }
    for sentence, items in lists.items():
        if items:
            yield sentence % {"titles": "; ".join(title for title, _ in items)}
    if then == now:
        yield gettext("The advice is unchanged.")
    elif not any(lists.values()):
        yield gettext("The advice is in a new order.")


def _others(earlier: Report, contents: Contents) -> dict[str, bool]:
    report, then, now = contents.report, earlier.content, contents.as_data

    def differ(*keys: str, within: str = "") -> bool:
        old, new = (then[within], now[within]) if within else (then, now)
        return any(old[key] != new[key] for key in keys)

    return {
        gettext("what the result rests on"): differ("basis", "score"),
        gettext("the diagnostician's override"): differ("override"),
        gettext("the profile"): differ("subscales", "verbal", within="findings"),
        gettext("the comparison with an earlier sitting"): differ("change"),
        gettext("the name, date of birth or id"): differ("details"),
        gettext("the context"): differ("context", within="findings"),
        gettext("the other evidence"): differ("evidence"),
        gettext("the diagnostician's comment"): any(
            earlier.comment_for(each) != report.comment_for(each) for each in Audience
        ),
        gettext("the language"): any(
            earlier.language_for(each) != report.language_for(each) for each in Audience
        ),
    }
