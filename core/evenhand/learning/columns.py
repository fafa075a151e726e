"""A state's fields, as places in a block of bytes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evenhand.protocol.records import layout

Step = str | int


@dataclass(frozen=True)
class Column:
    path: tuple[Step, ...]
    offset: int
    kind: np.dtype
    shape: tuple[int, ...] = ()
    zeroed: bool = True
    length_offset: int | None = None
    """Of the word that counts its items, if that is known without a survey."""

    @property
    def count(self) -> int:
        return math.prod(self.shape)


def signed(number: int) -> int:
    """Its lowest 64 bits, as a word holds them."""
    return (number + 2**63) % 2**64 - 2**63


def record_columns(
    cls: type, path: tuple[Step, ...] = (), start: int = 0, zeroed: bool = True
) -> Iterator[Column]:
    plan = layout(cls)
    for name, field in plan.fields.items():
        offset, clean = start + plan.offsets[name], zeroed and field.zeroed
        if not field.nested:
            counter = getattr(cls, "_evenhand_counted_by", None) if field.shape else None
            length = start + plan.offsets[counter] if counter else None
            yield Column((*path, name), offset, field.kind, field.shape, clean, length)
        elif not field.shape:
            yield from record_columns(field.kind, (*path, name), offset, clean)
        else:
            for index in range(field.shape[0]):
                place = offset + index * layout(field.kind).size
                yield from record_columns(field.kind, (*path, name, index), place, clean)
