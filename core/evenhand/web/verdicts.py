"""How a finished game counts for each seat. Leaving a game to a bot counts as losing it."""

import math
from collections.abc import Sequence

from evenhand.engine.stepping import ending_of
from evenhand.engine.traces import Recording, Trace
from evenhand.protocol.outcomes import has_rivals, side_of
from evenhand.web.ledger import Entrant
from evenhand.web.seats import Seat


def forfeits(play: Recording, seats: Sequence[Seat]) -> list[int]:
    """The seats that a stand-in finished the game for, or made most of the moves for."""

    def forfeited(seat: Seat) -> bool:
        moves = sum(step["seat"] == seat.number for step in play.steps)
        return seat.stand_in_moves > (0 if seat.away else moves / 2)

    return [seat.number for seat in seats if forfeited(seat)]


def _standings(play: Recording, gone: Sequence[int]) -> list[float]:
    ended = ending_of(play)
    standings = (ended.standings if has_rivals(play.game) else ended.points)[0].tolist()
    return [-math.inf if seat in gone else value for seat, value in enumerate(standings)]


def credited(play: Recording, winners: Sequence[int], gone: Sequence[int]) -> list[int]:
    """The winners once forfeits are counted: a stand-in's win goes to the best of the rest."""
    stayed = [seat for seat in winners if seat not in gone]
    if stayed or not (gone and has_rivals(play.game)):
        return stayed
    standings = _standings(play, gone)
    return [seat for seat, value in enumerate(standings) if value == max(standings) > -math.inf]


def entrants(play: Recording, seats: Sequence[Seat], trace: Trace) -> list[Entrant]:
    """By seat; none if the game is not rated."""
    if trace["bot_faults"] or not trace["finished"]:
        return []
    game, standings = play.game, _standings(play, trace["forfeits"])
    found = [
        Entrant(seat.kind, seat.name, standings[n], n in trace["credited"], side_of(game, n))
        for n, seat in enumerate(seats)
    ]
    if not has_rivals(game):  # the design is their rival, and half the points draw with it
        found.append(Entrant("design", trace["table"], 0.5, not trace["credited"], side=1))
    return found
