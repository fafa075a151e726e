"""Reading users' files within a limit, and writing files whole or not at all."""

import codecs
import json
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from evenhand.errors import InputError

MAX_BYTES = 10_000_000
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""Characters that no SVG, page or workbook may hold."""
_MISTAKEN = ("cp1250", "cp1257", "cp1258", "big5")  # what short Western tables get taken for


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    if path.is_dir():
        raise InputError("this is a folder", "Name a file in it.", path)
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError("the file does not exist", "Check its name and folder.", path) from None
    except OSError as error:
        fix = "Check the path and its permissions."
        raise InputError(f"cannot be read ({error.strerror})", fix, path) from None
    if len(data) > limit:
        raise InputError(f"is over the limit of {limit // 10**6} MB", "Use a smaller file.", path)
    return data


def read_text(path: Path, limit: int = MAX_BYTES) -> tuple[str, str]:
    """A file's text, and the encoding that writes it back the same."""
    return decoded(read_bytes(path, limit), path)


def decoded(data: bytes, path: Path, named: str = "") -> tuple[str, str]:
    """`named` is the user's word for the encoding. A file that states its own outranks it."""
    from chardet import EncodingEra, detect  # slow to load, and a game may read no file

    found = detect(
        data,
        encoding_era=EncodingEra.MODERN_WEB,
        exclude_encodings=_MISTAKEN,
        max_bytes=len(data) + 1,
    )["encoding"]
    try:
        stated = found in ("UTF-8-SIG", "UTF-16", "UTF-32")
        encoding = codecs.lookup(named if named and not stated else found or "utf-8").name
        text = data.decode(encoding)
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        cause = f"is not text in {named}" if named else "is not a text file"
        raise InputError(cause, "Save it as text (a table as CSV) in UTF-8.", path)
    return text, "utf-8" if encoding == "ascii" else encoding  # an edit may bring an accent


def encoded(text: str, encoding: str, like: bytes = b"") -> bytes:
    """`like` is the file that this is a copy of, whose byte order Python's codec would not keep."""
    if like.startswith(codecs.BOM_UTF16_BE):
        return f"\ufeff{text}".encode("utf-16-be")
    return text.encode(encoding, "replace")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` only once it is complete and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, data: bytes) -> None:
    with atomic(path) as partial:
        partial.write_bytes(data)


def write_json(path: Path, value: Any) -> None:
    write_bytes(path, (json.dumps(value, indent=1, ensure_ascii=False) + "\n").encode())


def read_versioned(path: Path, what: str, version: int) -> dict[str, Any]:
    """A JSON file that Evenhand stored, refused if damaged or from a later release."""
    text, _ = read_text(path, limit=20 * MAX_BYTES)
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError) as error:
        place = f"line {error.lineno}" if isinstance(error, json.JSONDecodeError) else None
        raise InputError(
            f"the {what} is cut off or damaged", "Save it again.", path, place
        ) from None
    if not isinstance(stored, dict) or stored.get("format") != what:
        raise InputError(f"is not a {what}", f"Name a {what} that Evenhand saved.", path)
    if stored.get("format_version") != version:
        cause = f"has format version {stored.get('format_version')!r}; this release reads {version}"
        raise InputError(cause, "Upgrade Evenhand.", path)
    return stored
