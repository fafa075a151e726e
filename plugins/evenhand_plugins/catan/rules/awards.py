"""Longest road and largest army."""

from evenhand import NOBODY, kernel
from evenhand_plugins.catan.rules.board import NEXT_NODES, NO_EDGE, NODE_EDGES, first_node
from evenhand_plugins.catan.rules.bundles import count
from evenhand_plugins.catan.rules.state import KNIGHT, State

LEAST_ROAD, LEAST_ARMY = 5, 3


@kernel
def longest_from(state: State, seat: int, start: int, blocked: int) -> tuple[int, int]:
    """The longest trail from a node, and every node that some trail from it reaches."""
    nodes, tried, walked = state.trail.nodes, state.trail.tried, state.trail.walked
    nodes[0], tried[0] = start, 0
    length, longest, seen = 0, 0, 1 << start
    while length >= 0:
        node, way = nodes[length], tried[length]
        if way == 3:
            length -= 1
            if length >= 0:
                walked[NODE_EDGES[nodes[length], tried[length] - 1]] = False
            continue
        tried[length] += 1
        edge = NODE_EDGES[node, way]
        if edge != NO_EDGE and state.road_owner[edge] == seat and not walked[edge]:
            walked[edge], end = True, int(NEXT_NODES[node, way])
            length += 1
            longest, seen = max(longest, length), seen | 1 << end
            nodes[length], tried[length] = end, 3 if blocked >> end & 1 else 0
    return longest, seen


@kernel
def longest_road(state: State, seat: int) -> int:
    """The longest trail with no edge twice. It may end at an opponent's building, but not pass."""
    player = state.players[seat]
    blocked = state.buildings & ~player.buildings
    # A trail that starts between two roads could be made longer, unless it is a ring. So ends,
    # forks and blocked nodes are tried, and then only the nodes that none of them reached.
    starts, rest = player.reach & blocked, player.reach
    while rest:
        node, roads = first_node(rest), 0
        for way in range(3):
            edge = NODE_EDGES[node, way]
            roads += int(edge != NO_EDGE and state.road_owner[edge] == seat)
        starts |= (roads & 1) << node
        rest &= rest - 1
    longest, unseen = 0, player.reach
    while starts | unseen:
        start = first_node(starts if starts else unseen)
        length, seen = longest_from(state, seat, start, blocked)
        longest, starts, unseen = max(longest, length), starts & starts - 1, unseen & ~seen
    return longest


@kernel
def award_road(state: State) -> None:
    """The holder keeps it while tied first with 5 or more; else a sole leader has it, or nobody."""
    longest, leader = LEAST_ROAD - 1, NOBODY
    for seat in range(state.seats):
        length = state.players[seat].road_length
        if length >= longest:
            leader = seat if length > longest else NOBODY
            longest = length
    holder = state.road_holder
    if holder == NOBODY or state.players[holder].road_length < max(longest, LEAST_ROAD):
        state.road_holder = leader


@kernel
def award_army(state: State, seat: int) -> None:
    to_beat = LEAST_ARMY - 1
    if state.army_holder != NOBODY:
        to_beat = count(state.players[state.army_holder].played, KNIGHT)
    if count(state.players[seat].played, KNIGHT) > to_beat:
        state.army_holder = seat
