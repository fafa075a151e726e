"""How many games each measurement of a balance study gets."""

from collections.abc import Mapping
from functools import cached_property

from evenhand.engine.measuring import Meter, by_games
from evenhand.engine.runner import affordable
from evenhand.kinds.balance.brief import Brief

PROBES = 40
PROBE_GAMES = 8000
MOST_UNDER_BOTS = 20_000
CAREFUL_SECONDS = 20
CAREFUL_RIVALS = 4


class Budget:
    def __init__(self, brief: Brief, repeat: int) -> None:
        self._brief, self._study, self._repeat = brief, brief.study, repeat

    @cached_property
    def _pace(self) -> float:
        """Guessed seconds to give every objective one game."""
        return Meter(self._brief.game, self._brief.objectives).guess_seconds(1)

    @property
    def searched(self) -> dict[str, int]:
        """By goal, for one evaluation."""
        return {label: goal.games for label, goal in self._brief.goals.items()}

    def fresh(self, finalists: int) -> int:
        return self._study.fresh_games or affordable(4 / finalists, self._pace)

    @property
    def final(self) -> int:
        return self._study.final_games or affordable(0.5, self._pace)

    @property
    def careful(self) -> int:
        """For a decision within one job: whether the design needs a fix, or the fix helps."""
        most = affordable(CAREFUL_SECONDS, self._pace, most=10**7)
        return min(max(self.final, self.fresh(CAREFUL_RIVALS)), most)

    @property
    def per_edit(self) -> int:
        """To see what one edit, or one change of rules, is worth."""
        return min(self.fresh(CAREFUL_RIVALS), self.careful)

    @property
    def under_bots(self) -> int:
        return min(self.final, MOST_UNDER_BOTS)

    @property
    def probes(self) -> int:
        """Random designs, which show whether an objective depends on the design at all."""
        return PROBES

    @property
    def probe(self) -> int:
        """The first run's probes decide what is noise; the others' serve only as a baseline."""
        wanted = self.final // 10 if self._repeat else self.final * 5
        quick = affordable(1 / PROBES, self._pace, least=10)
        return max(10, min(PROBE_GAMES, wanted, max(quick, self._study.games // 2)))

    def by_goal(self, games: int) -> dict[str, int]:
        return {label: 0 if goal.exact else games for label, goal in self._brief.goals.items()}

    def seconds(self, games: Mapping[str, int]) -> float:
        """A guess, for these games by goal. Goals with the same number share their matches."""
        groups = by_games(games, self._brief.objectives)
        return sum(Meter(self._brief.game, each).guess_seconds(n) for n, each in groups.items())

    def final_seconds(self) -> float:
        again = {label: each.objective for label, each in self._brief.under_bots.items()}
        compared = (2 + len(self._brief.rivals)) * self.seconds(self.by_goal(self.final))
        probes = self.probes * self.seconds(self.by_goal(self.probe))
        return compared + probes + Meter(self._brief.game, again).guess_seconds(2 * self.under_bots)


class TrainingBudget(Budget):
    """Where most of the games go on training bots."""

    @property
    def under_bots(self) -> int:
        return max(2, self.final // 10)

    @property
    def per_edit(self) -> int:
        """All of a fix's edits then cost about as much as a few finalists."""
        return max(2, super().per_edit // 4)

    @property
    def probe(self) -> int:
        return max(10, self.final // (5 * PROBES))

    def by_goal(self, games: int) -> dict[str, int]:
        """A goal that gets more games than the rest in the search does so throughout."""
        scale = games / self._study.games
        return {k: max(2, round(n * scale)) if n else 0 for k, n in self.searched.items()}
