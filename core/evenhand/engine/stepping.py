"""One game, a step at a time: for notebooks, tests, traces and the conformance kit."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from evenhand.engine.bridge import new_state, quick_bot, quick_rules, table_for
from evenhand.engine.observing import as_data, observation
from evenhand.engine.python_driver import decide
from evenhand.errors import InputError, unknown
from evenhand.loading.plugins import load_bot
from evenhand.protocol.bot import Bot, fresh
from evenhand.protocol.game import Game
from evenhand.protocol.played import Played
from evenhand.protocol.records import class_of
from evenhand.protocol.rows import first_metric, row_width, write_ending
from evenhand.protocol.rules import OVER
from evenhand.protocol.streams import FIRST_NAMED, Tape, derive, stream, stream_keys, taped


class Play:
    """Game number `number` of a seed, with the same chance as in a simulation.

    `script` gives, by stream name, outcomes for that stream's next calls of `below`.
    """

    def __init__(
        self,
        game: Game,
        seed: int = 1,
        number: int = 0,
        script: Mapping[str, Iterable[int]] | None = None,
    ) -> None:
        self.game = game if hasattr(game, "_loaded") else table_for(game)
        names, script = game.streams, script or {}
        for name in script.keys() - set(names):
            raise unknown("stream", name, names)
        self._keys = stream_keys(seed, number, 1, range(FIRST_NAMED + len(names)))[0]
        keys = zip(names, self._keys[FIRST_NAMED:], strict=True)
        self.chance = taped({name: Tape(key, script.get(name, ())) for name, key in keys})
        self._legal = quick_rules(self.game)[0]
        self.actions: list[int] = []
        """Those applied so far."""
        self.state = new_state(self.game)
        self.game.setup(self.state, self.chance)

    @property
    def seat(self) -> int:
        """Who acts next, or `OVER`, also when the game was stopped at its turn cap."""
        return (
            int(self.game.turn(self.state)) if len(self.actions) < self.game.max_actions else OVER
        )

    @property
    def over(self) -> bool:
        return self.seat == OVER

    @property
    def moves(self) -> list[int]:
        moves: list[int] = []
        if not self.over:
            self._legal(self.state, moves)
        return [int(move) for move in moves]

    @property
    def scores(self) -> list[float]:
        return [float(self.game.score(self.state, seat)) for seat in range(self.game.players)]

    @property
    def points(self) -> list[float]:
        """What each seat takes from the game, once it is over."""
        return ending_of(self).points[0].tolist()

    def observe(self, seat: int) -> Any:
        """What a seat can see, as JSON data."""
        return observation(self.game, self.state, seat)

    def allows(self, action: int) -> bool:
        if self.over or not isinstance(action, int | np.integer) or abs(int(action)) >= 2**63:
            return False
        try:
            return bool(self.game.allows(self.state, action, self.moves))
        except (IndexError, OverflowError):  # a payload that the rules cannot even look up
            return False

    def apply(self, action: int) -> None:
        if not self.allows(action):
            fix = "The game is over." if self.over else f"Choose from {self.moves[:20]}."
            raise InputError(f"the action {action!r} is not legal", fix)
        self.advance(action)

    def advance(self, action: int) -> None:
        """Apply an action that is known to be legal."""
        self.game.apply(self.state, action, self.chance)
        self.actions.append(int(action))

    def ask(self, bot: Bot | str) -> int:
        """What a bot, with no memory of the game so far, would do now."""
        if self.over:
            raise InputError("the game is over", "Start another Play.")
        return self.choice_of(self.sit(bot, self.seat))

    def sit(self, bot: Bot | str, seat: int) -> Bot:
        """A fresh bot for a seat. One that sits from the start draws as in a simulation."""
        cls: Any = class_of(self.game)
        seated: Any = quick_bot(fresh(load_bot(bot, self.game), cls), self.game)
        key = derive(self._keys[seat], len(self.actions)) if self.actions else self._keys[seat]
        seated.seat, seated.rng.state = seat, key
        seated.start(self.game, self.state)
        return seated

    def choice_of(self, bot: Bot) -> int:
        """What a bot from `sit` does now. If it errs, the game's neutral move."""
        return decide(self.game, self.state, self.moves, bot)

    def drawn(self) -> dict[str, list[int]]:
        """The outcomes of chance since this was last called."""
        tapes = {name: getattr(self.chance, name) for name in self.game.streams}
        found = {name: tape.drawn for name, tape in tapes.items() if tape.drawn}
        for tape in tapes.values():
            tape.drawn = []
        return found

    def __str__(self) -> str:
        return self.game.show(self.state) or str(as_data(self.state))


def ending_of(play: Play) -> Played:
    """A game that is over, as a driver would have reported it."""
    game, rows = play.game, np.zeros((1, row_width(play.game)))
    write_ending(game, play.state, game.turn(play.state) == OVER, len(play.actions), rows[0])
    game.measure(play.state, rows[0, first_metric(game.players) :])
    return Played(game, rows, np.zeros(1, int))


def play_at_random(table: Game, games: int, actions: int) -> None:
    """To see whether the rules raise or warn. It stops at so many actions in all."""
    for number in range(games):
        play, rng = Play(table, 1, number), stream("at random", number)
        while actions and play.scores and (moves := play.moves):
            play.advance(rng.choice(moves))
            actions -= 1
