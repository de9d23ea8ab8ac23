from django import forms
from django.core.validators import FileExtensionValidator

from recommendations.office.students.models import Document, Student
from records.pages.forms import DateInput, at_most

DETAILS = ["name", "number", "email", "language", "need"]


class StudentForm(forms.ModelForm[Student]):
    class Meta:
        model = Student
        fields = [*DETAILS, "has_left"]


class RegistrationForm(forms.ModelForm[Student]):
    date_of_birth = forms.DateField(widget=DateInput)
    field_order = ["name", "number", "date_of_birth"]

    class Meta:
        model = Student
        fields = DETAILS


class DocumentForm(forms.ModelForm[Document]):
    file = forms.FileField(
        required=False,
        help_text="A PDF, JPEG, PNG or Word file. Leave it out if you saw it and keep no copy.",
        validators=[FileExtensionValidator(["pdf", "jpg", "jpeg", "png", "docx"]), at_most(20)],
    )

    class Meta:
        model = Document
        fields = ["kind", "issuer", "dated", "file"]
        widgets = {"dated": DateInput}


class NoteForm(forms.Form):
    text = forms.CharField(label="New note", max_length=4000, widget=forms.Textarea({"rows": 2}))
