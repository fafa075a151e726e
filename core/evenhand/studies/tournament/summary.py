"""A tournament's results."""

from pathlib import Path
from typing import Any

from evenhand.protocol.bot import Bot
from evenhand.protocol.match import Match
from evenhand.protocol.study_kind import Showcases
from evenhand.studies.outcomes import Figure, Repeats
from evenhand.studies.tournament.run import TournamentRun


class Summary:
    def __init__(self) -> None:
        self._first: dict[str, Any] = {}
        self._leaders: Showcases = {}

    def figures(self, repeats: Repeats) -> list[Figure]:
        run, first = repeats.run, repeats.outcomes[0]
        assert isinstance(run, TournamentRun)
        if not self._first:
            scores, elo = first.scores["start"]["tournament"], first.cases["start"][0].note["elo"]
            self._first = run.contest.results(scores, elo, run.rounds)
            self._first["warnings"] += run.entrants.warnings()
            self._first["absent"] = run.entrants.absent
            self._first["shown_setting"] = repeats.point
            bots = {str(bot): bot for bot in run.plugins() if isinstance(bot, Bot)}
            best = self._first["bots"][: run.game.players]
            self._leaders = {"": (run.game, Match([bots[row["name"]] for row in best]))}
        return [
            Figure(number, "tournament", name, estimate, compared=name.startswith("rating/"))
            for number, outcome in enumerate(repeats.outcomes, 1)
            for name, estimate in outcome.scores["start"]["tournament"].items()
        ]

    def showcases(self) -> Showcases:
        return self._leaders

    def finish(self, folder: Path) -> dict[str, Any]:
        return self._first
