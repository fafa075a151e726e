"""The `Game` that stands for an engine. A class is put together from what the engine offers."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NoReturn

import yaml
from pydantic import JsonValue

from evenhand.errors import InputError, about, located, unknown
from evenhand.outside.design import EngineDesign
from evenhand.outside.engine import Engine, Request
from evenhand.outside.manifest import Manifest, Range
from evenhand.outside.positions import Moment, Position, Steps
from evenhand.outside.results import Ending, checked_ending
from evenhand.outside.whole_games import WholeGames
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import DeckGame, Game, no_steps
from evenhand.protocol.params import settings
from evenhand.protocol.pool import Pool
from evenhand.protocol.records import Array
from evenhand.protocol.rules import OVER
from evenhand.protocol.streams import Stream, derive

SEEDS = 2**31  # they fit every language's int
Move = str | int


class EngineGame(Game[Position]):
    """As it stands, one that plays only whole games."""

    _manifest: ClassVar[Manifest]
    _engine: ClassVar[Engine]
    _whole_games: ClassVar[WholeGames]
    _file: ClassVar[Path]
    _change: Mapping[str, Range]
    _sample: Path

    _evenhand_foreign = True
    state = Position
    streams = ("luck",)
    effort = 8.0  # a move that is tried by itself waits for a pipe

    def prepare(self) -> None:
        rules = settings(self)
        for name, names in self.choices().items():
            if (value := rules[name] or names[0]) not in names:
                with about("rules", name):
                    raise unknown(name, value, names)
            rules[name] = value
        data = self.design.data if self.design else None
        self._setup: Request = {"players": self.players, "rules": rules, "design": data}
        if "gifts" in self._manifest.offers and self.design:
            self.parts = tuple(self.design.rows)

    def __deepcopy__(self, memo: object) -> "EngineGame":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))  # nothing in it is ever changed in place
        return twin

    def choices(self) -> dict[str, Sequence[Any]]:
        rows = list(self.design.rows) if self.design else []
        options = self._manifest.rules.items()
        return {name: rows for name, option in options if option.choices == "rows" and rows}

    def _refuse(self) -> NoReturn:
        raise no_steps(self) or NotImplementedError

    def setup(self, state: Position, chance: Any) -> None:
        self._refuse()

    def turn(self, state: Position) -> int:
        self._refuse()

    def legal(self, state: Position, moves: list[int]) -> None:
        self._refuse()

    def apply(self, state: Position, action: int, chance: Any) -> None:
        self._refuse()

    def score(self, state: Position, seat: int) -> float:
        self._refuse()


class MoveNumbers(dict[Move, int]):
    """An engine may name its moves. A name's number is the same in every process."""

    def __init__(self) -> None:
        super().__init__()
        self.moves: dict[int, Move] = {}

    def __missing__(self, move: Move) -> int:
        if not (type(move) is str or (type(move) is int and abs(move) < 2**53)):
            raise TypeError
        self[move] = number = derive(move) if isinstance(move, str) else move
        self.moves[number] = move
        return number


def in_words(view: JsonValue) -> str:
    return yaml.safe_dump(view, default_flow_style=None, allow_unicode=True, sort_keys=False)[:-1]


class SteppedGame(EngineGame):
    _steps: ClassVar[Steps]
    _numbers: ClassVar[MoveNumbers]

    def setup(self, state: Position, chance: Any) -> None:
        state.steps = self._steps
        state.moment = Moment(self._setup, {"do": "start", "seed": chance.luck.below(SEEDS)})

    def _read(self, moment: Moment) -> int:
        answer = moment.answer or self._steps.answer(moment)
        if (seat := answer.get("seat", "")) is None:
            moment.seat = OVER
            return OVER
        if type(seat) is not int or not 0 <= seat < self.players:
            wanted = f"'seat' must be from 0 to {self.players - 1}, or null when the game is over"
            self._steps.refuse(moment, wanted)
        try:
            moves = answer["moves"]
            moment.moves = [*map(self._numbers.__getitem__, moves)] if type(moves) is list else []
        except (KeyError, TypeError):
            moment.moves = []
        if not moment.moves:
            self._steps.refuse(moment, "'moves' must list one or more texts or whole numbers")
        moment.seat = seat
        return seat

    def turn(self, state: Position) -> int:
        seat = state.moment.seat
        return self._read(state.moment) if seat is None else seat

    def legal(self, state: Position, moves: list[int]) -> None:
        if state.moment.seat is None:
            self._read(state.moment)
        moves += state.moment.moves

    def apply(self, state: Position, action: int, chance: Any) -> None:
        move = self._numbers.moves.get(action, action)
        step = {"do": "move", "move": move, "seed": chance.luck.below(SEEDS)}
        state.moment = self._steps.move(state.moment, step)

    def _ending(self, state: Position) -> Ending:
        """Until the game is over, the engine need give no scores."""
        over, moment = self.turn(state) == OVER, state.moment
        if moment.ending is None:
            answer = self._steps.answer(moment)
            level = {} if over else {"scores": [0.0] * self.players}
            if isinstance(ending := checked_ending(level | answer, self, over), str):
                self._steps.refuse(moment, ending)
            moment.ending = ending
        return moment.ending

    def score(self, state: Position, seat: int) -> float:
        return (state.moment.ending or self._ending(state))["scores"][seat]

    def measure(self, state: Position, out: Array) -> None:
        found = self._ending(state).get("metrics", {})
        out[: len(self.metrics)] = [found.get(name, 0.0) for name in self.metrics]

    def kind_of(self, state: Position, action: int) -> int:
        """A named move is of the kind that it starts with."""
        if isinstance(move := self._numbers.moves.get(action, action), int):
            return move
        return next((n for n, kind in enumerate(self.actions) if move.startswith(kind)), -1)

    def say(self, state: Position, action: int) -> str:
        move = self._numbers.moves.get(action, action)
        return move if isinstance(move, str) else super().say(state, action)

    def show(self, state: Position) -> str:
        seen = self._steps.look(state.moment, None)
        return str(seen.get("text") or in_words(seen["view"]))

    def _engines_choice(self, state: Position, bot: str, seed: int) -> int:
        asked = self._steps.ask(state.moment, {"do": "choose", "bot": bot, "seed": seed})
        move = (asked.answer or {}).get("move")
        number = self._numbers.get(move) if isinstance(move, str | int) else None
        if number is None or number not in state.moment.moves:
            self._steps.refuse(asked, "'move' must be one of those that it listed")
        return number


class Viewed(SteppedGame):
    def observe(self, state: Position, seat: int) -> JsonValue:
        return self._steps.look(state.moment, int(seat))["view"]

    def _evenhand_secret(self, state: Position, action: int, seat: int) -> bool:
        return True  # only redeals could show which moves are open


class Redealt(Viewed):
    def redeal(self, state: Position, seat: int, rng: Stream) -> None:
        step = {"do": "redeal", "seat": int(seat), "seed": rng.below(SEEDS)}
        state.moment = self._steps.move(state.moment, step)


class Gifting(EngineGame):
    def set_part(self, state: Position, part: int, seat: int, held: bool, rng: Stream) -> None:
        """The start has yet to be sent. An engine withholds nothing: a part is one more, or not."""
        start = state.moment.step
        gifts = start.setdefault("gifts", [[] for _ in range(self.players)])
        if held and isinstance(gifts, list):
            gifts[seat].append(self.parts[part])


class Pooled(EngineGame, DeckGame[Position]):
    def pool(self) -> Pool:
        design: EngineDesign = self.design
        keys = self._manifest.pool
        assert keys
        names = keys.names or list(design.rows)

        def texts(title: str | None) -> list[str]:
            return [str(value or "") for value in design.column(title, names)] if title else []

        def numbers(title: str | None) -> list[float]:
            try:
                return [float(text or 0) for text in texts(title)]
            except ValueError:
                raise InputError(f"'{title}' is not all numbers", "Name another.") from None

        with located(self._file, "pool"):
            copies = keys.copies
            return Pool(
                names,
                size=keys.size,
                copies=[*map(int, numbers(copies))] if isinstance(copies, str) else copies,
                classes=texts(keys.classes),
                class_limits=keys.class_limits,
                costs=numbers(keys.costs),
                budget=math.inf if keys.budget is None else keys.budget,
                colours=[[each.strip() for each in t.split(",")] for t in texts(keys.colours)],
                most_colours=keys.most_colours,
            )

    def bring(self, decks: Sequence[Sequence[int]]) -> None:
        assert self._manifest.pool
        names = self._manifest.pool.names or list(self.design.rows)
        brought = [[names[item] for item in deck] for deck in decks]
        self._setup = {"decks": brought} | {k: v for k, v in self._setup.items() if k != "decks"}


class EngineBot(Bot):
    """One of the engine's own."""

    _evenhand_in_engine = True

    def choose(self, game: SteppedGame, state: Position, moves: Sequence[int]) -> int:
        return game._engines_choice(state, self.name, self.rng.below(SEEDS))
