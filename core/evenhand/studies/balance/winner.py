"""The design that a balance study recommends: its figures, its files, and what to be wary of."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.engine.measuring import DRAWN, unfinished_warning
from evenhand.files import atomic, write_bytes
from evenhand.protocol.bot import Bot
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.params import given, summary
from evenhand.protocol.records import Array
from evenhand.sheets.options_file import write_options
from evenhand.stats.comparisons import mean_of, signal_and_noise
from evenhand.studies.balance.goals import Goal, against
from evenhand.studies.balance.run import BY_BOT, LADDER, BalanceRun
from evenhand.studies.claims import WRITTEN, remove_result
from evenhand.studies.outcomes import Outcome, Repeats
from evenhand.studies.run import Case

MAX_PICTURES = 16
NOISE_GAMES = 3000  # a spread under the standard error of this many is out of a search's reach
MORE_DRAWS = 0.05  # a sure rise past this share of games is worth a warning
REAL_GAIN = 5  # times the noise: such a gain on fresh games shows that the design matters after all
REAL_SHARE = 0.05  # so does a gain of this share of the baseline


def as_json(figures: Mapping[str, Estimate], labels: Any) -> dict[str, Any]:
    return {label: figures[label].json() for label in labels}


def _probes(outcome: Outcome) -> list[dict[str, Estimate]]:
    return [
        figures for name, figures in outcome.scores["final"].items() if name.startswith("random")
    ]


def baseline_of(outcome: Outcome) -> dict[str, Estimate]:
    """The user's design, or else the mean of random designs."""
    if "baseline" in outcome.scores["final"]:
        return outcome.scores["final"]["baseline"]
    probes = _probes(outcome)
    return {name: mean_of([probe[name].mean for probe in probes]) for name in probes[0]}


def picked_in(outcome: Outcome) -> str:
    return outcome.cases["final"][0].note["design"]


def bots_of(goal: Goal) -> list[Bot]:
    return [value for value in given(goal.objective).values() if isinstance(value, Bot)]


@dataclass
class Winner:
    """The best of one setting's runs. It is chosen on the second seed, never on the third."""

    repeats: Repeats
    number: int

    def __post_init__(self) -> None:
        assert isinstance(self.repeats.run, BalanceRun)
        self.run, self.outcome = self.repeats.run, self.repeats.outcomes[self.number - 1]
        self.best, self.baseline = self.outcome.scores["final"]["best"], baseline_of(self.outcome)
        self.probes = _probes(self.repeats.outcomes[0])
        self.values: Array = self.outcome.cases["final"][0].values
        self.goals = against(self.run.goals, self.baseline)
        self.met = all(goal.met(self.best[label]) for label, goal in self.goals.items())

    def write(self, path: Path, values: Array) -> None:
        bench = self.run.bench
        if design := bench.design(values):
            with atomic(path) as partial:
                design.write(partial)
        else:
            write_options(path, given(self.run.game) | bench.rules(values))

    def objectives(self) -> dict[str, Any]:
        described = {}
        for label, goal in self.goals.items():
            spread, noise = signal_and_noise([probe[label] for probe in self.probes])
            long = noise * (self.probes[0][label].count / NOISE_GAMES) ** 0.5
            # Few probe games cannot show a small spread, so they raise its bar, but not a gain's.
            noise = max(long, 0.75 * noise)
            best, baseline = self.best[label], self.baseline[label]
            gain = max(best.low - baseline.high, baseline.low - best.high)  # beyond their own luck
            real = spread > noise or gain > min(REAL_GAIN * long, REAL_SHARE * abs(baseline.mean))
            described[label] = {
                "spec": str(goal.objective),
                "about": summary(type(goal.objective)),
                "better": (
                    "inside"
                    if np.isfinite(goal.high - goal.low)
                    else "lower"
                    if goal.sign > 0
                    else "higher"
                ),
                **goal.limits(),
                "met": goal.met(self.best[label]) if goal.has_target else None,
                "search_games": goal.games,
                "games": self.best[label].count,
                "spread_between_designs": spread,
                "noise": noise,
                "counts_edits": goal.counts_edits,
                "only_noise": bool(goal.games and not real),
            }
        return described

    def by_bot(self) -> list[dict[str, Any]]:
        rows = []
        for name in (name for name in self.best if BY_BOT in name):
            label, bot = name.split(BY_BOT)
            goal = self.goals[label]
            searched = bot == str(bots_of(goal)[0]) and not self.run.study.evolve
            row = {"objective": label, "bot": bot, "searched": searched}
            row |= {"best": self.best[name].json(), "baseline": self.baseline[name].json()}
            # A bot set against itself shows nothing, so it has no verdict; nor has a share of
            # the baseline, which may be out of any design's reach under another bot.
            judged = (
                goal.has_target and not goal.relative and bot not in map(str, bots_of(goal)[1:])
            )
            rows.append(row | {"met": goal.met(self.best[name]) if judged else None})
        return rows

    def _finals(self, kind: str) -> list[tuple[Case, dict[str, Any]]]:
        cases = [case for case in self.outcome.cases["final"] if case.name.startswith(kind)]
        return [(c, as_json(self.outcome.scores["final"][c.name], self.goals)) for c in cases]

    def ladder(self, folder: Path) -> list[dict[str, Any]]:
        """Write the smaller fixes. They were measured on the same deals as the pick."""
        if not self.run.edit_goals:
            return []
        remove_result(folder / LADDER)
        bench, rungs = self.run.bench, []
        for case, figures in self._finals("rung") + self._finals("best"):
            edits = figures[self.run.edit_goals[0]]["mean"]
            file = self.run.files()[1]
            if case.name != "best":
                file = f"{LADDER}/edits-{edits:.3g}{Path(file).suffix}"
                self.write(folder / file, case.values)
            rungs.append(
                {
                    "edits": edits,
                    "file": file,
                    "figures": figures,
                    "changes": bench.changes(case.values),
                }
            )
        names = "\n".join(Path(rung["file"]).name for rung in rungs[:-1])
        write_bytes(folder / LADDER / WRITTEN, names.encode())
        return rungs

    def suggestions(self) -> list[dict[str, Any]]:
        return [case.note | {"figures": figures} for case, figures in self._finals("rules")]

    def design(self) -> dict[str, Any]:
        """The design as a grid, with each value beside the one that it replaces."""
        bench, design = self.run.bench, self.run.game.design
        columns, new = design.grid(self.values) if design else ([], [])
        old: list[Any] = (
            design.grid(bench.start)[1] if design and not self.run.from_nothing else new
        )
        rows = [
            {
                "name": name,
                "values": values,
                "before": {k: v for k, v in was.items() if v != values[k]},
            }
            for (name, values), (_, was) in zip(new, old, strict=True)
        ]
        best, edited = bench.design(self.values), design and not self.run.from_nothing
        drawn = {k: p.svg() for k, p in best.pictures(self.run.game).items()} if best else {}
        was = {k: p.svg() for k, p in design.pictures(self.run.game).items()} if edited else {}
        if len(drawn) > MAX_PICTURES:  # of a deck, only the cards that changed
            changed = [k for k in drawn if drawn[k] != was.get(k)]
            drawn = {k: drawn[k] for k in changed[:MAX_PICTURES]}
            was = {k: svg for k, svg in was.items() if k in drawn}
        return {
            "columns": columns,
            "rows": rows,
            "notes": design.notes() if edited else [],
            "rules_before": bench.rules(bench.start),
            "changes": best.changes(design) if best and edited else [],
            "pictures": drawn,
            "pictures_before": {k: svg for k, svg in was.items() if svg != drawn.get(k)},
        }


def warnings_for(
    winner: Winner, objectives: dict[str, Any], by_bot: list[dict[str, Any]]
) -> list[str]:
    warnings = []
    for label, facts in objectives.items():
        if facts["only_noise"]:
            warnings.append(
                f"{label} is only noise: designs differ in it by"
                f" {facts['spread_between_designs']:.4f}, which is within the luck of even a long"
                f" measurement ({facts['noise']:.4f}). What a search gains on it is luck. Measure"
                " it between stronger bots, or drop it."
            )
        for bot in bots_of(winner.run.goals[label]):
            if bot.peeks:
                warnings.append(
                    f"{label} is measured with {bot.name}, which sees hidden information."
                )
        other = [
            r["bot"]
            for r in by_bot
            if r["objective"] == label and r["met"] is False and not r["searched"]
        ]
        if facts["met"] and other:
            warnings.append(
                f"The verdict on {label} depends on skill: its target is missed with"
                f" {' and with '.join(other)}."
            )
    now, before = winner.best.get(DRAWN), winner.baseline.get(DRAWN)
    if now and before and now.low - before.high > MORE_DRAWS:
        warnings.append(
            f"More games are drawn: {now.mean:.0%}, against {before.mean:.0%} with your design."
            " Draws narrow every gap in win rate. A target on draw_rate limits them."
        )
    return warnings + unfinished_warning(winner.best)
