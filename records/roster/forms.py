from typing import Any

from django import forms

from records.pages.forms import at_most
from records.roster.reading import MAX_ROWS
from records.tables import AmbiguousDates, DateOrder
from records.tables.dates import spelled_out


class UploadForm(forms.Form):
    file = forms.FileField(
        label="Roster",
        max_length=255,
        help_text=f"An Excel workbook or a CSV file, of up to {MAX_ROWS:,} rows.",
        validators=[at_most(20)],
    )
    group = forms.CharField(
        label="Put everyone in this group",
        max_length=100,
        required=False,
        help_text="Such as 4B. Leave it empty if the file has a column for the class.",
    )


class OrderForm(forms.Form):
    order = forms.ChoiceField(label="Which comes first in these dates?", widget=forms.RadioSelect)

    def __init__(self, doubt: AmbiguousDates, data: Any) -> None:
        super().__init__(data)
        choices = {order: f"The {order.partition('-')[0]}" for order in DateOrder}
        for order, day in doubt.readings.items():
            choices[order] += f": {doubt.cell} is {spelled_out(day)}"
        self.fields["order"].choices = choices  # type: ignore[attr-defined]
