"""What a server has on offer. Clients choose from these lists, so they never name a file."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from evenhand.engine.bridge import table_for
from evenhand.engine.traces import digest, header
from evenhand.errors import InputError, located, unknown
from evenhand.files import read_versioned
from evenhand.loading.decks import load_decks, with_decks, with_pool
from evenhand.loading.plugins import load_bot, open_game
from evenhand.loading.registry import registry
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import DeckGame, Game, no_steps
from evenhand.protocol.params import declared, given, kind_of, settings
from evenhand.protocol.pool import Deck, listed_cards
from evenhand.protocol.records import class_of
from evenhand.protocol.summary import SUMMARY
from evenhand.web import views
from evenhand.web.opponents import described, gentle_bot
from evenhand.web.trace_file import names_file, plain_rules

MOST_CHOICES = 32  # a whole-number option with a wider range is left to the command line
KEPT_TABLES = 64


@dataclass(frozen=True, eq=False)
class Setup:
    """An offer with its options chosen: all that a game needs but its players."""

    offer: "Offer"
    options: dict[str, Any]
    game: Game
    table: Game
    """Uncompiled: a person's pace needs no machine code, and so nobody waits for any."""
    recipe: dict[str, Any]
    """From which another process sets up the same game."""
    key: str

    @property
    def title(self) -> str:
        changes = ", ".join(f"{name} {value}" for name, value in self.options.items())
        return self.offer.title + (f" ({changes})" if changes else "")

    def with_decks(self, names: Sequence[str | None]) -> "Setup":
        """One for each seat; None is the first on offer."""
        if not (decks := self.offer.decks):
            return self
        game = with_decks(self.game, [decks[name or next(iter(decks))] for name in names])
        recipe = self.recipe | {"header": header(game)}
        return replace(self, game=game, table=table_for(game, compiled=False), recipe=recipe)


@dataclass(eq=False)
class Offer:
    """A game with one design, and the bots and rules options that a client may choose."""

    game: Game
    title: str = "Sample"
    design_file: Path | None = None
    _setups: dict[str, Setup] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if error := no_steps(self.game):
            raise error
        self.options = dict(_options(self.game))
        self.bots: dict[str, dict[str, Any]] = {}
        game = self.game
        self.decks: dict[str, Deck] = {}
        if isinstance(game, DeckGame) and (pool := game.pool()).sizes[1] == 1:
            self.decks = {d.name: d for d in load_decks(pool.names[:MOST_CHOICES], game)}
        installed = [cls.name for cls in registry().ready_bots(game.name)]
        for spec in reversed([gentle_bot(game), game.default_bot, *game.ladder[::-1], *installed]):
            with suppress(InputError):  # it needs a parameter, so only --bot can offer it
                self.add_bot(spec, load_bot(spec, game))

    @property
    def source(self) -> dict[str, Any]:
        """Its files, which a trace does not hold."""
        cls: Any = class_of(self.game)
        return {
            "name": cls.name,
            "design_title": self.title,
            "game": str(getattr(cls, "_file", cls.name)),
            "design": self.design_file and str(self.design_file),
            "files": {k: str(v) for k, v in given(self.game).items() if v and names_file(cls, k)},
        }

    def add_bot(self, spec: str, bot: Bot) -> None:
        """At the head of the list."""
        self.bots.pop(spec, None)
        self.bots = {spec: described(spec, bot, self.game)} | self.bots

    def describe(self) -> dict[str, Any]:
        cls, now = class_of(self.game), settings(self.game)
        return {
            "game": self.game.name,
            "title": views.title(self.game.name),
            "about": views.about(cls),
            "design": self.title,
            "players": self.game.players,
            "bots": list(self.bots.values()),
            "options": [
                {"name": k, "help": declared(cls)[k].help, "value": now[k], "choices": choices}
                for k, choices in self.options.items()
            ],
            "decks": [
                {"name": name, "cards": listed_cards(with_pool(self.game).pool(), deck.copies)}
                for name, deck in self.decks.items()
            ],
        }

    def setup(self, options: Mapping[str, Any]) -> Setup:
        for name, value in options.items():
            if name not in self.options:
                raise unknown("option", name, self.options)
            if not any(value == c and type(value) is type(c) for c in self.options[name]):
                raise unknown(f"value of {name}", value, map(str, self.options[name]))
        changed = {k: v for k, v in sorted(options.items()) if v != settings(self.game)[k]}
        if (key := json.dumps(changed)) not in self._setups:
            if len(self._setups) >= KEPT_TABLES:
                self._setups.clear()
            self._setups[key] = self._build(changed)
        return self._setups[key]

    def _build(self, changed: dict[str, Any]) -> Setup:
        cls: Any = class_of(self.game)
        rules = given(self.game) | changed
        game = open_game(cls, self.design_file, rules) if changed else self.game
        stored = header(game)
        recipe = self.source | {"header": stored}
        return Setup(self, changed, game, table_for(game, compiled=False), recipe, digest(stored))


def _options(game: Game) -> Iterator[tuple[str, list[Any]]]:
    """The rules options that have a short list of values."""
    cls, now, own = class_of(game), settings(game), game.choices()
    for name, spec in declared(cls).items():
        kind, choices = kind_of(cls, name), []
        if name in own:
            choices = list(own[name])
        elif kind is bool:
            choices = [False, True]
        elif get_origin(kind) is Literal:
            choices = list(get_args(kind))
        elif kind is int and spec.low is not None and spec.high is not None:
            span = range(int(spec.low), int(spec.high) + 1)
            choices = list(span) if span.stop - span.start <= MOST_CHOICES else []
        if len(choices) > 1:
            yield name, choices if now[name] in choices else [now[name], *choices]


def _installed() -> dict[str, type[Game]]:
    return {entry.cls.name: entry.cls for entry in registry().entries["game"]}


def sample_offers(warnings: list[str]) -> Iterator[Offer]:
    """Every installed game that needs no naming; those with a design first."""
    games = {
        k: cls for k, cls in _installed().items() if not hasattr(cls, "_evenhand_only_by_name")
    }
    for name in sorted(games, key=lambda name: not games[name].design_type):
        try:
            yield Offer(open_game(name, None, {}))
        except InputError as error:
            warnings.append(f"{name} is left out: {error}")


def study_offers(folder: Path, only: Game | None, warnings: list[str]) -> Iterator[Offer]:
    """The best design of each balance study in a folder, or in the folders inside it."""
    games = {only.name: class_of(only)} if only else _installed()
    for path in sorted([*folder.glob("summary.json"), *folder.glob("*/summary.json")]):
        try:
            with located(path):
                study = read_versioned(path, *SUMMARY)
                if "best_file" in study and (cls := games.get(study["game"])):
                    yield _best_of(study, cls, path.parent)
        except InputError as error:
            warnings.append(f"A study is left out: {error}")
        except (AttributeError, KeyError, TypeError):
            warnings.append(f"A study is left out: {path} is damaged. Run the study again.")


def _best_of(study: dict[str, Any], cls: Any, folder: Path) -> Offer:
    point = study["shown_setting"].items()
    swept = {key.removeprefix("rules."): v for key, v in point if key.startswith("rules.")}
    rules = plain_rules(cls, study["rules"] | swept | study["best_rules"])
    best = folder / Path(study["best_file"]).name
    return Offer(open_game(cls, best, rules), f"Best of {folder.resolve().name}", best)
