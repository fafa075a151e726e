"""A search for designs that cost many games each, as when bots are trained again for them.

Each cycle trains a bot on the leading design, has the latest bots play many variations of it, fits
a model to all games so far, and searches the model for the next leader.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from evenhand.engine.measuring import by_games
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Finalist, Front, Ground, History
from evenhand.kinds.balance.goals import Goal, against
from evenhand.kinds.balance.modelled_problem import ModelledProblem
from evenhand.kinds.balance.players import TrainedPlayers
from evenhand.kinds.balance.search import Seconds
from evenhand.kinds.balance.settings import Evolving
from evenhand.pipeline.checkpoints import Checkpoint, announce_resume
from evenhand.pipeline.store import Stored
from evenhand.progress import Report
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.records import Array

FADING = 0.7  # what a cycle's games still weigh in the next, whose bots and designs differ
FIRST_VARIED, LATER_VARIED = 0.4, 0.12  # the share of cells changed in the designs played


class _Variations(Stored):
    values: Array
    seeds: list[int]
    bot: Array


class _Means(Stored):
    by_goal: dict[str, Array]
    games: int


class ModelledSearch:
    def __init__(self, brief: Brief, plan: Evolving, players: TrainedPlayers) -> None:
        self._brief, self._plan, self._players = brief, plan, players
        self._variants, self._seed = brief.variants, brief.seed
        self._at_once = brief.crew.shared(self._play_some)
        self._fresh = players.budget.by_goal(players.budget.fresh(plan.finalists))

    def seconds(self) -> Seconds:
        plan, budget = self._plan, self._players.budget
        search = plan.cycles * plan.designs * budget.seconds(budget.searched)
        return Seconds(search=search, front=plan.finalists * budget.seconds(self._fresh))

    def _varied(self, cycle: int, leaders: Array) -> Array:
        rng, space = np.random.default_rng(self._seed("variations", cycle)), self._variants.space
        values = leaders[rng.integers(max(1, len(leaders) // 4), size=self._plan.designs)]
        drawn = space.draw(rng, len(values), self._variants.start)
        steps = np.maximum(space.step, (space.high - space.low) / 10)
        nudged = values + steps * rng.choice([-1, 1], values.shape)
        other = np.where(space.ordered & (rng.random(values.shape) < 0.6), nudged, drawn)
        changed = rng.random(values.shape) < (LATER_VARIED if cycle else FIRST_VARIED)
        for group in space.groups:
            changed[:, group] = changed[:, group[:1]]
        return space.settle(np.where(changed, other, values))

    def _play_some(self, some: _Variations) -> _Means:
        games = {label: goal.games for label, goal in self._brief.goals.items() if not goal.exact}
        tables, found = self._variants.tables(some.values), _Means(by_goal={}, games=0)
        for count, objectives in by_games(games, self._brief.objectives).items():
            meter = self._players.stand_ins(self._brief.game, objectives, [some.bot])
            found.by_goal |= meter.means(tables, some.seeds, count)
            found.games += count * meter.matches * len(tables)
        return found

    def _play(self, cycle: int, leaders: Array, bots: Array) -> dict[str, Array]:
        """Variations of the leaders, shared among the latest bots; each objective's mean rows."""
        values, found = self._varied(cycle, leaders), []
        latest = np.arange(len(bots))[-2 * self._plan.bots :]
        players = np.sort(np.resize(latest, len(values)))
        for number in np.unique(players):
            own, bot = values[players == number], bots[number]
            seeds = [self._seed("search", cycle, number, n) for n in range(len(own))]
            parts = np.array_split(np.arange(len(own)), min(self._brief.crew.size(), len(own)))
            found += self._at_once(
                [_Variations(values=own[at], seeds=[seeds[n] for n in at], bot=bot) for at in parts]
            )
        rows = {
            f"means/{k}": np.vstack([some.by_goal[k] for some in found]) for k in found[0].by_goal
        }
        rows |= {"values": values, "player": players, "cycle": np.full(len(values), cycle)}
        return rows | {"games": np.array([sum(some.games for some in found)])}

    def _fit(self, model: ModelledProblem, seen: Mapping[str, Array]) -> None:
        means = {k.removeprefix("means/"): v for k, v in seen.items() if k.startswith("means/")}
        weights = FADING ** (seen["cycle"].max() - seen["cycle"])
        model.fit(seen["values"], means, weights, seen["player"])

    def _cycle(
        self, cycle: int, model: ModelledProblem, seen: dict[str, Array], leaders: Array
    ) -> Array:
        """Add a cycle's findings to `seen`, and give the new leaders."""

        def keep(**found: Array) -> None:
            seen.update({k: np.concatenate([seen.get(k, v[:0]), v]) for k, v in found.items()})

        evolving, size = 0, self._brief.optimizer.population
        if cycle:
            table = self._variants.tables(leaders[:1])[0]
            bot, evolving = self._players.train(table, self._seed("cycle", cycle))
            keep(bots=bot[None])
        new = self._play(cycle, leaders, seen["bots"])
        keep(**new | {"games": new["games"] + evolving})
        self._fit(model, seen)
        # Half start from the designs just played, so that the search is not stuck with one idea.
        start = np.resize(
            np.vstack([leaders[: size // 2], new["values"]]), (size, leaders.shape[1])
        )
        evaluations = self._brief.optimizer.evaluations // self._plan.cycles
        leaders = model.search(
            self._brief.optimizer, start, evaluations, self._seed("model", cycle)
        )
        predicted = model.measure(leaders)[:, :-1]
        keep(leader=leaders[:1], best=predicted[:1], median=np.median(predicted, axis=0)[None])
        return leaders

    def run(self, ground: Ground, number: int, checkpoint: Checkpoint, progress: Report) -> Front:
        assert ground.own is not None
        cycles, goals, reference = self._plan.cycles, self._brief.goals, ground.reference
        model = ModelledProblem(self._variants, against(goals, reference), reference)
        seen = checkpoint.load() or {"bots": np.array(ground.own.bots)}
        leaders, done = seen.pop("leaders", self._variants.start[None]), len(seen.get("leader", ()))
        if done:
            announce_resume(f"cycle {done + 1}")
            self._fit(model, seen)
        for cycle in range(done, cycles):
            leaders = self._cycle(cycle, model, seen, leaders)
            checkpoint.save(seen | {"leaders": leaders})
            progress((cycle + 1) / cycles)
        each_cycle = self._brief.optimizer.evaluations // cycles
        history = History(
            evaluations=[each_cycle * (cycle + 1) for cycle in range(cycles)],
            games=np.cumsum(seen["games"]).tolist(),
            median=dict(zip(goals, seen["median"].T.tolist(), strict=True)),
            best=dict(zip(goals, seen["best"].T.tolist(), strict=True)),
        )
        finalists = self._finalists(model, np.vstack([seen["leader"][::-1], leaders]))
        return Front(finalists=finalists, history=history)

    def _finalists(self, model: ModelledProblem, candidates: Array) -> list[Finalist]:
        """The last cycles' leaders: they differ more than one cycle's runners-up do."""
        values = np.array(list(dict.fromkeys(map(tuple, candidates))))[: self._plan.finalists]
        found, seed = [], self._seed("fresh")
        for n, (row, scores) in enumerate(zip(values, model.measure(values)[:, :-1], strict=True)):
            smaller = model.smaller(row) if self._plan.ladder and self._brief.edit_goals else []
            case = Finalist(f"design {n}", seed, self._fresh, row, scores.tolist(), True, smaller)
            found.append(case)
        return self._players.briefly_trained(found)

    def smaller_fixes(
        self, finalists: Sequence[Finalist], goals: Mapping[str, Goal], fresh: Sequence[Estimates]
    ) -> list[Array]:
        return finalists[0].smaller
