"""An examinee, and what comes with them."""

from rest_framework import serializers

from records.api.bodies import Values
from records.api.shapes import RecordShape, Shape, text
from records.consent.checks import statuses
from records.consent.models import Purpose
from records.examinees import forms
from records.examinees.models import BACKGROUND_FIELDS
from records.models import Examinee, Guardianship, OutsideScore


class ListedExamineeShape(RecordShape):
    reference = text("The short code by which pages and the audit log name them.")

    class Meta:
        model = Examinee
        fields = ["id", "reference", "external_id", "given_name", "family_name", "date_of_birth"]


class GuardianShape(RecordShape):
    id = serializers.UUIDField(help_text="The `guardianship` of a consent or an invitation.")
    name = text(source="guardian.name")
    email = text(source="guardian.email")
    phone = text(source="guardian.phone")

    class Meta:
        model = Guardianship
        fields = ["id", "examinee", "name", "relationship", "email", "phone", "barred"]


class OutsideScoreShape(RecordShape):
    class Meta:
        model = OutsideScore
        fields = ["id", "examinee", *forms.OutsideScoreForm.base_fields]
        extra_kwargs = {"percentile": {"help_text": "0 stands for <1, and 100 for >99."}}


class ConsentStatusShape(Shape):
    purpose = serializers.ChoiceField(Purpose.choices)
    allowed = serializers.BooleanField()
    status = text(source="label")


class ExamineeShape(ListedExamineeShape):
    guardians = GuardianShape(many=True)
    groups = serializers.ListField(child=serializers.UUIDField(), source="group_ids")
    outside_scores = OutsideScoreShape(many=True)
    consent = ConsentStatusShape(many=True)

    class Meta(ListedExamineeShape.Meta):
        fields = [
            *ListedExamineeShape.Meta.fields,
            *("email", *BACKGROUND_FIELDS, "concern", "history", "created_at"),
            *("guardians", "groups", "outside_scores", "consent"),
        ]

    def to_representation(self, examinee: Examinee) -> Values:
        vars(examinee).update(
            guardians=examinee.guardianships.select_related("guardian").order_by("created_at"),
            group_ids=examinee.groups.values_list("pk", flat=True),
            consent=statuses(examinee),
        )
        return super().to_representation(examinee)
