from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from records.groups.models import group_key
from records.groups.services import create_group
from records.jobs import queueing as jobs
from records.models import Group, Roster
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage
from records.roster import services
from records.roster.forms import OrderForm, UploadForm
from records.tables import AmbiguousDates, TableError

SHOWN = 200


@page("cases.register", form=True)
def upload(request: MemberRequest, pk: UUID | None = None) -> HttpResponse:
    given = get_object_or_404(Group, pk=pk) if pk else None
    form = UploadForm(request.POST or None, request.FILES or None)
    if given:
        del form.fields["group"]

    def submit(values: dict[str, Any]) -> Roster:
        group = given
        if name := values.get("group"):
            group = Group.objects.filter(key=group_key(name)).first()
            group = group or create_group(name, by=request.user)
        return services.upload_roster(values["file"], group=group, by=request.user)

    title = f"Import a roster into {given}" if given else "Import a roster"
    return FormPage(
        title, "Preview", back=given or "groups", template="records/roster_upload.html"
    ).respond(request, form, lambda values: redirect(submit(values)))


@page("cases.register", form=True)
def roster_page(request: MemberRequest, pk: UUID) -> HttpResponse:
    roster = get_object_or_404(Roster, pk=pk, of_scores=False)
    job = jobs.unfinished(services.import_roster, pk) if roster.file else None
    context: dict[str, Any] = {"roster": roster, "job": job, "shown": f":{SHOWN}", "most": SHOWN}
    if roster.outcome:
        context["groups"] = Group.objects.filter(pk__in=roster.outcome["groups"][:SHOWN])
    elif roster.file and (job is None or job.failed):
        try:
            context["plan"] = services.preview_roster(roster, by=request.user)
        except AmbiguousDates as doubt:
            return ask_order(request, roster, doubt, back="groups")
        except TableError as error:
            context["problems"] = error.problems
    return render(request, "records/roster.html", context)


def ask_order(
    request: MemberRequest, roster: Roster, doubt: AmbiguousDates, *, back: str
) -> HttpResponse:
    return FormPage("Day or month first?", "Go on", lead=str(doubt), back=back).respond(
        request,
        OrderForm(doubt, request.POST or None),
        lambda values: services.state_date_order(roster, **values, by=request.user),
        then=roster,
    )


@action("cases.register")
def ask_order_again(request: MemberRequest, pk: UUID) -> HttpResponse:
    roster = get_object_or_404(Roster, pk=pk, of_scores=False)
    services.state_date_order(roster, "", by=request.user)
    return redirect(roster)


@action("cases.register")
def confirm(request: MemberRequest, pk: UUID) -> HttpResponse:
    roster = get_object_or_404(Roster, pk=pk, of_scores=False)
    if seen := request.POST.get("seen", "")[:64]:
        services.confirm_roster(roster, seen=seen, by=request.user)
    return redirect(roster)


@action("cases.register")
def discard(request: MemberRequest, pk: UUID) -> HttpResponse:
    roster = get_object_or_404(Roster, pk=pk, of_scores=False)
    services.discard_roster(roster, by=request.user)
    return redirect("group_roster", roster.group_id) if roster.group else redirect("roster_upload")
