"""Tasks' results as bytes, and back. A record is a line of notes, a line of JSON, then arrays."""

import json
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from pydantic import BaseModel, ConfigDict

from evenhand.engine.misfits import Misfits
from evenhand.engine.notes import Notes
from evenhand.pipeline.batching import shares_of
from evenhand.pipeline.plan import unit_name
from evenhand.pipeline.records import damaged, records
from evenhand.protocol.faults import FaultCount
from evenhand.protocol.records import Array
from evenhand.protocol.tasks import Round, Task

_ARRAY = "\0array"


class Stored(BaseModel):
    """A task's result with typed fields, in place of a dictionary. It comes back as its class."""

    model_config = ConfigDict(arbitrary_types_allowed=True, defer_build=True)
    classes: ClassVar[dict[str, type["Stored"]]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        Stored.classes[_class_name(cls)] = cls


def _class_name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a task cannot return a {type(value).__name__}; give arrays or JSON data")


def encode(result: object, notes: Notes) -> bytes:
    arrays = bytearray()

    def kept(value: object) -> object:
        if not isinstance(value, np.ndarray) or value.dtype.hasobject:
            return _plain(value)
        where = {_ARRAY: [dtype_to_descr(value.dtype), value.shape, len(arrays)]}
        arrays.extend(value.tobytes())
        return where

    if isinstance(result, Stored):
        text = json.dumps([_class_name(type(result)), result.model_dump()], default=kept)
    elif isinstance(result, dict):  # only its own values stay arrays; deeper ones become lists
        data = {k: kept(v) if isinstance(v, np.ndarray) else v for k, v in result.items()}
        text = json.dumps([None, data], default=_plain)
    else:
        raise TypeError(f"a task must return a dictionary, not a {type(result).__name__}")
    faults, misfits = [asdict(fault) for fault in notes.faults.counted()], notes.misfits
    noted = json.dumps([faults, misfits.counts, misfits.winning_scores])
    return f"{noted}\n{text}\n".encode() + arrays


def decode(data: bytes) -> object:
    _, text, arrays = data.split(b"\n", 2)

    def restored(value: dict[str, tuple[list[tuple[str, str]], list[int], int]]) -> Array | object:
        if _ARRAY not in value:
            return value
        kind, shape, start = value[_ARRAY]
        flat = np.frombuffer(arrays, descr_to_dtype(kind), math.prod(shape), start)
        return flat.reshape(shape).copy()

    name, result = json.loads(text, object_hook=restored)
    return Stored.classes[name].model_validate(result) if name else result


def add_notes(notes: Notes, data: bytes) -> None:
    faults, counts, winning_scores = json.loads(data[: data.index(b"\n")])
    notes.faults.extend(FaultCount(**fault) for fault in faults)
    notes.misfits.add(Misfits(Counter(counts), winning_scores))


def member_name(key: str, name: str) -> str:
    """Of a round's task."""
    return f"{key}/{name}"


class Store:
    """The results in some batches' files. Each is read when it is asked for."""

    def __init__(self, paths: Iterable[Path], folder: Path) -> None:
        self._places = {name: place for path in paths for name, place in records(path, check=False)}
        self._folder = folder

    def read(self, name: str) -> bytes:
        if name not in self._places:
            raise damaged(self._folder)
        return self._places[name].read()

    def result(self, task: Task, key: str) -> object:
        if not isinstance(task, Round):
            return decode(self.read(unit_name(key, 0, 1)))
        places: dict[str, int] = {}
        shares = shares_of(task)
        for share in range(shares):
            listed = decode(self.read(unit_name(key, share, shares)))
            assert isinstance(listed, dict)
            places.update(listed["places"])
        names = sorted(places, key=places.__getitem__)
        return {name: decode(self.read(member_name(key, name))) for name in names}
