from uuid import UUID

from django.shortcuts import get_object_or_404
from rest_framework import serializers

from records.api.bodies import Body, Values, body_of, cleaned
from records.api.operations import operation
from records.api.paging import Page, Paged, page_of, page_shape
from records.api.shapes import RecordShape
from records.errors import Refused
from records.examinees.services import find_examinees
from records.groups import services
from records.groups.forms import NameForm
from records.models import Examinee, Group
from records.pages.access import MemberRequest

GroupBody = body_of(NameForm, "Group")


class GroupShape(RecordShape):
    class Meta:
        model = Group
        fields = ["id", "name", "created_at"]


class MembersBody(Body):
    examinees = serializers.ListField(child=serializers.UUIDField(), max_length=Group.MOST_AT_ONCE)


@operation("GET groups/", "cases.read", query=Paged, gives=page_shape(GroupShape))
def list_groups(request: MemberRequest, query: Values) -> Page:
    """For a group's members, list examinees with `group`."""
    return page_of(Group.objects.all(), query)


@operation("POST groups/", "cases.register", takes=GroupBody, gives=GroupShape, creates=True)
def make_group(request: MemberRequest, body: Values) -> Group:
    return services.create_group(**cleaned(NameForm(), body), by=request.user)


@operation("PUT groups/{id}/", "cases.register", takes=GroupBody, gives=GroupShape)
def rename_group(request: MemberRequest, pk: UUID, body: Values) -> Group:
    group = get_object_or_404(Group, pk=pk)
    return services.rename_group(group, **cleaned(NameForm(), body), by=request.user)


@operation("DELETE groups/{id}/", "cases.register")
def delete_group(request: MemberRequest, pk: UUID) -> None:
    """Only one that has not been used. Its examinees stay."""
    services.delete_group(get_object_or_404(Group, pk=pk), by=request.user)


@operation("POST groups/{id}/add/", "cases.register", takes=MembersBody)
def add_to_group(request: MemberRequest, pk: UUID, body: Values) -> None:
    services.add_to_group(get_object_or_404(Group, pk=pk), _named(body), by=request.user)


@operation("POST groups/{id}/remove/", "cases.register", takes=MembersBody)
def remove_from_group(request: MemberRequest, pk: UUID, body: Values) -> None:
    group = get_object_or_404(Group, pk=pk)
    for examinee in _named(body):
        services.remove_from_group(group, examinee, by=request.user)


def _named(body: Values) -> list[Examinee]:
    found = list(find_examinees().filter(pk__in=body["examinees"]).order_by())
    if unknown := set(body["examinees"]) - {examinee.pk for examinee in found}:
        raise Refused(f"There is no examinee {min(unknown)}.", field="examinees")
    return found
