"""A metagame study's work."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

from evenhand.engine.notes import unnoted
from evenhand.errors import about
from evenhand.kinds.common.changes import changes_between
from evenhand.kinds.metagame import outputs
from evenhand.kinds.metagame.brief import Brief
from evenhand.kinds.metagame.exploring import Explored, Explorer
from evenhand.kinds.metagame.objectives import TopWinRate, ViableChoices
from evenhand.kinds.metagame.settings import MetagameStudy
from evenhand.kinds.metagame.simulator import BEFORE, OWN, Version
from evenhand.kinds.metagame.summary import Metagame, MetagameSummary, Patch
from evenhand.loading.plugins import open_game
from evenhand.pipeline.run import Run
from evenhand.protocol.blocks import Page
from evenhand.protocol.game import Game
from evenhand.protocol.study_kind import Showcases, StudyKind
from evenhand.protocol.summary import Figure
from evenhand.protocol.tasks import Task


class MetagameKind(StudyKind[MetagameSummary]):
    """Which factions or decks players would choose, and how those fare against one another."""

    name = "metagame"
    _evenhand_gives_way = True
    settings_type = MetagameStudy
    summary_type = MetagameSummary

    _run: Run

    def prepare(self) -> None:
        run, study = self._run, cast(MetagameStudy, self._run.study)
        self._games: dict[str, Game] = {OWN: run.game}
        self._brief = Brief(run, study, lambda version: self._games[version.name])
        if before := study.before:
            with about("before"):
                design, rules = before.design or study.design, study.rules | before.rules
                self._games[BEFORE] = old = open_game(study.game, design, rules, run.folder)
                self._brief.simulator.venue(Version(BEFORE))
            run.depends_on(
                [old], [run.folder / design] if before.design and design else [], old.design
            )

    def files(self) -> list[str]:
        return [outputs.DECKS] if self._brief.builds else []

    def tasks(self) -> dict[str, Task]:
        seconds = self._brief.seconds()
        return {
            name: Task(self.explore, name, seconds=seconds, step="optimise") for name in self._games
        }

    def explore(self, name: str) -> Explored:
        with unnoted():  # other processes play some of these, and take no notes
            found = Explorer(self._brief).explore(Version(name), self.seed("metagame"))
        outputs.watch(self._brief, Version(name), found)
        return found

    def figures(self, results: Mapping[str, Any]) -> list[Figure]:
        found: Metagame = results[OWN].metagame
        built = found.building is not None
        figures = [
            Figure("metagame", each.name, each.of_field(found), each.goal == "min", built)
            for each in (TopWinRate(), ViableChoices())
        ]
        for choice in found.choices:
            case, share = choice.name, found.equilibrium[choice.name]
            figures.append(Figure(case, f"share/{case}", share, searched=built))
            figures.append(
                Figure(case, f"win_rate/{case}", choice.against_others, not built, built)
            )
        return figures

    def summary(self, results: Mapping[str, Any], folder: Path) -> MetagameSummary:
        found: Metagame = results[OWN].metagame
        summary = MetagameSummary(**dict(found), warnings=self._brief.warnings())
        if self._brief.builds:
            outputs.write_decks(found, folder)
        if BEFORE in results:
            old, new = (self._brief.simulator.venue(Version(name)).game for name in (BEFORE, OWN))
            summary.patch = Patch(
                changes=changes_between(old, new), before=results[BEFORE].metagame
            )
        return summary

    def showcases(self, results: Mapping[str, Any]) -> Showcases:
        return outputs.showcases(self._brief, Version(), results[OWN])

    @staticmethod
    def page(summary: MetagameSummary) -> Page:
        from evenhand.kinds.metagame.page.sections import page  # it loads Altair

        return page(summary)
