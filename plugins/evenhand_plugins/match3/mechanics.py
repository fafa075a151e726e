"""What a board can hold, and what can be counted. Rules, formats, tactics and art all read this.

A new blocker is one row of BLOCKERS: it gets its letter, its goal and its tactic from there.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Blocker:
    """It loses a layer to a match beside it or a blast, at most one in each step of a cascade."""

    name: str
    letter: str
    paint: str
    about: str
    layers: int = 1
    falls: bool = False
    """Whether it falls, and can be swapped."""
    large: bool = False
    """Whether it may cover several cells."""
    spreads: bool = False
    """Whether it takes a neighbouring piece's cell after a move that destroyed none of it."""
    attacks: bool = False
    """Whether it adds a blocker every few moves. Its goal counts hit points."""


BLOCKERS = (
    Blocker("rock", "R", "#7d8794", "stays put"),
    Blocker("crate", "K", "#c89551", "falls and swaps", falls=True),
    Blocker("barrel", "L", "#8d5a34", "falls and swaps", layers=2, falls=True),
    Blocker("wreck", "W", "#5d4a3c", "covers several cells", layers=3, large=True),
    Blocker("coral", "C", "#ff7f9f", "spreads", spreads=True),
    Blocker("boss", "B", "#7b3fa0", "adds blockers", layers=10, large=True, attacks=True),
)
COLOURS = ("red", "green", "blue", "yellow", "purple", "orange", "cyan", "white")

# What a cell holds. The blockers follow, in their order.
HOLE, PIPE, EMPTY, GEM, ROW_CLEARER, COLUMN_CLEARER, BOMB, COLOUR_BOMB, DIVER, FIRST_BLOCKER = (
    range(10)
)
UNCOATABLE, BARE, COATED = range(3)
EITHER_CLEARER = -1  # what a spawner may give

LETTERS = {
    ".": GEM,
    "#": HOLE,
    "|": PIPE,
    "_": EMPTY,
    "H": ROW_CLEARER,
    "V": COLUMN_CLEARER,
    "X": BOMB,
    "S": COLOUR_BOMB,
    "D": DIVER,
    **{colour[0]: GEM for colour in COLOURS},
    **{blocker.letter: FIRST_BLOCKER + n for n, blocker in enumerate(BLOCKERS)},
}
SPAWNERS = {"H": ROW_CLEARER, "V": COLUMN_CLEARER, "M": EITHER_CLEARER, "X": BOMB, "D": DIVER}

# What is counted. Each can be a goal and a tactic. A colour's number is its place here.
COUNTED = ("score", *COLOURS, "specials", "ice", "sand", "locks", "coating", "objects", "divers")
SCORE, SPECIALS, ICE, SAND, LOCKS, COATING, OBJECTS, DIVERS = 0, *range(9, len(COUNTED))
BLOCKER_COUNT = len(COUNTED) - FIRST_BLOCKER
"""Added to a blocker's kind, it gives the number under which the blocker is counted."""
THINGS = (*COUNTED, *(blocker.name for blocker in BLOCKERS))

TACTICS = {
    **{name: (name,) for name in THINGS if name != "score"},
    "points": ("score",),
    "blockers": ("locks", *(blocker.name for blocker in BLOCKERS)),
    "goals": (),  # whichever the level has
}
"""What each tactic makes progress on."""


def blocker_of(letter: str) -> Blocker | None:
    return next((blocker for blocker in BLOCKERS if blocker.letter == letter), None)


def _by_kind(trait: str, *others: int) -> np.ndarray:
    plain = [kind in others for kind in range(FIRST_BLOCKER)]
    return np.array(plain + [getattr(blocker, trait) for blocker in BLOCKERS])


FALLS = _by_kind("falls", *range(GEM, FIRST_BLOCKER))
LARGE, SPREADS, ATTACKS = _by_kind("large"), _by_kind("spreads"), _by_kind("attacks")
