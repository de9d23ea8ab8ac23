"""Template tags for the shared components in `templates/components`."""

from typing import Any

from django import template
from django.template.loader import get_template, render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.text import get_text_list

from records.jobs.kinds import KINDS, JobKind
from records.links.services import only_local
from records.models import Job, Member

register = template.Library()


@register.simple_block_tag
def notice(content: SafeString, tone: str = "info", title: str = "") -> str:
    """A boxed message. The tone is info, good, caution or error."""
    context = {"content": content, "tone": tone, "title": title}
    return render_to_string("components/notice.html", context)


@register.inclusion_tag("components/button.html", takes_context=True)
def button(context: template.Context, label: str, url: str, *args: Any, look: str = "") -> Any:
    """A button that posts to the named URL."""
    action = reverse(url, args=args)
    return {"label": label, "action": action, "look": look, "csrf_token": context.get("csrf_token")}


@register.inclusion_tag("components/nav_link.html", takes_context=True)
def nav_link(context: template.Context, label: str, url: str, *also: str) -> Any:
    """A link in the main menu, marked when the page lies under it or under one of `also`."""
    href, path = reverse(url), context["request"].path
    current = path == href if href == "/" else path.startswith((href, *also))
    return {"label": label, "href": href, "current": current}


@register.inclusion_tag("components/only_local.html")
def only_local_notice() -> Any:
    """For a page that hands out a link or a code."""
    return {"only_local": only_local()}


@register.simple_tag(takes_context=True)
def spread(context: template.Context, name: str, values: dict[str, Any]) -> str:
    """Include a template, with each key of `values` as a variable."""
    with context.push(values):
        return get_template(name).template.render(context)  # type: ignore[attr-defined,no-any-return]


@register.filter
def listed(words: list[str], last: str = "and") -> str:
    return get_text_list(list(words), last)


@register.filter
def may_do(member: Member, permission: str) -> bool:
    return member.may(permission)


@register.filter
def job_kind(job: Job) -> JobKind:
    return KINDS[job.kind]


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    return "not known" if share is None else f"{100 * share:.{digits}f}%"


@register.filter
def complement(share: float) -> float:
    return 1 - share


@register.filter
def whole_years(age: float | None) -> str:
    return "not known" if age is None else str(int(age))
