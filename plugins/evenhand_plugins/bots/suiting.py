"""How `mcts` searches a game where its parameters do not say."""

from evenhand import Game, Record

FEWEST_PLAYOUTS, MOST_PLAYOUTS = 100, 1000
ACTIONS_A_GAME = 2_000_000  # simple compiled ones, tried in all the decisions of one game
OVERHEAD = 14  # of a playout, in actions: the copy, the redeal and the tree
PYTHON_COST = 10  # less than it is, so that short plain games are still searched well
LONG_GAME = 80
HORIZON = 20


class Suited(Record):
    """Each game gets a subclass with its own values, which is how compiled code comes by them."""

    playouts: int = FEWEST_PLAYOUTS
    horizon: int = 0
    by_sight: bool = False
    """Whether the same moves can lead to positions that a seat is known to tell apart."""


def actions_a_playout(length: float, horizon: int) -> float:
    return min(length / 2, horizon or length) + OVERHEAD


def suited_to(game: type[Game]) -> type[Suited]:
    length = game.usual_length
    compiled = isinstance(game.state, type) and issubclass(game.state, Record)
    # Far from the end, a random finish says less than the game's own opinion, and costs more.
    judges = game.running_score or game.evaluate is not Game.evaluate
    horizon = HORIZON if judges and length > LONG_GAME else 0
    cost = actions_a_playout(length, horizon) * game.effort * (1 if compiled else PYTHON_COST)
    playouts = round(ACTIONS_A_GAME / max(length * cost, 1), -2)
    redeals, observes = game.redeal is not Game.redeal, game.observe is not Game.observe
    # Compiled code cannot call `observe`, so only `redeal` can tell it what is hidden.
    knows_what_is_hidden = redeals or not (compiled and observes)
    values = {
        "playouts": int(min(max(playouts, FEWEST_PLAYOUTS), MOST_PLAYOUTS)),
        "horizon": horizon,
        "by_sight": (redeals or bool(game.streams)) and knows_what_is_hidden,
    }
    return type(Suited.__name__, (Suited,), values)
