"""A balance run whose bots are evolved again for the changed design, so that it exploits none.

Each cycle evolves bots on the leading design, has them play many variations of it, fits a model to
all games so far, and searches the model for the next leader. Every design that is measured
afterwards gets bots of its own, evolved from nothing.
"""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import DRAWN, Meter
from evenhand.errors import InputError, about
from evenhand.loading.plugins import open_game
from evenhand.progress import Report
from evenhand.protocol.bot import Bot
from evenhand.protocol.game import Game
from evenhand.protocol.objective import Objective
from evenhand.protocol.params import given
from evenhand.protocol.records import Array
from evenhand.studies.balance.goals import against
from evenhand.studies.balance.modelled import Modelled
from evenhand.studies.balance.run import BY_BOT, PROBES, REFERENCE, BalanceRun
from evenhand.studies.balance.schema import BalanceStudy
from evenhand.studies.checkpoints import Checkpoint, announce_resume
from evenhand.studies.evolve.run import EvolveRun, EvolveStudy
from evenhand.studies.evolve.stand_ins import StandIns
from evenhand.studies.playtest.interventions import PartStrength
from evenhand.studies.run import Case, Scores

FADING = 0.7  # what a cycle's games still weigh in the next, whose bots and designs differ
FIRST_VARIED, LATER_VARIED = 0.4, 0.12  # the share of cells changed in the designs played
PARTS, RIVAL = "each part", "rival "


class EvolvingRun(BalanceRun):
    def __init__(self, study: BalanceStudy, folder: Path, repeat: int = 0) -> None:
        super().__init__(study, folder, repeat)
        assert study.evolve is not None
        self.plan = plan = study.evolve
        played = [goal.objective for goal in self.goals.values() if goal.games]
        bots = [bot for each in played for bot in given(each).values() if isinstance(bot, Bot)]
        with about("evolve"):
            if self.from_nothing or not bots:
                cause = "evolving needs a design to start from, and an objective that names a bot"
                raise InputError(cause, "Add what is missing, or write `evolve: false`.")
            keys = study.model_dump(include={"game", "design", "rules"})
            keys |= plan.model_dump(include={"population", "generations", "rounds", "games"})
            self._breeder = EvolveRun(EvolveStudy(kind="evolve", bot=str(bots[0]), **keys), folder)
        self.rivals: dict[str, Game] = {}
        for name, rival in plan.rivals.items():
            with about("evolve", "rivals", name):
                self.rivals[name] = open_game(
                    study.game, rival.design, study.rules | rival.rules, folder
                )
        if self.game.copies:  # their games are those that part_spread needs anyway
            self._measures |= {PARTS: PartStrength(bots[:1])}

    def fingerprinted(self) -> Any:
        return [game.design.describe() for game in self.rivals.values()]

    def data_files(self) -> list[Path]:
        named = [self.folder / rival.design for rival in self.plan.rivals.values() if rival.design]
        return super().data_files() + named

    @property
    def _side_games(self) -> int:
        return max(2, self._final_games // 10)

    @property
    def _probe_games(self) -> int:
        return max(10, self._final_games // (5 * PROBES))

    def _games(self, games: int) -> dict[str, int]:
        """An objective that gets more games than the rest in the search does so throughout."""
        scale = games / self.study.games
        return {k: max(2, round(g.games * scale)) if g.games else 0 for k, g in self.goals.items()}

    def guess_seconds(self) -> dict[str, float]:
        def measuring(games: int) -> float:
            return self.cost(Case("", 0, self._games(games)))

        plan, fresh = self.plan, measuring(self._fresh_games(self.plan.finalists))
        return {
            "start": fresh,
            "optimise": plan.cycles * plan.designs * measuring(self.study.games),
            "front": plan.finalists * fresh,
            "final": (2 + len(self.rivals)) * measuring(self._final_games),
        }

    def table(self, case: Case) -> Game:
        if case.name.startswith(RIVAL):
            return table_for(self.rivals[case.name.removeprefix(RIVAL)])
        return super().table(case)

    def measures(self, case: Case) -> Mapping[str, Objective]:
        return self._measures

    def meters(self, case: Case) -> dict[int, Meter]:
        meters = super().meters(case)
        bots = [self._breeder.member(np.array(values)) for values in case.note.get("bots", ())]
        for games, meter in meters.items():
            if bots and games and not any(BY_BOT in label for label in meter.objectives):
                game = self.rivals.get(case.name.removeprefix(RIVAL), self.game)
                meters[games] = StandIns(game, meter.objectives, self._breeder.bot, bots)
        return meters

    def _with_bots(self, case: Case, count: int) -> Case:
        table = self.table(case)
        found = [
            self._breeder.evolved(table, self.seed(case.seed, case.name, n)) for n in range(count)
        ]
        note = {"bots": [values.tolist() for values, _ in found]}
        return replace(case, note=case.note | note | {"evolving": sum(n for _, n in found)})

    def generate(self) -> list[Case]:
        games = self._games(self._fresh_games(self.plan.finalists))
        reference = Case(REFERENCE, self.seed(REFERENCE), games, self.bench.start)
        return [self._with_bots(reference, self.plan.bots)]

    def _varied(self, cycle: int, leaders: Array) -> Array:
        rng, space = np.random.default_rng(self.seed("variations", cycle)), self.bench.space
        values = leaders[rng.integers(max(1, len(leaders) // 4), size=self.plan.designs)]
        drawn = space.draw(rng, len(values), self.bench.start)
        steps = np.maximum(space.step, (space.high - space.low) / 10)
        nudged = values + steps * rng.choice([-1, 1], values.shape)
        other = np.where(space.ordered & (rng.random(values.shape) < 0.6), nudged, drawn)
        changed = rng.random(values.shape) < (LATER_VARIED if cycle else FIRST_VARIED)
        for group in space.groups:
            changed[:, group] = changed[:, group[:1]]
        return space.settle(np.where(changed, other, values))

    def _play(self, cycle: int, leaders: Array, bots: Array) -> dict[str, Array]:
        """Variations of the leaders, shared among the latest bots; each objective's mean rows."""
        values, played = self._varied(cycle, leaders), 0
        wanted = {label: goal.games for label, goal in self.goals.items() if goal.games}
        found: dict[str, list[Array]] = {label: [] for label in wanted}
        latest = np.arange(len(bots))[-2 * self.plan.bots :]
        players = np.sort(np.resize(latest, len(values)))
        for number in np.unique(players):
            some = values[players == number]
            seeds = [self.seed("search", cycle, number, n) for n in range(len(some))]
            case = Case("", 0, wanted, note={"bots": [bots[number]]})
            for games, meter in self.meters(case).items():
                for label, means in meter.means(self.bench.tables(some), seeds, games).items():
                    found[label].append(means)
                played += games * meter.matches * len(some)
        rows = {f"means/{label}": np.vstack(means) for label, means in found.items()}
        rows |= {"values": values, "player": players, "cycle": np.full(len(values), cycle)}
        return rows | {"games": np.array([played])}

    def _fit(self, model: Modelled, seen: Mapping[str, Array]) -> None:
        means = {k.removeprefix("means/"): v for k, v in seen.items() if k.startswith("means/")}
        weights = FADING ** (seen["cycle"].max() - seen["cycle"])
        model.fit(seen["values"], means, weights, seen["player"])

    def _cycle(self, cycle: int, model: Modelled, seen: dict[str, Array], leaders: Array) -> Array:
        """Add a cycle's findings to `seen`, and give the new leaders."""

        def keep(**found: Array) -> None:
            seen.update({k: np.concatenate([seen.get(k, v[:0]), v]) for k, v in found.items()})

        evolving, size = 0, self.optimizer.population
        if cycle:
            table = self.bench.tables(leaders[:1])[0]
            bot, evolving = self._breeder.evolved(table, self.seed("cycle", cycle))
            keep(bots=bot[None])
        new = self._play(cycle, leaders, seen["bots"])
        keep(**new | {"games": new["games"] + evolving})
        self._fit(model, seen)
        # Half start from the designs just played, so that the search is not stuck with one idea.
        start = np.resize(
            np.vstack([leaders[: size // 2], new["values"]]), (size, leaders.shape[1])
        )
        evaluations = self.optimizer.evaluations // self.plan.cycles
        leaders = model.search(self.optimizer, start, evaluations, self.seed("model", cycle))
        predicted = model.measure(leaders)[:, :-1]
        keep(leader=leaders[:1], best=predicted[:1], median=np.median(predicted, axis=0)[None])
        return leaders

    def optimise(
        self, cases: list[Case], scores: Scores, checkpoint: Checkpoint, progress: Report
    ) -> tuple[list[Case], dict[str, Array]]:
        cycles, reference = self.plan.cycles, scores[REFERENCE]
        model = Modelled(self.bench, against(self.goals, reference), reference)
        seen = checkpoint.load() or {"bots": np.array(cases[0].note["bots"])}
        leaders, done = seen.pop("leaders", self.bench.start[None]), len(seen.get("leader", ()))
        if done:
            announce_resume(f"cycle {done + 1}")
            self._fit(model, seen)
        for cycle in range(done, cycles):
            leaders = self._cycle(cycle, model, seen, leaders)
            checkpoint.save(seen | {"leaders": leaders})
            progress((cycle + 1) / cycles)
        history = {
            "evaluations": np.arange(1.0, cycles + 1) * (self.optimizer.evaluations // cycles)
        }
        history["games"] = np.cumsum(seen["games"], dtype=float)
        for what in ("median", "best"):
            history |= {f"{what}/{k}": v for k, v in zip(self.goals, seen[what].T, strict=True)}
        finalists = self._finalists(model, np.vstack([seen["leader"][::-1], leaders]))
        finalists[0].note[REFERENCE] = {label: astuple(e) for label, e in reference.items()}
        return finalists, history

    def _finalists(self, model: Modelled, candidates: Array) -> list[Case]:
        """The last cycles' leaders: they differ more than one cycle's runners-up do."""
        values = np.array(list(dict.fromkeys(map(tuple, candidates))))[: self.plan.finalists]
        games, seed = self._games(self._fresh_games(self.plan.finalists)), self.seed("fresh")
        cases = [
            Case(f"design {n}", seed, games, row, {"search": found.tolist(), "front": True})
            for n, (row, found) in enumerate(
                zip(values, model.measure(values)[:, :-1], strict=True)
            )
        ]
        for case in cases if self.plan.ladder and self.edit_goals else ():
            case.note["smaller"] = [row.tolist() for row in model.smaller(case.values)]
        return [self._with_bots(case, self.plan.bots) for case in cases]

    def pick(self, cases: list[Case], scores: Scores) -> list[Case]:
        picked = {case.name: case for case in super().pick(cases, scores)}
        parts = {PARTS: self._final_games} if PARTS in self._measures else {}
        main = [replace(picked[k], games=picked[k].games | parts) for k in ("best", "baseline")]
        games = {label: n for label, n in self._games(self._final_games).items() if n}
        games[DRAWN] = self._final_games
        main += [Case(RIVAL + name, main[0].seed, games) for name in self.rivals]
        main = [self._with_bots(case, 2 * self.plan.bots) for case in main]
        chosen = next(case for case in cases if case.name == main[0].note["design"])
        for n, row in enumerate(chosen.note.get("smaller", ())):
            rung = Case(f"rung {n}", main[0].seed, self._games(self._final_games), np.array(row))
            main.append(self._with_bots(rung, self.plan.bots))
        bots = {"bots": main[0].note["bots"]}
        return main + [replace(v, note=bots) for k, v in picked.items() if k.startswith("random")]

    def extras(self, cases: Sequence[Case], scores: Scores) -> dict[str, Any]:
        def facts(case: Case) -> dict[str, Any]:
            figures = {name: estimate.json() for name, estimate in scores[case.name].items()}
            worth = {
                k.removeprefix("worth/"): v for k, v in figures.items() if k.startswith("worth/")
            }
            return {
                "name": case.name.removeprefix(RIVAL),
                "objectives": {label: figures[label] for label in self.goals if label in figures},
                "draws": figures[DRAWN],
                "worth": worth,
                "bots": [self._breeder.parameters(np.array(bot)) for bot in case.note["bots"]],
            }

        designs = [
            facts(case)
            for case in cases
            if "evolving" in case.note and not case.name.startswith("rung")
        ]
        return {
            "evolved": {
                "bot": str(self._breeder.bot),
                "cycles": self.plan.cycles,
                "designs": designs,
            }
        }
