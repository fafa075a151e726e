"""Running a Python file of the user's, which may import the files beside it."""

import hashlib
import importlib.util
import sys
import traceback
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

from evenhand.errors import InputError
from evenhand.files import read_bytes
from evenhand.loading.provenance import is_library
from evenhand.loading.reads import READS
from evenhand.protocol.clock import TimeUp, timed
from evenhand.protocol.homes import HOMES, Home, folders_of
from evenhand.protocol.seeding import borrowed_globals

LOAD_SECONDS = 20
TOO_SLOW = f"was still loading after {LOAD_SECONDS} s"
_LOADED: dict[Path, list[type]] = {}
_GAME_FOLDERS: list[str] = []
"""Those that were put on the import path, the latest first."""


def _libraries_first() -> tuple[list[str], list[str]]:
    libraries = [entry for entry in sys.path if is_library(entry or ".")]
    return libraries, [entry for entry in sys.path if entry not in libraries]


def _modules_in(folders: Sequence[Path]) -> set[str]:
    """The names that imports would find there, and in no library."""
    libraries = _libraries_first()[0]
    paths = [path for folder in folders for path in folder.iterdir()]
    names = {path.stem for path in paths if path.suffix == ".py" or path.is_dir()}
    return {
        name
        for name in names - sys.stdlib_module_names
        if name.isidentifier()
        and not name.startswith(("evenhand", "__"))
        and not PathFinder.find_spec(name, libraries)
    }


def _on_path() -> set[Path]:
    return {Path(entry).resolve() for entry in sys.path}


def _share(folder: Path) -> None:
    """A game's modules are for its bots too. They take the place of an earlier game's."""
    if _GAME_FOLDERS[:1] == [str(folder)]:
        return
    others = [entry for entry in _GAME_FOLDERS if entry != str(folder)]
    rivals = set(map(Path, others))
    taken = {
        n for n in _modules_in([folder]) & sys.modules.keys() if folders_of(sys.modules[n]) & rivals
    }
    for name in [name for name in sys.modules if name.partition(".")[0] in taken]:
        del sys.modules[name]
    rest = [entry for entry in sys.path if entry not in _GAME_FOLDERS]
    _GAME_FOLDERS[:] = [str(folder), *others]
    sys.path[:] = rest + _GAME_FOLDERS


class _Beside:
    """The last resort of an import in a bot that its owner calls directly, outside its home."""

    folders: dict[str, Path] = {}

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        for frame, _ in traceback.walk_stack(sys._getframe()):
            if not path and (folder := cls.folders.get(frame.f_globals.get("__name__", ""))):
                return PathFinder.find_spec(name, [str(folder)])
        return None


def _home(name: str, folders: Sequence[Path]) -> Home | None:
    """None for a bot beside its game, whose modules it must share."""
    common = _on_path()
    if folders[0] in common:
        return None
    own = [folder for folder in dict.fromkeys(folders) if folder not in common]
    libraries, others = _libraries_first()
    if _Beside not in sys.meta_path:
        sys.meta_path.append(_Beside)
    _Beside.folders[name] = folders[0]
    # Only a module can hide another. A mere folder named as the game's package cannot.
    names = {
        module
        for module in _modules_in(own)
        if (spec := PathFinder.find_spec(module, list(map(str, own)))) and spec.origin
    }
    HOMES[name] = Home(
        name,
        [*libraries, *map(str, own), *others],
        names,
        lambda folder: folder in common or is_library(str(folder)),
    )
    return HOMES[name]


def imported_files(bots: Iterable[object]) -> set[Path]:
    """The modules that these bots have taken into their homes so far."""
    homes = filter(None, (HOMES.get(type(bot).__module__) for bot in bots))
    files = (
        getattr(module, "__file__", None) for home in homes for module in home.modules.values()
    )
    return {Path(file).resolve() for file in files if file}


def _refusal(error: BaseException, path: Path) -> InputError:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    line = frames[-1].lineno if frames else getattr(error, "lineno", None)
    cause = f"fails to load: {type(error).__name__}: {error}"
    cause = TOO_SLOW if isinstance(error, TimeUp) else cause
    return InputError(cause, "Correct the file.", path, f"line {line}" if line else None)


def classes_in(path: Path, bots_folder: Path | None = None) -> list[type]:
    """A bot's file, found from `bots_folder`, has the modules there and beside it to itself."""
    if bots_folder is None and path.is_file():
        _share(path.parent)
    if path not in _LOADED:
        _LOADED[path] = _run(path, bots_folder)
    return _LOADED[path]


def _run(path: Path, bots_folder: Path | None) -> list[type]:
    source = read_bytes(path)
    READS.expect_users_code()
    name = f"{path.stem}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}".replace(".", "_")
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    home = bots_folder and _home(name, [path.parent, bots_folder.resolve()])
    try:
        with home or nullcontext(), borrowed_globals(0):
            timed(LOAD_SECONDS, exec, (compile(source, path, "exec"), vars(module)))
    except (Exception, SystemExit, TimeUp) as error:
        raise _refusal(error, path) from None
    return [v for v in vars(module).values() if isinstance(v, type) and v.__module__ == name]
