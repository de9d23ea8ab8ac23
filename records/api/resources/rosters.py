from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from records.api.bodies import Body, Values, cleaned
from records.api.operations import operation
from records.api.paging import by_id
from records.api.resources.jobs import JobShape
from records.api.shapes import Shape, text, texts
from records.errors import Refused
from records.jobs import queueing as jobs
from records.models import Group, Member, Roster
from records.pages.access import MemberRequest
from records.roster import services
from records.roster.forms import UploadForm
from records.tables import DateOrder, TableError


class RosterBody(Body):
    page_form = UploadForm
    group = by_id(help_text="A group that everyone joins, besides any that the file names.")
    date_order = serializers.ChoiceField(
        [order.value for order in DateOrder], default="", help_text="If the dates leave it open."
    )


class ConfirmationBody(Body):
    seen = text("The `digest` of the preview.", max_length=64)


class RowChangeShape(Shape):
    row = serializers.IntegerField(source="line.row")
    name = text(source="examinee.name")
    external_id = text(source="examinee.external_id")
    changes = texts()


class RowFaultShape(Shape):
    row = serializers.IntegerField()
    cause = text()


class RosterPreviewShape(Shape):
    digest = text()
    new = RowChangeShape(many=True)
    changed = RowChangeShape(many=True)
    unchanged = serializers.IntegerField()
    duplicate = RowFaultShape(many=True)
    wrong = RowFaultShape(many=True)


class RosterOutcomeShape(Shape):
    new = serializers.IntegerField()
    changed = serializers.IntegerField()
    unchanged = serializers.IntegerField()
    duplicate = serializers.ListField(child=serializers.IntegerField(), help_text="Rows left out.")
    wrong = serializers.ListField(child=serializers.IntegerField(), help_text="Rows left out.")
    groups = serializers.ListField(child=serializers.UUIDField())


class RosterShape(Shape):
    id = serializers.UUIDField()
    faults = texts("Why the file cannot be used. Put it right, and upload it again.")
    preview = RosterPreviewShape(allow_null=True, help_text="Until it is confirmed.")
    job = JobShape(allow_null=True, help_text="The import, while it runs or if it failed.")
    outcome = RosterOutcomeShape(allow_null=True, help_text="Once it is imported.")


@operation("POST rosters/", "cases.register", takes=RosterBody, gives=RosterShape, creates=True)
def upload_roster(request: MemberRequest, body: Values) -> Values:
    """The answer is a preview. Nobody is registered or changed until it is confirmed."""
    group = None
    if "group" in body and not (group := Group.objects.filter(pk=body["group"]).first()):
        raise Refused("There is no such group.", field="group")
    file = cleaned(UploadForm(), {"file": body["file"]})["file"]
    roster = services.upload_roster(file, group=group, by=request.user)
    services.state_date_order(roster, body["date_order"], by=request.user)
    return _as_it_stands(roster.pk, request.user)


@operation("GET rosters/{id}/", "cases.register", gives=RosterShape)
def read_roster(request: MemberRequest, pk: UUID) -> Values:
    return _as_it_stands(pk, request.user)


@operation("DELETE rosters/{id}/", "cases.register")
def discard_roster(request: MemberRequest, pk: UUID) -> None:
    services.discard_roster(_roster_at(pk), by=request.user)


@operation(
    "POST rosters/{id}/confirm/", "cases.register", takes=ConfirmationBody, gives=RosterShape
)
def confirm_roster(request: MemberRequest, pk: UUID, body: Values) -> Values:
    """Its job imports what the preview showed, or fails if that no longer holds."""
    services.confirm_roster(_roster_at(pk), **body, by=request.user)
    return _as_it_stands(pk, request.user)


def _roster_at(pk: UUID) -> Roster:
    return get_object_or_404(Roster, pk=pk, of_scores=False)


def _as_it_stands(pk: UUID, member: Member) -> Values:
    # The job is read first, so that one which ends in between leaves an outcome to show.
    job, roster = jobs.unfinished(services.import_roster, pk), _roster_at(pk)
    shown: Values = {"id": pk, "faults": [], "preview": None, "job": job, "outcome": roster.outcome}
    if not (roster.file or roster.outcome):
        shown["faults"] = ["It was discarded, or not imported within a day."]
    elif roster.file and (job is None or job.failed):
        try:
            shown["preview"] = services.preview_roster(roster, by=member)
        except TableError as error:
            shown["faults"] = error.problems
    return shown
