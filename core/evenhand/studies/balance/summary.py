"""A balance study's results: the recommended design, the fronts, and what to be wary of."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from evenhand.engine.bot import Bot
from evenhand.engine.records import Array
from evenhand.files import atomic, write_bytes
from evenhand.loading import load_bot, variant
from evenhand.measuring import unfinished_warning
from evenhand.options_file import write_options
from evenhand.params import given, summary
from evenhand.stats.comparisons import mean_of, signal_and_noise
from evenhand.stats.estimates import Estimate
from evenhand.studies.balance.goals import RESERVED, Goal, against
from evenhand.studies.balance.run import BY_BOT, LADDER, REFERENCE, BalanceRun
from evenhand.studies.claims import WRITTEN, remove_result
from evenhand.studies.outcomes import Figure, Outcome, Repeats
from evenhand.studies.run import Case
from evenhand.study_kinds import Showcases
from evenhand.tables.table import Table

MAX_PLOTTED = 2000
MAX_PICTURES = 16
MAX_HISTORY = 200
NOISE_GAMES = (
    3000  # a spread under the standard error of this many games is out of a search's reach
)
REAL_GAIN = 5  # times the noise: such a gain on fresh games shows that the design matters after all


def _json(figures: Mapping[str, Estimate], labels: Any) -> dict[str, Any]:
    return {label: figures[label].json() for label in labels}


def _probes(outcome: Outcome) -> list[dict[str, Estimate]]:
    return [
        figures for name, figures in outcome.scores["final"].items() if name.startswith("random")
    ]


def _baseline(outcome: Outcome) -> dict[str, Estimate]:
    """The user's design, or else the mean of random designs."""
    if "baseline" in outcome.scores["final"]:
        return outcome.scores["final"]["baseline"]
    probes = _probes(outcome)
    return {name: mean_of([probe[name].mean for probe in probes]) for name in probes[0]}


def _picked(outcome: Outcome) -> str:
    return outcome.cases["final"][0].note["design"]


def _bots(goal: Goal) -> list[Bot]:
    return [value for value in given(goal.objective).values() if isinstance(value, Bot)]


@dataclass
class _Winner:
    """The best of one setting's runs. It is chosen on the second seed, never on the third."""

    repeats: Repeats
    number: int

    def __post_init__(self) -> None:
        assert isinstance(self.repeats.run, BalanceRun)
        self.run, self.outcome = self.repeats.run, self.repeats.outcomes[self.number - 1]
        self.best, self.baseline = self.outcome.scores["final"]["best"], _baseline(self.outcome)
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
                "only_noise": bool(goal.games and spread <= noise and gain < REAL_GAIN * long),
            }
        return described

    def by_bot(self) -> list[dict[str, Any]]:
        rows = []
        for name in (name for name in self.best if BY_BOT in name):
            label, bot = name.split(BY_BOT)
            goal = self.goals[label]
            searched = bot == str(_bots(goal)[0]) and not self.run.study.evolve
            row = {"objective": label, "bot": bot, "searched": searched}
            row |= {"best": self.best[name].json(), "baseline": self.baseline[name].json()}
            # A bot set against itself shows nothing, so it has no verdict; nor has a share of
            # the baseline, which may be out of any design's reach under another bot.
            judged = goal.has_target and not goal.relative and bot not in map(str, _bots(goal)[1:])
            rows.append(row | {"met": goal.met(self.best[name]) if judged else None})
        return rows

    def _finals(self, kind: str) -> list[tuple[Case, dict[str, Any]]]:
        cases = [case for case in self.outcome.cases["final"] if case.name.startswith(kind)]
        return [(c, _json(self.outcome.scores["final"][c.name], self.goals)) for c in cases]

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


def _warnings(
    winner: _Winner, objectives: dict[str, Any], by_bot: list[dict[str, Any]]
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
        for bot in _bots(winner.run.goals[label]):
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
    return warnings + unfinished_warning(winner.best)


class Summary:
    def __init__(self) -> None:
        self._winner: _Winner | None = None
        self._front: list[dict[str, Any]] = []
        self._values: list[list[float]] = []
        self._settings: list[dict[str, Any]] = []

    def figures(self, repeats: Repeats) -> list[Figure]:
        run = repeats.run
        assert isinstance(run, BalanceRun)
        picks = [outcome.scores["front"][_picked(outcome)] for outcome in repeats.outcomes]
        winner = _Winner(
            repeats, run.best_of(picks, run.goals_for(repeats.outcomes[0].cases["front"])) + 1
        )
        if self._winner is None or (winner.met and not self._winner.met):
            self._winner = winner
        self._settings.append(
            {
                "setting": repeats.number,
                **repeats.point,
                "targets_met": winner.met,
                "best": _json(winner.best, run.goals),
            }
        )
        figures = []
        for number, outcome in enumerate(repeats.outcomes, 1):
            figures += self._add_front(run, repeats, number, outcome)
            for case, scores in (
                ("best", outcome.scores["final"]["best"]),
                ("baseline", _baseline(outcome)),
            ):
                figures += [Figure(number, case, label, scores[label]) for label in run.goals]
        return figures

    def _add_front(
        self, run: BalanceRun, repeats: Repeats, number: int, outcome: Outcome
    ) -> list[Figure]:
        figures, goals = [], run.goals_for(outcome.cases["front"])
        for case in outcome.cases["front"]:
            if not (case.note.get("front") or case.name == _picked(outcome)):
                continue
            fresh = outcome.scores["front"][case.name]
            row: dict[str, Any] = {
                "setting": repeats.number,
                **repeats.point,
                "run": number,
                "finalist": case.name,
            }
            row["recommended"] = case.name == _picked(outcome)
            row["meets_targets"] = all(goal.met(fresh[label]) for label, goal in goals.items())
            for label, search in zip(run.goals, case.note["search"], strict=True):
                row |= {label: fresh[label].mean, f"{label}_search": search}
                figures.append(
                    Figure(number, case.name, label, fresh[label], search, compared=True)
                )
            self._values.append(case.values.tolist())
            self._front.append(
                row | {f"rules.{k}": v for k, v in run.bench.rules(case.values).items()}
            )
        return figures

    def showcases(self) -> Showcases:
        """The best design, played by the first bots that an objective sets against their like."""
        assert self._winner is not None
        run, values = self._winner.run, self._winner.values
        best = variant(run.game, run.bench.design(values), run.bench.rules(values))
        lineups = sorted(filter(None, map(_bots, run.goals.values())), key=len)
        bot = lineups[0][0] if lineups else load_bot(best.default_bot, best)
        return {"The best design": (best, [bot])}

    def finish(self, folder: Path) -> dict[str, Any]:
        winner = self._winner
        assert winner is not None
        run, history = winner.run, winner.outcome.history
        header = list(dict.fromkeys(key for row in self._front for key in row))
        cells = [[row.get(key, "") for key in header] for row in self._front]
        Table.write_new(folder / "front.csv", header, cells)
        with atomic(folder / "front_values.parquet") as partial:
            keys = pl.DataFrame([{k: row[k] for k in RESERVED[:3]} for row in self._front])
            values = pl.Series("values", self._values, pl.List(pl.Float64))
            keys.with_columns(values).write_parquet(partial, metadata={"format_version": "1"})
        winner.write(folder / run.files()[1], winner.values)

        objectives, by_bot = winner.objectives(), winner.by_bot()
        front = [row for row in self._front if row["setting"] == winner.repeats.number]
        shown = [
            row | {"recommended": row["recommended"] and row["run"] == winner.number}
            for row in front
        ]
        shown.sort(key=lambda row: row["run"] != winner.number)
        steps = np.unique(np.linspace(0, len(history["games"]) - 1, MAX_HISTORY).astype(int))
        seeds = {
            "fresh": winner.outcome.cases["front"][0].seed,
            "final": winner.outcome.cases["final"][0].seed,
        }
        return {
            "seeds": {
                "study": run.study.seed,
                "search": winner.outcome.cases["start"][0].seed,
                **seeds,
            },
            "best": _json(winner.best, run.goals),
            "baseline": _json(winner.baseline, run.goals),
            "targets_met": winner.met,
            "warnings": _warnings(winner, objectives, by_bot),
            "objectives": objectives,
            "best_file": run.files()[1],
            "best_rules": run.bench.rules(winner.values),
            "best_run": winner.number,
            "shown_setting": winner.repeats.point,
            "from_nothing": run.from_nothing,
            "front_size": len(front),
            "front_meeting_targets": sum(row["meets_targets"] for row in front),
            "front_means": {
                key: float(np.mean([row[key] for row in front]))
                for label in run.goals
                for key in (label, f"{label}_search")
            },
            "evaluations": int(history["evaluations"][-1]),
            "search_games": int(history["games"][-1]),
            "games_played": sum(_games_played(run, outcome) for outcome in winner.repeats.outcomes),
            "by_bot": by_bot,
            "by_setting": self._settings if winner.repeats.point else [],
            "front": shown[:MAX_PLOTTED],
            "convergence": {name: series[steps].tolist() for name, series in history.items()},
            "design": winner.design(),
            **run.extras(winner.outcome.cases["final"], winner.outcome.scores["final"]),
            "ladder": winner.ladder(folder),
            "suggestions": winner.suggestions(),
        }


def _games_played(run: BalanceRun, outcome: Outcome) -> int:
    later = [case for stage in ("front", "final") for case in outcome.cases[stage]]
    later += [case for case in outcome.cases["start"] if case.name == REFERENCE]
    played = sum(
        games * meter.matches for case in later for games, meter in run.meters(case).items()
    )
    played += sum(case.note.get("evolving", 0) for case in later)
    return int(outcome.history["games"][-1]) + played
