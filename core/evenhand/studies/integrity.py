"""Cached tables carry a checksum, so damage on disk costs a rerun and never a wrong result."""

import hashlib
from pathlib import Path

from evenhand.errors import InputError
from evenhand.files import write_bytes
from evenhand.studies.layout import Lot

PLACEHOLDER = "sha256:" + "-" * 64
"""Written into a table's Parquet metadata; `seal` replaces it, so the file stays valid Parquet."""


def _checksum(blank: bytes) -> bytes:
    return b"sha256:" + hashlib.sha256(blank).hexdigest().encode()


def seal(path: Path, data: bytes) -> None:
    head, _, tail = data.rpartition(PLACEHOLDER.encode())
    write_bytes(path, head + _checksum(data) + tail)


def _sound(data: bytes) -> bool:
    start = data.rfind(b"sha256:")
    end = start + len(PLACEHOLDER)
    return start >= 0 and data[start:end] == _checksum(
        data[:start] + PLACEHOLDER.encode() + data[end:]
    )


def unsealed(path: Path) -> bytes:
    if not _sound(data := path.read_bytes()):
        raise InputError("is damaged", "Run the study again: it will be made anew.", path)
    return data


def drop_damaged(lot: Lot) -> None:
    for path in lot.folder.glob("[!.]*.parquet"):
        if not _sound(path.read_bytes()):
            path.unlink()
