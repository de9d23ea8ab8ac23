"""Checking the JSON in a model file, which may come from anyone."""

from typing import Annotated, TypeVar

import msgspec

Shape = TypeVar("Shape")

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Count = Annotated[int, msgspec.Meta(ge=0, le=10**9)]


def read_as(shape: type[Shape], stored: object, part: str) -> Shape:
    """Raises ValueError, which names the `part` of the file."""
    try:
        return msgspec.convert(stored, shape)
    except msgspec.ValidationError as error:
        raise ValueError(f"The model file's {part} is damaged: {error}.") from None
