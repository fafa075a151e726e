"""Its work: the metagame as it is, a search for edits, and the metagame of the fix from nothing."""

import math
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np

from evenhand.engine.notes import unnoted
from evenhand.errors import InputError
from evenhand.kinds.balance.check import checkable, judged
from evenhand.kinds.balance.limits import Limits
from evenhand.kinds.balance.of_metagame.aims import Aims
from evenhand.kinds.balance.of_metagame.draft import MetagameDraft
from evenhand.kinds.balance.of_metagame.search import FixSearch, games_for_a_look, version_of
from evenhand.kinds.balance.of_metagame.settings import MetagameBalanceStudy
from evenhand.kinds.balance.of_metagame.summary import Advice, Aim, Dropped, MetagameBalanceSummary
from evenhand.kinds.balance.variants import Variants
from evenhand.kinds.common.tuning import tunable
from evenhand.kinds.metagame import outputs
from evenhand.kinds.metagame.brief import Brief
from evenhand.kinds.metagame.contest import Contest
from evenhand.kinds.metagame.exploring import Explored, Explorer
from evenhand.kinds.metagame.simulator import BEFORE, Version
from evenhand.loading.plugins import open_game, variant
from evenhand.pipeline.run import Run
from evenhand.pipeline.schema import Bounds
from evenhand.pipeline.store import Stored
from evenhand.progress import Progress
from evenhand.protocol.blocks import Page
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game
from evenhand.protocol.params import given
from evenhand.protocol.records import Array, class_of
from evenhand.protocol.space import Edits
from evenhand.protocol.study_kind import Showcases, StudyKind, Targets
from evenhand.protocol.summary import Figure
from evenhand.protocol.tasks import Task
from evenhand.sheets.options_file import write_options
from evenhand.sheets.rules_file import rules_path, write_rules
from evenhand.stats.pairing import difference

LOOKS_IN_A_STEP, MOST_DROPPED = 60, 3  # the first is a guess, which sizes the job


class Measured(Stored):
    found: Explored
    figures: dict[str, Estimate]


class Searched(Stored):
    values: Array
    dropped: list[Dropped]
    games: int


class MetagameBalance(StudyKind[MetagameBalanceSummary]):
    name = "balance"
    settings_type = MetagameBalanceStudy
    summary_type = MetagameBalanceSummary
    draft_type = MetagameDraft

    _run: Run

    def prepare(self) -> None:
        self._study = cast(MetagameBalanceStudy, self._run.study)
        self._brief = Brief(self._run, self._study, self._game_of)
        self._aims = Aims(self._run, self._study, self._brief)

    def _game_of(self, version: Version) -> Game:
        if version.name == BEFORE:
            first = self._run.first_version or self._study
            return open_game(first.game, first.design, first.rules, self._run.folder)
        game, values = self._brief.venue.game, np.array(version.values)
        if not version.values:
            return game
        return variant(game, self._variants.design(values), self._variants.rules(values))

    @cached_property
    def _variants(self) -> Variants:
        """It waits for `tasks`, since `check` must also serve a design that may not change."""
        study, game, picked = self._study, self._brief.venue.game, self._study.pick or ()
        limits = Limits(game.design, study, False) if game.design and game.design.cells() else None
        if study.tune is None and not limits:
            free = [name for name in tunable(class_of(game)) if name not in ("players", *picked)]
            study = study.model_copy(update={"tune": dict.fromkeys(free, Bounds())})
        if not (variants := Variants(game, study, limits, False, few_edits=True)).can_change:
            fix = "Give the game a design, or rules options with a range."
            raise (
                limits.why_fixed(game.design, False)
                if limits
                else InputError("nothing may change", fix)
            )
        return variants

    @property
    def _best_file(self) -> str:
        design = self._brief.venue.game.design
        return "best" + (design.suffix if design else ".csv")

    def files(self) -> list[str]:
        has_rules = self._brief.venue.game.design and self._variants.tuned
        rules = [rules_path(Path(self._best_file)).name] if has_rules else []
        return [self._best_file, *rules, *[outputs.DECKS] * self._brief.builds]

    def tasks(self) -> dict[str, Task]:
        self._run.depends_on(facts=self._variants.extent())
        seconds = self._brief.seconds()
        own = Task(self.measure_own, seconds=seconds, step="generate")
        search = Task(self.search, own, seconds=3 * seconds, step="optimise")
        fix = Task(self.measure_fix, own, search, seconds=seconds, step="pick")
        return {"own": own, "search": search, "fix": fix}

    def _measured(self, version: Version, edits: Edits | None, seed: int) -> Measured:
        brief = self._brief
        with unnoted():
            found = Explorer(brief).explore(version, seed)
        outputs.watch(brief, version, found)
        figures = self._aims.figures(
            version, found.metagame, edits, 2 * games_for_a_look(brief), seed
        )
        return Measured(found=found, figures=figures)

    def measure_own(self) -> Measured:
        return self._measured(Version(), None, self.seed("own"))

    def _is_faulty(self, own: Measured) -> bool:
        self._aims.tie_to(own.figures)
        goals = {label: goal for label, goal in self._aims.goals.items() if not goal.counts_edits}
        return any(not g.is_limited or g.missed(own.figures[label]) for label, g in goals.items())

    @unnoted()
    def search(self, own: Measured) -> Searched:
        if not self._is_faulty(own):
            return Searched(values=self._variants.unchanged, dropped=[], games=0)
        simulator, steps = self._brief.simulator, self._aims.most_edits + 1
        simulator.begin()
        self._brief.take_length(Contest(simulator, Version(), own.found.pilot))
        simulator.expected = steps * LOOKS_IN_A_STEP * games_for_a_look(self._brief)
        search = FixSearch(self._brief, self._variants, self._aims, own.found, self.seed("search"))
        values = search.run()
        unchanged = self._variants.unchanged
        dropped = {
            tuple(note.changes): note
            for row, note in search.dropped
            if ((row != unchanged) & (row != values)).any()
        }
        return Searched(
            values=values, dropped=[*dropped.values()][:MOST_DROPPED], games=simulator.games
        )

    def measure_fix(self, own: Measured, search: Searched) -> Measured:
        if not self._variants.edits(search.values):
            return own
        edits = self._variants.space.edits(search.values)
        return self._measured(version_of(search.values), edits, self.seed("fix"))

    def _advice(self, own: Measured, fix: Measured) -> Advice:
        if not self._is_faulty(own):
            return "met" if self._aims.all_met(own.figures) else "unclear"
        helps = harms = False
        for label, goal in self._aims.goals.items():
            old, new = own.figures[label], fix.figures[label]
            gap, costs = difference(new, old), goal.cost(np.array([old.mean, new.mean]))
            moved = not goal.counts_edits and (gap.low > 0 or gap.high < 0 or goal.met(new))
            helps |= bool(moved and costs[1] < costs[0] and not (goal.is_limited and goal.met(old)))
            harms |= bool(moved and costs[1] > costs[0] and goal.missed(new))
        return "change" if helps and not harms else "no gain"

    def _best(self, results: Mapping[str, Any]) -> tuple[Advice, Measured, Array]:
        own, fix = results["own"], results["fix"]
        if (advice := self._advice(own, fix)) == "change":
            return advice, fix, results["search"].values
        return advice, own, self._variants.unchanged

    def figures(self, results: Mapping[str, Any]) -> list[Figure]:
        cases = {"best": self._best(results)[1], "baseline": results["own"]}
        return [
            Figure(case, label, estimate, case == "best", searched=True)
            for case, measured in cases.items()
            for label, estimate in measured.figures.items()
        ]

    def _write(self, values: Array, path: Path) -> dict[str, str]:
        """Gives pictures of what has changed."""
        game, rules = self._brief.venue.game, self._variants.rules(values)
        if not (design := self._variants.design(values)):
            write_options(path, given(game) | rules)
            return {}
        design.write(path)
        if rules:
            write_rules(path, given(game) | rules)
        edited = {cell.row for cell in self._variants.space.edits(values).cells}
        return {name: each.svg() for name, each in design.pictures(game).items() if name in edited}

    def summary(self, results: Mapping[str, Any], folder: Path) -> MetagameBalanceSummary:
        own: Measured = results["own"]
        search: Searched = results["search"]
        advice, best, values = self._best(results)
        if self._brief.builds:
            outputs.write_decks(best.found.metagame, folder)
        aims = {
            label: Aim(
                wording=self._aims.wordings[label],
                at_least=goal.low if math.isfinite(goal.low) else None,
                at_most=goal.high if math.isfinite(goal.high) else None,
                counts_edits=goal.counts_edits,
                met=goal.met(best.figures[label]),
                missed=goal.missed(best.figures[label]),
            )
            for label, goal in self._aims.goals.items()
        }
        versions = [own, *[results["fix"]] * bool(self._variants.edits(search.values))]
        return MetagameBalanceSummary(
            advice=advice,
            targets_met=all(aim.met for aim in aims.values()),
            aims=aims,
            best=best.figures,
            baseline=own.figures,
            best_file=self._best_file,
            best_rules=dict(self._variants.rules(values)),
            edits=self._variants.edits(values),
            changes=self._variants.changes(values),
            pictures=self._write(values, folder / self._best_file),
            before=own.found.metagame,
            after=best.found.metagame if advice == "change" else None,
            dropped=search.dropped,
            games=search.games + sum(each.found.metagame.games for each in versions),
            warnings=self._brief.warnings(),
        )

    def showcases(self, results: Mapping[str, Any]) -> Showcases:
        _, best, values = self._best(results)
        return outputs.showcases(self._brief, version_of(values), best.found)

    def check(self, games: int | None) -> Targets:
        run, aims = self._run, self._aims
        if games:
            self._study.games = games
        run.progress, seed = Progress("Playing"), self.seed("check")
        original = self._brief.simulator.venue(Version(BEFORE)).game
        goals, edits = checkable(run, aims.goals, aims.wordings, original, self._brief.venue.game)
        found = self._measured(Version(), edits, seed).figures if goals else {}
        if any(goal.percents for goal in goals.values()):
            aims.tie_to(self._measured(Version(BEFORE), None, seed).figures)
        run.warnings += self._brief.warnings()
        return {k: judged(aims.goals[k], found[k], aims.wordings[k]) for k in goals}

    @staticmethod
    def page(summary: MetagameBalanceSummary) -> Page:
        from evenhand.kinds.balance.of_metagame.page import page  # it loads Altair

        return page(summary)
