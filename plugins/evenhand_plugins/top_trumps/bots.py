"""Top Trumps bots. `greedy` and the published pair are from Parejo and Calle's paper.

Given a list of moves, `greedy` and `rank` search it, which respects bans. Without one they take
a fast path to the same choice; it compares bids, as no branch could be predicted.
"""

from collections.abc import Sequence

from evenhand import Array, Bot, kernel
from evenhand_plugins.top_trumps.rules import (
    ACTIONS,
    Pile,
    State,
    TopTrumps,
    action_for,
    bid,
    card_of,
    category_of,
)


@kernel
def best_in(game: TopTrumps, pile: Pile, category: int) -> int:
    """The action that plays the window's best card in a category; of equals, the topmost."""
    best, category = -(2**62), category_of(category)
    for depth in range(game.in_view(pile)):
        card = pile.card(depth)
        offer = bid(int(game.standing[card, category]), action_for(card, category))
        best = max(best, offer - depth * ACTIONS)
    return best % ACTIONS


@kernel
def best_lead(bids: Array, pile: Pile, depths: int) -> int:
    """The action with the highest bid among a pile's top cards; of equals, the topmost."""
    best = -(2**62)
    for depth in range(depths):
        best = max(best, bids[pile.card(depth)] - depth * ACTIONS)
    return int(best) % ACTIONS


@kernel
class Greedy(Bot):
    """Leads the largest value in its window, and follows with its best in the category."""

    game = "top_trumps"
    needs_moves = False
    short_loops = True

    def choose(self, game: TopTrumps, state: State, moves: Sequence[int]) -> int:
        if len(moves):
            best = moves[0]
            for move in moves:
                if game.value_of(move) > game.value_of(best):
                    best = move
            return best
        pile = state.pile_of(state.mover)
        if state.on_table:
            return best_in(game, pile, state.category)
        return best_lead(game.largest, pile, game.in_view(pile))


@kernel
class Rank(Bot):
    """As `greedy`, but on each value's standing in its category, so that scales do not matter."""

    game = "top_trumps"
    needs_moves = False
    short_loops = True

    def choose(self, game: TopTrumps, state: State, moves: Sequence[int]) -> int:
        if len(moves):
            best, highest = moves[0], -(2**62)
            for move in moves:
                if game.standing[card_of(move), category_of(move)] > highest:
                    best, highest = move, int(game.standing[card_of(move), category_of(move)])
            return best
        pile = state.pile_of(state.mover)
        if state.on_table:
            return best_in(game, pile, state.category)
        return best_lead(game.strongest, pile, game.in_view(pile))


@kernel
class PublishedRandom(Bot):
    """The paper's random bot as its program plays it: it never names the last category."""

    game = "top_trumps"
    needs_moves = False

    def choose(self, game: TopTrumps, state: State, moves: Sequence[int]) -> int:
        pile = state.pile_of(state.mover)
        card = pile.card(self.rng.below(game.in_view(pile)))
        if state.on_table:
            return action_for(card, state.category)
        return action_for(card, self.rng.below(max(game.width - 1, 1)))


@kernel
class PublishedGreedy(Bot):
    """The paper's greedy bot as its program plays it: the category comes from its whole pile."""

    game = "top_trumps"
    needs_moves = False
    peeks = True

    def choose(self, game: TopTrumps, state: State, moves: Sequence[int]) -> int:
        pile = state.pile_of(state.mover)
        if state.on_table:
            return best_in(game, pile, state.category)
        return best_in(game, pile, category_of(best_lead(game.largest, pile, pile.size)))
