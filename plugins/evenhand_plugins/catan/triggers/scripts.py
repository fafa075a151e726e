"""Running a student's file. Each file gets modules of its own, so two `helpers.py` never meet."""

import builtins
import hashlib
import re
import sys
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from evenhand import InputError

MAX_BYTES = 10_000_000
OWN_FOLDERS = ("Agents", "Bots")
"""The packages by which PyCatan's agents name the folder that they are in."""
PROJECT = "pycatan"


class Script:
    """A Python file, and the files beside it that it imports.

    `provided` holds more modules that it may import, by dotted name.
    """

    def __init__(self, path: Path, provided: Mapping[str, Mapping[str, Any]]) -> None:
        self.path, self._provided = path.resolve(), provided
        self._prefix = f"catan_bot_{hashlib.sha256(bytes(self.path)).hexdigest()[:12]}"
        self._modules: dict[Path | str, ModuleType] = {}
        self._named: list[Path] | None = None
        self._project = ModuleType(PROJECT)
        """What holds the provided packages, as in `PyCatan.Classes` and `..Classes`."""
        self._builtins = vars(builtins) | {"__import__": self._import}
        try:
            self.module = self._load(self.path)
        except (Exception, SystemExit) as error:
            steps = traceback.extract_tb(error.__traceback__)
            lines = [step.lineno for step in steps if step.filename == str(self.path)]
            line = lines[-1] if lines else getattr(error, "lineno", None)
            cause = f"fails to load: {type(error).__name__}: {error}"
            raise InputError(
                cause, "Correct the file.", path, f"line {line}" if line else None
            ) from None

    def subclass_of(self, base: type) -> Any:
        """The file's one bot. Of several, the one that is named as the file is."""
        own = [v for v in vars(self.module).values() if isinstance(v, type) and issubclass(v, base)]
        own = list(dict.fromkeys(cls for cls in own if cls.__module__ == self.module.__name__))
        leaves = [cls for cls in own if not any(o is not cls and issubclass(o, cls) for o in own)]
        found = [cls for cls in own if cls.__name__ == self.path.stem] or leaves
        if len(found) != 1:
            fix = f"Define one subclass of {base.__name__} in it, or name one as the file is."
            raise InputError(f"holds {len(found)} bots", fix, self.path)
        return found[0]

    def sources(self) -> list[Path]:
        """The files that it imports, and any beside it that it names and so may read later."""
        loaded = [path for path in self._modules if isinstance(path, Path) and path.is_file()]
        if self._named is None:
            text = " ".join(path.read_text("utf-8", "replace") for path in loaded)
            imported = set(
                re.findall(r"\w+", " ".join(re.findall(r"[ \t](?:from|import) .*", text)))
            )
            self._named = [
                path
                for path in self.path.parent.iterdir()
                if path.is_file()
                and (
                    path.stem in imported
                    if path.suffix == ".py"
                    else "." in path.name and path.name in text
                )
            ]
        return sorted({*loaded, *self._named})

    def _load(self, path: Path) -> ModuleType:
        """A file as a module, or a folder as a package."""
        if path not in self._modules:
            name = f"{self._prefix}_{len(self._modules)}_{path.stem}"
            module = self._modules[path] = sys.modules[name] = ModuleType(name)
            file = path / "__init__.py" if path.is_dir() else path
            vars(module).update(__builtins__=self._builtins, __file__=str(file), _place=path)
            if file.is_file():
                if file.stat().st_size > MAX_BYTES:
                    raise ValueError(f"{file.name} is over {MAX_BYTES:,} bytes")
                exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
        return self._modules[path]

    def _inside(self, folder: Path, name: str) -> ModuleType | None:
        if (folder / f"{name}.py").is_file():
            return self._load(folder / f"{name}.py")
        return self._load(folder / name) if any((folder / name).glob("*.py")) else None

    def _given(self, name: str) -> ModuleType | None:
        if name not in self._modules:
            if not any(f"{known}.".startswith(f"{name}.") for known in self._provided):
                return None
            self._modules[name] = ModuleType(name)
            vars(self._modules[name]).update(self._provided.get(name, {}))
        return self._modules[name]

    def _top(self, name: str) -> ModuleType | None:
        folder = self.path.parent
        if name in OWN_FOLDERS and self._provided:
            return self._load(folder)
        if name in sys.stdlib_module_names or name.startswith("evenhand"):
            return None
        found = self._given(name) or self._inside(folder, name)
        return found or (self._inside(folder.parent, name) if folder.name in OWN_FOLDERS else None)

    def _is_project(self, parts: Sequence[str]) -> bool:
        """Whether a dotted name starts with that of a checkout, whatever it has been called."""
        if not self._provided or parts[0] in sys.stdlib_module_names:
            return False
        packages = {name.partition(".")[0] for name in self._provided}
        inner = parts[0] not in packages and not packages.isdisjoint(parts[1:2])
        return inner or parts[0].lower() == PROJECT

    def _child(self, package: ModuleType, name: str) -> ModuleType | None:
        place, parent = vars(package).get("_place"), package.__name__
        parents = OWN_FOLDERS if place == self.path.parent else [parent]
        if package is self._project:
            found = self._top(name) or self._inside(self.path.parent.parent, name)
        else:
            given = (self._given(f"{each}.{name}") for each in parents)
            found = (place and self._inside(place, name)) or next(filter(None, given), None)
        if found:
            setattr(package, name, found)
        return found

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        parts = name.split(".") if name else []
        top: ModuleType | None
        if level:
            folder = Path(globals["__file__"]).parents[level - 1]
            above = self._provided and folder == self.path.parent.parent
            top = self._project if above else self._load(folder)
        else:
            top = self._project if self._is_project(parts) else self._top(parts[0])
            del parts[0]
        if top is None:
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        module = top
        for part in parts:
            if (child := self._child(module, part)) is None:
                raise ModuleNotFoundError(f"No module named '{name}'")
            module = child
        for wanted in fromlist or ():
            if wanted != "*" and not hasattr(module, wanted):
                self._child(module, wanted)
        return module if fromlist else top
