"""What every game must do. Each check raises `Failure` with the cause and the fix."""

import copy
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from evenhand.engine.bridge import quick_rules, table_for
from evenhand.engine.observing import as_data, observation
from evenhand.engine.runner import Runner
from evenhand.engine.secrecy import (
    redealt,
)
from evenhand.engine.stepping import Play
from evenhand.engine.traces import Departure, record, replay
from evenhand.engine.wrapping import wrap_in
from evenhand.loading.plugins import load_bot
from evenhand.loading.slips import check_description, check_design
from evenhand.protocol.faults import FaultLog, collecting
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.moves import MAX_MOVES
from evenhand.protocol.played import Played
from evenhand.protocol.records import Array, Record
from evenhand.protocol.rules import OVER, overrides
from evenhand.protocol.search_bot import reseed
from evenhand.protocol.streams import chance_class, stream

MOST_UNFINISHED = 0.1
PICTURES_CHECKED = 25
STEPS_CHECKED = 60  # per game, spread over its length


class Failure(AssertionError):
    pass


def require(holds: object, message: str) -> None:
    if not holds:
        raise Failure(message)


def snapshot(value: Any) -> Any:
    """Something that compares equal for as long as a state or table has not changed."""
    if hasattr(value, "_bytes"):
        return value._bytes.tobytes()
    if isinstance(value, np.ndarray) and value.dtype != object:
        return value.tobytes()
    if isinstance(value, Record):  # its arrays may be large, and are slow as JSON
        return [snapshot(item) for item in vars(value).values()]
    if isinstance(value, list) and value and all(isinstance(item, Record) for item in value):
        return [snapshot(item) for item in value]
    return int(value) if isinstance(value, int | np.integer) else json.dumps(as_data(value))


@dataclass
class Trial:
    game: Game
    games: int
    seed: int

    @cached_property
    def table(self) -> Game:
        """Uncompiled, so that a mistake raises an error at its line and harms no memory."""
        return table_for(self.game, compiled=False)

    @cached_property
    def match(self) -> Match:
        return Match([load_bot(Game.default_bot, self.game)], watched=True)

    def played(self, table: Game, match: Match, first: int, count: int) -> Played:
        with collecting(FaultLog(strict=True)):
            return Runner(table, match).play([table], [self.seed], first, count)

    def positions(self) -> Iterator[tuple[Play, str]]:
        """States of random games, each with words that locate it."""
        for number in range(self.games):
            play, rng = Play(self.table, self.seed, number), stream(self.seed, number)
            while not play.over:
                step = len(play.actions)
                if step < STEPS_CHECKED or rng.below(step) < STEPS_CHECKED // 4:
                    yield play, f"in game {number}, after {step} actions"
                require(
                    play.moves,
                    f"Seat {play.seat} has no legal action in game {number}. List a pass, or end"
                    " the game.",
                )
                play.apply(rng.choice(play.moves))


def legal_actions(trial: Trial) -> None:
    game = trial.table
    for play, where in trial.positions():
        before = snapshot(play.state)
        moves: list[Any] = []
        game.legal(play.state, moves)
        require(
            play.seat in range(game.players),
            f"turn() gave {play.seat} {where}. Return a seat or OVER.",
        )
        whole = all(isinstance(move, int | np.integer) and abs(int(move)) < 2**63 for move in moves)
        require(whole, f"legal() listed {moves[:5]} {where}. Actions must be whole numbers.")
        require(
            len(set(moves)) == len(moves),
            f"legal() listed an action twice {where}. List each once.",
        )
        require(
            len(moves) <= MAX_MOVES,
            f"legal() listed over {MAX_MOVES} actions {where}. List a sample.",
        )
        refused = [move for move in moves if not game.allows(play.state, move, moves)]
        require(not refused, f"allows() refuses the listed {refused[:5]} {where}. Make them agree.")
        numbers = [*play.scores, game.evaluate(play.state, play.seat)]
        require(all(map(math.isfinite, numbers)), f"A score or evaluation is not finite {where}.")
        play.observe(play.seat)
        require(
            snapshot(play.state) == before,
            f"Looking at the state changed it {where}. Only apply() may.",
        )


def termination(trial: Trial) -> None:
    played = trial.played(trial.table, trial.match, 0, trial.games)
    stopped, cap = int(played.unfinished.sum()), trial.game.max_actions
    require(
        stopped <= MOST_UNFINISHED * trial.games,
        f"{stopped} of {trial.games} random games were not over after {cap:,} actions. "
        "Add a rule that ends them, or raise max_actions.",
    )


def differing(one: Array, other: Array) -> int | None:
    rows = np.flatnonzero(
        ~np.isclose(one, other, rtol=1e-9, atol=1e-12, equal_nan=True).all(axis=1)
    )
    return int(rows[0]) if len(rows) else None


def determinism(trial: Trial) -> None:
    table = table_for(trial.game, compiled=False)
    before = snapshot({k: v for k, v in vars(table).items() if k != "design"})
    together = trial.played(table, trial.match, 0, trial.games).rows
    after = snapshot({k: v for k, v in vars(table).items() if k != "design"})
    require(before == after, "Play changed the game object. Keep all that changes in the state.")
    apart = [trial.played(table, trial.match, n, 1).rows for n in reversed(range(trial.games))]
    number = differing(together, np.vstack(apart[::-1]))
    require(
        number is None,
        f"Game {number} came out differently the second time. Draw only from `chance`, "
        "and keep nothing between games.",
    )


def replays(trial: Trial) -> None:
    """A trace plays back through JSON, and a copy of a state goes its own way."""
    for number in range(min(trial.games, 5)):
        trace = json.loads(json.dumps(record(trial.table, trial.match, trial.seed, number)))
        try:
            replay(trial.table, trace)
        except Departure as departure:
            raise Failure(
                f"Game {number} does not play back from its trace: at {departure.place},"
                f" {departure.what}. Draw only from `chance`, and keep all that changes in the"
                " state."
            ) from None
    for play, where in trial.positions():
        if len(play.actions) % 7 == 0:
            before = snapshot(play.state)
            _future(trial.table, copy.deepcopy(play.state), 1)
            require(
                snapshot(play.state) == before, f"A move on a copy changed the original {where}."
            )


def _future(game: Game, state: Any, steps: int) -> list[Any]:
    """How play goes on from a state, under fixed chance: equal for states that are the same."""
    rng, chance = stream("future"), chance_class(game.streams)()
    seen: list[Any] = []
    reseed(chance, rng)
    legal, apply = quick_rules(game)
    while game.turn(state) != OVER and len(seen) < steps:
        moves: list[int] = []
        legal(state, moves)
        apply(state, rng.choice(moves), chance)
        seen.append((moves, [game.score(state, seat) for seat in range(game.players)]))
    return seen


def _check_announcement(play: Play, other: Any, seat: int, where: str) -> None:
    moves: list[int] = []
    if seat != play.seat:
        play.game.legal(other, moves)
    for action in sorted({*moves} & {*play.moves})[-1:]:
        require(
            play.game.announce(other, action, seat) == play.game.announce(play.state, action, seat),
            f"What seat {seat} hears of action {action} changed with a redeal {where}. Have "
            "announce() tell only what that seat may know.",
        )


def hidden_information(trial: Trial) -> None:
    game = trial.table
    hides, redeals = (overrides(type(game), name) for name in ("observe", "redeal"))
    require(hides == redeals, "A game with hidden information needs both observe() and redeal().")
    moved = False
    for play, where in trial.positions() if hides else ():
        for seat in range(game.players):
            other = redealt(game, play.state, seat, where)
            moved = moved or snapshot(other) != snapshot(play.state)
            require(
                observation(game, other, seat) == play.observe(seat),
                f"What seat {seat} observes changed with a redeal {where}. Either observe() "
                "shows something hidden, or redeal() moves something visible.",
            )
            _check_announcement(play, other, seat, where)
        other = redealt(game, play.state, play.seat, where)
        moves: list[int] = []
        game.legal(other, moves)
        same = game.turn(other) == play.seat and moves == play.moves
        require(
            same, f"The mover or their actions changed with a redeal {where}. Keep what they see."
        )
        one, two = (
            redealt(game, state, play.seat, where, "again") for state in (play.state, other)
        )
        require(
            _future(game, one, 8) == _future(game, two, 8),
            f"A redeal still depends on what was hidden {where}, which a search could exploit. "
            "Sort the hidden items before shuffling them.",
        )
    require(moved or not hides, "redeal() never changed a state. Have it shuffle what is hidden.")


def pictures(trial: Trial) -> None:
    """What a seat is shown gives nothing away, and only the mover has anything to click."""
    game = trial.table
    for index, (play, where) in enumerate(islice(trial.positions(), 0, 7 * PICTURES_CHECKED, 7)):
        for seat in {play.seat, index % game.players}:
            if (picture := game.draw(play.state, seat)) is None:
                return
            wrong = [a for a in picture.clicks()[0] if seat != play.seat or not play.allows(a)]
            require(
                not wrong,
                f"The picture for seat {seat} offers {wrong[:5]} {where}, which it may not do.",
            )
            other = game.draw(redealt(game, play.state, seat, where), seat)
            require(
                other and (other.svg(), other.buttons) == (picture.svg(), picture.buttons),
                f"The picture for seat {seat} changed with a redeal {where}. Have draw() show "
                "only what that seat can see.",
            )


def same_when_compiled(trial: Trial, match: Match, games: int) -> None:
    # Uncompiled first: it raises on an index out of range, where machine code would not.
    plain = trial.played(trial.table, match, 0, games).rows
    number = differing(plain, trial.played(table_for(trial.game), match, 0, games).rows)
    require(
        number is None,
        f"Game {number} differs between compiled and uncompiled play. Look for a number that "
        "overflows its field, an unsigned one that goes below 0, or an unzeroed array that is read "
        "before it is written.",
    )


def design(trial: Trial) -> None:
    check_design(trial.game.design)
    check_description(trial.game.design)


def compiled_play(trial: Trial) -> None:
    if wrap := wrap_in(trial.game):
        raise wrap
    same_when_compiled(trial, trial.match, trial.games)
