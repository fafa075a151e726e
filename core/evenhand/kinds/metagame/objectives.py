"""Objectives that read a metagame, and so are judged only once players have chosen again."""

import math
from itertools import pairwise, permutations

import numpy as np

from evenhand.errors import InputError, unknown
from evenhand.kinds.metagame.cards import EVERYWHERE, NOWHERE
from evenhand.kinds.metagame.summary import Choice, Metagame
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import DeckGame, Game
from evenhand.protocol.params import param
from evenhand.protocol.wording import Noun, WordedObjective, Wording
from evenhand.stats.comparisons import standard_error

LEADING = 3  # the archetypes that are set against one another
MISSING = 0.1  # the least that a choice which was not found is taken to be behind
MARGIN = 0.01  # a search aims so far inside a limit, so that fresh games can confirm it


class FieldObjective(WordedObjective):
    _evenhand_gives_way = True

    def of_field(self, metagame: Metagame) -> Estimate:
        raise NotImplementedError

    def shortfall(self, metagame: Metagame, low: float, high: float) -> float:
        """How far it is from its limits, in win rate. Unlike a count, this shows small gains."""
        raise NotImplementedError

    def of_design(self, game: Game) -> float:
        fix = "Give it to `evenhand check`, `evenhand balance` or a balance study."
        raise InputError(f"{self.name} needs a metagame, and not one table", fix)


def contenders(metagame: Metagame) -> list[Choice]:
    """Beside decks that were built, a named one counts only if it is played."""
    played = {name for name, share in metagame.equilibrium.items() if share.mean >= NOWHERE}
    return [c for c in metagame.choices if c.built or c.name in played or not metagame.building]


def _mean(rates: list[Estimate]) -> Estimate:
    error = math.hypot(*map(standard_error, rates)) / len(rates)
    mean, count = sum(rate.mean for rate in rates) / len(rates), sum(rate.count for rate in rates)
    return Estimate.around(mean, error, max(2, count))


def _counted(sure: int, likely: int, possible: int) -> Estimate:
    return Estimate(likely, sure, possible, 1000 if sure < possible else 0)


class TopWinRate(FieldObjective):
    """The best choice's win rate against the others. Lower is more even."""

    bounds = (0, 1)

    def _rates(self, metagame: Metagame) -> list[Estimate]:
        """Against the equilibrium the best always wins half, so all count as equally common."""
        names = [choice.name for choice in contenders(metagame)]
        names, table = names[:LEADING] if metagame.building else names, metagame.matchups
        if len(names) < 2:
            return [Estimate.exact(0.5)]
        return [_mean([table.between(one, each) for each in names if each != one]) for one in names]

    def of_field(self, metagame: Metagame) -> Estimate:
        rates = self._rates(metagame)
        if metagame.building and metagame.building.fresh:
            rates.append(metagame.building.fresh.win_rate)
        top = max(rates, key=lambda rate: rate.mean)
        return Estimate(top.mean, top.low, max(rate.high for rate in rates), top.count)

    def shortfall(self, metagame: Metagame, low: float, high: float) -> float:
        # The spread counts too, or a cut to one of two strong choices would seem to gain nothing.
        edges = np.array([rate.mean for rate in self._rates(metagame)]) - 0.5
        over = max(0.0, edges.max() - (high - 0.5 - MARGIN if math.isfinite(high) else 0))
        return float(over + math.sqrt((edges**2).mean()) / 2)

    def wording(self, game: Game) -> Wording:
        clause = "the best choice wins {} against its rivals"
        return Wording(
            "The best choice's win rate", clause, 100, "%", "No choice stands out so far"
        )


class ViableChoices(FieldObjective):
    """How many factions or archetypes a player can take without being at a disadvantage."""

    goal = "max"
    bounds = (0, math.inf)
    share: float = param(0.0, 0, 0.5, "the least share of the play that each must also have")

    def of_field(self, metagame: Metagame) -> Estimate:
        least = 0.5 - metagame.tolerance
        pairs = [(c.against_field, metagame.equilibrium[c.name]) for c in contenders(metagame)]
        return _counted(
            sum(rate.low >= least and share.low >= self.share for rate, share in pairs),
            sum(rate.mean >= least and share.mean >= self.share for rate, share in pairs),
            sum(rate.high >= least and share.high >= self.share for rate, share in pairs),
        )

    def shortfall(self, metagame: Metagame, low: float, high: float) -> float:
        least = 0.5 if self.share else 0.5 - metagame.tolerance + MARGIN
        gaps = sorted(
            max(0.0, least - choice.against_field.mean)
            + max(0.0, 1.5 * self.share - metagame.equilibrium[choice.name].mean) / 10
            for choice in contenders(metagame)
        )
        wanted = math.ceil(low) if math.isfinite(low) else len(gaps)
        # How many a search lists is partly luck, so a missing one counts like the worst.
        return sum(gaps[:wanted]) + max(*gaps, MISSING) * max(0, wanted - len(gaps))

    def wording(self, game: Game) -> Wording:
        which = f"with {self.share:.0%} of the play or more" if self.share else "worth playing"
        clause = f"the number of choices {which} is {{}}"
        return Wording(f"Choices {which}", clause, better="More choices are worth playing")


class DeadCards(FieldObjective):
    """How many cards no deck plays, nor could without harm. Where nobody builds, dead choices."""

    bounds = (0, math.inf)

    def _rates(self, metagame: Metagame) -> list[Estimate]:
        if not metagame.building:
            return [choice.against_field for choice in metagame.choices]
        return [c.win_rate for c in metagame.building.cards if c.win_rate and c.usage < NOWHERE]

    def of_field(self, metagame: Metagame) -> Estimate:
        rates, least = self._rates(metagame), 0.5 - metagame.tolerance
        return _counted(
            *(sum(getattr(r, end) < least for r in rates) for end in ("high", "mean", "low"))
        )

    def shortfall(self, metagame: Metagame, low: float, high: float) -> float:
        least = 0.5 - metagame.tolerance + MARGIN
        gaps = sorted((max(0.0, least - rate.mean) for rate in self._rates(metagame)), reverse=True)
        return sum(gaps[max(0, math.floor(high)) if math.isfinite(high) else 0 :])

    def wording(self, game: Game) -> Wording:
        builds = isinstance(game, DeckGame) and game.pool().sizes[1] > 1
        cards = Noun.of(game).many if builds else "choices"
        return Wording(
            f"Dead {cards}",
            f"the number of dead {cards} is {{}}",
            better=f"More {cards} are played",
        )


class MustHaveWinRate(FieldObjective):
    """What the field wins against the best deck that does without its most needed card."""

    bounds = (0, 1)

    def _rates(self, metagame: Metagame) -> list[Estimate]:
        cards = metagame.building.cards if metagame.building else ()
        return [card.win_rate for card in cards if card.win_rate and card.usage >= EVERYWHERE]

    def of_field(self, metagame: Metagame) -> Estimate:
        worst = min(self._rates(metagame), key=lambda rate: rate.mean, default=Estimate.exact(0.5))
        return Estimate(1 - worst.mean, 1 - worst.high, 1 - worst.low, worst.count)

    def shortfall(self, metagame: Metagame, low: float, high: float) -> float:
        most = high - MARGIN if math.isfinite(high) else 0.5
        return max(0.0, self.of_field(metagame).mean - most)

    def wording(self, game: Game) -> Wording:
        card = Noun.of(game).one
        clause = f"decks with the most needed {card} win {{}} against one without"
        return Wording(
            f"The most needed {card}'s win rate", clause, 100, "%", f"No {card} is needed so much"
        )


class WantedMatchups(FieldObjective):
    """The lowest win rate in some wanted match-ups; by default, in the best ring of three."""

    goal = "max"
    bounds = (0, 1)
    beats: list[str] = param([], help="chains such as `rock > scissors > paper > rock`")

    def edges(self) -> list[tuple[str, str]]:
        chains = [[name.strip() for name in chain.split(">")] for chain in self.beats]
        for chain in (chain for chain in chains if len(chain) < 2):
            raise InputError(f"'{chain[0]}' beats nothing", "Write it as in `rock > scissors`.")
        return [edge for chain in chains for edge in pairwise(chain)]

    def _choice(self, metagame: Metagame, name: str) -> str:
        """Archetypes have no lasting names, so a card stands for the one that has most of it."""
        if name in metagame.equilibrium:
            return name
        return max(contenders(metagame), key=lambda choice: choice.cards.get(name, 0)).name

    def check_names(self, known: list[str]) -> None:
        for name in (name for edge in self.edges() for name in edge if name not in known):
            raise unknown("choice", name, known)

    def _rates(self, metagame: Metagame) -> list[Estimate]:
        between = metagame.matchups.between
        if self.beats:
            return [between(*(self._choice(metagame, name) for name in e)) for e in self.edges()]
        names = [choice.name for choice in contenders(metagame)][:12]
        rings = (
            [between(a, b), between(b, c), between(c, a)] for a, b, c in permutations(names, 3)
        )
        return max(rings, key=lambda ring: min(r.mean for r in ring), default=[Estimate.exact(0.5)])

    def of_field(self, metagame: Metagame) -> Estimate:
        rates = self._rates(metagame)
        worst = min(rates, key=lambda rate: rate.mean)
        return Estimate(worst.mean, min(rate.low for rate in rates), worst.high, worst.count)

    def shortfall(self, metagame: Metagame, low: float, high: float) -> float:
        rates = np.array([rate.mean for rate in self._rates(metagame)])
        least = low + MARGIN if math.isfinite(low) else min(1.0, high - MARGIN)
        return float((np.maximum(least - rates, 0) + np.maximum(rates - high + MARGIN, 0)).sum())

    def wording(self, game: Game) -> Wording:
        clause = "the weakest of the wanted match-ups is won {} of the time"
        return Wording("The weakest wanted match-up", clause, 100, "%", "The counters are clearer")


OBJECTIVES = (TopWinRate, ViableChoices, DeadCards, MustHaveWinRate, WantedMatchups)
