"""Round robins: who sits with whom, and who beat whom, for any number of sides.

A bot plays all the seats of a team.
"""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, permutations

import numpy as np

from evenhand.engine.measuring import CUT_SHORT, Meter, Survey, unfinished_warning
from evenhand.engine.notes import unnoted
from evenhand.errors import InputError
from evenhand.kinds.tournament.summary import RatedBot, Standings
from evenhand.protocol.bot import Bot, peeking_warnings
from evenhand.protocol.estimates import Estimate, Estimates, Tally
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match, by_side
from evenhand.protocol.outcomes import Teams
from evenhand.protocol.played import Played, side_standings
from evenhand.protocol.records import Array
from evenhand.stats.ratings import Elo, bradley_terry

CONTEST = "contest"  # the label of the one measure
MAX_BOTS = 40
MAX_GROUPS = 120
ELO_ROUNDS, ELO_GAMES = 100, 200  # at most; the games are per bot


def _groups(bots: int, seats: int) -> list[tuple[int, ...]]:
    """Groups that together hold every pair. Failing that, pairs that take alternate seats."""
    if seats <= bots and (seats == 2 or math.comb(bots, seats) <= MAX_GROUPS):
        return list(combinations(range(bots), seats))
    return [tuple(pair[seat % 2] for seat in range(seats)) for pair in combinations(range(bots), 2)]


def _seatings(group: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Every rotation, both ways round the table, so that no bot gains by its seat or neighbour."""
    orders = [group, group[::-1]]
    if len(set(group)) == 2:
        orders.append(tuple(group[1] if bot == group[0] else group[0] for bot in group))
    return list(dict.fromkeys(o[n:] + o[:n] for o in orders for n in range(len(group))))


class RoundRobin(Survey):
    """One round is every seating of every group on the same deal. Rounds are independent."""

    def __init__(self, game: Game, bots: Sequence[Bot]) -> None:
        super().__init__()
        self.names = [str(bot) for bot in bots]
        if not 2 <= len(bots) <= MAX_BOTS:
            raise InputError(f"a tournament cannot have {len(bots)} bots", f"Name 2 to {MAX_BOTS}.")
        if twice := [name for name, count in Counter(self.names).items() if count > 1]:
            raise InputError(f"{twice[0]} is entered twice", "Name each bot once.")
        self._bots = bots
        self.forfeits: dict[str, str] = {}
        """Why each of some bots loses all its games."""
        self._sides = len(Teams.of(game).sides)
        self._solo = self._sides == 1  # sides with no rival are compared on the same deal
        groups = _groups(len(bots), self._sides)
        self._seatings = groups if self._solo else [s for g in groups for s in _seatings(g)]
        self._pairs = list(combinations(range(len(bots)), 2))

    def default_rounds(self, game: Game) -> int:
        """As many as take a few seconds, and enough for an interval however slow the bots."""
        least = max(10, min(30, 2000 // len(self._seatings)))
        rounds = max(least, min(10_000, 8 / Meter(game, {"": self}).guess_seconds(1)))
        return int(float(f"{rounds:.0e}"))

    def matches(self, game: Game) -> Sequence[Match]:
        return [by_side([self._bots[b] for b in seating], game) for seating in self._seatings]

    def _games(self, played: Sequence[Played]) -> list[tuple[Sequence[int], Array]]:
        """Each game of a round: its bots, and their standings in every round."""
        found = [side_standings(games) for games in played]
        if self._solo:
            return [(pair, np.hstack([found[bot] for bot in pair])) for pair in self._pairs]
        return list(zip(self._seatings, found, strict=True))

    def _meetings(self) -> Array:
        seatings = self._pairs if self._solo else self._seatings
        met = Counter(tuple(sorted(p)) for seating in seatings for p in combinations(seating, 2))
        return np.array([met[pair] for pair in self._pairs], float)

    def per_game(self, game: Game, played: Sequence[Played]) -> Array:
        column = {pair: index for index, pair in enumerate(self._pairs)}
        points = np.zeros((len(played[0]), len(column)))
        for bots, standing in self._games(played):
            for one, other in permutations(range(len(bots)), 2):
                if bots[one] < bots[other]:
                    own, theirs = standing[:, one], standing[:, other]
                    level = np.where(own == theirs, 0.5, 0.0)
                    points[:, column[bots[one], bots[other]]] += np.where(own > theirs, 1.0, level)
        unfinished = np.mean([games.unfinished for games in played], axis=0)
        return np.column_stack([points / self._meetings(), unfinished])

    def _with_forfeits(self, tally: Tally) -> Tally:
        """Also those of the games that a bot played before it crashed."""
        sums, products = tally.sums.copy(), tally.products.copy()
        for column, pair in enumerate(self._pairs):
            one, other = (self.names[bot] in self.forfeits for bot in pair)
            if one or other:
                share = 0.5 if one and other else float(other)
                sums[column] = share * tally.count
                products[column] = products[:, column] = share * sums
        return Tally(tally.count, sums, products)

    def figures(self, game: Game, tally: Tally) -> dict[str, Estimate]:
        tally = self._with_forfeits(tally)
        pairs = Tally(tally.count, tally.sums[:-1], tally.products[:-1, :-1])
        ratings = bradley_terry(len(self.names), self._pairs, self._meetings(), pairs)
        found = {f"rating/{name}": rating for name, rating in zip(self.names, ratings, strict=True)}
        for column, (one, other) in enumerate(self._pairs):
            found[f"share/{self.names[one]} v {self.names[other]}"] = tally.estimate(
                column
            ).clipped(0, 1)
        return found | {CUT_SHORT: tally.estimate(-1)}

    def elo(self, meter: Meter, table: Game, seed: int, rounds: int) -> list[float]:
        """Elo after the first rounds. It forgets old games, so more would not make it surer."""
        each = len(self._seatings) * self._sides / len(self.names)
        rounds = min(rounds, ELO_ROUNDS, math.ceil(ELO_GAMES / each))
        with unnoted():  # these games' faults are counted when they are played for the tally
            games = self._games(meter.played([table], [seed], 0, rounds)[CONTEST])
        elo, rng = Elo.of(len(self.names)), np.random.default_rng(abs(seed))
        for number in range(rounds):
            for index in rng.permutation(len(games)):
                bots, standings = games[index]
                lost = [self.names[bot] in self.forfeits for bot in bots]
                elo.update(bots, np.where(lost, -np.inf, standings[number]).tolist())
        return elo.ratings

    def results(self, figures: Estimates, elo: Sequence[float], rounds: int) -> Standings:
        bots = [
            RatedBot(name=name, rating=figures[f"rating/{name}"], elo=rating, peeks=bot.peeks)
            for name, rating, bot in zip(self.names, elo, self._bots, strict=True)
        ]
        shares: dict[str, dict[str, Estimate]] = {name: {} for name in self.names}
        for one, other in combinations(self.names, 2):
            shares[one][other] = share = figures[f"share/{one} v {other}"]
            shares[other][one] = Estimate(1 - share.mean, 1 - share.high, 1 - share.low)
        forfeits = [f"{name} forfeits: {why}." for name, why in sorted(self.forfeits.items())]
        return Standings(
            bots=sorted(bots, key=lambda bot: -bot.rating.mean),
            head_to_head=shares,
            warnings=forfeits + peeking_warnings(self._bots) + unfinished_warning(figures),
            forfeits=dict(sorted(self.forfeits.items())) or None,
            rounds=rounds,
            games=rounds * len(self._seatings),
        )
