"""Records: classes whose named fields have a fixed layout, so compiled code can use them.

`State()` is an ordinary Python object. `pack` copies one into a block of bytes and returns a
view with the same attributes; compiled code is handed that block's address.
"""

import math
import mmap
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, NewType, Self, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from evenhand.protocol.params import Param, hints

R = TypeVar("R", bound="Record")
Array = NDArray[Any]
if TYPE_CHECKING:
    Unsigned = int
else:
    Unsigned = NewType("Unsigned", int)  # an int that is stored in 64 bits with no sign
_SCALARS: dict[Any, str] = {int: "int64", float: "float64", bool: "bool", Unsigned: "uint64"}
_MANY = 4096


@dataclass(frozen=True)
class Field:
    kind: Any  # a NumPy dtype or a Record class
    shape: tuple[int, ...] = ()
    zeroed: bool = True
    default: Any = 0

    @property
    def nested(self) -> bool:
        return isinstance(self.kind, type)

    @property
    def size(self) -> int:
        each = layout(self.kind).size if self.nested else self.kind.itemsize
        return int(each * math.prod(self.shape))

    def blank(self) -> Any:
        if self.nested:
            return [self.kind() for _ in range(self.shape[0])] if self.shape else self.kind()
        return np.zeros(self.shape, self.kind) if self.shape else self.default


def array(kind: Any, *shape: int, zeroed: bool = True) -> Any:
    """Declare a fixed-size field of NumPy type `kind`, or a row of records of class `kind`.

    With `zeroed=False` it is not cleared between games: faster for a large buffer that is
    always written before it is read.
    """
    nested = isinstance(kind, type) and issubclass(kind, Record)
    return Field(kind if nested else np.dtype(kind), shape, zeroed)


class Record:
    """Fields are `int`, `float` or `bool` annotations, other records, and `array(...)`."""

    def __init__(self) -> None:
        cls: type = type(self)
        for name, field in layout(cls).fields.items():
            setattr(self, name, field.blank())

    def become(self, other: Self) -> None:
        """Copy every field from a record of the same class, as a bot does to try a move."""
        overwrite(self, other)


@dataclass(frozen=True)
class Layout:
    fields: dict[str, Field]
    offsets: dict[str, int]
    size: int
    reset_size: int  # the leading bytes that a new game resets


@cache
def layout(cls: type) -> Layout:
    fields: dict[str, Field] = {}
    annotated = hints(cls)
    for name in dict.fromkeys([*annotated, *(n for b in cls.__mro__[::-1] for n in vars(b))]):
        value, hint = getattr(cls, name, 0), annotated.get(name, object)
        if isinstance(value, Field):
            fields[name] = value
        elif isinstance(value, Param):
            hint = annotated.get(name, type(value.default))
            if hint in _SCALARS:
                fields[name] = Field(np.dtype(_SCALARS[hint]), default=value.default)
        elif hint in _SCALARS:
            default = hint(value)
            fields[name] = Field(np.dtype(_SCALARS[hint]), default=default)
        elif isinstance(hint, type) and issubclass(hint, Record):
            fields[name] = Field(hint)
    offsets, size, reset_size = {}, 0, 0
    for name in sorted(fields, key=lambda name: not fields[name].zeroed):
        field = fields[name]
        if field.zeroed:
            alone = field.nested and not field.shape
            reset_size = size + (layout(field.kind).reset_size if alone else field.size)
        offsets[name] = size
        size += -(-field.size // 8) * 8
    return Layout(fields, offsets, max(size, 8), reset_size)


class Packed:
    """A record whose fields live in `_bytes`."""

    _plain: type
    _bytes: Array
    _words: memoryview
    _address: int
    _views: dict[str, Any]

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return _view(self._plain, self._bytes.copy(), vars(self))


class _Row(Sequence[Any]):
    """A long row of packed records, whose views are made only when they are asked for."""

    def __init__(self, kind: type, blocks: Array) -> None:
        self._kind, self._blocks = kind, blocks

    def __len__(self) -> int:
        return len(self._blocks)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [_view(self._kind, block) for block in self._blocks[index]]
        return _view(self._kind, self._blocks[index])


def _accessor(name: str, field: Field, offset: int) -> property:
    if not field.shape and not field.nested:
        scalar = struct.Struct(field.kind.char)
        word = offset // 8

        def write(self: Packed, value: Any) -> None:
            scalar.pack_into(self._words, offset, value)

        if field.kind == np.int64:  # most fields; this is several times quicker than unpacking
            return property(lambda self: self._words[word], write)
        return property(lambda self: scalar.unpack_from(self._bytes, offset)[0], write)

    def get(self: Packed) -> Any:
        if name not in self._views:
            block = self._bytes[offset : offset + field.size]
            if not field.nested:
                self._views[name] = block.view(field.kind).reshape(field.shape)
            elif field.shape:
                rows = block.reshape(field.shape[0], -1)
                long = len(rows) > _MANY
                self._views[name] = (
                    _Row(field.kind, rows) if long else [_view(field.kind, row) for row in rows]
                )
            else:
                self._views[name] = _view(field.kind, block)
        return self._views[name]

    def put(self: Packed, value: Any) -> None:
        if not field.nested:
            get(self)[...] = value
        elif field.shape:
            for target, source in zip(get(self), value, strict=True):
                _fill(target, source)
        else:
            _fill(get(self), value)

    return property(get, put)


@cache
def _packed_class(cls: type) -> type:
    plan = layout(cls)
    body: dict[str, Any] = {n: _accessor(n, f, plan.offsets[n]) for n, f in plan.fields.items()}
    if "name" not in body and hasattr(cls, "name"):
        body["name"] = cls.name
    return type(cls.__name__, (Packed, cls), body | {"_plain": cls})


def _view(cls: type, block: Array, extras: dict[str, Any] | None = None) -> Any:
    view: Any = object.__new__(_packed_class(cls))
    vars(view).update(extras or {}, _bytes=block, _address=block.ctypes.data, _views={})
    view._words = block.data.cast("q")
    return view


def _fill(target: Packed, source: Any) -> None:
    for name in layout(target._plain).fields:
        setattr(target, name, getattr(source, name))


def overwrite(target: Any, source: Any) -> None:
    """The Python form; `lowering` has the compiled one."""
    for name, field in layout(class_of(target)).fields.items():
        own, value = getattr(target, name), getattr(source, name)
        if field.nested:
            for pair in zip(own, value, strict=True) if field.shape else [(own, value)]:
                overwrite(*pair)
        elif field.shape:
            own[...] = value
        else:
            setattr(target, name, value)


def class_of(record: Any) -> type:
    """The class that a record was declared with, packed or not."""
    return record._plain if isinstance(record, Packed) else type(record)


def pack(record: R) -> R:
    """A packed copy. Attributes that are not fields come along for Python code to use."""
    cls = class_of(record)
    plan = layout(cls)
    extras = {name: value for name, value in vars(record).items() if name not in plan.fields}
    view = _view(cls, np.zeros(plan.size // 8, np.int64).view(np.uint8), extras)
    for name, field in plan.fields.items():
        value = getattr(record, name)
        if field.nested or not field.shape or np.any(value):  # untouched pages cost no memory
            setattr(view, name, value)
    return view


def zeroed(cls: type) -> Any:
    """A packed record of nothing but zeros, at next to no cost."""
    return _view(cls, np.zeros(layout(cls).size // 8, np.int64).view(np.uint8))


class Finder(Generic[R]):
    """Large records that many others share, and so hold only the address of.

    Its `at` works in both tiers, once it is a module's global: `mind_at = MINDS.at`.
    """

    def __init__(self, kind: type[R]) -> None:
        self.kind: type = kind
        self._made = made = WeakValueDictionary[int, R]()

        def at(address: int) -> R:
            return made[address]

        vars(at)["_finder"] = self
        self.at = at

    def new(self) -> R:
        """All zeros, and aligned for vector instructions. Untouched pages cost no memory."""
        size = layout(self.kind).size
        block = np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), np.uint8)
        record: R = _view(self.kind, block)
        self._made[address(record)] = record
        return record


@cache
def packed_blank(cls: type) -> Any:
    """A new record, packed. It is shared, so it must only be read."""
    return pack(cls())


def address(record: Any) -> int:
    return record._address


def addresses(records: Sequence[Any]) -> Array:
    return np.array([record._address for record in records], np.int64)


def record_class(name: str, fields: dict[str, Any], base: type = Record) -> Any:
    """A record class made at run time, from annotations and `array` fields."""
    body = {key: value for key, value in fields.items() if isinstance(value, Field)}
    annotations = {key: value for key, value in fields.items() if key not in body}
    same: dict[str, Any] = {
        key: getattr(base, key) for key in ("name", "__doc__", "__module__") if key in dir(base)
    }
    return type(name, (base,), {**same, **body, "__annotations__": annotations})
