"""The game protocol: what a plugin writes once to get every bot, study and report."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from evenhand.errors import InputError
from evenhand.protocol.design import Design
from evenhand.protocol.kernels import is_kernel
from evenhand.protocol.params import Plugin
from evenhand.protocol.pictures import SEAT_COLOURS, Picture
from evenhand.protocol.records import Array, Record, array
from evenhand.protocol.streams import MAX_SEATS, Stream

OVER = -1
NOBODY = -1
UNFINISHED = -2
MAX_MOVES = 1024


class Moves(Record):
    """Where `Game.legal` lists actions. Uncompiled games may be handed a plain list instead."""

    count: int
    items = array("int64", MAX_MOVES + 8, zeroed=False)

    def append(self, action: int) -> None:
        # The mask keeps a long list inside the buffer, with no branch; `listed` reports it.
        self.items[self.count & (MAX_MOVES - 1)] = action
        self.count += 1

    def extend(self, actions: range) -> None:
        count, action, left = self.count, actions.start, len(actions)
        self.count += left
        while left > 0:  # eight at a time, past the end if need be: that is two vector stores
            for index in range(8):
                self.items[(count & (MAX_MOVES - 1)) + index] = action + index * actions.step
            count, action, left = count + 8, action + 8 * actions.step, left - 8

    def clear(self) -> None:
        self.count = 0

    def listed(self) -> Any:
        if self.count > MAX_MOVES:
            raise ValueError("legal() listed more than 1024 actions; list a sample of them")
        return self.items[: self.count & (2 * MAX_MOVES - 1)]


class Game(Plugin, Record):
    """The rules. Write `setup`, `turn`, `legal`, `apply` and `score`; the rest is optional.

    An instance is one table: rules options, declared with `param`, and a design. It never
    changes during play. All that does is in the state. Actions are whole numbers.
    """

    _setting = "rules option"

    state: ClassVar[Callable[[], Any]]
    """Makes a blank state: any copyable object, or a `Record` class for a compiled game."""
    streams: ClassVar[tuple[str, ...]] = ()
    """The names of its sources of chance, used as `chance.NAME`."""
    design_type: ClassVar[type[Design] | None] = None
    running_score: ClassVar[bool] = False
    """Whether `score` shows who is ahead during play."""
    effort: ClassVar[float] = 1.0
    """Roughly how many times longer an action takes than a simple one; sizes the jobs."""
    usual_length: ClassVar[int] = 30
    """Roughly how many actions a game takes; sizes the jobs."""
    slim_loop: ClassVar[bool] = True
    """Whether plain matches get a slightly quicker loop of their own, at a second compile."""
    default_bot: ClassVar[str] = "random"
    """The bot that objectives use unless they are told another."""
    ladder: ClassVar[tuple[str, ...]] = ("random",)
    """Quick bots from weak to strong. Reports give each result under every one."""
    search_bot: ClassVar[str] = "mcts"
    """The bot whose effort a playtest doubles, to see how much skill pays."""
    default_objectives: ClassVar[dict[str, dict[str, Any]]] = {"seat_balance": {}}
    """What a balance study aims for when it does not say."""
    colours: ClassVar[tuple[str, ...]] = SEAT_COLOURS
    """Each seat's colour, as "#rrggbb". Logs and charts use them, to match the picture."""

    players: int = 2
    max_actions: int = 10_000
    """A game that is not over after this many actions is stopped, and counted as unfinished."""
    actions: Sequence[str] = ()
    """Names for the kinds of action that `kind_of` tells apart."""
    metrics: Sequence[str] = ()
    """Names for the numbers that `measure` gives."""
    parts: Sequence[str] = ()
    """Names for the things that `set_part` can give and withhold."""
    copies: Sequence[int] = ()
    """How many of each part every seat holds, if all hold them all. Worth is then per copy."""
    design: Any = None

    def prepare(self) -> None:
        """Check the options against `self.design`, and work out fields from both. Not compiled."""

    def load(self, values: Array) -> None:
        """Fill fields from the design's searchable values.

        If a game has this, `prepare` must not depend on those values: a search then calls only
        `load` for each candidate, which is far quicker.
        """

    def default_study(self) -> dict[str, Any]:
        """Keys for the study that `evenhand balance` writes, where the usual ones do not suit."""
        return {}

    def alternatives(self) -> dict[str, dict[str, Any]]:
        """Rules options for a balance study to try and perhaps suggest, by their words."""
        return {}

    def setup(self, state: Any, chance: Any) -> None:
        """Turn a blank state into the start of a game."""

    def turn(self, state: Any) -> int:
        """The seat that acts next, or `OVER`."""
        raise NotImplementedError

    def legal(self, state: Any, moves: Any) -> None:
        """Append to `moves` each action open to that seat, or a sample where they are too many."""
        raise NotImplementedError

    def apply(self, state: Any, action: int, chance: Any) -> None:
        """Change the state by one legal action."""
        raise NotImplementedError

    def score(self, state: Any, seat: int) -> float:
        raise NotImplementedError

    def winner(self, state: Any) -> int:
        """By default the one seat with the top score; a lone player wins with a score over 0."""
        best, leader = 0.0, NOBODY
        for seat in range(self.players):
            score = self.score(state, seat)
            if score > best or (seat == 0 and self.players > 1):
                best, leader = score, seat
            elif score == best:
                leader = NOBODY
        return leader

    def neutral(self, state: Any, moves: Any, rng: Stream) -> int:
        """The move that is made for a bot that has lost its own. By default, any."""
        return rng.choice(moves)

    def allows(self, state: Any, action: int, moves: Any) -> bool:
        """Whether an action is legal. Override it where `legal` lists only a sample."""
        return action in moves

    def observe(self, state: Any, seat: int) -> Any:
        """What one seat can see, as JSON data; None means the whole state. Not compiled."""
        return None

    def redeal(self, state: Any, seat: int, rng: Stream) -> None:
        """Draw afresh all that `seat` cannot see. The result must not depend on what was hidden."""

    def evaluate(self, state: Any, seat: int) -> float:
        """How good an unfinished game looks for a seat. By default, its lead in score."""
        rival = -1e300 if self.players > 1 else 0.0
        for other in range(self.players):
            if other != seat:
                rival = max(rival, self.score(state, other))
        return self.score(state, seat) - rival

    def reward(self, state: Any, seat: int) -> float:
        """What a search bot plays for, from 0 to 1. By default a win, with draws shared."""
        winner = self.winner(state)
        if winner == NOBODY and self.players > 1:
            return 1 / self.players
        return 1.0 if winner == seat else 0.0

    def measure(self, state: Any, out: Array) -> None:
        """At the end of a game, set `out[i]` for each of `metrics`."""

    def kind_of(self, state: Any, action: int) -> int:
        """Which of `actions` this is, or -1. By default the action is its own kind."""
        return action

    def part_of(self, state: Any, action: int) -> int:
        """Which of `parts` the action uses, or -1."""
        return -1

    def set_part(self, state: Any, part: int, seat: int, held: bool, rng: Stream) -> None:
        """Just after set-up, make sure that a seat has a part, or that it has not."""

    def say(self, state: Any, action: int) -> str:
        """An action in words, as its mover knows it, before it is applied. Not compiled."""
        return self.actions[action] if 0 <= action < len(self.actions) else str(action)

    def announce(self, state: Any, action: int, seat: int) -> str:
        """What another seat hears of an action, before it is applied. Not compiled.

        By default it hears all of `say`, unless the game hides something: then nothing.
        """
        return "" if hides(self) else self.say(state, action)

    def show(self, state: Any) -> str:
        """The whole state as text for people. Not compiled."""
        return ""

    def draw(self, state: Any, seat: int, picked: tuple[int, ...] = ()) -> Picture | None:
        """What a seat can see, or everything for `NOBODY`. Not compiled.

        Only the seat to move gets shapes to click. `picked` is the `pick` that it clicked last.
        """
        return None

    def when(self, state: Any) -> dict[str, int | str]:
        """Where the game stands, broadest first, as in round, turn and phase. Not compiled."""
        return {}

    def when_taken(self, state: Any, action: int) -> dict[str, int | str]:
        """Where an action belongs, if taking it is what opens a phase. Not compiled."""
        return self.when(state)

    def choices(self) -> dict[str, Sequence[Any]]:
        """Values of rules options that players may pick, such as a file's levels. Not compiled."""
        return {}

    def facts(self, state: Any) -> dict[str, Any]:
        """JSON data that a trace keeps at each step, for users' own analyses. Not compiled."""
        return {}


def overrides(game: type, method: str) -> bool:
    return getattr(game, method) is not getattr(Game, method)


def hides(game: Game) -> bool:
    """Whether some of its state is hidden from a seat."""
    return overrides(type(game), "observe") or overrides(type(game), "redeal")


def check_class(game: type[Game]) -> None:
    """Refuse a game that lacks a required piece, before it fails in the middle of play."""
    missing = [name for name in ("turn", "legal", "apply", "score") if not overrides(game, name)]
    missing += [] if hasattr(game, "state") else ["state"]
    if missing:
        raise InputError(f"the game {game.name} has no {missing[0]}", "Add it to the class.")
    for name in ("streams", "actions", "metrics", "parts"):
        if isinstance(text := getattr(game, name), str):
            raise InputError(f"{name} of {game.name} is one string", f'Write ("{text}",).')
    if is_kernel(game) and not (isinstance(game.state, type) and issubclass(game.state, Record)):
        cause = f"the game {game.name} is marked @kernel, but its state is not a Record"
        raise InputError(cause, "Make it one, or remove @kernel.")


def seated(game: Game, design: Design | None) -> Game:
    """The game, prepared for play with a design."""
    game.design = design
    game.prepare()
    if not 1 <= game.players <= MAX_SEATS:
        raise InputError(f"{game.players} players cannot be seated", f"Use 1 to {MAX_SEATS}.")
    return game
