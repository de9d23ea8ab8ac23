"""What can be changed on a draft. Each change answers with the draft as it then stands."""

from typing import Any
from uuid import UUID

from rest_framework import serializers

from recommendations.engine import KINDS
from records.api.bodies import Body, Values, body_of, cleaned, filled
from records.api.operations import operation
from records.api.shapes import text
from records.errors import Refused
from records.pages.access import MemberRequest
from records.wording import Language
from reports.api.report_shapes import ReportShape, read_in_full
from reports.contents.draft import Contents
from reports.editing import services as editing
from reports.editing.forms import ItemActionForm, ItemForm, OptionsForm, OverrideForm, SigningForm
from reports.models import Report
from reports.reading import open_draft, open_report
from reports.services import TYPED


class CommentsBody(Body):
    def form_fields(self) -> dict[str, Any]:
        return {name: SigningForm.base_fields[name] for name in TYPED}


class AdviceBody(Body):
    item = text("The `rule` of the item to reword. Without it, an item is added.", required=False)
    kind = serializers.ChoiceField(list(KINDS), required=False, help_text="Of an added item.")

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            f"{part}_{language}": text(required=False, allow_blank=True)
            for language in Language.values
            for part in ("title", "text", "reason")
        }


class ArrangementBody(Body):
    page_form = ItemActionForm
    item = text("An item's `rule`, or the `key` of an edit.")


@operation("PATCH reports/{id}/", "reports.sign", takes=CommentsBody, gives=ReportShape)
def comment_on_draft(request: MemberRequest, pk: UUID, body: Values) -> Report:
    report = open_report(request.user, pk)
    editing.save_comment(report, **{"comment": report.comment} | body, by=request.user)
    return read_in_full(pk, request.user)


@operation(
    "PATCH reports/{id}/options/", "cases.annotate", takes=body_of(OptionsForm), gives=ReportShape
)
def choose_languages_and_paper(request: MemberRequest, pk: UUID, body: Values) -> Report:
    report = open_report(request.user, pk)
    values = cleaned(OptionsForm.of(report), body)
    editing.set_options(report, **values, by=request.user)
    return read_in_full(pk, request.user)


@operation(
    "PUT reports/{id}/override/", "reports.sign", takes=body_of(OverrideForm), gives=ReportShape
)
def override_range(request: MemberRequest, pk: UUID, body: Values) -> Report:
    """With `seen`, it is refused unless that is still the result's own range."""
    report, values = open_report(request.user, pk), cleaned(OverrideForm(), body)
    editing.set_override(report, values.pop("range"), **values, by=request.user)
    return read_in_full(pk, request.user)


@operation("DELETE reports/{id}/override/", "reports.sign", gives=ReportShape)
def remove_override(request: MemberRequest, pk: UUID) -> Report:
    editing.remove_override(open_report(request.user, pk), by=request.user)
    return read_in_full(pk, request.user)


@operation("POST reports/{id}/advice/", "reports.sign", takes=AdviceBody, gives=ReportShape)
def write_advice(request: MemberRequest, pk: UUID, body: Values) -> Report:
    """Add an item or reword one, in the draft's languages."""
    report = open_draft(request.user, pk)
    contents = Contents(report)
    items = {each.rule: each for each in contents.advice(contents.languages[0])}
    if "item" in body and body["item"] not in items:
        raise Refused("The draft has no such item.", field="item")
    form = filled(ItemForm(None, contents, items.get(body.get("item", ""))), body)
    if "item" in body:
        editing.reword_advice(report, body["item"], form.words, by=request.user)
    else:
        editing.add_advice(report, body["kind"], form.words, by=request.user)
    return read_in_full(pk, request.user)


@operation(
    "POST reports/{id}/advice/arrange/", "reports.sign", takes=ArrangementBody, gives=ReportShape
)
def arrange_advice(request: MemberRequest, pk: UUID, body: Values) -> Report:
    """Move an item `to` a place from 0, drop it and say `why`, or keep or undo an edit."""
    report = open_report(request.user, pk)
    editing.arrange_advice(report, **cleaned(ItemActionForm(), body), by=request.user)
    return read_in_full(pk, request.user)
