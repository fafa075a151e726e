"""The files that users' games and bots read, seen through Python's audit events."""

import hashlib
import os
import sys
import threading
from collections.abc import Iterator
from importlib.util import source_from_cache
from pathlib import Path
from types import CodeType, FrameType

from evenhand.loading.provenance import is_evenhands, is_users

MISSING = "missing"
_EVENTS = frozenset({"open", "os.listdir", "os.scandir", "sqlite3.connect", "exec"})
_SYSTEM = ("/dev/", "/proc/", "/sys/")
_LONGEST_NAME = 200


def digest_of(path: Path) -> str:
    """Of a file's bytes, or of the names in a folder."""
    try:
        if path.is_dir():
            names = sorted(p.name for p in path.iterdir() if not p.name.startswith((".", "__")))
            return hashlib.sha256(repr(names).encode()).hexdigest()
        if not path.is_file():
            return MISSING
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return MISSING


def _texts_in(constants: tuple[object, ...]) -> Iterator[str]:
    for each in constants:
        if isinstance(each, CodeType | tuple):
            yield from _texts_in(each.co_consts if isinstance(each, CodeType) else each)
        elif isinstance(each, str) and "." in each and len(each) < _LONGEST_NAME:
            yield each


def _asked_by_user(frame: FrameType | None, listing: bool) -> bool:
    """Imports list folders on their own account, and Evenhand does when it is called."""
    while frame:
        file = frame.f_code.co_filename
        if is_users(file):
            return True
        if listing and ("importlib" in file or is_evenhands(file)):
            return False
        frame = frame.f_back
    return False


class Reads:
    """They add up over the life of a process, as a module reads its data only once."""

    def __init__(self) -> None:
        self.wanted = False
        """True in a process that works for a study."""
        self._listening = False
        self._busy = threading.local()
        self._seen: dict[Path, str] = {}
        self._named: dict[Path, str] = {}
        self._written: set[Path] = set()

    def expect_users_code(self) -> None:
        """Listening slows Python a little, so it starts no sooner."""
        if self.wanted and not self._listening:
            self._listening = True
            sys.addaudithook(_hear)

    def found(self) -> dict[Path, str]:
        """Each one's digest when it was first read."""
        return {p: d for p, d in self._named.items() if p not in self._written} | self._seen

    def add(self, others: dict[Path, str]) -> None:
        """Those of a process that has worked for this one."""
        self._seen.update(others | self._seen)

    def hear(self, event: str, arguments: tuple[object, ...]) -> None:
        if getattr(self._busy, "now", False):
            return
        self._busy.now = True  # taking a digest opens the file too
        try:
            if isinstance(subject := arguments[0], CodeType):
                self._note_named(subject)
            elif isinstance(subject, str | bytes | os.PathLike | None):
                flags = arguments[2] if event == "open" else 0
                if _asked_by_user(sys._getframe(2), listing=event.startswith("os.")):
                    self._note(os.fsdecode(subject or "."), flags)
        except (OSError, ValueError):  # no file can have that name
            pass
        finally:
            self._busy.now = False

    def _note(self, name: str, flags: object) -> None:
        path = Path(source_from_cache(name) if name.endswith(".pyc") else name).resolve()
        if isinstance(flags, int) and flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            self._written.add(path)
        elif path not in self._seen and is_users(str(path)) and not str(path).startswith(_SYSTEM):
            self._seen[path] = digest_of(path)

    def _note_named(self, code: CodeType) -> None:
        """A library such as Polars opens files unseen, so those that the code names count too."""
        if is_users(code.co_filename):
            for text in _texts_in(code.co_consts):
                if os.path.isfile(path := Path(code.co_filename).parent / text):  # noqa: PTH113
                    self._named.setdefault(path.resolve(), digest_of(path))


READS = Reads()


def _hear(event: str, arguments: tuple[object, ...]) -> None:
    if event in _EVENTS:  # Python calls this very often
        READS.hear(event, arguments)
