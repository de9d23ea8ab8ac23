"""How a form looks, and the page that shows one."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.forms.renderers import TemplatesSetting
from django.forms.utils import flatatt
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.utils.html import format_html
from django.utils.safestring import SafeString

from records.errors import Refused


@dataclass(frozen=True)
class _SizeLimit:
    most_bytes: int
    refusal: str

    def __call__(self, upload: "UploadedFile[bytes]") -> None:
        if (upload.size or 0) > self.most_bytes:
            raise ValidationError(self.refusal)


class _BoundField(forms.BoundField):
    """It tells the browser a file's limit, for `uploads.js`."""

    def build_widget_attrs(self, attrs: Any, widget: Any = None) -> Any:
        for limit in self.field.validators:
            if isinstance(limit, _SizeLimit):
                attrs = attrs | {
                    "data-most-bytes": limit.most_bytes,
                    "data-too-large": limit.refusal,
                }
        return super().build_widget_attrs(attrs, widget)


class Renderer(TemplatesSetting):
    bound_field_class = _BoundField
    form_template_name = "components/form.html"
    field_template_name = "components/field.html"


class DateInput(forms.DateInput):
    """The browser's date picker, which leaves no doubt between day and month."""

    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class LongSelect(forms.Select):
    """Django's widgets render a template for each choice, which is too slow for thousands."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        return format_html(
            '<select name="{}"{}>{}</select>',
            name,
            flatatt(self.build_attrs(self.attrs, attrs)),
            _each_choice(self, value, '<option value="{}"{}>{}</option>', " selected"),
        )


class LongTickList(forms.CheckboxSelectMultiple):
    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        tick = f'<label><input type="checkbox" name="{escape(name)}" value="{{}}"{{}}> {{}}</label>'
        return _each_choice(self, value, tick, " checked")


def _each_choice(widget: Any, value: Any, markup: str, mark: str) -> SafeString:
    chosen = set(widget.format_value(value))
    choices = ((str(key), str(label)) for key, label in widget.choices)
    return SafeString(
        "".join(markup.format(escape(k), mark * (k in chosen), escape(t)) for k, t in choices)
    )


def at_most(megabytes: int) -> Callable[["UploadedFile[bytes]"], None]:
    return _SizeLimit(megabytes * 2**20, f"This file is over the limit of {megabytes} MB.")


def confirmation(request: HttpRequest) -> forms.Form:
    """A form with no field, which any POST submits."""
    return forms.Form(request.POST if request.method == "POST" else None)


@dataclass(frozen=True)
class FormPage:
    """A page whose one job is a form."""

    title: str
    button: str
    lead: str = ""
    done: str = ""  # the message after success
    back: Any = None  # where "Cancel" leads, and success too unless told otherwise
    template: str = "components/form_page.html"
    final: bool = False  # it cannot be undone

    def respond(
        self,
        request: HttpRequest,
        form: forms.BaseForm,
        submit: Callable[[dict[str, Any]], Any],
        *,
        then: Any = None,
        context: dict[str, Any] | None = None,
    ) -> HttpResponse:
        """Show the form or, when it is valid, submit it. A refusal appears beside its field.

        Success leads to `then`, to `back`, or to the record that `submit` returns.
        """
        if form.is_valid():
            try:
                result = submit(form.cleaned_data)
            except Refused as refusal:
                form.add_error(
                    refusal.field if refusal.field in form.fields else None, str(refusal)
                )
            else:
                if self.done:
                    messages.success(request, self.done)
                if isinstance(result, HttpResponse):
                    return result
                return redirect(then or self.back or result)
        back = resolve_url(self.back) if self.back else ""
        shown = {"page": self, "form": form, "back": back, **(context or {})}
        return render(request, self.template, shown)
