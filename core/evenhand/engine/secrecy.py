"""Which moves are secret, and so which of them a bot hears.

A `SecretGame` says. In any other game that hides something, a move is secret from a seat if that
seat cannot tell it from another: `redeal` undoes the difference, and `announce` does not tell it.
"""

from collections.abc import Collection, Iterator

from evenhand.engine.misfits import note_withheld
from evenhand.engine.observing import as_data, observation
from evenhand.protocol.bot import Bot, hears
from evenhand.protocol.copying import copied
from evenhand.protocol.game import Game, SecretGame
from evenhand.protocol.rules import State, overrides
from evenhand.protocol.search_bot import reseed
from evenhand.protocol.streams import chance_class, stream

OTHER_HANDS = 4  # redeals in which to look for what else a seat with only one move might have done


def secrets_are_inferred(game: Game) -> bool:
    return overrides(type(game), "redeal") and not isinstance(game, SecretGame)


def redealt(game: Game[State], state: State, seat: int, *labels: object) -> State:
    other: State = copied(state, {})
    game.redeal(other, seat, stream(*labels))
    return other


def moves_in(game: Game[State], state: State) -> list[int]:
    moves: list[int] = []
    game.legal(state, moves)
    return moves


def state_after(game: Game[State], state: State, action: int) -> State:
    """With the same luck whatever the action."""
    other, chance = copied(state, {}), chance_class(game.streams)()
    reseed(chance, stream("luck"))
    game.apply(other, action, chance)
    return other


def _views(game: Game[State], state: State) -> list[object]:
    return [observation(game, state, seat) for seat in range(game.players)]


def _differ_only_unseen(game: Game[State], one: State, other: State, seat: int) -> bool:
    if observation(game, one, seat) != observation(game, other, seat):
        return False
    first, second = (redealt(game, state, seat, "alike") for state in (one, other))
    if as_data(first) == as_data(second):
        return as_data(one) != as_data(other)
    # States may differ in leftovers that play never reads, so ask what the seats see as well.
    return _views(game, first) == _views(game, second) and _views(game, one) != _views(game, other)


def look_alike(game: Game[State], state: State, action: int, other: int, seat: int) -> bool:
    """Whether two actions lead to states that differ only in what a seat cannot see."""
    return _differ_only_unseen(
        game, state_after(game, state, action), state_after(game, state, other), seat
    )


def _alternatives(
    game: Game[State], state: State, action: int, seat: int
) -> Iterator[tuple[State, int]]:
    """What else the mover might have done, for all that a seat knows, and in which state."""
    worlds = [state]
    if len(moves_in(game, state)) == 1:  # a last card, played face down, still tells what it held
        worlds = [redealt(game, state, seat, "hand", n) for n in range(OTHER_HANDS)]
    for world in worlds:
        yield from ((world, other) for other in moves_in(game, world) if other != action)


def might_be_another(game: Game[State], state: State, action: int, seat: int) -> bool:
    """Whether a seat that is told nothing could take an action for another, by what it sees."""
    after = state_after(game, state, action)
    others = _alternatives(game, state, action, seat)
    return any(_differ_only_unseen(game, after, state_after(game, *o), seat) for o in others)


def is_secret(game: Game[State], state: State, action: int, seat: int) -> bool:
    """Whether another seat may not know an action that is about to be applied."""
    if not secrets_are_inferred(game):
        return game._evenhand_secret(state, action, seat)
    told = game.announce(state, action, seat)
    others = [
        (world, other)
        for world, other in _alternatives(game, state, action, seat)
        if game.announce(world, other, seat) == told
    ]
    if not others:
        return False
    after = state_after(game, state, action)
    return any(
        _differ_only_unseen(game, after, state_after(game, *other), seat) for other in others
    )


def hearers(
    game: Game[State], state: State, mover: int, action: int, bots: Collection[Bot]
) -> list[Bot]:
    """The seated bots whose `hear` is due once this action has been applied."""
    if not bots:
        return []
    listening = [bot for bot in bots if hears(type(bot))]
    told = [b for b in listening if b.seat == mover or not is_secret(game, state, action, b.seat)]
    if len(told) < len(listening) and secrets_are_inferred(game):
        note_withheld()
    return told
