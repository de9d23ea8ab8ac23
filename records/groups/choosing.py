"""Choosing one of the groups within reach, in a form."""

from contextlib import suppress
from functools import cache
from typing import Any
from uuid import UUID

from django import forms

from records.groups.models import Group, group_key
from records.pages.forms import LongSelect

MOST_LISTED = 300


class GroupField(forms.Field):
    """A menu or, where there are too many groups for one, a box for a group's name."""

    def __init__(self, *, blank: str, **options: Any) -> None:
        listed = list(Group.objects.values_list("pk", "name")[: MOST_LISTED + 1])
        self.is_typed, self.find = len(listed) > MOST_LISTED, cache(_find)
        box = forms.TextInput({"placeholder": "Its whole name", "maxlength": 100})
        menu = LongSelect(choices=[("", blank), *listed])
        super().__init__(widget=box if self.is_typed else menu, **options)

    def to_python(self, value: Any) -> Group | None:
        if not (value := str(value or "").strip()):
            return None
        if (group := self.find(value)) is None:
            raise forms.ValidationError("There is no such group.")
        return group

    def prepare_value(self, value: Any) -> Any:
        """A link names its group by id."""
        group = value and self.find(str(value).strip())
        return (group.name if self.is_typed else group.pk) if group else value


def _find(text: str) -> Group | None:
    with suppress(ValueError):
        return Group.objects.filter(pk=UUID(text)).first()
    return Group.objects.filter(key=group_key(text.replace("\0", ""))).first()
