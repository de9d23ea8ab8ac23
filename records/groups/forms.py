from typing import Any

from django import forms

from records.examinees.services import find_examinees
from records.models import Examinee, Group, GroupLimit, Member
from records.pages.forms import LongTickList


class NameForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="Such as 4B, 2026-27.")


class ChosenForm(forms.Form):
    chosen = forms.ModelMultipleChoiceField(Examinee._base_manager.none())

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["chosen"].queryset = find_examinees()  # type: ignore[attr-defined]


class LimitForm(forms.Form):
    reach = forms.ChoiceField(
        label="As clinic staff, they work with",
        choices={"everyone": "Everyone", "groups": "Only the people in the groups ticked below"},
        widget=forms.RadioSelect,
    )
    groups = forms.ModelMultipleChoiceField(
        Group._base_manager.none(),
        required=False,
        widget=LongTickList,
        help_text="A group that they make is added here. With none ticked, they see nobody.",
    )

    def __init__(self, member: Member, data: Any) -> None:
        held = list(GroupLimit.objects.filter(member=member).values_list("group", flat=True))
        super().__init__(data, initial={"reach": "groups" if held else "everyone", "groups": held})
        self.fields["groups"].queryset = Group.objects.all()  # type: ignore[attr-defined]

    def clean(self) -> None:
        # Ticks beside "Everyone" are likelier to be a limit that was meant than one that was not.
        if self.cleaned_data.get("reach") == "everyone" and self.cleaned_data.get("groups"):
            self.add_error("reach", "Choose the groups only, or take the ticks away.")
