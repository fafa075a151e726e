"""Building an engine, putting requests to it, and saying what went wrong with it."""

import atexit
import hashlib
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pydantic_core import from_json, to_json

from evenhand.engine.cache import cache_folder, one_at_a_time
from evenhand.errors import InputError
from evenhand.files import read_bytes, write_bytes
from evenhand.outside.engine_files import engine_files
from evenhand.outside.manifest import BUILD, REQUEST, RESULTS, Manifest
from evenhand.outside.process import Process
from evenhand.pipeline.sources import file_digest

PROTOCOL = 1
BUILD_SECONDS = 1800
MAX_RESULTS = 500_000_000
SHOWN, SHOWN_ITEMS = 400, 3
BOM = b"\xef\xbb\xbf"
Request = Mapping[str, object]


def line_of(request: Request) -> bytes:
    return to_json({"protocol": PROTOCOL, **request}) + b"\n"


def shortened(text: bytes, most: int = SHOWN) -> str:
    shown = text[: 4 * most].decode(errors="replace").strip()
    return shown if len(shown) <= most else f"{shown[:most]}…"


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]


class EngineFailure(InputError):
    """It could not be built or started, or did not answer as the protocol says."""


class Engine:
    """One process serves all of a game's tables. It starts when it is first needed."""

    def __init__(self, manifest: Manifest, path: Path) -> None:
        self.manifest, self.path = manifest, path
        self.files = engine_files(manifest, path)
        self.process: Process | None = None
        atexit.register(self.close)

    def __deepcopy__(self, memo: object) -> "Engine":
        return self

    @cached_property
    def digest(self) -> str:
        manifest = self.manifest
        return _digest(manifest.command, manifest.build, [*map(file_digest, self.files)])

    @property
    def folder(self) -> Path:
        """Its own, in the cache."""
        return cache_folder().with_name("engines") / _digest(self.path)

    def _started(self, key: str, patience: float, talks: bool, **files: Path) -> Process:
        places = {BUILD: self.folder / "build"} | {f"{{{k}}}": v for k, v in files.items()}
        words: list[str] = getattr(self.manifest, key)
        for name, path in places.items():
            words = [word.replace(name, str(path.resolve())) for word in words]
        try:
            return Process(words, self.path.parent, patience, talks)
        except InputError as error:
            raise EngineFailure(error.cause, error.fix, self.path, key) from None

    def _build(self) -> None:
        stamp = self.folder / "built"
        (self.folder / "build").mkdir(parents=True, exist_ok=True)
        with one_at_a_time(self.folder):
            if not self.manifest.build or (
                stamp.exists() and stamp.read_text("ascii") == self.digest
            ):
                return
            stamp.unlink(missing_ok=True)
            process = self._started("build", BUILD_SECONDS, talks=False)
            try:
                code = process.wait()
            finally:
                process.close()
            if code:
                fix = f"Correct what it says:\n{process.tail()}"
                raise EngineFailure("the engine could not be built", fix, self.path, "build")
            write_bytes(stamp, self.digest.encode())

    def running(self) -> Process:
        if not self.process:
            self._build()
            self.process = self._started("command", self.manifest.timeout, talks=True)
        return self.process

    def ask(self, request: bytes, count: int) -> list[bytes]:
        """So many lines of answer. With fewer, the caller must raise a `failure`."""
        try:
            lines = self.running().ask(request, count)
        except BaseException:  # half an answer would be taken for the next one
            self.close()
            raise
        return [lines[0].removeprefix(BOM), *lines[1:]] if lines else []

    def ask_by_files(self, requests: Sequence[bytes]) -> list[bytes]:
        """The lines of the results file, once the program has ended."""
        self.close()
        self._build()
        with tempfile.TemporaryDirectory() as folder:
            request, results = Path(folder, "request.jsonl"), Path(folder, "results.jsonl")
            request.write_bytes(b"".join(requests))
            results.touch()
            files = {REQUEST.strip("{}"): request, RESULTS.strip("{}"): results}
            self.process = self._started("command", self.manifest.timeout, False, **files)
            try:
                self.process.wait(lambda: _size(results))
            finally:
                self.process.close()
            text = read_bytes(results, MAX_RESULTS).removeprefix(BOM)
        return [line for line in text.splitlines() if line.strip()]

    def close(self) -> None:
        if self.process:
            self.process.close()
            self.process = None

    def _silence(self, process: Process, code: int | None) -> tuple[str, str]:
        if process.hung:
            fix = "Look for an endless loop, or an answer that is not flushed; or raise `timeout`."
            return f"gave no answer for {self.manifest.timeout:g} s", fix
        if code is None:
            return "closed its standard output before it had answered", "Keep that open."
        how = f"was ended by signal {-code}" if code < 0 else f"ended with exit code {code}"
        fix = "Correct what it says below." if code else "Have it answer every game and request."
        return f"{how} before it had answered", fix

    def failure(self, request: Request, cause: str = "", fix: str = "") -> InputError:
        """It ends the engine. With no `cause`, the trouble is that no answer came."""
        process, self.process = self.process, None
        code = process.close() if process else None
        if process and not cause:
            cause, fix = self._silence(process, code)
        few = {k: v[:SHOWN_ITEMS] for k, v in request.items() if k in _LONG and isinstance(v, list)}
        lines = [fix, f"The request: {shortened(line_of({**request, **few}))}"]
        with suppress(OSError):
            write_bytes(saved := self.folder / "failed-request.jsonl", line_of(request))
            lines.append(f"It is in full in {saved}")
        tail = process.tail() if process else ""
        lines.append(f"The end of its standard error:\n{tail}" if tail else _NOTHING)
        return EngineFailure(f"the engine {cause}", "\n".join(lines), self.path)

    def unreadable(self, request: Request, line: bytes, what: str) -> InputError:
        """For a line that is not the answer that was due."""
        try:
            answer = from_json(line)
        except ValueError:
            answer = None
        if not isinstance(answer, dict):
            cause = f"printed a line that is no answer: '{shortened(line, 120)}'"
            fix = "Write each answer as a JSON object on one line, and all else to standard error."
            return self.failure(request, cause, fix)
        if isinstance(error := answer.get("error"), str):
            return self.failure(request, f"says: {error[:SHOWN].rstrip('.')}", "Correct that.")
        fix = "Correct it; the manual's page on engines has the protocol."
        return self.failure(request, f"answered {shortened(line, 200)}, but {what}", fix)


_LONG = ("seeds", "gifts", "steps")
_NOTHING = "It wrote nothing to standard error."


def _size(path: Path) -> int:
    with suppress(OSError):  # the engine may be replacing it
        return path.stat().st_size
    return 0
