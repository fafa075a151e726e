"""What a seat is told of an action must follow from what it sees before and after."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from evenhand.engine.narration import Event
from evenhand.engine.observing import observation
from evenhand.engine.secrecy import moves_in, redealt
from evenhand.engine.stepping import Play
from evenhand.protocol.copying import copied
from evenhand.protocol.game import Game
from evenhand.protocol.rules import State, hides
from evenhand.protocol.streams import Tape, derive, stream, taped
from evenhand.testing.game_checks import Failure, Trial, require, snapshot

POSITIONS = 600
REDEALS, OTHER_MOVES = 3, 2


class _Told(NamedTuple):
    sees: object
    outcome: str
    frames: list[str]


def _told(game: Game[State], state: State, action: int, seat: int, luck: object) -> _Told:
    tapes = {name: Tape(derive(luck, name)) for name in game.streams}
    event, after = Event(game, state, action, [seat]), copied(state, {})
    game.apply(after, action, taped(tapes))
    position = snapshot(after)
    outcome = event.outcome(after, seat)
    require(snapshot(after) == position, "outcome() changed the state. Only apply() may.")
    drawn = {name: tape.drawn for name, tape in tapes.items()}
    frames = [frame.svg() for frame in event.frames(drawn, seat)]
    return _Told(observation(game, after, seat), outcome, frames)


def _might_have_been(play: Play, action: int, seat: int, where: str) -> Iterator[tuple[str, _Told]]:
    """Other ways that the step could have gone, each with what differs in it."""
    game, state = play.game, play.state
    yield "the luck of the move", _told(game, state, action, seat, (where, "other"))
    for number in range(REDEALS):
        other = redealt(game, state, seat, where, number)
        if action in moves_in(game, other):
            yield "what is hidden from it", _told(game, other, action, seat, where)
    if seat != play.seat:
        heard = game.announce(state, action, seat)
        alike = (m for m in play.moves if m != action and game.announce(state, m, seat) == heard)
        for move in islice(alike, OTHER_MOVES):
            yield "a move that it does not hear", _told(game, state, move, seat, where)


def outcomes(trial: Trial) -> None:
    game = trial.table
    for play, where in islice(trial.positions(), POSITIONS if hides(game) else POSITIONS // 10):
        rng = stream(where)
        action = rng.choice(play.moves)
        for seat in sorted({play.seat, rng.below(game.players)}):
            told = _told(game, play.state, action, seat, where)
            for cause, other in _might_have_been(play, action, seat, where) if hides(game) else ():
                if other.sees != told.sees or other == told:
                    continue
                words = f"'{told.outcome}' or '{other.outcome}'"
                hook = "frames" if other.outcome == told.outcome else "outcome"
                raise Failure(
                    f"Of '{game.say(play.state, action)}' {where}, seat {seat} is told"
                    f" {words if hook == 'outcome' else 'other frames'}, depending on {cause}."
                    f" Have {hook}() tell only what that seat observes before or after. If the"
                    " move shows something to it, have observe() show that too."
                )
