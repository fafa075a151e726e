"""Which files in a results folder are a study's own: those that still hold what it wrote."""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from evenhand.errors import InputError
from evenhand.files import write_bytes, write_json
from evenhand.pipeline.layout import Results
from evenhand.pipeline.sources import file_digest
from evenhand.sheets.rules_file import rules_path

LEDGER = ".written.json"  # beside the results, so that it outlives the cache
FORMAT = {"format": "written files", "format_version": 1}
COPIES = "earlier-results"
_OLD_LIST = ".written"  # of a subfolder's files, where results have no ledger
_ELSEWHERE = "choose another folder with --out."


def stored(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}


def _inside(name: str) -> bool:
    path = Path(name)
    return bool(path.parts) and not path.anchor and ".." not in path.parts


def _top(name: str) -> str:
    return PurePosixPath(name).parts[0]


def _contents(made: Path, name: str) -> Iterator[tuple[str, bytes | None]]:
    yield name, None if made.is_dir() else made.read_bytes()
    for path in sorted(made.iterdir()) if made.is_dir() else ():
        yield from _contents(path, f"{name}/{path.name}")


def _refuse_if_held(path: Path) -> None:
    """On Windows a spreadsheet keeps its file to itself."""
    try:
        os.close(os.open(path, os.O_WRONLY))
    except PermissionError:
        fix = f"Close it and give the command again, or {_ELSEWHERE}"
        raise InputError("is open in another program, or is read-only", fix, path) from None


class Claims:
    def __init__(self, results: Results) -> None:
        self._results, self._folder = results, results.folder
        ledger = stored(self._folder / LEDGER)
        self._known = FORMAT.items() <= ledger.items()
        found = ledger["files"] if self._known else self._as_they_are()
        self._digests: dict[str, list[str]] = {n: d for n, d in found.items() if _inside(n)}
        """What each file may hold, by its path in the folder. A subfolder has none."""

    def _as_they_are(self) -> dict[str, list[str]]:
        """Results that have no ledger, as their summary and their plan list them."""
        summary = stored(self._folder / "summary.json")
        names = summary.get("files", []) if summary.get("format") == "summary" else []
        names = [*stored(self._results.plan_file).get("owned", []), *names]
        for name in list(names):
            if (listed := self._folder / name / _OLD_LIST).is_file():
                inner = [_OLD_LIST, *listed.read_text("utf-8").splitlines()]
                names += [f"{name}/{each}" for each in inner]
        paths = {name: self._folder / name for name in names if (self._folder / name).exists()}
        return {name: [file_digest(path)] if path.is_file() else [] for name, path in paths.items()}

    def _save(self) -> None:
        write_json(self._folder / LEDGER, FORMAT | {"files": dict(sorted(self._digests.items()))})

    def _under(self, tops: Collection[str]) -> list[str]:
        return [name for name in self._digests if _top(name) in tops]

    def _changed(self, name: str) -> bool:
        path = self._folder / name
        return path.is_file() and file_digest(path) not in self._digests[name]

    def _refuse_if_theirs(self, names: Iterable[str]) -> None:
        for name in names:
            if not (path := self._folder / name).exists():
                continue
            if name not in self._digests:
                cause = "was not written by a study, and would be overwritten"
                raise InputError(cause, f"Move it, or {_ELSEWHERE}", path)
            if self._changed(name):
                cause = "has been changed since the study wrote it, and would be overwritten"
                rules = f", with {rules_path(path).name}" if rules_path(path).exists() else ""
                raise InputError(cause, f"Move it elsewhere{rules}, or {_ELSEWHERE}", path)
            if path.is_file():
                _refuse_if_held(path)

    def check(self, names: Collection[str], inputs: Collection[Path]) -> None:
        """Refuse a study whose files would take the place of its inputs, or of the user's."""
        read_from = {*inputs, *(file.parent for file in inputs)}
        for name in names:
            if (path := self._folder / name).resolve() in read_from:
                fix = f"Copy it elsewhere and name the copy, or {_ELSEWHERE}"
                raise InputError("is an input of this study, which would overwrite it", fix, path)
        self._refuse_if_theirs(dict.fromkeys([*names, *self._under(names)]))

    def take(self, names: Collection[str], inputs: Collection[Path]) -> None:
        """Remove what an earlier study wrote and this one does not, unless it reads it."""
        if not self._known:
            self._keep_copies()
        outdated = self._under({*map(_top, self._digests)} - {*names})
        self._remove(outdated, inputs)
        self._save()

    def _keep_copies(self) -> None:
        """With no ledger, there is no telling which of them the user has changed."""
        if files := [name for name, digests in self._digests.items() if digests]:
            folder = next(path for path in numbered(self._folder / COPIES) if not path.exists())
            for name in files:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self._folder / name, folder / name)
            print(f"Note: the results that were here are kept in {folder}.", file=sys.stderr)

    def _remove(self, names: Collection[str], inputs: Collection[Path] = ()) -> None:
        paths = {name: self._folder / name for name in names}
        kept = {p for name, p in paths.items() if self._changed(name) or p.resolve() in inputs}
        kept |= set(map(rules_path, kept))  # without them, a design is another game
        for name in sorted(names, reverse=True):  # a folder after its files
            if paths[name] not in kept:
                with suppress(OSError):  # it is open elsewhere, or holds the user's files
                    paths[name].rmdir() if paths[name].is_dir() else paths[name].unlink()
            if not paths[name].exists():
                del self._digests[name]

    def publish(self, made: Mapping[str, Path]) -> None:
        """Put files and folders among the results, in this order. Each file arrives whole."""
        new = dict(each for name, path in made.items() for each in _contents(path, name))
        self._refuse_if_theirs(new)  # again, as the study has taken time
        self._remove([name for name in self._under(made) if name not in new])
        for name, data in new.items():  # a crash may leave the old or the new, so both count
            old = [file_digest(path)] if (path := self._folder / name).is_file() else []
            self._digests[name] = [] if data is None else [*old, hashlib.sha256(data).hexdigest()]
        self._save()
        for name, data in new.items():
            if data is None:
                (self._folder / name).mkdir(exist_ok=True)
            else:
                write_bytes(self._folder / name, data)


def numbered(path: Path) -> Iterator[Path]:
    """`deck`, `deck-2`, `deck-3` and so on."""
    yield path
    yield from (path.with_name(f"{path.name}-{number}") for number in count(2))
