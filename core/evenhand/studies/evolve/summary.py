"""An evolution's results: the champion, saved so that other studies can name it."""

import os
from pathlib import Path
from typing import Any

from evenhand.engine.measuring import unfinished_warning
from evenhand.files import write_json
from evenhand.loading.plugins import SAVED_BOT
from evenhand.protocol.bot import peeking_warnings
from evenhand.protocol.match import Match
from evenhand.protocol.params import given, settings
from evenhand.protocol.study_kind import Showcases
from evenhand.studies.evolve.run import EvolveRun
from evenhand.studies.outcomes import Figure, Outcome, Repeats


def _when_picked(outcome: Outcome) -> float:
    return outcome.scores["front"][outcome.cases["final"][0].note["finalist"]]["share"].mean


class Summary:
    def __init__(self) -> None:
        self._first: Repeats | None = None

    def figures(self, repeats: Repeats) -> list[Figure]:
        self._first = self._first or repeats
        return [
            Figure(number, "champion", name, estimate, compared=name == "share")
            for number, outcome in enumerate(repeats.outcomes, 1)
            for name, estimate in outcome.scores["final"]["champion"].items()
        ]

    def showcases(self) -> Showcases:
        assert self._first is not None
        run, outcome = self._first.run, max(self._first.outcomes, key=_when_picked)
        assert isinstance(run, EvolveRun)
        champion = run.member(outcome.cases["final"][0].values)
        return {"": (run.game, Match.against(champion, run.opponent, run.game))}

    def finish(self, folder: Path) -> dict[str, Any]:
        assert self._first is not None
        run, outcome = self._first.run, max(self._first.outcomes, key=_when_picked)
        assert isinstance(run, EvolveRun)
        champion, scores = outcome.cases["final"][0], outcome.scores["final"]["champion"]
        evolved, history = run.parameters(champion.values), outcome.history

        def portable(value: Any) -> Any:
            """Files are named from the champion's own folder."""
            if isinstance(value, Path):
                return os.path.relpath(value.resolve(), folder.resolve())
            return value if isinstance(value, int | float | list | None) else str(value)

        saved = {"format": SAVED_BOT[0], "format_version": SAVED_BOT[1], "game": run.game.name}
        saved["bot"] = portable(getattr(type(run.bot), "_file", run.bot.name))
        saved["parameters"] = {k: portable(v) for k, v in (given(run.bot) | evolved).items()}
        write_json(folder / "champion.json", saved)
        return {
            "seeds": {
                "study": run.study.seed,
                "fresh": outcome.cases["front"][0].seed,
                "final": champion.seed,
            },
            "bot": str(run.bot),
            "opponent": str(run.opponent),
            "champion": evolved,
            "defaults": {name: settings(run.bot)[name] for name in evolved},
            "ranges": {cell.column: [cell.low, cell.high] for cell in run.space.cells},
            "share": scores["share"].json(),
            "gain": scores["gain"].json(),
            "games": scores["share"].count,
            "confirmed": scores["gain"].low > 0,
            "converged": bool(history["diversity"][-1] < run.study.tolerance),
            "generations": {name: series.tolist() for name, series in history.items()},
            "warnings": peeking_warnings([run.bot, run.opponent]) + unfinished_warning(scores),
            "shown_setting": self._first.point,
        }
