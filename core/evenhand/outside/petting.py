"""The game `pettingzoo`: an environment of PettingZoo's, or the user's own, that takes turns."""

import copy
import pkgutil
import re
import runpy
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from pydantic import JsonValue

from evenhand.engine.observing import as_data
from evenhand.errors import InputError, unknown
from evenhand.outside.libraries import (
    LibraryGame,
    LibraryState,
    Members,
    check_size,
    library,
    refusal,
    usual_length,
    version_file,
)
from evenhand.pipeline.sources import file_digest
from evenhand.protocol.game import Game
from evenhand.protocol.hookspecs import hookimpl
from evenhand.protocol.keeping import Opaque
from evenhand.protocol.outcomes import ForScore, Teams
from evenhand.protocol.params import param
from evenhand.protocol.rules import OVER
from evenhand.protocol.specs import parse_settings
from evenhand.sheets.yaml_file import plain

if TYPE_CHECKING:
    from pettingzoo import AECEnv
else:
    AECEnv = object  # a game's annotations are read as it loads

FAMILIES = ("classic", "sisl", "butterfly", "atari")
OPEN_GAMES = ("chess", "connect_four", "go", "tictactoe")
SEEDS = 2**31
_MAY_HIDE = (
    "may hide things, so a bot that tries moves might see them",
    "If nothing is hidden and there is no chance after the start, set the rules option `open`.",
)
Maker = Callable[[], AECEnv]


def _is_done(env: AECEnv, agent: str) -> bool:
    return env.terminations[agent] or env.truncations[agent]


def _seen(env: AECEnv, agent: str) -> object:
    seen = env.observe(agent)
    return seen.get("observation", seen) if isinstance(seen, dict) else seen


def _is_over(env: AECEnv) -> bool:
    return all(_is_done(env, agent) for agent in env.agents)


class _Table(Opaque):
    """An environment, with the moves that have been made at it and each seat's rewards."""

    def __init__(self, make: Maker, seed: int) -> None:
        self.make, self.seed = make, seed
        self.env: AECEnv | None = None
        self.actions: tuple[int, ...] = ()
        self.totals: dict[str, float] = {}

    def after(self, actions: tuple[int, ...]) -> AECEnv:
        if self.env is None or actions[: len(self.actions)] != self.actions:
            self.env, self.actions = self.make(), ()
            self.env.reset(seed=self.seed)
            self.totals = dict.fromkeys(self.env.possible_agents, 0.0)
        env = self.env
        for action in actions[len(self.actions) :]:
            env.step(action)
            self.totals = {k: v + float(env.rewards.get(k, 0)) for k, v in self.totals.items()}
            while not _is_over(env) and _is_done(env, env.agent_selection):
                env.step(None)
        self.actions = actions
        return env


class ZooState(LibraryState):
    """An environment cannot be cloned, so a copy plays the same moves again when it is needed."""

    table: _Table
    actions: tuple[int, ...] = ()

    def __deepcopy__(self, memo: object) -> "ZooState":
        twin = copy.copy(self)
        twin.table = _Table(self.table.make, self.table.seed)
        return twin

    @property
    def env(self) -> AECEnv:
        return self.table.after(self.actions)

    def data(self) -> dict[str, JsonValue]:
        return {"board": as_data(np.array(_seen(self.env, self.env.possible_agents[0])).ravel())}


class OpenState(ZooState):
    """With nothing hidden it is copied for every playout, which must not replay the game."""

    def __deepcopy__(self, memo: object) -> "ZooState":
        env, twin = self.env, copy.copy(self)
        spaces = (env.observation_space, env.action_space)
        shared = {id(s): s for space in spaces for s in map(space, env.possible_agents)}
        twin.table = copy.copy(self.table)
        # Its own way of being copied would start it afresh.
        twin.table.env = object.__new__(type(env))
        vars(twin.table.env).update(copy.deepcopy(vars(env), shared))
        return twin


class PettingZoo(LibraryGame[ZooState]):
    """An environment of PettingZoo's, by its `name`; or your own, by its `file`."""

    name = "pettingzoo"
    _evenhand_name_option = param("tictactoe", help="as in connect_four or go(board_size=9)")
    file: Path | None = param(None, help="a Python file with a function env()")
    open: bool = param(False, help="nothing is hidden, so bots may try moves", tunable=False)
    best_score: float = param(0.0, 0, help="if the players play together for a score")

    _make: ClassVar[Maker]
    state: ClassVar[type[ZooState]] = OpenState
    effort = 20.0

    @classmethod
    def _class_for(cls, options: Mapping[str, Any]) -> type:
        file = options["file"] and Path(options["file"]).resolve()
        return _class_for(options["name"], file, file and file_digest(file), options["open"])

    def prepare(self) -> None:
        if self.best_score:
            self.teams, self.scoring = Teams(range(self.players)), ForScore(0, self.best_score)

    def setup(self, state: ZooState, chance: Any) -> None:
        state.table, state.actions = _Table(type(self)._make, chance.luck.below(SEEDS)), ()

    def turn(self, state: ZooState) -> int:
        env = state.env
        return OVER if _is_over(env) else env.possible_agents.index(env.agent_selection)

    def legal(self, state: ZooState, moves: list[int]) -> None:
        env = state.env
        seen, space = env.observe(agent := env.agent_selection), env.action_space(agent)
        holder = seen if isinstance(seen, dict) and "action_mask" in seen else env.infos[agent]
        moves += (np.flatnonzero(holder.get("action_mask", [1] * space.n)) + space.start).tolist()
        check_size(self._title, 0, len(moves))

    def apply(self, state: ZooState, action: int, chance: Any) -> None:
        state.actions += (int(action),)

    def score(self, state: ZooState, seat: int) -> float:
        agent = state.env.possible_agents[seat]
        return state.table.totals[agent]

    def kind_of(self, state: ZooState, action: int) -> int:
        return -1

    def show(self, state: ZooState) -> str:
        """The first seat's view: a board as the number of the plane that is set in each square."""
        seen = np.asarray(_seen(state.env, state.env.possible_agents[0]))
        if seen.ndim == 3:
            seen = np.where(seen.any(axis=2), seen.argmax(axis=2) + 1, 0)
        return np.array2string(seen, max_line_width=100)


class _Hidden(PettingZoo):
    _evenhand_no_trials = _MAY_HIDE
    state = ZooState

    def observe(self, state: ZooState, seat: int) -> JsonValue:
        return as_data(_seen(state.env, state.env.possible_agents[seat]))

    def _evenhand_secret(self, state: ZooState, action: int, seat: int) -> bool:
        return True


def _modules() -> dict[str, str]:
    """By name, both with and without its version."""
    folder, found = Path(library("pettingzoo", "pettingzoo").__path__[0]), dict[str, str]()
    for family in FAMILIES:
        for module in pkgutil.iter_modules([str(folder / family)]):
            if versioned := re.fullmatch(r"(\w+)_v\d+", module.name):
                found |= dict.fromkeys(versioned.group(0, 1), f"pettingzoo.{family}.{module.name}")
    return found


def _maker(name: str, file: Path | None) -> Maker:
    short, _, options = name.removesuffix(")").partition("(")
    given = parse_settings([each.strip() for each in options.split(",") if each], "name")
    if file:
        if not callable(make := runpy.run_path(str(file)).get("env")):
            raise InputError("has no function env()", "Have one give an AECEnv.", file)
    elif short in (modules := _modules()):
        with warnings.catch_warnings(action="ignore"):  # of a newer way to name them
            try:
                make = library(modules[short], "pettingzoo").env
            except InputError as error:
                fix = f'Run `pip install "pettingzoo[{modules[short].split(".")[1]}]"`.'
                raise refusal(name, error.cause, fix) from None
    else:
        raise unknown("game of PettingZoo's", short, modules)
    return partial(make, **{key: plain(value) for key, value in given.items()})


def _unwrapped(make: Maker) -> AECEnv:
    return make().unwrapped


@cache
def _class_for(name: str, file: Path | None, digest: str | None, is_open: bool) -> type[PettingZoo]:
    make, title = _maker(name, file), file.name if file else name
    try:
        env = make()
    except (TypeError, ValueError, AssertionError) as error:
        raise refusal(title, str(error), "Write it as name(key=value,key=value).") from None
    if not hasattr(env, "agent_iter"):
        raise refusal(title, "it does not take turns", "Wrap it in parallel_to_aec().")
    if not all(hasattr(env.action_space(agent), "start") for agent in env.possible_agents):
        raise refusal(title, "its moves are not a list to choose one from")
    check_size(title, len(env.possible_agents), 0)
    members: Members = {
        "name": PettingZoo.name,
        "__doc__": f"PettingZoo's {title}.",
        "__module__": __name__,
        "_chosen": True,
        "_title": title,
        "_make": make,
        "_files": [version_file("pettingzoo")],
        "players": len(env.possible_agents),
    }
    is_open |= not file and re.sub(r"(_v\d+)?(\(.*)?$", "", name) in OPEN_GAMES
    if is_open or not file:  # the library's wrappers only guard against misuse, and are slow
        members["_make"] = partial(_unwrapped, make)
    cls: type[PettingZoo] = type(
        PettingZoo.__name__, (PettingZoo if is_open else _Hidden,), members
    )
    cls.usual_length = usual_length(cls())
    return cls


@hookimpl
def evenhand_games() -> Sequence[type[Game]]:
    return [PettingZoo]
