from django.forms import modelform_factory
from django.http import HttpResponse

from records.models import Organisation
from records.organisations.services import save_policies
from records.pages.access import MemberRequest, page
from records.pages.forms import FormPage

PolicyForm = modelform_factory(
    Organisation,
    fields=[
        "name",
        "time_zone",
        "age_of_consent",
        "prevalence",
        "second_rating_share",
        "monitoring_share",
        "retest_months",
        "paper",
    ],
    labels={"name": "Name of the organisation"},
)


@page("organisation.manage", form=True)
def policies(request: MemberRequest) -> HttpResponse:
    # A copy, so that values which fail validation do not show in the rest of the page.
    organisation = Organisation.objects.get(pk=request.user.organisation_id)
    return FormPage("Policies", "Save policies", done="The policies are saved.").respond(
        request,
        PolicyForm(request.POST or None, instance=organisation),
        lambda _: save_policies(organisation, by=request.user),
        then=request.path,
    )
