from typing import Any

from django import forms
from django.conf import settings

from records.consent.checks import may_be_invited
from records.models import Examinee, Guardianship, Organisation
from screening.invitations import services
from screening.models import TestVersion
from screening.versions.publishing import playable_tests

REMEMBERED = "Items that are remembered can make a result look better than it is."


class TestChoice(forms.Form):
    """A test, at first the newest of `kind`, and its form if there is one to choose."""

    test = forms.ModelChoiceField(TestVersion.objects.none(), empty_label=None)
    form = forms.ChoiceField(required=False)

    def __init__(self, organisation: Organisation, data: Any, *, kind: str) -> None:
        tests = playable_tests(organisation)
        first = min(tests, key=lambda test: (test.kind != kind, test.language != "en"))
        super().__init__(data, initial={"test": first.pk})
        offered = TestVersion.objects.filter(pk__in=[test.pk for test in tests])
        self.fields["test"].queryset = offered  # type: ignore[attr-defined]
        optional = {
            name: f"{test.get_kind_display()} only: the {name} form"
            for test in tests
            for name in services.optional_forms(test)
        }
        self.fields["form"].choices = {"": "By age"} | optional  # type: ignore[attr-defined]
        if not optional:
            del self.fields["form"]


class InvitationForm(TestChoice):
    guardianship = forms.ModelChoiceField(
        Guardianship.objects.none(),
        label="Address it to",
        required=False,
        empty_label="The examinee",
        help_text="An invitation to a guardian first asks for any consent that is missing.",
    )
    send_email = forms.BooleanField(label="Send it by e-mail too", required=False)
    retest_reason = forms.CharField(
        label="Why a new sitting is needed so soon", max_length=300, required=False
    )

    def __init__(self, examinee: Examinee, data: Any, *, kind: str = "") -> None:
        super().__init__(examinee.organisation, data, kind=kind or TestVersion.Kind.BATTERY)
        guardians = examinee.guardianships.filter(barred=False).select_related("guardian")
        self.fields["guardianship"].queryset = guardians  # type: ignore[attr-defined]
        if not may_be_invited(examinee):
            self.fields["guardianship"].initial = guardians.first()
        if examinee.consents_alone:
            del self.fields["guardianship"]
        if not settings.SENDS_EMAIL:
            del self.fields["send_email"]
        if recent := services.recent_sitting(examinee, kind):
            self.fields["retest_reason"].help_text = (
                f"The {recent.test.get_kind_display().lower()} was taken on "
                f"{recent.taken_on:%d %B %Y}, so taking it again needs a reason. {REMEMBERED}"
            )
        else:
            del self.fields["retest_reason"]
