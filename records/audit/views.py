from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from records.examinees.services import with_reference
from records.models import AuditEntry, FormerRecord, Member
from records.pages.access import MemberRequest, page
from records.pages.paging import page_of


class AuditFilter(forms.Form):
    member = forms.ModelChoiceField(Member.objects.none(), required=False, empty_label="Anyone")
    case = forms.CharField(label="Case reference", required=False, max_length=8)

    def __init__(self, request: MemberRequest) -> None:
        super().__init__(request.GET, use_required_attribute=False)
        self.fields["member"].queryset = request.user.organisation.members.order_by("name")  # type: ignore[attr-defined]

    def clean_case(self) -> str:
        return str(self.cleaned_data["case"]).lower()


@page("audit.read")
def audit_log(request: MemberRequest) -> HttpResponse:
    form = AuditFilter(request)
    entries = AuditEntry.objects.select_related("member").order_by("-id")
    if form.is_valid():
        if member := form.cleaned_data["member"]:
            entries = entries.filter(member=member)
        if case := form.cleaned_data["case"]:
            merged = FormerRecord.objects.filter(examinee__in=with_reference(case))
            entries = entries.filter(case__in=[case, *(each.reference for each in merged)])
    else:
        entries = entries.none()
    return render(request, "records/audit.html", {"form": form, "page": page_of(request, entries)})
