"""How far a balance study has moved from the user's design."""

import math
from typing import Any, Literal

import numpy as np

from evenhand import Game, Objective, WordedObjective, Wording, hookimpl, param


class Edits(WordedObjective):
    """The number or size of changes to the user's design. Fewer is better."""

    bounds = (0, math.inf)
    counts_edits = True

    by: Literal["cells", "rows", "size", "amount"] = param(
        "cells",
        help="changed cells or rows; or the changes' sum, as shares of ranges or in their units",
    )

    def of_design(self, game: Any) -> float:
        edits = getattr(game, "edits", None)
        if edits is None:  # outside a balance study, the design is the user's own
            return 0.0
        if self.by == "rows":
            return len({cell.row for cell in edits.cells})
        return float(
            len(edits.cells)
            if self.by == "cells"
            else np.sum(edits.sizes if self.by == "size" else edits.amounts)
        )

    def wording(self, game: Game) -> Wording:
        titles = {"cells": "Values changed", "rows": "Rows changed"}
        return Wording(titles.get(self.by, "Size of the edits"), "the edits come to {}")


@hookimpl
def evenhand_objectives() -> list[type[Objective]]:
    return [Edits]
