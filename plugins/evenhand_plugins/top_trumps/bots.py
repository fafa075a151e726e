"""Top Trumps bots. `greedy` and the published pair are from Parejo and Calle's paper."""

from collections.abc import Sequence

from evenhand import Bot, kernel
from evenhand_plugins.top_trumps.rules import State, TopTrumps, action_for, card_of, category_of


@kernel
def highest_standing(game: TopTrumps, moves: Sequence[int]) -> int:
    """The first of the moves whose card stands highest in the move's category."""
    # Standing and position share one number, so the maximum needs no unpredictable branch.
    best = -(2**62)
    for index in range(len(moves)):
        standing = game.standing[card_of(moves[index]), category_of(moves[index])]
        best = max(best, int(standing) * 2048 - index)
    return moves[-best % 2048]


@kernel
def largest_card(game: TopTrumps, state: State, seat: int, depths: int) -> int:
    """The topmost card that holds the largest value among a seat's top cards."""
    best = state.card_at(seat, 0)
    for depth in range(1, depths):
        card = state.card_at(seat, depth)
        best += (card - best) * int(game.largest[card] > game.largest[best])
    return best


@kernel
class Greedy(Bot):
    """Leads the largest value in its window, and follows with its best in the category."""

    game = "top_trumps"

    def choose(self, game: TopTrumps, state: State, moves: Sequence[int]) -> int:
        if state.on_table:
            return highest_standing(game, moves)
        shown = game.in_view(state, self.seat)
        if len(moves) == shown * game.width:  # nothing is banned: each card's best is known
            card = largest_card(game, state, self.seat, shown)
            return action_for(card, int(game.largest_in[card]))
        best = moves[0]
        for move in moves:
            if game.value_of(move) > game.value_of(best):
                best = move
        return best


@kernel
class Rank(Bot):
    """As `greedy`, but on each value's standing in its category, so that scales do not matter."""

    game = "top_trumps"

    def choose(self, game: TopTrumps, state: State, moves: Sequence[int]) -> int:
        return highest_standing(game, moves)


@kernel
class PublishedRandom(Bot):
    """The paper's random bot as its program plays it: it never names the last category."""

    game = "top_trumps"

    def choose(self, game: TopTrumps, state: State, moves: Sequence[int]) -> int:
        if state.on_table or game.width == 1:
            return int(self.rng.choice(moves))
        card = state.card_at(self.seat, self.rng.below(game.in_view(state, self.seat)))
        return action_for(card, self.rng.below(game.width - 1))


@kernel
class PublishedGreedy(Bot):
    """The paper's greedy bot as its program plays it: the category comes from its whole pile."""

    game = "top_trumps"
    peeks = True

    def choose(self, game: TopTrumps, state: State, moves: Sequence[int]) -> int:
        if state.on_table:
            return highest_standing(game, moves)
        category = game.largest_in[largest_card(game, state, self.seat, state.size[self.seat])]
        best = state.card_at(self.seat, 0)
        for depth in range(1, game.in_view(state, self.seat)):
            card = state.card_at(self.seat, depth)
            best += (card - best) * int(game.standing[card, category] > game.standing[best, category])
        return action_for(best, int(category))
