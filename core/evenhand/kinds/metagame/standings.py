"""From a table of single decks to the figures of their archetypes, and a verdict on each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.kinds.metagame.contest import Contest, Field, rate_of
from evenhand.kinds.metagame.matchups import Matchups
from evenhand.kinds.metagame.summary import Choice, ChoiceVerdict, Metagame, Table, Variant
from evenhand.protocol.estimates import ALPHA, Estimate
from evenhand.protocol.pool import listed_cards
from evenhand.protocol.records import Array
from evenhand.protocol.wording import Noun
from evenhand.stats.equilibrium import cycles

DRAWS = 600
NOTICED = 0.005  # the least share of a variant that is listed


@dataclass(frozen=True)
class Entry:
    """A choice, with the decks that count as it."""

    name: str
    decks: Sequence[Array]
    core: Array | None = None


def _share(draws: Array) -> Estimate:
    mean, (low, high) = float(draws.mean()), np.quantile(draws, [ALPHA / 2, 1 - ALPHA / 2])
    return Estimate(mean, min(float(low), mean), min(1.0, max(float(high), mean)), len(draws))


class Standings:
    """Making it plays the table: so many games for each pair, on average."""

    def __init__(
        self,
        contest: Contest,
        entries: Sequence[Entry],
        games: float,
        seed: int,
        evenly: bool = False,
    ) -> None:
        self._contest, self._entries, self._table = contest, entries, Matchups(contest, seed)
        members = [[self._table.add(deck) for deck in entry.decks] for entry in entries]
        count = len(self._table.choices)
        self._table.play(games * count * (count - 1) / 2, evenly)
        self._draws = self._table.equilibria(DRAWS // 6 if evenly else DRAWS)
        self.field = Field(self._table.choices, self._draws.mean(axis=0))
        self._points, self._variances = self._table.points, self._table.variances
        holds = np.array([np.isin(np.arange(count), own) for own in members], float)
        self._holds = holds / holds.sum(axis=0)  # two entries may be the same deck
        # An archetype that nobody plays is its leader.
        mixes = holds * self.field.shares + 1e-3 * np.eye(count)[[own[0] for own in members]]
        self._mixes = mixes / mixes.sum(axis=1, keepdims=True)

    def _rate(self, own: Array, other: Array) -> Estimate:
        """Of one mix of decks against another."""
        both = np.outer(own, other)
        weights = np.triu(both - both.T)
        if not (variance := float((weights**2 * self._variances).sum())):
            return Estimate.exact(0.5)
        deals = self._table.deals[weights != 0].sum()
        return rate_of(float(own @ self._points @ other), variance, deals)

    def against_field(self) -> list[Estimate]:
        """For each single deck of `field`."""
        return [self._rate(own, self.field.shares) for own in np.eye(len(self.field.shares))]

    def _choice(self, number: int, row: Sequence[Estimate], tolerance: float) -> Choice:
        entry, mix, pool = self._entries[number], self._mixes[number], self._contest.venue.pool
        others = [(each.name, rate) for each, rate in zip(self._entries, row, strict=True)]
        others = sorted(others[:number] + others[number + 1 :], key=lambda each: -each[1].mean)
        rest = np.delete(self._mixes, number, axis=0).mean(axis=0) if others else mix
        on_field, on_rest = self._rate(mix, self.field.shares), self._rate(mix, rest)
        verdict: ChoiceVerdict = "viable" if on_field.low >= 0.5 - tolerance else "unclear"
        if on_field.high < 0.5 - tolerance:
            verdict = "dead"
        elif all(r.low > 0.5 and r.mean > 0.5 + tolerance for _, r in others) and others:
            verdict = "dominant"
        variants = [
            Variant(
                cards=listed_cards(pool, self.field.choices[deck]), share=self.field.shares[deck]
            )
            for deck in np.argsort(-mix, kind="stable")
            if deck == mix.argmax() or (mix[deck] and self.field.shares[deck] >= NOTICED)
        ]
        return Choice(
            name=entry.name,
            built=entry.core is not None,
            verdict=verdict,
            against_field=on_field,
            against_others=on_rest,
            good=[name for name, r in others if r.low > 0.5 and r.mean > 0.5 + tolerance],
            bad=[name for name, r in others[::-1] if r.high < 0.5 and r.mean < 0.5 - tolerance],
            cards=variants[0].cards,
            core={}
            if entry.core is None
            else listed_cards(
                pool, np.minimum(entry.core, self.field.choices[mix.argmax()]).tolist()
            ),
            variants=variants if entry.core is not None else [],
        )

    def metagame(self, tolerance: float) -> Metagame:
        venue, names = self._contest.venue, [entry.name for entry in self._entries]
        points = [[self._rate(own, other) for other in self._mixes] for own in self._mixes]
        shares = dict(zip(names, map(_share, self._holds @ self._draws.T), strict=True))
        choices = [self._choice(number, row, tolerance) for number, row in enumerate(points)]
        beats = np.array([[name in each.good for name in names] for each in choices])
        rings = cycles(beats, self._holds @ self.field.shares)
        choices.sort(key=lambda c: (-round(shares[c.name].mean, 2), -c.against_field.mean))
        return Metagame(
            bot=self._contest.pilot.spec,
            method="nash" if self._contest.sides == 2 else "alpha-rank",
            tolerance=tolerance,
            noun=Noun.of(venue.game).one,
            nouns=Noun.of(venue.game).many,
            has_lists=venue.space.size > 1,
            matchups=Table(names=names, points=points),
            equilibrium=shares,
            choices=choices,
            cycles=[[names[number] for number in ring] for ring in rings],
            draws=self._table.drawn_games,
        )
