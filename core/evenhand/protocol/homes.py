"""Modules of a bot's own. Two students may both have a `strategy.py`."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from types import ModuleType


def folders_of(module: ModuleType) -> set[Path]:
    """Those from which a top-level module or package was imported."""
    file = getattr(module, "__file__", None)
    places = getattr(module, "__path__", None) or ([file] if file else [])
    return {Path(place).resolve().parent for place in places}


def _top(name: str) -> str:
    return name.partition(".")[0]


class Home:
    """Inside `with home:`, Python has this bot's import path and modules, and no other bot's.

    `names` are the modules in its folders. `shared` says whether a folder's modules are for all.
    """

    def __init__(
        self, label: str, path: Sequence[str], names: set[str], shared: Callable[[Path], bool]
    ) -> None:
        self._label, self._path, self._names, self._shared = label, list(path), names, shared
        self.modules: dict[str, ModuleType] = {}
        self._hidden: dict[str, ModuleType] = {}
        self._depth = self._count = 0

    def __enter__(self) -> None:
        self._depth += 1
        if self._depth > 1:
            return
        modules = sys.modules
        if clashes := modules.keys() & self._names:
            self._hidden = {n: modules.pop(n) for n in list(modules) if _top(n) in clashes}
        modules.update(self.modules)
        sys.path, self._path, self._count = self._path, sys.path, len(modules)

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if self._depth:
            return
        if len(sys.modules) != self._count:
            self._adopt(list(sys.modules)[self._count :])
        for name in self.modules:
            sys.modules.pop(name, None)
        sys.modules.update(self._hidden)
        sys.path, self._path, self._hidden = self._path, sys.path, {}

    def _adopt(self, names: Sequence[str]) -> None:
        for name in names:
            top = sys.modules.get(_top(name))
            if top and name != self._label and not all(map(self._shared, folders_of(top))):
                self.modules[name] = sys.modules[name]
                self._names.add(_top(name))
                self._give_lasting_name(name)

    def _give_lasting_name(self, name: str) -> None:
        """Python finds a class's module by name, as for its annotations, at any time."""
        lasting = f"{self._label}_{name.replace('.', '_')}"
        sys.modules[lasting] = module = sys.modules[name]
        for value in list(vars(module).values()):
            if isinstance(value, type) and vars(value).get("__module__") == name:
                value.__module__ = lasting


HOMES: dict[str, Home] = {}
"""By the name of the module that a bot's file became."""
_NONE = nullcontext()


def home_of(cls: type) -> AbstractContextManager[None]:
    return HOMES.get(cls.__module__, _NONE)
