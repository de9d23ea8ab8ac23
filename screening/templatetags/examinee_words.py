from django import template

from records.templatetags.wording import fill
from screening.player import words

register = template.Library()
register.simple_tag(words.start_url)


@register.simple_tag(takes_context=True)
def say(context: template.Context, key: str, **names: object) -> str:
    return fill(context, words.word(key), **names) if names else words.word(key)
