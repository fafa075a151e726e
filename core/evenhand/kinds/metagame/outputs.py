"""What any study of choices gives beside its summary: deck lists, figures and games to watch."""

from pathlib import Path

import numpy as np

from evenhand.engine.runner import affordable
from evenhand.kinds.metagame.brief import Brief, copies_of
from evenhand.kinds.metagame.contest import Contest, Field
from evenhand.kinds.metagame.exploring import Explored
from evenhand.kinds.metagame.simulator import Version
from evenhand.kinds.metagame.summary import Metagame
from evenhand.kinds.metagame.venues import Venue
from evenhand.protocol.match import Match
from evenhand.protocol.pool import Deck
from evenhand.protocol.study_kind import Showcases
from evenhand.sheets.table import Table

DECKS = "decks.csv"
WATCHED = 4  # choices


def write_decks(metagame: Metagame, folder: Path) -> None:
    rows = [
        [choice.name, card, count]
        for choice in metagame.choices
        for card, count in choice.cards.items()
    ]
    Table.write_new(folder / DECKS, ["Deck", "Card", "Copies"], rows)


def field_of(metagame: Metagame, venue: Venue) -> Field:
    choices = np.array([copies_of(venue, choice.cards) for choice in metagame.choices])
    return Field(choices, np.array([metagame.equilibrium[c.name].mean for c in metagame.choices]))


def watch(brief: Brief, version: Version, found: Explored) -> None:
    """Play some games in this process, so that bots' faults and the game's misfits are noted."""
    contest = Contest(brief.simulator, version, found.pilot)
    field = field_of(found.metagame, contest.venue)
    games = affordable(0.5, brief.pace(), 20, 300) // WATCHED
    contest.rates(field.choices[:WATCHED], field, games, 0)


def showcases(brief: Brief, version: Version, found: Explored) -> Showcases:
    venue, leading = brief.simulator.venue(version), found.metagame.choices[:2]
    decks = [Deck(c.name, tuple(copies_of(venue, c.cards).tolist())) for c in leading]
    game = venue.seated([decks[side % len(decks)] for side in range(len(venue.sides))])
    label = " against ".join(deck.name for deck in decks)
    return {label: (game, Match([brief.simulator.bot(found.pilot)], rotate=False))}
