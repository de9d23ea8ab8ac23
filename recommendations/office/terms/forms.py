from django import forms

from recommendations.office.importing import UploadForm
from recommendations.office.terms.codes import LONGEST_CODE, course_code, section_code
from recommendations.office.terms.models import Term
from recommendations.office.terms.reading import addresses_in
from records.pages.forms import DateInput


class TermForm(forms.ModelForm[Term]):
    class Meta:
        model = Term
        fields = ["name", "starts_on", "ends_on"]
        widgets = {"starts_on": DateInput, "ends_on": DateInput}


class CourseForm(forms.Form):
    title = forms.CharField(max_length=200, required=False)
    instructors = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
        help_text="One e-mail address a line, or a name and address: Jo Lee <jo@example.edu>",
    )

    def clean_instructors(self) -> dict[str, str]:
        return addresses_in(self.cleaned_data["instructors"])


class EnrolmentForm(CourseForm):
    code = forms.CharField(label="Course code", max_length=LONGEST_CODE)
    section = forms.CharField(max_length=LONGEST_CODE, required=False)
    field_order = ["code", "section"]

    def clean_code(self) -> str:
        return course_code(self.cleaned_data["code"])

    def clean_section(self) -> str:
        return section_code(self.cleaned_data["section"])


class EnrolmentsUpload(UploadForm):
    complete = forms.BooleanField(
        label="It lists every course of the students in it, so drop their other courses",
        required=False,
        initial=True,
    )
