"""From names, SPECs and files to games, bots, objectives and optimisers that are ready to use."""

import inspect
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from evenhand.errors import InputError, about, located
from evenhand.files import read_bytes, read_versioned
from evenhand.loading.reads import READS
from evenhand.loading.registry import KINDS, game_file_reader, registry
from evenhand.loading.slips import made_design
from evenhand.loading.user_files import LOAD_SECONDS, TOO_SLOW, classes_in
from evenhand.protocol.bot import Bot, in_engine, prepared
from evenhand.protocol.clock import TimeUp, timed
from evenhand.protocol.design import Design
from evenhand.protocol.game import Game, check_class, no_steps, no_trials, seated
from evenhand.protocol.homes import home_of
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import configured, declared, given, kind_of
from evenhand.protocol.records import class_of
from evenhand.protocol.remembering import RememberingBot
from evenhand.protocol.search_bot import SearchBot
from evenhand.protocol.seeding import borrowed_globals
from evenhand.protocol.specs import parse_spec
from evenhand.sheets.options import reading, split
from evenhand.sheets.options_file import read_options
from evenhand.sheets.rules_file import read_rules, rules_path
from evenhand.sheets.side_sheets import RULES, rules_in

HERE = Path()
SAVED_BOT = ("saved bot", 1)
KNOWLEDGE = "knowledge"
"""The key of a saved bot that has more than parameters. Such a bot reads the file itself."""


class NoSuchClass(InputError):
    """A Python file loads, but holds nothing of the kind that is wanted."""


def find_class(kind: str, name: str, game: Game | None = None, folder: Path = HERE) -> Any:
    """By registered name, by the path of a Python file, or from the game's own file."""
    if kind == "game" and (reader := game_file_reader(Path(name).suffix.lower())):
        return reader(folder / name)
    if name.endswith(".py"):
        path = (folder / name).resolve()
        defined = classes_in(path, folder if kind == "bot" else None)
        classes = [cls for cls in defined if issubclass(cls, KINDS[kind])]
        leaves: list[Any] = [
            c for c in classes if not any(o is not c and issubclass(o, c) for o in classes)
        ]
        if len(leaves) != 1:
            fix = f"Define exactly one subclass of evenhand.{KINDS[kind].__name__} in it."
            error = InputError if leaves else NoSuchClass
            raise error(f"holds {len(leaves)} {kind}s", fix, folder / name)
        if game and getattr(leaves[0], "game", None) not in (None, game.name):
            cause = f"the {kind} is for {leaves[0].game}, not for {game.name}"
            raise InputError(cause, f"Choose another {kind}.", folder / name)
        leaves[0]._file = path
        return leaves[0]
    own: dict[str, type] = {}
    if game and all(entry.cls is not class_of(game) for entry in registry().entries["game"]):
        for value in vars(sys.modules[class_of(game).__module__]).values():
            if isinstance(value, type) and issubclass(value, KINDS[kind]):
                own.setdefault(vars(value)["name"], value)
    written = [k for k, cls in own.items() if game and cls.__module__ == class_of(game).__module__]
    return own.get(name) or registry().find(kind, name, game.name if game else None, written)


def build(cls: Any, settings: Mapping[str, Any], game: Game | None, folder: Path) -> Any:
    """An instance whose bot parameters are bots, and whose paths start from `folder`."""
    values = dict(settings)
    for name, setting in declared(cls).items():
        if kind_of(cls, name) is Bot and game:
            with about(name):
                spec = values.get(name, setting.default) or game.default_bot
                values[name] = load_bot(spec, game, folder)
        elif Path in (kind_of(cls, name), *get_args(kind_of(cls, name))):
            # A default is a file beside the class's own.
            start = folder if name in values else Path(inspect.getfile(cls)).parent
            if (value := values.get(name, setting.default)) is not None:
                values[name] = start / str(value)
                if not values[name].is_file():
                    raise InputError("the file does not exist", f"Correct {name}.", values[name])
    return _made_bot(cls, values, game) if issubclass(cls, Bot) else configured(cls, values)


def why_cannot_play(bot: type[Bot], game: Game) -> InputError | None:
    if in_engine(bot):
        return None
    return no_trials(game) if issubclass(bot, SearchBot) and not bot.peeks else no_steps(game)


def _made_bot(cls: type[Bot], values: dict[str, object], game: Game | None) -> Bot:
    if game and (error := why_cannot_play(cls, game)):
        raise error
    if cls.hosts:
        READS.expect_users_code()
    with home_of(cls), borrowed_globals(0):
        bot = configured(cls, values)
        if isinstance(bot, RememberingBot):
            _ = bot.remembered  # so that a bad file is refused now, not in the middle of play
        try:
            timed(LOAD_SECONDS, prepared, (bot, game))
        except TimeUp:
            raise InputError(
                TOO_SLOW, "Look for an endless loop.", getattr(bot, "file", None)
            ) from None
    return bot


def bot_in_file(name: str, values: Mapping[str, Any], game: Game, folder: Path = HERE) -> Bot:
    """The bot that a Python file defines, or an installed one that runs such files."""
    source = read_bytes(folder / name).decode(errors="replace")
    for entry in registry().available("bot", game.name):
        if entry.cls.runs(source):
            return build(entry.cls, {**values, "file": name}, game, folder)
    cls = find_class("bot", name, game, folder)
    if cls.choose is Bot.choose and cls.__init__ is Bot.__init__:  # or that may supply one
        raise InputError(
            f"{cls.__name__} has no choose()", "Add it, or correct its name.", folder / name
        )
    try:
        return timed(LOAD_SECONDS, build, (cls, values, game, folder))
    except InputError:
        raise
    except (Exception, SystemExit, TimeUp) as error:
        cause = f"cannot be made: {type(error).__name__}: {error}"
        raise InputError(cause, "Correct its __init__.", folder / name) from None


def load_bot(spec: str | Bot, game: Game, folder: Path = HERE) -> Bot:
    """The bot that a SPEC names, for a loaded game. Files are looked for in `folder`."""
    if isinstance(spec, Bot):
        return spec
    if not isinstance(spec, str):
        raise InputError(f"'{spec}' is not a bot", "Write NAME or NAME:key=value, with no space.")
    name, values = parse_spec(spec)
    if name.lower().endswith(".json"):
        folder, path = (folder / name).parent, folder / name
        saved = read_versioned(path, *SAVED_BOT)
        if not (isinstance(saved.get("bot"), str) and isinstance(saved.get("parameters"), dict)):
            raise InputError("lacks the bot or its parameters", "Save it again.", path)
        with located(path):
            cls = find_class("bot", saved["bot"], game, folder)
            own = {"file": path.name} if KNOWLEDGE in saved else {}
            bot = build(cls, saved["parameters"] | own | values, game, folder)
        bot._files, bot._alias = [path], spec
        return bot
    if name.endswith(".py"):
        bot = bot_in_file(name, values, game, folder)
    else:
        bot = build(find_class("bot", name, game, folder), values, game, folder)
    if name != bot.name or any(isinstance(value, Path) for value in given(bot).values()):
        bot._alias = spec.strip()  # files go by the names that the user gave them
    return bot


def load_lineup(specs: Sequence[str | Bot], game: Game, folder: Path = HERE) -> list[Bot]:
    """One bot per seat, or one for all seats."""
    bots = [load_bot(spec, game, folder) for spec in specs]
    if len(bots) not in (1, game.players):
        fix = "Name one per seat or one for all, or change the rules option players."
        raise InputError(f"{len(bots)} bots were named for {game.players} seats", fix)
    return bots


def load_objective(
    spec: str | Objective, game: Game, folder: Path = HERE, more: Mapping[str, Any] | None = None
) -> Objective:
    if isinstance(spec, Objective):
        return build(type(spec), given(spec), game, folder)
    name, values = parse_spec(spec)
    return build(
        find_class("objective", name, game, folder), {**values, **(more or {})}, game, folder
    )


def unprepared(game: str | type[Game], rules: Mapping[str, Any], folder: Path = HERE) -> Game:
    with about("game"):
        cls = find_class("game", game, folder=folder) if isinstance(game, str) else game
        check_class(cls)
    with about("rules"):
        return build(cls, split(rules)[1], None, folder)


def load_game(
    game: str | type[Game], /, design: str | Path | Design | None = None, **rules: Any
) -> Game:
    """A game by name, file or class, with a design (by default its sample) and rules options."""
    return open_game(game, design, rules)


def _rules_inside(path: Path, game: type[Game], folder: Path) -> dict[str, str]:
    """Those of a workbook's sheet of rules, if the game's design has one."""
    found, faults = {}, list[InputError]()
    for name, value, place in rules_in(path) if RULES in _side_sheets(game) else ():
        with InputError.noted(faults), located(path, place):
            build(game, {name: value}, None, folder)
            found[name] = value
    if faults:
        raise InputError.together(faults)
    return found


def _side_sheets(game: type[Game]) -> tuple[str, ...]:
    return getattr(game.design_type, "_evenhand_side_sheets", ())


def open_game(
    game: str | type[Game],
    design: str | Path | Design | None,
    rules: Mapping[str, Any],
    folder: Path = HERE,
) -> Game:
    beside = read_rules(folder / design) if isinstance(design, str | Path) else {}
    rules = {**beside, **rules}
    try:
        table = unprepared(game, rules, folder)
    except InputError as error:
        at_fault = [("rules", str(name)) for name, value in beside.items() if rules[name] == value]
        if isinstance(design, str | Path) and tuple(map(str, error.keys[:2])) in at_fault:
            error.file, error.keys = rules_path(folder / design), ()
        raise
    if isinstance(design, Design):
        return seated(table, design)
    if design is None:
        kind = table.design_type
        return seated(table, made_design(kind, "sample", kind.sample(table)) if kind else None)
    path = folder / design
    if inside := _rules_inside(path, type(table), folder):
        table = unprepared(type(table), inside | dict(rules), folder)
    with located(path), reading(split(rules)[0]):
        if kind := table.design_type:
            return seated(table, made_design(kind, "read", kind.read(path, table)))
        return seated(unprepared(type(table), read_options(path) | dict(rules), folder), None)


def variant(game: Game, design: Design | None, rules: Mapping[str, Any]) -> Game:
    """The same game with another design, and some rules options changed."""
    return seated(configured(class_of(game), given(game) | dict(rules)), design)
