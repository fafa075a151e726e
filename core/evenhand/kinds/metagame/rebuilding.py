"""The metagame of an edited game, found cheaply from that of an earlier version."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from evenhand.kinds.metagame.archetypes import Built
from evenhand.kinds.metagame.brief import Brief, copies_of, fitted
from evenhand.kinds.metagame.building import Builder
from evenhand.kinds.metagame.cards import card_uses
from evenhand.kinds.metagame.contest import Contest, Field
from evenhand.kinds.metagame.exploring import FIRST_ROUNDS, entries_for, tested
from evenhand.kinds.metagame.objectives import LEADING
from evenhand.kinds.metagame.standings import Entry, Standings
from evenhand.kinds.metagame.summary import Building, Choice, Metagame
from evenhand.protocol.records import Array
from evenhand.protocol.streams import derive

BORROWED = 4


def _made_legal(contest: Contest, choices: Sequence[Choice]) -> list[tuple[str, Built]]:
    """Archetypes of other versions, by name."""
    found = []
    for choice in (choice for choice in choices if choice.built):
        if (deck := fitted(contest.venue, choice.cards)) is not None:
            core = copies_of(contest.venue, choice.core)
            found.append((choice.name, Built.of(deck, core / np.maximum(deck, 1))))
    return found


def _field(decks: Mapping[str, Array], earlier: Metagame) -> Field:
    shares = [
        earlier.equilibrium[name].mean if name in earlier.equilibrium else 0 for name in decks
    ]
    return Field(np.array(list(decks.values())), np.array(shares) + 1e-9)


def _starts(
    contest: Contest, earlier: Metagame, others: Sequence[Choice], games: int, seed: int
) -> list[Built]:
    """The decks that players had, and those of the `others` that do best against them."""
    if not (own := dict(_made_legal(contest, earlier.choices))):
        usual = contest.venue.space.usual()
        return [Built.of(usual, np.zeros(len(usual)))]
    had = [choice.cards for choice in earlier.choices]
    if not (
        more := [
            each for _, each in _made_legal(contest, [c for c in others if c.cards not in had])
        ]
    ):
        return list(own.values())
    field = _field({name: each.deck for name, each in own.items()}, earlier)
    rates = contest.rates(np.array([each.deck for each in more]), field, games // len(more), seed)
    best = np.argsort([-rate.mean for rate in rates], kind="stable")[:BORROWED]
    return [*own.values(), *(more[number] for number in best)]


def with_old_decks(
    brief: Brief, contest: Contest, earlier: Metagame, cards: Collection[str], games: int, seed: int
) -> Metagame:
    """Nobody rebuilds, so this is only a first look. The trials of some `cards` are repeated."""
    known = _made_legal(contest, earlier.choices)[: max(LEADING, brief.keys.archetypes - 1)]
    entries = [Entry(name, [each.deck], each.core) for name, each in known]
    entries += [] if len(entries) > 1 else brief.given(contest.venue)
    pairs = max(1, len(entries) * (len(entries) - 1) / 2)
    standings = Standings(contest, entries, games / pairs, seed, evenly=True)
    found = standings.metagame(brief.keys.tolerance)
    if earlier.building:
        found.building = Building(cards=[card.model_copy() for card in earlier.building.cards])
        field = _field({entry.name: entry.decks[0] for entry in entries}, earlier)
        for card in (each for each in found.building.cards if each.name in cards):
            if (deck := fitted(contest.venue, card.deck)) is not None:
                card.win_rate = contest.rates(deck[None], field, games // 2, seed)[0]
    return found


def rebuilt(
    brief: Brief,
    contest: Contest,
    earlier: Metagame,
    others: Sequence[Choice],
    games: int,
    seed: int,
    *,
    every_card: bool,
) -> Metagame:
    """Players go on from the decks that they had, with so many games for each search."""
    keys, venue = brief.keys, contest.venue
    builder = Builder(
        contest, _starts(contest, earlier, others, games, derive(seed, "others")), games, seed
    )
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
