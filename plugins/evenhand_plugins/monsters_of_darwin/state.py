"""What changes in a game, and how actions are numbered."""

from evenhand import Record, array
from evenhand_plugins.monsters_of_darwin.genes import FULL_FORCE, GENES, KINDS

DECK = 8
ROOM = 512
MAX_KEPT = ROOM - 2 * DECK
"""A collection's limit. The room past it is for one session's children, who are then lost."""
DUEL, COUPLE = ROOM, ROOM + 1
"""Every other action names a monster by its place in the collection."""
PICKING, SHOWING, ANSWERING, DECIDING = range(4)


class Player(Record):
    size: int
    """Of the collection."""
    cards: int
    hand = array("int16", DECK)
    """The living cards, in the order of the collection."""
    wanted: int
    """How many cards are still to be picked."""
    withheld: int
    """One more than the starting monster that a playtest has taken away, or 0."""
    played: int
    """The card on the table."""
    sessions: int
    matches: int
    force = array("int8", ROOM)
    """Current vital force; 0 for a monster that is not in the session."""
    shown = array("bool", ROOM)
    genes = array("int8", ROOM, GENES)
    parents = array("int16", ROOM, 2)
    """A child's parent in this collection, and the one in the other's."""

    def take(self, monster: int, force: int) -> None:
        place = self.cards
        while place and self.hand[place - 1] > monster:
            self.hand[place] = self.hand[place - 1]
            place -= 1
        self.hand[place], self.force[monster] = monster, force
        self.cards += 1

    def lose(self, monster: int) -> None:
        self.cards -= 1
        for place in range(self.cards):
            if self.hand[place] >= monster:
                self.hand[place] = self.hand[place + 1]
        self.hand[self.cards], self.force[monster] = 0, 0

    def can_pick(self, monster: int) -> bool:
        return not (self.force[monster] or self.shown[monster] or monster == self.withheld - 1)

    def total_force(self) -> int:
        total = 0
        for place in range(self.cards):
            total += int(self.force[self.hand[place]])
        return total

    def start_session(self) -> None:
        """Everyone is healed. A collection of no more than a deck is played whole."""
        for monster in range(self.size):
            self.force[monster], self.shown[monster] = 0, False
        for place in range(DECK):
            self.hand[place] = 0
        self.size, self.cards, self.wanted = min(self.size, MAX_KEPT), 0, DECK
        if self.size - (self.withheld > 0) <= DECK:
            self.wanted = 0
            for monster in range(self.size):
                if self.can_pick(monster):
                    self.take(monster, FULL_FORCE)


class State(Record):
    actor: int
    mover: int
    """Whose turn it is; the other seat acts too, to answer."""
    phase: int
    turn: int
    """Counted within the session, as `session` is within the match."""
    session: int
    match: int
    all_turns: int
    all_sessions: int
    births: int
    chromosomes: int
    """How many different ones there have been."""
    beaten_by = array("int64", KINDS)
    """For each element, the opponent's monsters that it has put out of a session."""
    players = array(Player, 2)
