"""Which column of a design holds the prices of the game's parts."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenhand.errors import InputError, unknown
from evenhand.protocol.design import Cell, Design
from evenhand.protocol.game import Game
from evenhand.protocol.records import Array, class_of
from evenhand.protocol.rules import overrides
from evenhand.protocol.wording import Noun
from evenhand.sheets import vocabulary

FEWEST = 5
# The least that is worth a designer's while: a step and a bit, or a share of a price or of all.
STEPS, OF_ITSELF, OF_THE_SPAN = 1.25, 1 / 8, 1 / 16


@dataclass(frozen=True, eq=False)
class PriceList:
    """Each array has an entry for each part that has a price."""

    column: str
    parts: Array
    """Their numbers in the game."""
    places: Array
    """Those of their prices among the design's values."""
    cells: list[Cell]
    prices: Array

    @property
    def names(self) -> list[str]:
        return [cell.row for cell in self.cells]

    @cached_property
    def step(self) -> float:
        """Prices of 100, 200 and 300 go in hundreds, whatever finer steps the game allows."""
        step = self.cells[0].step
        if (self.prices % 1).any():
            return step
        common = math.gcd(*map(int, self.prices))
        return float(common) if common > step and not (step and common % step) else step

    def matters(self, prices: Array) -> Array:
        """How far from each of these a fair price must be for that to matter."""
        least = max(STEPS * self.step, OF_THE_SPAN * float(np.ptp(self.prices)))
        return np.maximum(least, OF_ITSELF * np.abs(prices))


def noun_for(game: Game, listed: PriceList | None) -> Noun:
    """What has a price is a card, unless the game calls it something else."""
    unnamed = not isinstance(getattr(game, "part_noun", None), Noun)
    return Noun("card", "cards") if listed and unnamed else Noun.of(game)


def _obstacle(game: Game, cells: list[Cell], prices: Array) -> InputError | None:
    noun = Noun.of(game)
    if len(cells) < FEWEST:
        cause = f"{len(cells)} of its rows are {noun.many} of {game.name}; prices take {FEWEST}"
        return InputError(cause, "Have the game list the rows' names as its `parts`.")
    if not np.ptp(prices):
        cause = f"every {noun.one} has the same price, so there is no curve to judge them by"
        return InputError(cause, "Give them rough prices first.")
    if not any(overrides(class_of(game), name) for name in ("set_part", "part_of")):
        fix = f"Give it set_part(), or part_of() for the actions that buy or play a {noun.one}."
        return InputError(f"{game.name} has no way to give a seat a {noun.one}", fix)
    return None


def price_list(game: Game, wanted: object) -> PriceList | None:
    """By default a column that is named like a price, if it will serve and the game agrees."""
    if wanted is False:
        return None
    design, named = game.design, wanted if isinstance(wanted, str) else None
    cells = list(design.cells() or ()) if isinstance(design, Design) else []
    columns = [c.column for c in cells if isinstance(c, Cell) and not (c.labels or c.group)]
    likely = [column for column in columns if vocabulary.PRICE.search(column)]
    if named:
        likely = [column for column in columns if column.casefold() == named.casefold()]
    if wanted and not likely:
        error = unknown("price column", named or "cost", set(columns))
        raise InputError(error.cause, f"It must be one that a study may change. {error.fix}")
    if not likely or (wanted is None and game.default_study().get("price") is False):
        return None
    column = min(likely, key=lambda column: not vocabulary.PRICE.fullmatch(column))
    own = {cell.row: place for place, cell in enumerate(cells) if cell.column == column}
    parts = [number for number, name in enumerate(game.parts) if name in own]
    places = [own[game.parts[number]] for number in parts]
    priced, prices = [cells[place] for place in places], np.array(design.values(), float)[places]
    if obstacle := _obstacle(game, priced, prices):
        if wanted:
            raise obstacle
        return None
    return PriceList(column, np.array(parts), np.array(places), priced, prices)
