"""A report, with everything that its signature covers."""

from uuid import UUID

from rest_framework import serializers

from psychometrics.api.scores import caveat_of
from records.api.shapes import RecordShape, Shape, text
from records.audit import log as audit
from records.models import Member
from reports.api.results import ResultShape, result_of
from reports.editions.document import document_of
from reports.models import Audience, Report
from reports.reading import audiences_for, open_report


class ListedReportShape(RecordShape):
    examinee = serializers.UUIDField(source="sitting.examinee_id")

    class Meta:
        model = Report
        fields = ["id", "sitting", "examinee", "version", "state", "signed_at", "shared_at"]


class AdviceShape(Shape):
    rule = text()
    kind = text()
    title = text()
    text = serializers.CharField()
    reason = serializers.CharField(help_text="The finding that led to it.")
    basis = serializers.CharField()
    strength = serializers.CharField()


class EditionShape(Shape):
    audience = serializers.ChoiceField(Audience.choices)
    language = text()
    html = text()


class OverrideShape(Shape):
    original = text("The range before the diagnostician's, which `findings` has.")
    reason = text()


class EditShape(Shape):
    key = text()
    action = text()
    title = text()


class ReportShape(ListedReportShape):
    result = ResultShape(help_text="A draft's follows the record. A signed one's is frozen.")
    override = OverrideShape(allow_null=True)
    advice = AdviceShape(many=True)
    edits_to_review = EditShape(many=True, help_text="Made for other findings: keep or undo each.")
    editions = EditionShape(many=True, source="pages")
    digest = text("Of both versions. Send it as `seen` to sign them.")

    class Meta(ListedReportShape.Meta):
        fields = [
            *ListedReportShape.Meta.fields,
            *("signed_by", "comment", "correction_reason"),
            *("result", "override", "advice", "edits_to_review", "editions", "digest"),
        ]


def read_in_full(pk: UUID, member: Member) -> Report:
    report = open_report(member, pk)
    audit.record(member, "report.read", report)
    document = document_of(report)
    content, bar, edits, caveat = document.content, "", [], caveat_of(member, None)
    if report.is_draft:
        contents = document.contents
        bar, edits = contents.bar_to_signing, contents.edits_to_review
        caveat = result_of(contents.conclusion, member)["caveat"]
    findings = content["findings"] | {"range": content["range"]}
    vars(report).update(
        result=content | {"findings": findings, "caveat": caveat, "bar_to_signing": bar},
        override=content["override"],
        advice=content["advice"],
        edits_to_review=edits,
        pages=[document[audience] for audience in audiences_for(member)],
        digest=document.digest,
    )
    return report
