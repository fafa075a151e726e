"""Finding plugins. One that is broken is named, with its cause, and stops no other."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import pluggy

from evenhand.errors import InputError, unknown
from evenhand.loading.provenance import is_built_in
from evenhand.loading.reads import READS
from evenhand.protocol import hookspecs
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game, check_class
from evenhand.protocol.objective import Objective
from evenhand.protocol.optimizer import Optimizer
from evenhand.protocol.study_kind import StudyKind

KINDS: dict[str, type] = {
    "game": Game,
    "bot": Bot,
    "objective": Objective,
    "optimizer": Optimizer,
    "study": StudyKind,
}


def plural(kind: str) -> str:
    return "studies" if kind == "study" else f"{kind}s"


@dataclass(frozen=True)
class Entry:
    cls: Any
    package: str

    @property
    def game(self) -> str | None:
        return getattr(self.cls, "game", None)


class Registry:
    def __init__(self) -> None:
        self.entries: dict[str, list[Entry]] = {kind: [] for kind in KINDS}
        self.broken: dict[str, str] = {}
        """The cause of each plugin's failure to load."""
        self._manager = pluggy.PluginManager("evenhand")
        self._manager.add_hookspecs(hookspecs)

    def discover(self) -> None:
        for point in sorted(entry_points(group="evenhand"), key=lambda point: point.value):
            package = point.dist.name if point.dist else point.module
            if not is_built_in(point):
                READS.expect_users_code()
            try:
                self.add(point.load(), package)
            except (Exception, SystemExit) as error:
                self.broken[f"{point.name} ({package})"] = f"{type(error).__name__}: {error}"

    def add(self, plugin: object, package: str) -> None:
        """Take in everything that a plugin offers, or nothing if any of it is wrong."""
        if self._manager.is_registered(plugin):
            return
        self._manager.register(plugin)
        try:
            self._manager.check_pending()
            offered = {kind: self._offered(plugin, kind) for kind in KINDS}
        except BaseException:
            self._manager.unregister(plugin)
            raise
        for kind, classes in offered.items():
            self.entries[kind] += [Entry(cls, package) for cls in classes]

    def _offered(self, plugin: object, kind: str) -> list[Any]:
        hook = getattr(self._manager.hook, f"evenhand_{plural(kind)}")
        own = [found for found in hook.get_hookimpls() if found.plugin is plugin]
        classes = [cls for found in own for cls in found.function()]
        for cls in classes:
            if not (isinstance(cls, type) and issubclass(cls, KINDS[kind])):
                base = KINDS[kind].__name__
                raise TypeError(f"{hook.name} must list subclasses of {base}, not {cls!r}")
            if issubclass(cls, Game):
                check_class(cls)
        return classes

    def problems(self) -> list[str]:
        """Plugins that failed to load, and names that are taken twice."""
        found = [
            f"the plugin {name} failed to load: {cause}" for name, cause in self.broken.items()
        ]
        for kind, entries in self.entries.items():
            for entry in entries:
                try:
                    self.find(kind, entry.cls.name, entry.game)
                except InputError as error:
                    found.append(str(error))
        return list(dict.fromkeys(found))

    def available(self, kind: str, game: str | None = None) -> list[Entry]:
        return [entry for entry in self.entries[kind] if entry.game in (None, game)]

    def ready_bots(self, game: str) -> list[type[Bot]]:
        """Those that are used without being named."""
        classes = (entry.cls for entry in self.available("bot", game))
        return [cls for cls in classes if not hasattr(cls, "_evenhand_only_by_name")]

    def find(self, kind: str, name: str, game: str | None = None, own: Iterable[str] = ()) -> Any:
        """`own` are the names in the game's file, which a message lists too."""
        found = [entry for entry in self.available(kind, game) if entry.cls.name == name]
        if kind == "study":  # a game's own replaces the general one
            found = [entry for entry in found if entry.game] or found
        # A built-in may be newer than a plugin that has its name.
        found = [e for e in found if not hasattr(e.cls, "_evenhand_gives_way")] or found
        if len(found) == 1:
            return found[0].cls
        if found:
            owners = " and ".join(f"{entry.package} ({entry.cls.__module__})" for entry in found)
            cause = (
                f"two {plural(kind)}{f' for {game}' if game else ''} are named '{name}': {owners}"
            )
            raise InputError(cause, "Rename one, or uninstall its package.")
        error = unknown(kind, name, {*own, *(e.cls.name for e in self.available(kind, game))})
        if others := [entry.game for entry in self.entries[kind] if entry.cls.name == name]:
            error.cause = f"the {kind} '{name}' is for {others[0]}, not for {game}"
        for plugin, cause in self.broken.items():
            error.fix += f" The plugin {plugin} failed to load: {cause}."
        raise error


@cache
def game_file_reader(suffix: str) -> Callable[[Path], type[Game]] | None:
    """For a type of file that describes a game. The layers above this one register them."""
    points = entry_points(group="evenhand.game_files", name=suffix) if suffix else ()
    return next((point.load() for point in points), None)


@cache
def registry() -> Registry:
    found = Registry()
    found.discover()
    return found
