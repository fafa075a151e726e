"""A tournament's entrants: bots by SPEC, and folders of students' files."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from evenhand.errors import InputError
from evenhand.loading.plugins import HERE, NoSuchClass, bot_in_file, load_bot
from evenhand.loading.registry import registry
from evenhand.loading.user_files import LOAD_SECONDS, imported_files
from evenhand.protocol.beacon import Running, showing
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.params import given

MAX_FILES = 500
LONGEST_SPEC = 500  # of as much as names a bot that crashes
FOLDER_TIME_LIMIT = 1.0


def referee_closely(bot: Bot) -> Bot:
    """Even if it is compiled, or says that it needs no referee."""
    if hasattr(type(bot), "_file"):
        vars(bot)["_evenhand_entrant"] = True
    return bot


@dataclass
class Entrants:
    crashers: Mapping[Path, str] = field(default_factory=dict)
    """The files that must not be loaded, with what they did when they were."""
    bots: list[Bot] = field(default_factory=list)
    absent: dict[str, str] = field(default_factory=dict)
    """Why each of a folder's files that fail to load is left out."""
    helpers: list[str] = field(default_factory=list)
    """The files that hold no bot, and that no bot is known to import."""

    def warnings(self) -> list[str]:
        found = [f"{name} did not play: {why}" for name, why in self.absent.items()]
        if self.helpers:
            found.append(f"No bot was found in {', '.join(self.helpers)}.")
        return found

    @contextmanager
    def loading(self, path: Path) -> Iterator[None]:
        if why := self.crashers.get(path.absolute()):
            raise InputError(why, "Correct the file.", path)
        with showing(Running(path.name, "", str(path.absolute()), 0, LOAD_SECONDS)):
            yield

    def add_folder(self, folder: Path, game: Game, time_limit: float) -> None:
        """Its Python files, and those one folder down. One that fails stops no other."""
        found = [
            path.relative_to(folder) for way in ("*.py", "*/*.py") for path in folder.glob(way)
        ]
        paths = sorted(
            (p for p in found if not any(part.startswith((".", "__")) for part in p.parts)),
            key=lambda p: p.parts,
        )
        if not 0 < len(paths) <= MAX_FILES:
            fix = f"Name a folder with 1 to {MAX_FILES} of them."
            raise InputError(f"holds {len(paths)} Python files", fix, folder)
        for path in paths:
            name = path.as_posix()
            try:
                with self.loading(folder / name):
                    bot = bot_in_file(name, {"time_limit": time_limit}, game, folder)
            except NoSuchClass:
                self.helpers.append(name)
            except InputError as error:
                self.absent[name] = ", ".join(filter(None, [error.place, error.cause])) + "."
            else:
                taken = any(str(other) == name for other in self.bots)
                bot._alias = f"{folder.name}/{name}" if taken else name  # type: ignore[attr-defined]
                self.bots.append(referee_closely(bot))
        used = {source for bot in self.bots for source in bot.sources()} | imported_files(self.bots)
        imported = {path.as_posix() for path in paths if (folder / path).resolve() in used}
        self.absent = {name: why for name, why in self.absent.items() if name not in imported}
        self.helpers = [name for name in self.helpers if name not in imported]


def _is_folder(spec: str, specs: Sequence[str], game: Game, folder: Path) -> bool:
    """A bot of that name comes first, unless it would have nobody to play."""
    named = {entry.cls.name for entry in registry().available("bot", game.name) if len(specs) > 1}
    # Unlike Path's, this test takes a SPEC that is too long to be a path.
    return spec not in named and os.path.isdir(folder / spec)  # noqa: PTH112


def runs_users_code(specs: Sequence[str], game: Game, folder: Path) -> bool:
    return any(".py" in spec or _is_folder(spec, specs, game, folder) for spec in specs)


def load_entrants(
    specs: Sequence[str],
    game: Game,
    folder: Path = HERE,
    time_limit: float | None = None,
    crashers: Mapping[Path, str] | None = None,
) -> Entrants:
    """`time_limit` is for every bot whose SPEC sets none."""
    entrants = Entrants(crashers or {})
    for spec in specs:
        if _is_folder(spec, specs, game, folder):
            limit = FOLDER_TIME_LIMIT if time_limit is None else time_limit
            entrants.add_folder(folder / spec, game, limit)
            continue
        with entrants.loading(folder / spec[:LONGEST_SPEC]):
            bot = load_bot(spec, game, folder)
        if time_limit is not None and "time_limit" not in given(bot):
            bot._alias = str(bot)  # type: ignore[attr-defined]
            bot.time_limit = bot._given["time_limit"] = time_limit
        entrants.bots.append(bot)
    if entrants.absent and len(entrants.bots) < 2:
        name, why = next(iter(entrants.absent.items()))
        raise InputError(f"fewer than two bots could be loaded. {name}: {why[:-1]}", "Correct it.")
    return entrants
