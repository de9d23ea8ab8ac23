from django import template
from django.utils.html import format_html

from screening.player import words

register = template.Library()
register.simple_tag(words.start_url)


@register.simple_tag
def say(key: str, **names: object) -> str:
    """The examinee's words, with names that may be in any script."""
    isolated = {place: format_html("<bdi>{}</bdi>", name) for place, name in names.items()}
    return format_html(words.word(key), **isolated) if names else words.word(key)
