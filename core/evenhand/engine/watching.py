"""Bans and the counts of a watched match: the steps that both drivers share."""

from typing import Any

from evenhand.protocol.kernels import kernel
from evenhand.protocol.outcomes import NOBODY, leading_sides, sole_seat
from evenhand.protocol.records import Array
from evenhand.protocol.rows import CHOICES, HALFWAY_LEADER, LEAD_CHANGES


@kernel
def is_banned(game: Any, state: Any, action: int, kind: int, part: int) -> bool:
    if kind >= 0 and game.kind_of(state, action) == kind:
        return True
    return bool(part >= 0 and game.part_of(state, action) == part)


@kernel
def keep_allowed(game: Any, state: Any, moves: Any, kind: int, part: int) -> int:
    """Move the actions that are not banned to the front, and count them."""
    kept = 0
    for index in range(len(moves)):
        if not is_banned(game, state, moves[index], kind, part):
            moves[kept], moves[index] = moves[index], moves[kept]
            kept += 1
    return kept


@kernel
def count_choice(
    game: Any, state: Any, moves: Any, action: int, bot: Any, row: Array, kinds: int
) -> None:
    taken, open_ = len(row) - 2 * kinds, len(row) - kinds
    row[CHOICES] += len(moves)
    kind = game.kind_of(state, action)
    if 0 <= kind < kinds:
        row[taken + kind] += 1
        row[taken - kinds + kind] += bot.gain
    bot.gain = 0.0
    # A kind is open once per decision, however many actions it has: a negative sign marks it.
    for move in moves:
        kind = game.kind_of(state, move)
        if 0 <= kind < kinds and row[open_ + kind] >= 0:
            row[open_ + kind] = -(row[open_ + kind] + 1)
    for move in moves:
        kind = game.kind_of(state, move)
        if 0 <= kind < kinds:
            row[open_ + kind] = abs(row[open_ + kind])


@kernel
def sole_leader(game: Any, state: Any) -> int:
    return sole_seat(game, leading_sides(game, state))


@kernel
def count_leads(leaders: Any, row: Array) -> None:
    """From the leader after each action: how often the lead changed hands, and who led halfway."""
    last = NOBODY
    for leader in leaders:
        if leader != NOBODY:
            row[LEAD_CHANGES] += 1 if last != NOBODY and leader != last else 0
            last = leader
    row[HALFWAY_LEADER] = leaders[(len(leaders) - 1) // 2] if len(leaders) else NOBODY
