"""Filters that word a report in its language."""

from django import template
from django.utils.text import get_text_list
from django.utils.translation import gettext

from reports.language import words
from screening.models import TestVersion

register = template.Library()
register.filter("named", words.named)
register.filter("explained", words.explained)
register.filter("share", words.percent)
register.filter("day", words.day, expects_localtime=True)


@register.filter
def joined(names: list[str]) -> str:
    return get_text_list([words.named(name) for name in names], gettext("and"))


@register.filter
def clauses(reasons: list[str]) -> str:
    return "; ".join(map(words.explained, reasons))


@register.filter
def test_name(test: TestVersion) -> str:
    return f"{words.named(test.name)} ({words.named(test.get_language_display())})"
