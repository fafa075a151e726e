"""One balance run: candidates, search, the front on fresh games, and the pick on a third seed."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import DRAWN, UNFINISHED, Ended, Meter
from evenhand.errors import InputError, about
from evenhand.loading.plugins import find_class, load_bot, open_game, unprepared
from evenhand.progress import Report
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game, seated
from evenhand.protocol.objective import Objective
from evenhand.protocol.optimizer import Optimizer, Population
from evenhand.protocol.params import Plugin, configured, given
from evenhand.protocol.records import Array
from evenhand.studies.balance import ladder
from evenhand.studies.balance.goals import Goal, Judge, against, read_goals
from evenhand.studies.balance.schema import BalanceStudy
from evenhand.studies.balance.search import Searcher, games_at
from evenhand.studies.balance.workbench import Workbench, same_shape
from evenhand.studies.checkpoints import Checkpoint
from evenhand.studies.run import Case, Run, Scores, affordable
from evenhand.studies.schema import named, validated

PROBES = 40
"""Random designs that show whether an objective depends on the design at all."""
PROBE_GAMES = 10_000
FIRST_EDITS = 8  # at most, in a first candidate: random edits are seldom worth keeping
REFERENCE = "reference"  # the user's design, measured before the search for targets in per cent
LADDER = "ladder"  # the folder of the smaller fixes
BY_BOT = "\t"  # joins an objective's label to a bot, for the figure under that bot


class BalanceRun(Run[BalanceStudy]):
    model = BalanceStudy
    stages = ("start", "front", "final")

    def __init__(self, study: BalanceStudy, folder: Path, repeat: int = 0) -> None:
        self.from_nothing = False
        super().__init__(study, folder, repeat)
        wanted = study.objectives or self.game.default_objectives
        self.goals = read_goals(wanted, self.game, study.games, folder)
        self.edit_goals = [label for label, goal in self.goals.items() if goal.counts_edits]
        for label, goal in self.goals.items():
            if self.from_nothing and (goal.counts_edits or goal.relative):
                with about("objectives", label):
                    raise InputError("there is no design of yours to compare with", "Name one.")
        self.climbs = bool(self.edit_goals) and study.search.ladder and not study.evolve
        self.bench = Workbench(self.game, study, self.from_nothing, bool(self.edit_goals))
        with about("optimizer"):
            keys = dict(study.optimizer)
            name = str(keys.pop("name", "stepwise" if self.climbs else "nsga2"))
            self.optimizer: Optimizer = find_class("optimizer", name, folder=folder)(**keys)
            if self.optimizer.evaluations < self.optimizer.population:
                cause = f"{self.optimizer.evaluations} evaluations do not cover one population"
                raise InputError(cause, f"Allow at least {self.optimizer.population}.")
        self._objectives = {label: goal.objective for label, goal in self.goals.items()}
        self._under_bots = self._with_other_bots()
        self._measures = self._objectives | self._under_bots
        matches = [m for each in self._objectives.values() for m in each.matches(self.game)]
        checks = {UNFINISHED: Ended(matches, "unfinished"), DRAWN: Ended(matches, "draws")}
        self._checks = checks if matches else {}
        self._measures |= self._checks

    @classmethod
    def spelled_out(cls, data: dict[str, Any], folder: Path) -> dict[str, Any]:
        if not data.get("objectives") and isinstance(data.get("game"), str):
            with about("game"):
                game = find_class("game", data["game"], folder=folder)
            usual = {"objectives": game.default_objectives}
            # Where a design can be made from nothing, the keys that suit editing one do not apply.
            if game.design_type and "blank" not in vars(game.design_type):
                study = validated(BalanceStudy, data)
                usual |= open_game(study.game, study.design, study.rules, folder).default_study()
            data = usual | {key: value for key, value in data.items() if key != "objectives"}
        full = {key: named(data[key]) for key in ("objectives", "tune") if data.get(key)}
        if isinstance(data.get("optimizer"), str):
            full["optimizer"] = {"name": data["optimizer"]}
        return data | full

    @classmethod
    def refined(cls, study: BalanceStudy) -> type[Run[Any]]:
        from evenhand.studies.balance.evolving import EvolvingRun

        return EvolvingRun if study.evolve else cls

    def open(self) -> Game:
        game = unprepared(self.study.game, self.study.rules, self.folder)
        if self.study.design is None and game.design_type:
            with about("rules"):
                if blank := game.design_type.blank(game):
                    self.from_nothing = True
                    return seated(game, blank)
        return super().open()

    def _with_other_bots(self) -> dict[str, Objective]:
        """Each objective again, with its first bot replaced by each of those to compare."""
        specs = self.study.compare_bots
        with about("compare_bots"):
            bots = [load_bot(s, self.game, self.folder) for s in self.game.ladder if specs is None]
            bots += [load_bot(spec, self.game, self.folder) for spec in specs or ()]
        again = {}
        for label, objective in self._objectives.items():
            if slot := next((k for k, v in given(objective).items() if isinstance(v, Bot)), None):
                for bot in [*bots, given(objective)[slot]] if bots else ():
                    settings = given(objective) | {slot: bot}
                    again[f"{label}{BY_BOT}{bot}"] = configured(type(objective), settings)
        return again

    def plugins(self) -> Sequence[Plugin]:
        measures = [*self._objectives.values(), *self._under_bots.values()]
        bots = [bot for m in measures for match in m.matches(self.game) for bot in match.bots]
        return [self.optimizer, *measures, *bots]

    def files(self) -> list[str]:
        return [
            "front.csv",
            "best" + (self.game.design.suffix if self.game.design else ".csv"),
            "front_values.parquet",
            *[LADDER] * bool(self.edit_goals),
        ]

    @cached_property
    def _pace(self) -> float:
        """Guessed seconds to give every objective one game."""
        return Meter(self.game, self._objectives).guess_seconds(1)

    def _fresh_games(self, finalists: int) -> int:
        return self.study.fresh_games or affordable(4 / finalists, self._pace)

    @property
    def _final_games(self) -> int:
        return self.study.final_games or affordable(0.5, self._pace)

    def guess_seconds(self) -> dict[str, float]:
        each = self.cost(Case("", 0, {label: goal.games for label, goal in self.goals.items()}))
        size = self.optimizer.population
        finalists = size if self.study.search.finalists == "population" else size // 4
        extra = Meter(self.game, self._under_bots).guess_seconds(2 * self._side_games)
        return {
            "start": size * each,
            "optimise": self.optimizer.evaluations
            * each
            * games_at(100, self.study.search.growth, 0.6)
            / 100,
            "front": finalists * self._fresh_games(finalists) * self._pace,
            "final": (2 * self._final_games + PROBES * self._probe_games) * self._pace + extra,
        }

    @property
    def _side_games(self) -> int:
        return min(self._final_games, 20_000)

    @property
    def _probe_games(self) -> int:
        """The first run's probes decide what is noise; the others' serve only as a baseline."""
        wanted = self._final_games // 10 if self.repeat else self._final_games * 5
        quick = affordable(1 / PROBES, self._pace, least=10)
        return max(10, min(PROBE_GAMES, wanted, max(quick, self.study.games // 2)))

    def _games(self, games: int) -> dict[str, int]:
        return {label: games if goal.games else 0 for label, goal in self.goals.items()}

    def measures(self, case: Case) -> Mapping[str, Objective]:
        return self._measures

    def table(self, case: Case) -> Game:
        if "rules" in case.note:
            return table_for(self._with_rules(case.note["rules"]))
        return self.bench.tables(case.values[None])[0]

    def _with_rules(self, rules: Mapping[str, Any]) -> Game:
        """The design is read again, since an option may say how."""
        return open_game(
            self.study.game, self.study.design, {**self.study.rules, **rules}, self.folder
        )

    @cached_property
    def _alternatives(self) -> list[tuple[str, dict[str, Any]]]:
        wanted = self.climbs if self.study.suggest is None else self.study.suggest
        return (
            ladder.alternatives(self.game, self.bench.tuned)
            if wanted and not self.from_nothing
            else []
        )

    def _suits(self, rules: Mapping[str, Any]) -> bool:
        try:
            return same_shape(self._with_rules(rules), self.game)
        except InputError:
            return False

    def generate(self) -> list[Case]:
        size, seed = self.optimizer.population, self.seed("candidates")
        if self.edit_goals:
            most = min(FIRST_EDITS, max(1, self.goals[self.edit_goals[0]].high))
            values = self.bench.lightly_edited(seed, size, most)
        else:
            values = self.bench.drawn(seed, size, 0.5)
        games = {label: goal.games for label, goal in self.goals.items()}
        common = self.study.search.common_deals
        cases = [
            Case(f"candidate {n}", self.seed("search", 0 if common else -n - 1), games, row)
            for n, row in enumerate(values)
        ]
        if self.climbs or self._alternatives or any(goal.relative for goal in self.goals.values()):
            games = self._games(self._final_games)
            cases.append(Case(REFERENCE, self.seed(REFERENCE), games, self.bench.start))
        return cases

    def searcher(
        self, values: Array, scores: Array, reference: Mapping[str, Estimate] | None = None
    ) -> Searcher:
        start, goals = Population(values, scores), against(self.goals, reference or {})
        return Searcher(self.bench, goals, self.study.search, self.optimizer, self.seed, start)

    def optimise(
        self, cases: list[Case], scores: Scores, checkpoint: Checkpoint, progress: Report
    ) -> tuple[list[Case], dict[str, Array]]:
        import moocore

        reference = scores[REFERENCE] if cases[-1].name == REFERENCE else {}
        cases = [case for case in cases if case.name != REFERENCE]
        first = np.array(
            [[scores[case.name][label].mean for label in self.goals] for case in cases]
        )
        searcher = self.searcher(np.array([case.values for case in cases]), first, reference)
        last, history = searcher.run(checkpoint, progress)
        rows = np.sort(np.unique(last.values, axis=0, return_index=True)[1])
        on_front = moocore.pareto_rank(searcher.costs(last.scores[rows]))
        on_front = on_front == on_front.min()
        if self.study.search.finalists == "front":
            rows, on_front = rows[on_front], on_front[on_front]
        values, searched = last.values[rows], last.scores[rows]
        # The user's own design stands too, so that the pick is never worse than it.
        own = not self.from_nothing and self.study.search.finalists == "population"
        if own and not (values == cases[0].values).all(axis=1).any():
            values, searched = np.vstack([values, cases[0].values]), np.vstack([searched, first[0]])
            on_front = np.append(on_front, False)
        seed = self.seed("fresh")
        games = self._games(self._fresh_games(len(values) + len(self._alternatives)))
        finalists = [
            Case(f"design {n}", seed, games, row, {"search": found.tolist(), "front": bool(front)})
            for n, (row, found, front) in enumerate(zip(values, searched, on_front, strict=True))
        ]
        finalists[0].note[REFERENCE] = {label: astuple(e) for label, e in reference.items()}
        return finalists + [
            Case(f"rules {n}", seed, games, self.bench.start, {"words": words, "rules": rules})
            for n, (words, rules) in enumerate(self._alternatives)
            if self._suits(rules)
        ], history

    def goals_for(self, finalists: Sequence[Case]) -> dict[str, Goal]:
        """The goals as the search that found these had them."""
        reference = finalists[0].note[REFERENCE]
        return against(self.goals, {label: Estimate(*e) for label, e in reference.items()})

    def row(self, figures: Mapping[str, Estimate]) -> list[Estimate]:
        return [figures[label] for label in self.goals]

    def best_of(self, designs: Sequence[Mapping[str, Estimate]], goals: Mapping[str, Goal]) -> int:
        rows = [self.row(figures) for figures in designs]
        means = np.array([[estimate.mean for estimate in row] for row in rows])
        return Judge(list(goals.values()), means).best(rows)

    def pick(self, cases: list[Case], scores: Scores) -> list[Case]:
        goals, tried = self.goals_for(cases), [case for case in cases if "rules" in case.note]
        cases = cases[: len(cases) - len(tried)]
        figures = [scores[case.name] for case in cases]
        picked = self.best_of(figures, goals)
        picked = ladder.smallest(goals, figures, picked) if self.climbs else picked
        chosen = cases[picked]
        games = self._games(self._final_games) | dict.fromkeys(self._under_bots, self._side_games)
        games |= dict.fromkeys(self._checks, self._final_games)
        best = Case("best", self.seed("final"), games, chosen.values, {"design": chosen.name})
        final = [best]
        if not self.from_nothing:
            final.append(replace(best, name="baseline", values=self.bench.start, note={}))
        same_deals = replace(best, games=self._games(self._final_games))
        for n in ladder.rungs(goals, figures, picked) if self.edit_goals else ():
            final.append(replace(same_deals, name=f"rung {n}", values=cases[n].values, note={}))
        own = {label: goal.baseline for label, goal in goals.items() if goal.baseline}
        for n in (
            ladder.worth_suggesting(goals, own, [scores[c.name] for c in tried]) if tried else ()
        ):
            final.append(replace(tried[n], seed=best.seed, games=same_deals.games))
        games = self._games(self._probe_games)
        if self.from_nothing:  # the random designs are the baseline too
            games |= dict.fromkeys(self._under_bots, max(10, self._side_games // PROBES))
        for n, row in enumerate(self.bench.drawn(self.seed("probes"), PROBES, 1)):
            final.append(Case(f"random {n}", self.seed("probe", n), games, row))
        return final

    def extras(self, cases: Sequence[Case], scores: Scores) -> dict[str, Any]:
        """More for summary.json, from the final stage."""
        return {}


RUN = BalanceRun
