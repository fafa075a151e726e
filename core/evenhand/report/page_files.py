"""Pages that stand alone. Each ends with a digest, which shows whether it has been changed."""

import hashlib
import re
from pathlib import Path

from evenhand.errors import InputError
from evenhand.files import write_bytes

_STAMP = re.compile(rb"<!-- Evenhand (\w{16}) -->\r?\n?")


def _digest(page: bytes) -> bytes:
    return hashlib.sha256(page).hexdigest()[:16].encode()


def _refusal(old: bytes, mark: bytes, what: str) -> str:
    if mark not in old[:1000]:
        return f"is not {what}"
    stamp = _STAMP.search(old)
    changed = stamp and stamp[1] != _digest(_STAMP.sub(b"", old))
    return "has been changed" if changed else ""


def write_page(path: Path, html: str, mark: bytes, what: str) -> None:
    """It takes the place only of an unchanged page of its kind, which has `mark` near its top."""
    page, fix = html.encode(), "Move it, or choose another --out."
    try:
        if path.exists() and (why := _refusal(path.read_bytes(), mark, what)):
            raise InputError(f"{why}, and would be overwritten", fix, path)
        write_bytes(path, page + b"<!-- Evenhand %s -->\n" % _digest(page))
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror})", fix, path) from None
