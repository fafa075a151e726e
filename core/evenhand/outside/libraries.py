"""What the games `open_spiel` and `pettingzoo` share. Each stands for a library's many games."""

from collections.abc import Iterator, Mapping
from importlib import import_module, metadata
from pathlib import Path
from types import ModuleType
from typing import Self, cast

from pydantic import JsonValue

from evenhand.engine.stepping import Play
from evenhand.errors import InputError, about
from evenhand.protocol.game import Game
from evenhand.protocol.moves import MAX_MOVES
from evenhand.protocol.params import checked, declared
from evenhand.protocol.rules import State
from evenhand.protocol.streams import MAX_SEATS, stream

PROBES = 2
Members = dict[str, object]


def library(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        fix = f'In the folder of Evenhand, run `pip install ".[{extra}]"`.'
        raise InputError(f"the library {error.name or module} is not installed", fix) from None


def version_file(package: str) -> Path:
    """It keys the cache by the library's version."""
    return next(Path(f.locate()) for f in metadata.files(package) or () if f.name == "METADATA")


def refusal(name: str, reason: str, fix: str = "Choose another game.") -> InputError:
    return InputError(f"{name} cannot be played: {reason}", fix)


def check_size(name: str, players: int, moves: int) -> None:
    if players > MAX_SEATS:
        raise refusal(name, f"it has {players} players, and the limit is {MAX_SEATS}")
    if moves > MAX_MOVES:
        raise refusal(name, f"it offers {moves:,} moves at once, and the limit is {MAX_MOVES:,}")


def usual_length(game: Game) -> int:
    """From a few random games, which also show whether it can be played at all."""
    actions, rng = 0, stream("probes")
    for number in range(PROBES):
        play = Play(game, 1, number)
        while moves := play.moves:
            play.advance(rng.choice(moves))
        actions += len(play.actions)
    return max(1, actions // PROBES)


class LibraryState(Mapping[str, JsonValue]):
    """It reads as its `data`, which is what the learner and traces see of it."""

    def data(self) -> dict[str, JsonValue]:
        raise NotImplementedError

    def items(self) -> Iterator[tuple[str, JsonValue]]:  # type: ignore[override]
        return iter(self.data().items())

    def __getitem__(self, key: str) -> JsonValue:
        return self.data()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.data())

    def __len__(self) -> int:
        return len(self.data())


class LibraryGame(Game[State]):
    """Seats and secrets belong to a class, so each of the library's games gets one of its own."""

    _evenhand_only_by_name = _evenhand_gives_way = _evenhand_foreign = True
    _chosen, _title = False, ""
    streams = ("luck",)

    @classmethod
    def _class_for(cls, options: Mapping[str, object]) -> type:
        raise NotImplementedError

    def __new__(cls, /, **settings: object) -> Self:
        if cls._chosen and not settings:  # as for a copy
            return super().__new__(cls)
        options = {}
        for name, setting in declared(cls).items():
            with about(name):
                options[name] = checked(cls, name, settings.get(name, setting.default))
        with about("name"):
            game = super().__new__(cast(type[Self], cls._class_for(options)))
        if not isinstance(game, cls):  # Python then leaves it unmade
            type(game).__init__(game, **settings)
        return game
