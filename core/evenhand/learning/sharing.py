"""Which rows learn together.

A row stands for one value of one sense, seen from one seat. On its own it would learn nothing from
the next value or the other seat. So rows are moved in *ties*: each tie has rows, and a factor for
each. That costs nothing in play, where only the rows remain.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np

from evenhand.learning import mind
from evenhand.learning.eye import Eye
from evenhand.learning.senses import FEATURE_NAME, TURN_NAME, Sense, Senses
from evenhand.protocol.records import Array

KNOTS = 8  # a number with many values is also learned as a line through this many points
MANY_VALUES = 12  # an array with more holds cards, which mean the same at any place in it
ONE_OF_MANY, ONE_SEAT, SLOPE, TRUST, FEATURE = 0.3, 0.2, 1.5, 2.0, 3.0


@dataclass(frozen=True)
class Ties:
    starts: Array
    """Where each tie's part of `rows` and `factors` begins, and where the last one ends."""
    rows: Array
    factors: Array
    on_a_board: Array
    """For each tie, whether it may move the units that are kept for patterns."""


def _ties_of(
    sense: Sense, usual: int, seat: int, players: int, repeated: bool
) -> Iterator[tuple[Hashable, int, float]]:
    """For each of its rows, by number: the ties that move it, with their factors."""
    whose = None if sense.owner is None else (sense.owner - seat) % players
    field = (sense.name, sense.view, whose)
    is_number, last = sense.view == "number", max(sense.bins - 1, 1)
    is_smooth = is_number and sense.bins > 2 * KNOTS
    exact = ONE_OF_MANY if is_smooth else 1.0
    for row in range(sense.rows):
        place, level = divmod(row, sense.bins)
        element, value = (sense.element, place), sense.low + level * sense.step
        if level == usual:
            continue
        yield (field, element, value), row, exact
        if players > 1:
            yield (field, element, value, seat), row, exact * ONE_SEAT
        if (repeated or sense.view == "places") and sense.bins > MANY_VALUES:
            yield (field, "anywhere", value), row, 1.0
        if sense.view == "bag":
            yield ("in any pile", whose, value), row, 1.0
        if is_number and sense.bins > 2:
            yield (field, element, "slope"), row, SLOPE * (level - usual) / last
        for knot in range(KNOTS + 1) if is_smooth else ():
            near, usual_near = (max(0.0, 1 - abs(x * KNOTS / last - knot)) for x in (level, usual))
            if near != usual_near:
                yield (field, element, "knot", knot), row, near - usual_near


def ties_for(senses: Senses, eye: Eye) -> Ties:
    ties: dict[Hashable, list[tuple[int, float]]] = defaultdict(list)
    trusts = {mind.TRUST, *range(mind.FIRST_TRUST, mind.FIRST_ACTION)}
    for row in range(mind.FIRST_STATE):
        ties[row].append((row, TRUST if row in trusts else 1.0))
    repeated = {sense.name for sense in senses.each if sense.element}
    first, on_a_board = mind.FIRST_STATE, set(ties)
    for seat in range(senses.players):
        for sense, cell in zip(senses.each, eye.cells, strict=False):
            many, is_feature = sense.name in repeated, sense.name.startswith(FEATURE_NAME)
            own = _ties_of(sense, cell.usual_bin, seat, senses.players, many)
            for tie, row, factor in own if sense.viewers >> seat & 1 else ():
                ties[tie].append((first + row, factor * (FEATURE if is_feature else 1)))
                if (
                    is_feature
                    or many
                    or sense.view in ("bits", "places")
                    or sense.name == TURN_NAME
                ):
                    on_a_board.add(tie)
            first += sense.rows
    pairs = [pair for tie in ties.values() for pair in tie]
    return Ties(
        np.cumsum([0, *map(len, ties.values())], dtype=np.int64),
        np.array([row for row, _ in pairs], np.int64),
        np.array([factor for _, factor in pairs], np.float64),
        np.array([tie in on_a_board for tie in ties], np.int64),
    )
