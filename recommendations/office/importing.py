"""Upload, preview, confirm. No upload is stored: what was read travels, signed, in the preview."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from django import forms
from django.core import signing

from recommendations.office.terms.models import Term
from records import files
from records.errors import Refused
from records.pages.access import MemberRequest
from records.pages.forms import at_most
from records.tables import AmbiguousDates, TableError

T = TypeVar("T")

PREVIEW_LASTS = timedelta(hours=2)
LARGEST_PREVIEW = 2_000_000  # within Django's limit on a form


class UploadForm(forms.Form):
    file = forms.FileField(help_text="CSV or Excel.", validators=[at_most(50)])

    @contextmanager
    def upload(self) -> Iterator[tuple[Path, str]]:
        """The file's path and name. Its faults become this form's, and a refusal."""
        upload = self.cleaned_data["file"]
        with files.on_disk(upload) as path:
            try:
                yield path, upload.name
            except AmbiguousDates as doubt:
                raise Refused(f"{doubt} Say which comes first.", field="order") from None
            except TableError as error:
                for problem in error.problems:
                    self.add_error(None, problem)
                raise Refused(
                    "Nothing was imported. Correct the file, and choose it again."
                ) from None


def sealed(request: MemberRequest, term: Term, content: object) -> str:
    text = signing.dumps(msgspec.to_builtins(content), salt=_salt(request, term), compress=True)
    if len(text) > LARGEST_PREVIEW:
        raise Refused("This is too much to import at once. Split the file.", field="file")
    return text


def unsealed(request: MemberRequest, term: Term, shape: type[T]) -> T:
    try:
        content: Any = signing.loads(
            request.POST["sealed"], salt=_salt(request, term), max_age=PREVIEW_LASTS
        )
    except signing.BadSignature:
        raise Refused("This preview is too old, so nothing was imported. Upload again.") from None
    return msgspec.convert(content, shape)


def _salt(request: MemberRequest, term: Term) -> str:
    return f"{request.path} {term.pk} {request.user.pk}"
