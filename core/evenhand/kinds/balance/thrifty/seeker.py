"""Spending a budget of games in heats, each on the designs that the model most needs played.

A heat explores, with many designs that differ in every value and get few games each. It also
races the leading fix against its nearest rivals. The model is then fitted again, and it picks the
next leader and rivals. The likelier the leader is to do, the more of a heat goes to the race.
Once a fix will surely do, the last heats race it with one edit fewer.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from evenhand.kinds.balance.thrifty.planner import SURE, Planner
from evenhand.protocol.records import Array
from evenhand.protocol.streams import derive
from evenhand.stats.response import Response, Trials

FIRST_SHARE, GROWTH = 0.015, 0.25  # of the budget; and of the games so far
FEWEST_DESIGNS, MOST_DESIGNS = 12, 200
WIDEST = 0.3  # of a cell's range
RIVALS = 5
TRIES = 3  # heats, to show that a fix with an edit fewer does as well
Player = Callable[[Array, list[int], Array], Mapping[str, Array]]
"""For designs, with a seed and a number of games each: every played goal's mean rows."""
Memory = dict[str, Array]
"""All that a search has seen and chosen, as a checkpoint holds it."""


@dataclass(frozen=True)
class Heat:
    leader: Array
    scores: list[float]
    """The model's, for each goal."""
    designs: int
    games: int
    """Both so far, with a game for all of a design's matches together."""


class Seeker:
    def __init__(self, planner: Planner, play: Player, budget: int, seed: int) -> None:
        self._planner, self._play, self._budget, self._seed = planner, play, budget, seed
        self._space = planner.space

    def _explored(
        self,
        around: Array,
        count: int,
        games: int,
        model: Response | None,
        rng: np.random.Generator,
    ) -> Array:
        space, steps = self._space, self._planner.steps
        sizes = WIDEST * (space.high - space.low)
        if model:
            sizes /= max(1, model.strain(sizes, games))
        else:
            sizes *= min(1, (8 / space.free.sum()) ** 0.25)
        # A value whose step is too coarse for that moves in only some of the designs.
        moved = rng.random((count, len(space))) < (sizes / steps) ** 2
        moves = np.maximum(sizes, steps) * rng.choice([-1, 1], moved.shape) * moved
        labels = space.draw(rng, count, around)
        rows = np.where(space.categorical, np.where(moved, labels, around), around + moves)
        return self._planner.rounded(rows)

    def _rivals(self, model: Response, plans: list[Array]) -> Array:
        planner, leader = self._planner, plans[0]
        near = planner.neighbours(leader, np.flatnonzero(leader != planner.start))
        return np.array([*plans, *planner.ranked(model, near, RIVALS)][:RIVALS])

    def _heat(self, seen: Memory, games: int, model: Response | None) -> None:
        number, rivals = len(seen["leaders"]), seen["rivals"]
        rng = np.random.default_rng(derive(self._seed, number))
        racing = round(games * float(seen["racing"])) // len(rivals)
        exploring = games - racing * len(rivals)
        wanted = min(max(FEWEST_DESIGNS, 2 * int(self._space.free.sum())), MOST_DESIGNS, exploring)
        each = exploring // wanted
        rows = [
            self._explored(rivals[0], wanted, each, model, rng),
            rivals if racing else rivals[:0],
        ]
        counts = np.repeat([each, racing], [*map(len, rows)])
        values = np.vstack(rows)
        seeds = [derive(self._seed, number, n) for n in range(len(values))]
        new = {f"means/{k}": v for k, v in self._play(values, seeds, counts).items()}
        new |= {"values": values, "games": counts}
        new["heats"] = np.repeat([2 * number, 2 * number + 1], [*map(len, rows)])
        seen.update({k: np.concatenate([seen.get(k, v[:0]), v]) for k, v in new.items()})

    def _fitted(self, seen: Memory, centre: Array) -> Response:
        planner, width = self._planner, 0
        means = {k.removeprefix("means/"): v for k, v in seen.items() if k.startswith("means/")}
        for label, own in means.items():
            planner.columns[label] = slice(width, width := width + own.shape[1])
        trials = Trials(seen["values"], np.hstack([*means.values()]), seen["games"], seen["heats"])
        return Response(self._space, planner.start, trials, centre)

    def _next_model(self, seen: Memory) -> Response:
        """Play a heat around the first of the rivals."""
        spent, centre = _spent(seen), seen["rivals"][0]
        games = max(FEWEST_DESIGNS, round(max(FIRST_SHARE * self._budget, GROWTH * spent)))
        left = self._budget - spent
        games = left if left < 1.3 * games else games
        self._heat(seen, games, self._fitted(seen, centre) if spent else None)
        return self._fitted(seen, centre)

    def _will_do(self, seen: Memory, model: Response, plan: Array) -> bool:
        """It must have been raced. With few games, one of the many looks would pass by luck."""
        raced = float(seen["racing"]) > 0 and (plan == seen["rivals"]).all(axis=1).any()
        enough = _spent(seen) >= self._planner.final_games
        return bool(raced and enough and self._planner.chance(model, plan) >= SURE)

    def heats(self, seen: Memory) -> Iterator[Heat]:
        """It goes on from what has been `seen`, and adds to that."""
        planner = self._planner
        if not seen:
            seen.update(rivals=planner.start[None], racing=np.zeros(()))
            seen["leaders"] = np.zeros((0, len(planner.start)))
        while not seen.get("done"):
            model = self._next_model(seen)
            if "tries" in seen:
                leader = seen["leaders"][-1]
                plans = planner.simpler(model, leader)
                seen["tries"] = seen["tries"] + 1
            else:
                plans = planner.plans(model, seen["rivals"][0])
                leader = plans[0]
            if plans and self._will_do(seen, model, plans[0]):
                leader, seen["tries"] = plans[0], np.array(0)
                plans = planner.simpler(model, leader)
            spent = _spent(seen)
            seen["done"] = np.array(
                not plans or spent >= self._budget or seen.get("tries") == TRIES
            )
            if plans:
                chance = planner.chance(model, plans[0])
                seen["rivals"] = self._rivals(model, plans)
                seen["racing"] = np.array(0.8 if chance >= 0.3 else 0.5 if chance else 0.25)
            seen["leaders"] = np.vstack([seen["leaders"], leader])
            yield Heat(leader, planner.scores(model, leader), len(seen["values"]), spent)


def _spent(seen: Memory) -> int:
    return int(seen["games"].sum()) if "games" in seen else 0
