"""An ordinary objective for a game with a few factions, which any search can use."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from evenhand.engine.bringing import carrying
from evenhand.errors import InputError
from evenhand.protocol.bot import Bot
from evenhand.protocol.deck_space import DeckSpace
from evenhand.protocol.estimates import Estimate, Tally
from evenhand.protocol.game import DeckGame, Game, pool_of
from evenhand.protocol.match import Match
from evenhand.protocol.outcomes import Teams, side_by_seat
from evenhand.protocol.params import param
from evenhand.protocol.played import Played
from evenhand.protocol.pool import Deck, listed_cards
from evenhand.protocol.records import Array
from evenhand.protocol.wording import Noun, WordedObjective, Wording

MOST_CHOICES = 16


def choices_in(game: Game) -> list[Deck]:
    listable = isinstance(game, DeckGame) and len(Teams.of(game).sides) == 2
    pool = pool_of(game) if listable and isinstance(game, DeckGame) else None
    every = DeckSpace(pool).every(MOST_CHOICES) if pool else None
    if not pool or every is None or len(every) < 2:
        cause = f"{game.name} does not have two sides that each pick one of 2 to {MOST_CHOICES}"
        raise InputError(cause, "Give it such a pool, or use the objective top_win_rate.")
    return [Deck(" and ".join(listed_cards(pool, deck)), tuple(deck)) for deck in every.tolist()]


class ChoiceGap(WordedObjective):
    """The gap between the best faction's win rate against the others, and the worst's."""

    _evenhand_gives_way = True
    bounds = (0, 1)
    bot: Bot = param(None)

    def matches(self, game: Game) -> Sequence[Match]:
        bots, sides = [carrying(self.bot, deck) for deck in choices_in(game)], side_by_seat(game)
        return [Match([pair[s] for s in sides], rotate=False) for pair in permutations(bots, 2)]

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        """A column per choice: its mean points over all rivals and both seats."""
        count, seats = round(len(played) ** 0.5 + 0.5), [side[0] for side in Teams.of(game).sides]
        points = np.zeros((len(played[0]), count))
        for pair, games in zip(permutations(range(count), 2), played, strict=True):
            points[:, pair] += games.points[:, seats]
        return points / (2 * (count - 1))

    def combine(self, means: Array, games: int) -> Array:
        return np.ptp(means, axis=1)

    def estimate(self, tally: Tally) -> Estimate:
        return tally.widest_gap().clipped(0, 1)

    def wording(self, game: Game) -> Wording:
        noun = Noun.of(game) if getattr(game, "part_noun", None) else Noun("choice", "choices")
        clause = f"the best {noun.one}'s win rate is {{}} points above the worst's"
        title = f"The gap between the {noun.many}, in points"
        return Wording(title, clause, 100, better=f"The {noun.many} get more even")
