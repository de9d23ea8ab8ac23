from collections import Counter

from django.apps import apps
from django.db import models

from records.organisations.models import BOOKKEEPING
from records.rights.inventory import CLASSES, PERSONAL, inventory
from records.rights.walk import paths


def test_every_field_is_in_one_class():
    """Class a new field in records/rights/inventory.toml."""
    faults = []
    for model in apps.get_models():
        fields = {each.name for each in (*model._meta.fields, *model._meta.many_to_many)}
        entry = inventory().get(model)
        classed = Counter(
            name for each in CLASSES for name in set(entry.fields(each) if entry else ())
        )
        wrong = (fields - {*BOOKKEEPING, *classed}) | (classed.keys() - fields)
        wrong |= {name for name, count in classed.items() if count > 1}
        faults += [f"{model._meta.label}.{name}" for name in sorted(wrong)]
    assert faults == []


def test_what_is_copied_has_a_title_and_no_file_of_a_persons_is_plain():
    for model, entry in inventory().items():
        if model in paths():
            assert entry.title or not entry.copied, model
            files = {f.name for f in model._meta.fields if isinstance(f, models.FileField)}
            assert files <= set(entry.fields(*PERSONAL)), model
