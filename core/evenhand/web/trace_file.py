"""Reading a trace, and setting up its game again. Nothing in a trace can name a file to load."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from evenhand.engine.traces import TRACE, Departure, Trace, digest, header, winners_in
from evenhand.errors import InputError
from evenhand.files import read_versioned
from evenhand.loading.decks import with_stored_decks
from evenhand.loading.plugins import find_class, open_game, unprepared
from evenhand.loading.registry import registry
from evenhand.protocol.game import Game
from evenhand.protocol.params import declared, kind_of
from evenhand.protocol.streams import MAX_SEATS

_FIX = "Record the game again."


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class _Moment(_Strict):
    chance: dict[str, list[int]]
    scores: list[float]
    shown: str


class _Step(_Moment):
    seat: int = Field(ge=0)
    action: int
    said: str
    outcome: str = ""
    when: dict[str, int | str] = {}


class _Seat(_Strict):
    kind: Literal["person", "bot", "house"]
    stand_in_moves: int


class _Deck(_Strict):
    name: str
    cards: dict[str, NonNegativeInt]


class _Trace(_Strict):
    game: str
    rules: dict[str, Any]
    design: dict[str, Any] | None
    design_digest: str
    bots: list[str] = Field(min_length=1, max_length=MAX_SEATS)
    start: _Moment
    steps: list[_Step]
    scores: list[float]
    winner: int | None = Field(ge=0)
    winners: list[NonNegativeInt] = []
    points: list[float] = []
    finished: bool
    metrics: dict[str, Any] = {}
    table: str = ""
    seats: list[_Seat] = []
    forfeits: list[NonNegativeInt] = []
    credited: list[NonNegativeInt] = []
    decks: list[_Deck] = []


def read_trace(path: Path) -> Trace:
    trace = read_versioned(path, *TRACE)
    try:
        _Trace.model_validate(trace)
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(key + 1 if isinstance(key, int) else key) for key in first["loc"])
        cause = f"the trace is damaged ({first['msg'].lower()})"
        raise InputError(cause, _FIX, path, place) from None
    if digest(trace["design"]) != trace["design_digest"]:
        raise InputError("the trace's design was edited or damaged", _FIX, path)
    players, moments = len(trace["bots"]), [trace["start"], *trace["steps"]]
    seats = [trace["winner"] or 0, *winners_in(trace), *(step["seat"] for step in trace["steps"])]
    seats += [*trace.get("forfeits", ()), *trace.get("credited", ())]
    if max(seats) >= players or any(len(m["scores"]) != players for m in (*moments, trace)):
        raise InputError(f"the trace is damaged (it does not fit {players} seats)", _FIX, path)
    if moments[-1]["scores"] != trace["scores"]:
        raise InputError("the trace is cut short: its steps do not reach its result", _FIX, path)
    return trace


def names_file(cls: type, setting: str) -> bool:
    kind = kind_of(cls, setting)
    return Path in (kind, *get_args(kind))


def plain_rules(cls: type, rules: Mapping[str, Any]) -> dict[str, Any]:
    """Stored rules options, without those that name a file or that are at their default."""
    known = declared(cls)
    for name in rules.keys() - known.keys():
        raise Departure(f"the rules option {name} does not exist")
    return {k: v for k, v in rules.items() if not names_file(cls, k) and v != known[k].default}


def game_of(
    stored: Mapping[str, Any],
    game: str | None = None,
    design: Path | None = None,
    rules: Mapping[str, Any] | None = None,
) -> Game:
    """The game of a trace's header. Only the caller's arguments can name files."""
    if game is None and stored["game"] not in {e.cls.name for e in registry().entries["game"]}:
        fix = "Install its plugin, or name its file with --game."
        raise InputError(f"the game '{stored['game']}' is not installed", fix)
    cls = find_class("game", game) if game else registry().find("game", stored["game"])
    if cls.name != stored["game"]:
        raise InputError(f"the trace is of {stored['game']}, not of {cls.name}", "Correct --game.")
    options = plain_rules(cls, stored["rules"]) | dict(rules or {})
    try:
        table = unprepared(cls, options)
        try:
            restored = cls.design_type and cls.design_type.restore(stored["design"], table)
        except NotImplementedError:
            restored = None
        opened = open_game(cls, cls.design_type and (restored or design), options)
    except InputError as error:
        if error.file:
            raise
        raise Departure(error.cause) from None
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
        raise Departure("its design does not fit the game") from None
    if header(opened)["design_digest"] != stored["design_digest"]:
        if restored:
            raise Departure("its design does not fit the game")
        cause = f"the trace has another design, and {cls.name} cannot restore one from a trace"
        raise InputError(cause, "Name the design's file with --design.")
    try:
        return with_stored_decks(opened, stored["decks"]) if stored.get("decks") else opened
    except InputError as error:
        raise Departure(f"its decks do not fit the game ({error.cause})") from None
