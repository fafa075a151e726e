"""Whose a file is: Python's and its libraries', Evenhand's, or the user's."""

import os
import site
import sys
import sysconfig
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path

CORE = Path(__file__).resolve().parents[1]


def _prefix(folder: str | Path) -> str:
    return os.path.normcase(Path(folder).resolve()) + os.sep


@cache
def _libraries() -> tuple[str, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [*site.getsitepackages(), site.getusersitepackages()]
    if sys.platform == "win32":
        folders.append(f"{sys.base_prefix}/DLLs")
    return tuple(map(_prefix, [*folders, sysconfig.get_path("scripts")]))


def is_built_in(point: EntryPoint) -> bool:
    return point.dist is not None and point.dist.name == "evenhand"


@cache
def _packages(built_in: bool) -> tuple[str, ...]:
    """The folders of Evenhand's own plugins, or of those that the user has installed."""
    points = [point for point in entry_points(group="evenhand") if is_built_in(point) == built_in]
    specs = filter(None, map(find_spec, {point.module.partition(".")[0] for point in points}))
    places = [str(CORE)] if built_in else []
    for spec in specs:
        places += spec.submodule_search_locations or [str(spec.origin)]
    return tuple(map(_prefix, places))


@cache
def is_library(path: str) -> bool:
    return _prefix(path).startswith(_libraries())


@cache
def is_evenhands(path: str) -> bool:
    return _prefix(path).startswith(_packages(built_in=True))


@cache
def is_users(path: str) -> bool:
    """A plugin that the user has installed counts as theirs."""
    if path.startswith("<") or is_evenhands(path):  # as in `<frozen os>`
        return False
    return not is_library(path) or _prefix(path).startswith(_packages(built_in=False))
