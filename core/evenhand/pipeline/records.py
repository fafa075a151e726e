"""The store's files: named records, each with a checksum, so that damage costs only a rerun.

A job appends to its file as it goes, and a kill or a full disk loses only the end.
"""

import hashlib
import os
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from evenhand.errors import InputError

_HEAD = struct.Struct("<32sIQ")  # the checksum of the name and the data, and their lengths


@dataclass(frozen=True)
class Place:
    path: Path
    start: int
    end: int

    def read(self) -> bytes:
        with self.path.open("rb") as file:
            data = _checked(file, self)
        if data is None:
            raise damaged(self.path)
        return data


def damaged(path: Path) -> InputError:
    return InputError("is damaged", "Run the study again: it will be made anew.", path)


def _checked(file: BinaryIO, place: Place) -> bytes | None:
    file.seek(place.start)
    checksum, name_length, _ = _HEAD.unpack(file.read(_HEAD.size))
    body = file.read(place.end - file.tell())
    return body[name_length:] if hashlib.sha256(body).digest() == checksum else None


def records(path: Path, check: bool) -> Iterator[tuple[str, Place]]:
    """Each record's name and place, up to the first that is cut off or, with `check`, damaged."""
    with path.open("rb") as file:
        start, size = 0, os.fstat(file.fileno()).st_size
        while start + _HEAD.size <= size:
            file.seek(start)
            _, name_length, data_length = _HEAD.unpack(file.read(_HEAD.size))
            place = Place(path, start, start + _HEAD.size + name_length + data_length)
            if place.end > size:
                return
            name = file.read(name_length).decode(errors="replace")
            if check and _checked(file, place) is None:
                return
            yield name, place
            start = place.end


class Journal:
    """A file of records in the making. It goes on from what an earlier job left sound."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        self._path = path
        self.kept = dict(records(path, check=True))
        """The earlier job's records."""
        os.truncate(path, max((place.end for place in self.kept.values()), default=0))
        self._waiting: list[bytes] = []

    def add(self, name: str, data: bytes) -> None:
        body = name.encode() + data
        head = _HEAD.pack(hashlib.sha256(body).digest(), len(body) - len(data), len(data))
        self._waiting += [head, body]

    def flush(self) -> None:
        with self._path.open("ab") as file:
            file.writelines(self._waiting)
        self._waiting = []

    def finish(self, path: Path) -> None:
        self.flush()
        with self._path.open("rb+") as file:
            os.fsync(file.fileno())
        self._path.replace(path)
