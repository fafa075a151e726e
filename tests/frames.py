"""Sheets and positions for the tests of the two card frames."""
# ruff: noqa: E501

import csv
from pathlib import Path

import pytest

from evenhand import Play, load_game
from evenhand_plugins.card_frames.agenda import END_TURN, PLAY, TARGET, USE, action_for
from evenhand_plugins.card_frames.duel.state import FACE, target_at
from evenhand_plugins.card_frames.text import meaning as m

LOCM = Path(__file__).parents[2] / "shared/data/locm"
LOCM_RULES = {
    "read.header": "none",
    "read.separator": ";",
    "read.columns": "Id,Name,Type,Cost,Attack,Health,Flags,Own,Enemy,Draws,Text",
    "read.name": "Name",
    "lanes": 2,
    "lane_size": 3,
    "most_mana": 12,
    "slow_draws": True,
    "runes": 5,
}
END = action_for(END_TURN, 0, 0)


def locm(**rules):
    if not LOCM.is_dir():
        pytest.skip("../shared/data/locm is not here")
    return load_game("card_duel", LOCM / "cardlist.txt", **LOCM_RULES | rules)


def write_sheet(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


def duel(folder, rows, **rules):
    """Rows of name, cost, attack, health and text. One with no health is a spell."""
    rows = [("Pawn", 1, 1, 1, ""), ("Ox", 3, 2, 5, ""), *rows]
    rows = [(row[0], "creature" if row[3] else "spell", *row[1:]) for row in rows]
    path = write_sheet(folder / "duel.csv", "Name,Type,Cost,Attack,Health,Text", rows)
    return load_game("card_duel", path, **{"decks": "random"} | rules)


class Duel(Play):
    """The first turn, with nothing in hand and plenty of mana."""

    def __init__(self, game, own=(), rival=(), seed=1):
        super().__init__(game, seed)
        self.s = self.state
        for seat, names in enumerate((own, rival)):
            while self.s.hand[seat].size:
                self.s.hand[seat].take()
            for slot, name in enumerate(names):
                self.game.place_card(self.s, seat, slot, self.game.parts.index(name))
                self.s.is_new[seat, slot] = False
        self.s.has[0, m.MANA] = 99

    def legal(self):
        moves = []
        self.game.legal(self.s, moves)
        return moves

    def do(self, action):
        assert action in self.legal()
        self.advance(action)
        return self

    def cast(self, name, target=None):
        self.s.hand[self.s.mover].add(card := self.game.parts.index(name))
        self.do(action_for(PLAY, card, 0))
        return self.do(action_for(TARGET, target_at(*target), 0)) if target else self

    def attack(self, slot, other=FACE):
        return self.do(action_for(USE, slot, other))

    def board(self, seat):
        s = self.s
        return [(s.attack[seat, n], s.health[seat, n]) for n in range(12) if s.full_health[seat, n]]

    @property
    def lives(self):
        return self.s.has[:, m.LIFE].tolist()


# Dominion is by Donald X. Vaccarino. These are its base set's rules, in the frame's wording.
DOMINION_HEADER = "Name,Type,Cost,Copies,Start,Always,Text"
BASICS = [
    ("Copper", "Treasure", 0, "46, 39, 32", 7, "yes", "+1 coin"),
    ("Silver", "Treasure", 3, 40, "", "yes", "+2 coins"),
    ("Gold", "Treasure", 6, 30, "", "yes", "+3 coins"),
    ("Estate", "Victory", 2, "8, 12", 3, "yes", "1 VP"),
    ("Duchy", "Victory", 5, "8, 12", "", "yes", "3 VP"),
    ("Province", "Victory", 8, "8, 12", "", "yes", "6 VP"),
    ("Curse", "Curse", 0, "10, 20, 30", "", "yes", "-1 VP"),
]
KINGDOM = {
    "Artisan": (6, "Gain a card to your hand costing up to $5. Put a card from your hand onto your deck."),
    "Bureaucrat": (4, "Gain a Silver onto your deck. Each other player puts a Victory card from their hand onto their deck."),
    "Cellar": (2, "+1 Action. Discard any number of cards, then draw that many."),
    "Chapel": (2, "Trash up to 4 cards from your hand."),
    "Council Room": (5, "+4 Cards +1 Buy Each other player draws a card."),
    "Festival": (5, "+2 Actions +1 Buy +$2"),
    "Gardens": (4, "Worth 1 VP per 10 cards you have (round down)."),
    "Harbinger": (3, "+1 Card +1 Action. You may put a card from your discard pile onto your deck."),
    "Laboratory": (5, "+2 Cards +1 Action"),
    "Market": (5, "+1 Card +1 Action +1 Buy +$1"),
    "Merchant": (3, "+1 Card +1 Action. The first time you play a Silver this turn, +$1."),
    "Militia": (4, "+$2. Each other player discards down to 3 cards in hand."),
    "Mine": (5, "You may trash a Treasure from your hand. Gain a Treasure to your hand costing up to $3 more than it."),
    "Moat": (2, "Blocks attacks. +2 Cards"),
    "Moneylender": (4, "You may trash a Copper from your hand for +$3."),
    "Poacher": (4, "+1 Card +1 Action +$1. Discard a card per empty Supply pile."),
    "Remodel": (4, "Trash a card from your hand. Gain a card costing up to $2 more than it."),
    "Smithy": (4, "+3 Cards"),
    "Throne Room": (4, "You may play an Action card from your hand twice."),
    "Village": (3, "+1 Card +2 Actions"),
    "Witch": (5, "+2 Cards. Each other player gains a Curse."),
    "Workshop": (3, "Gain a card costing up to $4."),
}  # fmt: skip
TYPES = dict.fromkeys(("Bureaucrat", "Militia", "Witch"), "Action - Attack") | {
    "Gardens": "Victory"
}


def dominion(folder, kingdom=KINGDOM, **rules):
    rows = [(k, TYPES.get(k, "Action"), KINGDOM[k][0], 10, "", "", KINGDOM[k][1]) for k in kingdom]
    path = write_sheet(folder / "dominion.csv", DOMINION_HEADER, [*BASICS, *rows])
    return load_game("deck_builder", path, market="piles", last_pile="Province", **rules)


MONEY = "Province/Gold/Silver"
LISTS = [
    ("Province/Gold/Smithy x1/Silver", MONEY),
    ("Province/Witch x2/Gold/Silver", "Province/Gold/Militia x1/Moat x2/Silver"),
    ("Province/Gold/Laboratory/Chapel x1/Silver", "Province/Gold/Moneylender x1/Market/Silver"),
    ("Province/Mine x1/Gold/Merchant x4/Silver", "Province/Gold/Bureaucrat x1/Cellar x1/Silver"),
    ("Workshop x4/Gardens/Estate/Silver/Copper", "Province/Gold/Poacher x5/Silver"),
    ("Province/Artisan x1/Gold/Festival x2/Council Room x1/Silver", MONEY),
    ("Province/Gold/Remodel x1/Harbinger x3/Silver", MONEY, "Province/Gold/Witch x1/Silver"),
    ("Province/Gold/Smithy x2/Throne Room x2/Village x3/Silver", MONEY),
]


def kingdom_for(lists):
    names = {item.split(" x")[0] for wants in lists for item in wants.split("/")}
    # pyminion stops at a Remodel with nothing to trash, which Cellars would bring about.
    return sorted(KINGDOM, key=lambda name: (name not in names, name in ("Cellar", "Chapel")))[:10]


FLAGS = (m.BREAKTHROUGH, m.CHARGE, m.DRAIN, m.GUARD, m.LETHAL, m.WARD)


def flags_of(keywords):
    return "".join(c if keywords & flag else "-" for c, flag in zip("BCDGLW", FLAGS, strict=True))
