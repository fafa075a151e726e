"""The files that an engine is made of. They key the cache."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from evenhand.errors import InputError, about
from evenhand.outside.manifest import Manifest, design_file

MAX_FILES = 5000
_FAMILIES = ({".js", ".mjs", ".cjs", ".ts"},)
_OTHERS_WORK = {"node_modules", "__pycache__", "results"}
_VERSIONS = ("package.json", "package-lock.json")


def _under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in _OTHERS_WORK and name[0] != "."]
        yield from (Path(parent, name) for name in names)


def _listed(patterns: list[str], folder: Path) -> Iterator[Path]:
    for number, pattern in enumerate(patterns):
        whole = folder / pattern
        matched = (
            [whole] if whole.exists() else Path(whole.anchor).glob(str(Path(*whole.parts[1:])))
        )
        inside = (_under(path) if path.is_dir() else [path] for path in matched)
        if not (found := list(islice((f for files in inside for f in files), MAX_FILES + 1))):
            with about("files", number):
                raise InputError(f"'{pattern}' matches no file", "Start from this file's folder.")
        yield from found


def _usual(manifest: Manifest, path: Path) -> list[Path]:
    """Those that the commands name, all like them, and any other that one of these mentions."""
    folder, words = path.parent, [*manifest.command, *(manifest.build or ())]
    named = [folder / word for word in words if os.path.isfile(folder / word)]  # noqa: PTH113
    suffixes = {each.suffix for each in named} - {""}
    suffixes = suffixes.union(*(family for family in _FAMILIES if family & suffixes))
    beside = list(islice(_under(folder), 4 * MAX_FILES))
    code = [*named, *(each for each in beside if each.suffix in suffixes)]
    if not any(each.is_relative_to(folder) for each in code):
        with about("command"):
            fix = "List them as `files`, as in `files: [src]`, so that an edit is noticed."
            raise InputError("the command names none of the engine's files", fix)
    text = b"".join(each.read_bytes() for each in code[:MAX_FILES] if each.stat().st_size < 10**6)
    others = set(beside) - {*code, path, design_file(manifest, folder)}
    data = [each for each in others if each.suffix and os.fsencode(each.name) in text]
    return [*code, *data, *(each for each in others if each.name in _VERSIONS)]


def engine_files(manifest: Manifest, path: Path) -> list[Path]:
    found = _listed(manifest.files, path.parent) if manifest.files else _usual(manifest, path)
    if len(files := sorted(set(found) - {path})) > MAX_FILES:
        with about("files"):
            fix = "List as `files` only those that decide play."
            raise InputError(f"the engine has over {MAX_FILES:,} files", fix)
    return files
