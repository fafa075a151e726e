"""The final choices with other bots as their pilots, since a result may hold for only one."""

from collections.abc import Sequence

import numpy as np

from evenhand.engine.measuring import Meter
from evenhand.engine.runner import affordable
from evenhand.kinds.common.duels import Duel
from evenhand.kinds.metagame.brief import Brief, copies_of
from evenhand.kinds.metagame.contest import Contest
from evenhand.kinds.metagame.standings import Entry, Standings
from evenhand.kinds.metagame.summary import Metagame, Opinion
from evenhand.loading.decks import STOCK_NAME
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.streams import derive

TABLE_SECONDS, DUEL_SECONDS = 8, 1


def _has_stock(found: Metagame) -> bool:
    return found.building is not None and STOCK_NAME in found.equilibrium


def _opinion(brief: Brief, contest: Contest, found: Metagame, seed: int) -> Opinion:
    entries = [Entry(c.name, [copies_of(contest.venue, c.cards)]) for c in found.choices]
    pairs, pace = len(entries) * (len(entries) - 1) / 2, brief.pace(contest.pilot.spec)
    games = brief.keys.games or affordable(TABLE_SECONDS / max(pairs, 1), pace, 40, 5000)
    seen = Standings(contest, entries, games, seed, evenly=True).metagame(found.tolerance)
    best = found.choices[0].name
    return Opinion(
        bot=contest.pilot.spec,
        against_others={choice.name: choice.against_others for choice in seen.choices},
        best_against_stock=seen.matchups.between(best, STOCK_NAME) if _has_stock(found) else None,
    )


def _gain(brief: Brief, own: Contest, other: Contest, found: Metagame, seed: int) -> Estimate:
    deck = copies_of(own.venue, found.choices[0].cards)
    table = own.venue.table(np.tile(deck, (own.sides, 1)))
    duel = Duel(brief.simulator.bot(own.pilot), brief.simulator.bot(other.pilot))
    games = affordable(DUEL_SECONDS, brief.pace() + brief.pace(other.pilot.spec), 50, 1000)
    tallies = Meter(table, {"": duel}).tallies(table, seed, 0, games)
    return duel.figures(table, tallies[""])["gain"]


def opinions(
    brief: Brief, own: Contest, others: Sequence[Contest], found: Metagame, seed: int
) -> list[Opinion]:
    """The pilot's own is among them if there is a stock deck, to meet the best on fresh games."""
    table_seed = derive(seed, "opinion")
    given = [_opinion(brief, own, found, table_seed)] if _has_stock(found) else []
    for other in others:
        given.append(_opinion(brief, other, found, table_seed))
        given[-1].pilots_gain = _gain(brief, own, other, found, derive(seed, "pilots"))
    return given
