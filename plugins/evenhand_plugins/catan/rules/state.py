"""All that changes in a game of Catan."""

from evenhand import NOBODY, Record, array
from evenhand_plugins.catan.rules.board import EDGES, HEXES, Board
from evenhand_plugins.catan.rules.bundles import bundle, count

MAX_PLAYERS = 4
MAX_ROADS, MAX_SETTLEMENTS, MAX_CITIES = 15, 5, 4
AWARD_POINTS = 2
FULL_BANK = bundle([19] * 5)

KNIGHT, VICTORY_POINT, ROAD_BUILDING, YEAR_OF_PLENTY, MONOPOLY = range(5)
CARDS = ("knight", "victory point", "road building", "year of plenty", "monopoly")
FULL_DECK = bundle([14, 5, 2, 2, 2])

# What the mover is asked to do.
(
    PLACING_SETTLEMENT,
    PLACING_ROAD,
    ROLLING,
    DISCARDING,
    ROBBING,
    TRADING,
    ANSWERING,
    ANSWERING_COUNTER,
    BUILDING,
    FREE_ROADS,
    ENDED,
) = range(11)


class Player(Record):
    hand: int
    cards: int
    """Development cards not yet played, those bought this turn among them."""
    played: int
    settlements: int
    """How many stand on the board; likewise cities and roads."""
    cities: int
    roads: int
    buildings: int
    """The nodes of its settlements and cities."""
    reach: int
    """The nodes at the ends of its roads."""
    road_length: int
    rates: int
    """A bundle: how many of each resource the bank asks for one card."""
    owes: int
    """Cards still to discard."""
    gained: int
    """What the latest roll brought it."""
    last_given: int
    """What it gave in its latest trade with a player."""
    income = array("int32", 13)
    """The bundle that each number brings, were there no robber."""
    yields = array("int32", HEXES)
    """The bundle that each hex brings."""


class Trail(Record):
    """Room for the search for a longest road."""

    nodes = array("int8", MAX_ROADS + 2)
    tried = array("int8", MAX_ROADS + 2)
    walked = array("bool", EDGES)


class State(Record):
    board: Board
    players = array(Player, MAX_PLAYERS)
    seats: int
    road_owner = array("int8", EDGES)
    buildings: int
    """The nodes that are built on, of which some are `cities`."""
    cities: int
    sites: int
    """The nodes that the distance rule leaves open."""
    placed: int
    """Goes up with every piece that is placed."""
    robber: int
    bank: int
    deck: int
    road_holder: int = NOBODY
    army_holder: int = NOBODY

    step: int
    resume: int
    """The step to go back to after the robber or the free roads."""
    active: int
    """Whose turn it is. The `mover` is another seat while that one discards or answers."""
    mover: int
    turns: int
    """Those begun since the set-up."""
    winner: int = NOBODY
    dice = array("int8", 2)
    rolled_seven: bool
    """Whether the robber is about to move for the dice, rather than for a knight."""
    bought: int
    """The development cards of this turn."""
    card_played: bool
    free_roads: int
    last_site: int

    offers: int
    """Those made this turn."""
    offer: int
    """The open offer, as its action; likewise the counter-offer."""
    counter: int
    asked: int
    """The opponent whom the offer has reached."""
    player_trades: int
    bank_trades: int

    trail: Trail

    def public_points(self, seat: int) -> int:
        player = self.players[seat]
        awards = int(self.road_holder == seat) + int(self.army_holder == seat)
        return player.settlements + 2 * player.cities + AWARD_POINTS * awards

    def points(self, seat: int) -> int:
        return self.public_points(seat) + count(self.players[seat].cards, VICTORY_POINT)

    def after(self, seat: int) -> int:
        return seat + 1 if seat + 1 < self.seats else 0

    def pay(self, seat: int, cards: int) -> None:
        """To the bank; a negative bundle is paid by it."""
        self.players[seat].hand -= cards
        self.bank += cards
