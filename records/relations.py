"""How models point to one another, for the work that must reach every app's rows."""

from typing import Any

from django.db import models


def references_to(model: type[models.Model]) -> list["models.ForeignKey[Any, Any]"]:
    return [
        relation.field
        for relation in model._meta.get_fields(include_hidden=True)
        if isinstance(relation, models.ManyToOneRel)
    ]
