"""The optimiser `stepwise`: the best edit, then the next best, with steps back to undo bad ones.

It is floating search (Pudil, Novovičová and Kittler, 1994). One edit's effect is mostly smaller
than the luck of a few games, so the candidates for a step race: the worse ones drop out, and the
rest get more games. Those that came close start the next race in its second heat.
"""

from collections.abc import Iterator

import numpy as np

from evenhand import Array, InputError, Optimizer, Population, Problem, Space, hookimpl

HEATS = ((1, 7), (4, 25), (12, 10**9))
"""For each heat of a race: how many times the games it plays, and one in how many goes on."""
DUEL = 30  # times the games, to decide who holds a rung
ADJUST = -1  # in place of a number of steps down
SPARE = 2  # edits past the first rung that meets the targets, in case that one was lucky
RUNNERS_UP = 12  # one in so many of the population is carried over to the next race
RESTART = 0.1  # the chance that a descent goes on to any lower rung, rather than a few steps


def _own(space: Space, row: Array) -> Array:
    return np.flatnonzero((row != space.origin) & space.free)


def _with_each(space: Space, row: Array, edits: Array) -> Array:
    children = np.tile(row, (len(edits), 1))
    for child, (cell, value) in zip(children, edits, strict=True):
        space.put(child, int(cell), value)
    return children


def _landmarks(rng: np.random.Generator, space: Space, row: Array, count: int) -> Array:
    """Edits to where a value matters most: an end of its range, or level with another row's."""
    cells = rng.permutation(np.flatnonzero(space.ordered & (row == space.origin)))
    edits = []
    for cell in np.resize(cells, count if len(cells) else 0):
        low, high, others = space.low[cell], space.high[cell], row[space.column_of(cell)]
        level = others[(others >= low) & (others <= high) & (others != row[cell])]
        ends = [end for end in (low, high) if end != row[cell]]
        values = level if len(level) and rng.random() < 0.6 else ends
        edits.append((cell, values[rng.integers(len(values))]))
    return np.array(edits).reshape(-1, 2)


def _additions(
    rng: np.random.Generator, space: Space, row: Array, ladder: Array, count: int
) -> Array:
    """Copies of a row with one more edit each: a new one, or one that another rung has."""
    rungs, cells = np.nonzero((ladder != space.origin) & (row == space.origin) & space.free)
    known = np.unique(np.column_stack([cells, ladder[rungs, cells]]), axis=0)
    borrowed = rng.permutation(known)[: count // 4]
    edits = np.vstack([borrowed, _landmarks(rng, space, row, (count - len(borrowed)) * 3 // 4)])
    anywhere = np.tile(row, (count - len(edits), 1))
    for child in anywhere:
        space.edit(rng, child)
    return np.vstack([_with_each(space, row, edits), _rounded(space, row, anywhere)])


def _adjustments(rng: np.random.Generator, space: Space, row: Array, count: int) -> Array:
    """Copies of a row in which one edit has another size, mostly a smaller one."""
    assert space.origin is not None
    children = np.tile(row, (count, 1))
    for child, cell in zip(children, rng.choice(_own(space, row), count), strict=True):
        if space.ordered[cell] and rng.random() < 0.6:
            child[cell] += (space.origin[cell] - child[cell]) * rng.uniform(-0.3, 0.9)
        else:
            space.edit(rng, child, cell)
    return _rounded(space, row, children)


def _removals(rng: np.random.Generator, space: Space, row: Array, count: int) -> Array:
    assert space.origin is not None
    cells = rng.permutation(_own(space, row))[:count]
    children = np.tile(row, (len(cells), 1))
    for child, cell in zip(children, cells, strict=True):
        space.put(child, cell, space.origin[cell])
    return children


def _rounded(space: Space, row: Array, children: Array) -> Array:
    """New values to about three digits, as a person would write them: 6470, not 6468.4."""
    at = np.nonzero((children != row) & (children != space.origin) & space.ordered)
    size = np.clip(np.abs(children[at]), 1e-9, (space.high - space.low)[at[1]])
    unit = 10.0 ** np.floor(np.log10(size) - 2)
    children[at] = np.round(np.round(children[at] / unit) * unit, 12)
    return children


class Stepwise(Optimizer):
    """Adds the edit that helps most, one at a time, for a study that counts edits."""

    def search(self, problem: Problem, start: Population) -> Iterator[Population]:
        """The population is the ladder: the best design for each number of edits, in order."""
        origin = problem.space.origin
        if origin is None or problem.costs(start.scores).shape[1] != 2:
            fix = "Add the objective `edits` and leave search.ladder on, or use nsga2."
            raise InputError("stepwise needs a ladder of edits to climb", fix)
        if "at" not in start.memory:  # the first candidate is the user's design
            memory = {"at": origin, "down": np.zeros(1), "near": np.zeros((0, 2))}
            start = Population(start.values[:1], start.scores[:1], memory)
        while True:
            yield (start := self._step(problem, start))

    def _step(self, problem: Problem, ladder: Population) -> Population:
        """One step of a walk that climbs to the top, adjusts an edit, and goes down a little."""
        rng, space, size = problem.rng, problem.space, self.population
        at, down, near = ladder.memory["at"], int(ladder.memory["down"][0]), ladder.memory["near"]
        edits, seeded = len(_own(space, at)), np.zeros((0, len(at)))
        if down == ADJUST and edits:
            children, seeded = _adjustments(rng, space, at, max(3, size // 3)), at[None]
        elif down and edits:
            children = _removals(rng, space, at, size)
        else:
            down, children = 0, _additions(rng, space, at, ladder.values, size)
            seeded = _with_each(space, at, near[(at == space.origin)[near[:, 0].astype(int)]])
        winner, scores, ranked = self._race(problem, space.settle(children), space.settle(seeded))
        if not down:
            rows, cells = np.nonzero(ranked[: max(1, size // RUNNERS_UP)] != at)
            near = np.column_stack([cells, ranked[rows, cells]])
        if allowed := problem.shortfall(scores[None])[0] == 0:
            ladder = _challenged(problem, ladder, winner, scores)
        if down == ADJUST:
            down = int(rng.integers(1, edits + 1 if rng.random() < RESTART else 4))
        elif down:
            down -= 1
        elif not allowed or _is_stuck(space, at, winner) or _at_top(problem, ladder, winner):
            down = ADJUST
        memory = {"at": winner if allowed else at, "down": np.array([down]), "near": near}
        return Population(ladder.values, ladder.scores, memory)

    def _race(self, problem: Problem, values: Array, seeded: Array) -> tuple[Array, Array, Array]:
        """The best of some designs; its scores; and the second heat, from its best down."""
        ranked = values = np.unique(values, axis=0)
        for heat, (effort, share) in enumerate(HEATS, 1):
            if heat == 2:
                ranked = values = np.unique(np.vstack([values, seeded]), axis=0)
            if len(values) > (kept := max(1, self.population // share)) or heat == len(HEATS):
                scores = problem.measure(values, effort)
                order = np.lexsort((problem.costs(scores)[:, 1], problem.shortfall(scores)))
                ranked = values[order] if heat == 2 else ranked
                values, scores = values[order[:kept]], scores[order]
        return values[0], scores[0], ranked


def _challenged(problem: Problem, ladder: Population, row: Array, scores: Array) -> Population:
    """The ladder after a design has played the one on its rung, on games new to both."""
    heights = problem.costs(ladder.scores)[:, 0]
    height = problem.costs(scores[None])[0, 0]
    # The rival is the rung with the most edits that has no more than the challenger.
    rung = max(0, int(np.searchsorted(heights, height, "right")) - 1)
    if (row == ladder.values[rung]).all():
        return ladder
    duel = problem.measure(np.vstack([ladder.values[rung], row]), DUEL)
    values, table = list(ladder.values), list(ladder.scores)
    table[rung] = duel[0]
    if problem.costs(duel)[:, 1].argmin() == 1:
        place = slice(rung + (heights[rung] < height), rung + 1)
        values[place], table[place] = [row], [duel[1]]
    return Population(np.array(values), np.array(table))


def _is_stuck(space: Space, row: Array, winner: Array) -> bool:
    """Whether a step up led nowhere, or there is nothing left to edit."""
    edits = len(_own(space, winner))
    return bool((winner == row).all() or edits < len(_own(space, row)) or edits == space.free.sum())


def _at_top(problem: Problem, ladder: Population, row: Array) -> bool:
    """Whether more edits are needless: a rung a little lower meets the targets, or is the top."""
    counts = np.count_nonzero(ladder.values != problem.space.origin, axis=1)
    enough = counts[problem.satisfied(ladder.scores)].min(initial=counts.max() + 1)
    return bool(len(_own(problem.space, row)) >= enough + SPARE)


@hookimpl
def evenhand_optimizers() -> list[type[Optimizer]]:
    return [Stepwise]
