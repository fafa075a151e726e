"""From game.yaml to a game's class, and those of the engine's bots."""

import keyword
import re
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Literal

from evenhand.errors import InputError, about
from evenhand.loading.registry import registry
from evenhand.outside import drivers, pace
from evenhand.outside.design import EngineDesign
from evenhand.outside.engine import Engine
from evenhand.outside.flights import side_by_side
from evenhand.outside.game import (
    EngineBot,
    EngineGame,
    Gifting,
    MoveNumbers,
    Pooled,
    Redealt,
    SteppedGame,
    Viewed,
)
from evenhand.outside.manifest import Manifest, Option, design_file, read_manifest
from evenhand.outside.positions import Steps
from evenhand.outside.whole_games import WholeGames
from evenhand.pipeline.sources import file_digest
from evenhand.protocol.game import Game
from evenhand.protocol.outcomes import ForScore, Teams
from evenhand.protocol.params import checked, param
from evenhand.protocol.wording import Noun
from evenhand.sheets.yaml_file import YamlFile

LONE_BOT = "engine"
_TAKEN = {*dir(Pooled), *dir(Redealt), "teams", "scoring", "part_noun", "edits", "read"}
_NO_STEPS = (
    "plays only whole games, with its own bots",
    "For other bots, replays and play, have the engine answer steps, and add `steps` to `offers`.",
)
_NO_TRIALS = (
    "hides things that it cannot redeal, so a bot that tries moves would see them",
    "Have the engine answer `redeal`, and add `redeals` to `offers`.",
)
Members = dict[str, object]


def _name(manifest: Manifest, path: Path) -> str:
    """An installed game's bots and studies go by its name, and must not be taken for this one's."""
    name = manifest.name or "_".join(re.findall(r"[^\W_]+", path.parent.name.lower())) or "game"
    taken = any(entry.cls.name == name for entry in registry().entries["game"])
    return f"own_{name}" if taken else name


def _kind(option: Option) -> object:
    if option.choices == "rows":
        return str
    if option.choices:
        return Literal[tuple(option.choices)]
    if option.default is None:
        raise InputError("it has no default", "Give one, as in `{default: 3, low: 0, high: 9}`.")
    fractions = any(end and end % 1 for end in (option.low, option.high))
    return float if fractions and type(option.default) is int else type(option.default)


def _options(manifest: Manifest) -> Members:
    members: Members = {}
    kinds = members["__annotations__"] = dict[str, object]()
    for name, option in manifest.rules.items():
        with about("rules", name):
            plain = name.isidentifier() and not keyword.iskeyword(name) and name[0] != "_"
            if not plain or (name in _TAKEN and name != "players"):
                fix = "Use another word, of letters, digits and _."
                raise InputError(f"'{name}' cannot be the name of a rules option", fix)
            kinds[name], default = _kind(option), option.default
            if default is None and option.choices:
                default = "" if option.choices == "rows" else option.choices[0]
            members[name] = param(default, option.low, option.high, option.help)
    return members


def _bases(manifest: Manifest) -> tuple[type, ...]:
    levels = {"redeals": Redealt, "views": Viewed, "steps": SteppedGame, "games": EngineGame}
    level = next(cls for offer, cls in levels.items() if offer in manifest.offers)
    more = [(Gifting, "gifts" in manifest.offers), (Pooled, manifest.pool is not None)]
    return (*(cls for cls, wanted in more if wanted), level)


def _shape(manifest: Manifest, bots: Sequence[str]) -> Members:
    members: Members = {
        "players": manifest.players,
        "max_actions": manifest.max_actions,
        "metrics": tuple(manifest.metrics),
        "actions": tuple(manifest.actions) if "steps" in manifest.offers else (),
        "teams": manifest.teams and Teams(*manifest.teams),
        "scoring": manifest.scoring and ForScore(*manifest.scoring),
        "part_noun": manifest.noun and Noun(*manifest.noun),
    }
    if bots:
        members |= {"default_bot": bots[0], "ladder": tuple(bots[::-1])}
    if manifest.objectives:
        members["default_objectives"] = manifest.objectives
    if "steps" not in manifest.offers:
        members["_evenhand_no_steps"] = _NO_STEPS
    elif "views" in manifest.offers and "redeals" not in manifest.offers:
        members["_evenhand_no_trials"] = _NO_TRIALS
    return members


def _together(game: EngineGame, jobs: Sequence[Callable[[], object]]) -> None:
    """A program that works by files is then started once for them all."""
    side_by_side(jobs, game._whole_games.send)


def _wiring(manifest: Manifest, path: Path) -> Members:
    engine, design = Engine(manifest, path), design_file(manifest, path.parent)
    members: Members = {
        "_manifest": manifest,
        "_engine": engine,
        "_whole_games": WholeGames(engine),
        "_steps": Steps(engine),
        "_numbers": MoveNumbers(),
        "_file": path,
        "_files": [path, *engine.files, *filter(None, [design])],
        "_change": manifest.change,
        "_sample": design,
        "design_type": design and EngineDesign,
        "_evenhand_driver": drivers.driver_for,
        "_evenhand_seconds": pace.seconds_per_game,
    }
    return members | ({"_evenhand_together": _together} if manifest.by_files else {})


@cache
def _loaded(path: Path, digest: str) -> type[Game]:
    file = YamlFile(path)
    with file.blame():
        manifest = read_manifest(file)
        name, bots = (
            _name(manifest, path),
            manifest.bots or [LONE_BOT] * ("games" in manifest.offers),
        )
        # A game's own bots are looked for in its module.
        module = ModuleType(f"evenhand.outside.loaded_{len(sys.modules)}")
        sys.modules[module.__name__] = module
        own = {"__module__": module.__name__}
        for number, bot in enumerate(bots):
            about_it = {"__doc__": "The engine's own.", "name": bot, "game": name}
            setattr(module, f"bot_{number}", type("EngineBot", (EngineBot,), own | about_it))
        members = {"name": name, "__doc__": manifest.about, **_shape(manifest, bots)}
        members |= _options(manifest) | _wiring(manifest, path)
        cls = type("EngineGame", _bases(manifest), own | members)
        for option in manifest.rules:
            with about("rules", option):
                checked(cls, option, getattr(cls, option).default)
    return cls


def game_in(path: Path) -> type[Game]:
    return _loaded(path.resolve(), file_digest(path) if path.is_file() else "")
