"""Pricing a design: how many games to play, on all cores, and what to make of them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from evenhand.engine.runner import affordable, seconds_per_game
from evenhand.kinds.pricing.pairs import best_pairs
from evenhand.kinds.pricing.price_list import FEWEST, PriceList
from evenhand.kinds.pricing.summary import Pair, Prices, Pricing
from evenhand.kinds.pricing.traits import groups_in, stats_in, traits_of
from evenhand.kinds.pricing.trials import Experiment, Trials, Way, ways_for
from evenhand.kinds.pricing.verdicts import CLEAR, prices_from
from evenhand.kinds.pricing.worth import Worths, counts_in, worths_in
from evenhand.loading.plugins import variant
from evenhand.pipeline.crew import Crew
from evenhand.pipeline.store import Stored
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game
from evenhand.protocol.match import Match
from evenhand.protocol.outcomes import Teams
from evenhand.protocol.records import Array
from evenhand.protocol.streams import derive
from evenhand.stats.cost_curve import CostCurve, cost_curve

# Games for each card: at first, at the least if those leave doubt, and at the most.
PILOT, LEAST, MOST = 100, 250, 2500
SECONDS, PAIR_SECONDS = 30, 15
PRECISION = 0.15  # the standard error of a fair price, as a share of what matters
PIECE = 250
UPTAKE_GAMES, PAIR_GAMES = (200, 2000), (20_000, 80_000)
CURVE_POINTS = 25
OWN = np.zeros(0)
"""In place of a design's values or a bot's weights: the study's own."""


class Appraisal(Stored):
    prices: Prices
    pricing: Pricing


class _Share(Stored):
    values: Array
    bot: Array
    way: Way
    odds: Array
    seed: int
    pieces: list[int]
    gifts: list[Array] = []
    """For each piece, if they are not to be drawn at random."""


class _Played(Stored):
    cards: list[Array]
    points: list[Array]


class Appraiser:
    """`lineups` take turns. `member` makes a bot to take their place from its weights."""

    def __init__(
        self,
        game: Game,
        listed: PriceList,
        lineups: Sequence[Sequence[Bot]],
        crew: Crew,
        member: Callable[[Array], Bot] | None = None,
    ) -> None:
        self._game, self.listed, self._lineups, self._member = game, listed, lineups, member
        self._crew, self._at_once = crew, crew.shared(self._play)
        self._size, self._pace = len(listed.parts), seconds_per_game(game, Match(lineups[0]))
        self.most_games = affordable(SECONDS, self._pace, LEAST * self._size, MOST * self._size)

    def seconds(self, pairs: bool = False) -> float:
        """A guess, for one appraisal."""
        return self._pace * (self.most_games + (self._pair_games() if pairs else 0))

    def cut_down(self, seconds: float) -> bool:
        """Play for only about this long. False if that is too short to tell anything."""
        self.most_games = min(self.most_games, int(seconds / self._pace))
        return self.most_games >= PILOT // 2 * self._size

    def _experiment(self, values: Array) -> Experiment:
        game = self._game
        design = game.design.with_values(values) if len(values) else game.design
        return Experiment(variant(game, design, {}), self.listed)

    def _play(self, share: _Share) -> _Played:
        experiment, found = self._experiment(share.values), _Played(cards=[], points=[])
        own = [[self._member(share.bot)]] if self._member and len(share.bot) else self._lineups
        for place, piece in enumerate(share.pieces):
            bots, seed = own[piece % len(own)], derive(share.seed, piece)
            if share.gifts:
                found.points.append(experiment.with_gifts(bots, share.gifts[place], seed))
                continue
            trials = experiment.trials(share.way, bots, PIECE, seed, share.odds)
            found.cards.append(trials.cards.astype(np.int16))
            found.points.append(trials.points)
        return found

    def _spread(self, whole: _Share) -> _Played:
        """Pieces are the same however many share them."""
        parts = np.array_split(range(len(whole.pieces)), min(self._crew.size(), len(whole.pieces)))
        shares = [
            whole.model_copy(
                update={k: getattr(whole, k)[at[0] : at[-1] + 1] for k in ("pieces", "gifts")}
            )
            for at in parts
        ]
        found = self._at_once(shares)
        return _Played(
            cards=[each for some in found for each in some.cards],
            points=[each for some in found for each in some.points],
        )

    def _trials(self, like: _Share, first: int, games: int) -> Trials:
        pieces = list(range(first // PIECE, -(-games // PIECE)))
        found = self._spread(like.model_copy(update={"pieces": pieces}))
        return Trials(np.vstack(found.cards), np.vstack(found.points))

    def _fitted(
        self, trials: Trials, like: _Share, prices: Array
    ) -> tuple[Worths, CostCurve | None]:
        worths = worths_in(trials, self._size)
        if like.way == "withheld":
            each = -1 / np.maximum(np.array(self._game.copies)[self.listed.parts[worths.cards]], 1)
            worths = Worths(
                worths.cards, worths.means * each, worths.covariance * np.outer(each, each)
            )
        own = prices[worths.cards]
        if len(own) < FEWEST or not np.ptp(own):
            return worths, None
        return worths, cost_curve(own, worths.means, worths.covariance, like.seed)

    def _needed(self, games: int, curve: CostCurve | None) -> int:
        """Fixing it by the pilot keeps intervals honest, unlike stopping when they look good."""
        if curve is None or curve.clarity < CLEAR:
            return self.most_games
        own = curve.worths[1:] - curve.worths[1:].mean(axis=1, keepdims=True)
        # The pilot may flatter the slope, and a bent curve is flat at one end.
        slope = float(curve.rise[0, 0]) * (1 - 1 / curve.clarity) / curve.span
        error = float(np.median(own.std(axis=0))) / slope
        wanted = PRECISION * float(np.median(self.listed.matters(self.listed.prices)))
        return min(self.most_games, int(games * (error / wanted) ** 2))

    def appraise(
        self, seed: int, values: Array = OWN, bot: Array = OWN, way: Way | None = None
    ) -> Appraisal:
        """With no `way`, the first by which dearer cards prove to be worth more."""
        listed, pilots = self.listed, []
        prices = values[listed.places] if len(values) else listed.prices
        for each in [way] if way else ways_for(self._game):
            even = np.ones(self._size)
            like = _Share(values=values, bot=bot, way=each, odds=even, seed=seed, pieces=[])
            trials = self._trials(like, 0, min(PILOT * self._size, self.most_games))
            worths, curve = self._fitted(trials, like, prices)
            pilots.append((curve.clarity if curve else -np.inf, like, trials, worths, curve))
            if pilots[-1][0] >= CLEAR:
                break
        _, like, trials, worths, curve = max(pilots, key=lambda pilot: pilot[0])
        played = len(trials.cards)
        if (games := self._needed(played, curve)) > played:
            like.odds = (counts_in(trials, self._size) + 1.0) ** -1.5
            trials += self._trials(like, played, games)
            worths, curve = self._fitted(trials, like, prices)
        at = np.linspace(prices.min(), prices.max(), CURVE_POINTS)
        pricing = Pricing(
            column=listed.column,
            way=like.way,
            bots=list(dict.fromkeys(map(str, self._lineups[0]))),
            games=len(trials.cards) + played * (len(pilots) - 1),
            rises=bool(curve and curve.clarity >= CLEAR),
            curve=list(zip(at.tolist(), curve.worth_at(at)[0].tolist(), strict=True))
            if curve
            else [],
            matters=float(listed.matters(np.zeros(1))[0]),
        )
        found = prices_from(listed, prices, worths, curve, len(trials.cards))
        return Appraisal(prices=found, pricing=pricing)

    def in_full(self, seed: int, pairs: bool = False) -> Appraisal:
        """Of the study's own design, with all that explains its prices."""
        found = self.appraise(seed)
        if "bought" in ways_for(self._game):
            self._add_uptake(found, derive(seed, "uptake"))
        if found.pricing.rises:
            known = {name: price for name, price in found.prices.items() if price.worth}
            traits = traits_of(self._game.design, list(known), self.listed.column)
            found.pricing.groups = groups_in(traits, known, self.listed)
            found.pricing.stats = stats_in(traits, known)
        if pairs and found.pricing.way == "given" and self._pair_games():
            self._add_pairs(found, derive(seed, "pairs"))
        return found

    def _add_uptake(self, found: Appraisal, seed: int) -> None:
        games = affordable(1, 10 * self._pace, *UPTAKE_GAMES)  # they are counted in Python
        taken, open_ = self._experiment(OWN).uptake(self._lineups[0], games, seed)
        found.pricing.games += games
        for name, hits, count in zip(self.listed.names, taken, open_, strict=True):
            if count:
                found.prices[name].taken = Estimate.share(hits, int(count))

    def _pair_games(self) -> int:
        """0 for a game that is too slow for any pair to be told from luck."""
        games = affordable(PAIR_SECONDS, self._pace, 1, PAIR_GAMES[1])
        return games if games >= PAIR_GAMES[0] else 0

    def _with_gifts(self, seed: int, purpose: str, cards: Array) -> Array:
        gifts = np.array_split(cards, -(-len(cards) // (4 * PIECE)))
        seed, pieces = derive(seed, purpose), list(range(len(gifts)))
        whole = _Share(
            values=OWN, bot=OWN, way="given", odds=OWN, seed=seed, pieces=pieces, gifts=gifts
        )
        return np.vstack(self._spread(whole).points)

    def _add_pairs(self, found: Appraisal, seed: int) -> None:
        names, games, sides = self.listed.names, self._pair_games(), len(Teams.of(self._game).sides)
        worths = np.array([(found.prices[name].worth or Estimate.exact(0)).mean for name in names])
        best = best_pairs(partial(self._with_gifts, seed), worths, games, sides)
        pairs = [Pair(names=(names[a], names[b]), extra=e) for (a, b), e in best.extras.items()]
        found.pricing.pairs = sorted(pairs, key=lambda pair: -pair.extra.mean)
        found.pricing.pairs_tried = best.tried
        found.pricing.games += games
