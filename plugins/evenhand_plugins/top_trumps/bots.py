"""Top Trumps bots. `greedy` and the published pair are from Parejo and Calle's paper.

Given a list of moves, `greedy` and `rank` search it, which respects bans. Without one they take
a fast path to the same choice; its comparisons are arithmetic, as no branch could be predicted.
"""

from collections.abc import Sequence

from evenhand import Bot, kernel
from evenhand_plugins.top_trumps.rules import (
    RING,
    Pile,
    State,
    TopTrumps,
    action_for,
    card_of,
    category_of,
)


@kernel
def best_in(game: TopTrumps, pile: Pile, category: int) -> int:
    """The action that plays the window's best card in a category; of equals, the topmost."""
    best, category = -(2**62), category_of(category)
    for depth in range(game.in_view(pile)):
        best = max(best, int(game.standing[pile.card(depth), category]) * (RING + 1) - depth)
    return action_for(pile.card(-best & RING), category)


@kernel
def largest_card(game: TopTrumps, pile: Pile, depths: int) -> int:
    """The topmost card that holds the largest value among a pile's top cards."""
    best = -(2**62)
    for depth in range(depths):
        best = max(best, int(game.largest[pile.card(depth)]) * (RING + 1) - depth)
    return pile.card(-best & RING)


@kernel
class Greedy(Bot):
    """Leads the largest value in its window, and follows with its best in the category."""

    game = "top_trumps"
    needs_moves = False

    def choose(self, game: TopTrumps, state: State, moves: Sequence[int]) -> int:
        if len(moves):
            best = moves[0]
            for move in moves:
                if game.value_of(move) > game.value_of(best):
                    best = move
            return best
        pile = state.piles[self.seat]
        if state.on_table:
            return best_in(game, pile, state.category)
        card = largest_card(game, pile, game.in_view(pile))
        return action_for(card, int(game.largest_in[card]))


@kernel
class Rank(Bot):
    """As `greedy`, but on each value's standing in its category, so that scales do not matter."""

    game = "top_trumps"
    needs_moves = False

    def choose(self, game: TopTrumps, state: State, moves: Sequence[int]) -> int:
        if len(moves):
            best, highest = moves[0], -(2**62)
            for move in moves:
                if game.standing[card_of(move), category_of(move)] > highest:
                    best, highest = move, int(game.standing[card_of(move), category_of(move)])
            return best
        pile = state.piles[self.seat]
        if state.on_table:
            return best_in(game, pile, state.category)
        highest = -(2**62)
        for depth in range(game.in_view(pile)):
            highest = max(highest, int(game.strongest[pile.card(depth)]) * (RING + 1) - depth)
        card = pile.card(-highest & RING)
        return action_for(card, int(game.strongest_in[card]))


@kernel
class PublishedRandom(Bot):
    """The paper's random bot as its program plays it: it never names the last category."""

    game = "top_trumps"
    needs_moves = False

    def choose(self, game: TopTrumps, state: State, moves: Sequence[int]) -> int:
        pile = state.piles[self.seat]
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
        pile = state.piles[self.seat]
        if state.on_table:
            return best_in(game, pile, state.category)
        return best_in(game, pile, int(game.largest_in[largest_card(game, pile, pile.size)]))
