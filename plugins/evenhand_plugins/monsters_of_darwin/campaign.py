"""The study `campaign`: does coupling keep the game varied, and does it cause power creep?"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from evenhand import Bot, Estimate, Match, Page, Play, StudyKind, Tally, Task, param
from evenhand_plugins.monsters_of_darwin.campaign_summary import (
    Bots,
    CampaignSummary,
    Courses,
    Progress,
)
from evenhand_plugins.monsters_of_darwin.genes import CROSSOVERS, ELEMENTS, FOUNDERS
from evenhand_plugins.monsters_of_darwin.lineage import Collection, Families

NO_COUPLING = "no coupling"
VARIANTS: dict[str, dict[str, Any]] = {NO_COUPLING: {"coupling": False}} | {
    crossover: {"coupling": True, "crossover": crossover} for crossover in CROSSOVERS
}
SECONDS_A_MATCH = 2e-5
MATCHES_DRAWN = 5  # later family trees are too deep to read


class Campaign(StudyKind[CampaignSummary]):
    """Campaigns of many matches, with no coupling and with each crossover."""

    game = "monsters_of_darwin"
    summary_type = CampaignSummary

    player: Bot = param("darwin")
    keen_player: Bot = param("darwin:picky=1", help="a second bot, which picks strong decks")
    matches: int = param(20, 2, 100, "in each campaign")
    campaigns: int = param(1000, 10, 10**6)

    def tasks(self) -> dict[str, Task]:
        seconds = 4 * self.matches * self.campaigns * SECONDS_A_MATCH
        tasks = {
            f"{who}/{name}": Task(self.measure, bot, rules, seconds=seconds, step="simulate")
            for who, bot in (("usual", self.player), ("keen", self.keen_player))
            for name, rules in VARIANTS.items()
        }
        return tasks | {"families": Task(self.families, seconds=2, step="simulate")}

    def measure(self, bot: Bot, rules: dict[str, Any]) -> dict[str, Any]:
        """On one seed, a shorter campaign is the start of a longer one."""
        stops = np.unique(np.linspace(1, self.matches, 5).round()).astype(int).tolist()
        start, seed, found = self.table.design.stats.mean(axis=0), self.seed("campaigns"), []
        for stop in stops:
            table = self.variant(**rules, matches=stop)
            played = self.play(Match([bot]), self.campaigns, seed, tables=[table])
            metric = dict(zip(table.metrics, played.metrics.T, strict=True))
            attack, defence = metric["attack"] - start[0], metric["defence"] - start[1]
            columns = {
                "new_monsters_per_match": metric["new_monsters"] / stop,
                "chromosomes": metric["chromosomes"],
                "attack_drift": attack,
                "defence_drift": defence,
                "power_drift": attack + defence,
                "turns_per_session": metric["turns"] / metric["sessions"],
            } | {f"{element}_share": metric[f"{element}_share"] for element in ELEMENTS}
            tally = Tally.of(np.column_stack(list(columns.values())).round(12), pairs=False)
            errors = zip(columns, tally.means, tally.errors, strict=True)
            found.append({k: Estimate.around(m, e, tally.count).json() for k, m, e in errors})
        return {"matches": stops, "figures": found}

    def families(self) -> dict[str, Any]:
        """Both collections after the first matches of one campaign, under the study's own rules."""
        matches = min(self.matches, MATCHES_DRAWN)
        play = Play(self.variant(coupling=True, matches=matches), self.seed("families"))
        while not play.over:
            play.apply(play.ask(self.player))
        collections = [
            Collection(genes=p.genes[: p.size].tolist(), parents=p.parents[: p.size].tolist())
            for p in play.state.players
        ]
        return {"matches": matches, "collections": collections}

    def _progress(self, figures: Mapping[str, Mapping[str, float]]) -> Progress:
        return Progress(
            **{
                name: Estimate(ends["mean"], ends["low"], ends["high"], self.campaigns)
                for name, ends in figures.items()
            }
        )

    def _courses(self, results: Mapping[str, Any], who: str) -> Courses:
        return {
            name: [self._progress(stop) for stop in results[f"{who}/{name}"]["figures"]]
            for name in VARIANTS
        }

    def figures(self, results: Mapping[str, Any]) -> dict[str, Estimate]:
        found = {}
        for name, stops in self._courses(results, "usual").items():
            found[f"{name}/chromosomes"] = stops[-1].chromosomes
            found[f"{name}/power_drift"] = stops[-1].power_drift
        return found

    def summary(self, results: Mapping[str, Any], folder: Path) -> CampaignSummary:
        drawn = results["families"]
        families = Families(self.table.design.names, drawn["collections"])
        return CampaignSummary(
            campaigns=self.campaigns,
            matches=results[f"usual/{NO_COUPLING}"]["matches"],
            crossover=self.table.crossover,
            starting_chromosomes=FOUNDERS,
            bots=Bots(usual=str(self.player), keen=str(self.keen_player)),
            usual=self._courses(results, "usual"),
            keen=self._courses(results, "keen"),
            matches_drawn=drawn["matches"],
            founders=families.founders(),
            gallery=families.gallery(),
            trees=families.trees(),
        )

    @staticmethod
    def page(summary: CampaignSummary) -> Page:
        from evenhand_plugins.monsters_of_darwin.report import page  # it loads Altair

        return page(summary)
