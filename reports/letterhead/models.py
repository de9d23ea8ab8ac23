from django.db import models

from records.models import Record


class Letterhead(Record):
    """What heads an organisation's reports."""

    address = models.TextField(blank=True, max_length=300)
    contact = models.TextField(blank=True, max_length=300)
    logo = models.TextField(blank=True, editable=False)  # a `data:` address, which a page inlines

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation"], name="one_letterhead")]

    def __str__(self) -> str:
        return "Letterhead"
