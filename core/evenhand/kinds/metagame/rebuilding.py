"""The metagame of an edited game, found cheaply from that of an earlier version."""

from collections.abc import Collection, Sequence

import numpy as np

from evenhand.kinds.metagame.archetypes import Built
from evenhand.kinds.metagame.brief import Brief, copies_of, fitted
from evenhand.kinds.metagame.building import Builder
from evenhand.kinds.metagame.cards import card_uses
from evenhand.kinds.metagame.contest import Contest, Field
from evenhand.kinds.metagame.exploring import FIRST_ROUNDS, entries_for, tested
from evenhand.kinds.metagame.objectives import LEADING
from evenhand.kinds.metagame.standings import Entry, Standings
from evenhand.kinds.metagame.summary import Building, Cards, Metagame
from evenhand.protocol.streams import derive


def _known(contest: Contest, earlier: Metagame) -> dict[str, Built]:
    """The archetypes of another version, made legal in this one."""
    found = {}
    for choice in (choice for choice in earlier.choices if choice.built):
        if (deck := fitted(contest.venue, choice.cards)) is not None:
            core = copies_of(contest.venue, choice.core)
            found[choice.name] = Built.of(deck, core / np.maximum(deck, 1))
    return found


def with_old_decks(
    brief: Brief, contest: Contest, earlier: Metagame, cards: Collection[str], games: int, seed: int
) -> Metagame:
    """Nobody rebuilds, so this is only a first look. The trials of some `cards` are repeated."""
    known = list(_known(contest, earlier).items())[: max(LEADING, brief.keys.archetypes - 1)]
    entries = [Entry(name, [each.deck], each.core) for name, each in known]
    entries += [] if len(entries) > 1 else brief.given(contest.venue)
    pairs = max(1, len(entries) * (len(entries) - 1) / 2)
    standings = Standings(contest, entries, games / pairs, seed, evenly=True)
    found = standings.metagame(brief.keys.tolerance)
    if earlier.building:
        found.building = Building(cards=[card.model_copy() for card in earlier.building.cards])
        shares = [
            earlier.equilibrium[e.name].mean if e.name in earlier.equilibrium else 0
            for e in entries
        ]
        field = Field(np.array([entry.decks[0] for entry in entries]), np.array(shares) + 1e-9)
        for card in (each for each in found.building.cards if each.name in cards):
            if (deck := fitted(contest.venue, card.deck)) is not None:
                card.win_rate = contest.rates(deck[None], field, games // 2, seed)[0]
    return found


def rebuilt(
    brief: Brief,
    contest: Contest,
    earlier: Metagame,
    hints: Sequence[Cards],
    games: int,
    seed: int,
    *,
    every_card: bool,
) -> Metagame:
    """Players go on from the decks that they had, with so many games for each search."""
    keys, venue = brief.keys, contest.venue
    usual, ideas = venue.space.usual(), [fitted(venue, cards) for cards in hints]
    starts = list(_known(contest, earlier).values()) or [Built.of(usual, np.zeros(len(usual)))]
    builder = Builder(contest, starts, games, seed, [deck for deck in ideas if deck is not None])
    builder.build(min(FIRST_ROUNDS, keys.rounds), 1, keys.tolerance, keys.archetypes)
    entries = entries_for(contest, builder.archetypes(keys.archetypes), [])
    count = sum(len(entry.decks) for entry in entries)
    standings = Standings(
        contest, entries, 4 * games / max(count * (count - 1), 2), derive(seed, "table")
    )
    found = standings.metagame(keys.tolerance)
    if every_card:
        found.building = tested(contest, standings, keys.tolerance, games, seed)
    else:
        found.building = Building(cards=card_uses(venue.pool, standings, {}, keys.tolerance))
    return found
