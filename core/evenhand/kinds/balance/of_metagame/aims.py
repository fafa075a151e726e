"""A study's goals, read from a metagame. Ordinary ones are played with the choices in its field."""

import math
from collections.abc import Mapping

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter, exact_values
from evenhand.errors import InputError, about
from evenhand.kinds.balance.goals import Goal, against, read_goals
from evenhand.kinds.balance.of_metagame.settings import (
    USUAL_EDITS,
    USUAL_OBJECTIVES,
    MetagameBalanceStudy,
)
from evenhand.kinds.balance.sentences import wordings
from evenhand.kinds.metagame.brief import Brief
from evenhand.kinds.metagame.objectives import (
    DeadCards,
    FieldObjective,
    MustHaveWinRate,
    WantedMatchups,
)
from evenhand.kinds.metagame.outputs import field_of
from evenhand.kinds.metagame.simulator import Version
from evenhand.kinds.metagame.summary import Metagame
from evenhand.pipeline.run import Run
from evenhand.protocol.estimates import Estimate, Estimates, Tally
from evenhand.protocol.space import Edits

SEATINGS = 16
ORDINARY_WEIGHT = 0.05  # missing such a target by as much as the design did is worth this win rate


def _usual(brief: Brief) -> Mapping[str, Mapping[str, float]]:
    if brief.builds:
        return USUAL_OBJECTIVES
    own = {label: aim for label, aim in USUAL_OBJECTIVES.items() if label != MustHaveWinRate.name}
    return own | {"viable_choices": {"at_least": len(brief.named)}}


class Aims:
    def __init__(self, run: Run, study: MetagameBalanceStudy, brief: Brief) -> None:
        self._simulator, game = brief.simulator, brief.venue.game
        self.goals = read_goals(study.objectives or _usual(brief), game, 1, run.folder)
        objectives = {label: goal.objective for label, goal in self.goals.items()}
        self.wordings = wordings(objectives, game)
        self._on_field = {k: o for k, o in objectives.items() if isinstance(o, FieldObjective)}
        self._played = {k: o for k, o in objectives.items() if not self.goals[k].exact}
        self.reads_cards = any(isinstance(each, DeadCards) for each in objectives.values())
        self.reads_needs = any(isinstance(each, MustHaveWinRate) for each in objectives.values())
        limits = [goal.high for goal in self.goals.values() if goal.counts_edits]
        self.most_edits = int(limits[0]) if limits and math.isfinite(limits[0]) else USUAL_EDITS
        names = [deck.name for deck in brief.named] + [*brief.venue.pool.names] * brief.builds
        for label, objective in objectives.items():
            with about("objectives", label):
                if isinstance(objective, WantedMatchups):
                    objective.check_names(names)
        if all(goal.counts_edits for goal in self.goals.values()):
            with about("objectives"):
                raise InputError("there is nothing to aim for", "Add one, such as top_win_rate.")
        bots = [
            bot for o in self._played.values() for match in o.matches(game) for bot in match.bots
        ]
        run.depends_on([*objectives.values(), *bots])

    def tie_to(self, baseline: Estimates) -> None:
        self.goals = against(self.goals, baseline)

    def figures(
        self, version: Version, found: Metagame, edits: Edits | None, games: int, seed: int
    ) -> dict[str, Estimate]:
        figures = {label: each.of_field(found) for label, each in self._on_field.items()}
        figures |= self._in_play(version, found, games, seed) if self._played else {}
        for label in self.goals.keys() - figures.keys():
            table = table_for(self._simulator.venue(version).game)
            vars(table)["edits"] = edits
            figures[label] = Estimate.exact(exact_values(self.goals[label].objective, [table])[0])
        return {label: figures[label] for label in self.goals}

    def _in_play(
        self, version: Version, found: Metagame, games: int, seed: int
    ) -> dict[str, Estimate]:
        venue, rng = self._simulator.venue(version), np.random.default_rng(seed)
        field, each = field_of(found, venue), math.ceil(games / SEATINGS)
        seatings = np.column_stack([field.drawn(SEATINGS, rng) for _ in venue.sides])
        meter = Meter(venue.game, self._played)
        tallies = [
            meter.tallies(venue.table(field.choices[seating]), seed, number * each, each)
            for number, seating in enumerate(seatings)
        ]
        return {k: o.estimate(Tally.total(t[k] for t in tallies)) for k, o in self._played.items()}

    def cost(self, found: Metagame, figures: Estimates) -> float:
        """How far it is from every goal, as a win rate."""
        total = 0.0
        for label, goal in self.goals.items():
            if objective := self._on_field.get(label):
                total += objective.shortfall(found, goal.low, goal.high)
            elif not goal.counts_edits:
                total += ORDINARY_WEIGHT * _miss(goal, figures[label].mean)
        return total

    def all_met(self, figures: Estimates) -> bool:
        """A goal with no target can always gain."""
        own = {label: goal for label, goal in self.goals.items() if not goal.counts_edits}
        return all(goal.is_limited and goal.met(figures[label]) for label, goal in own.items())


def _miss(goal: Goal, value: float) -> float:
    start = goal.baseline.mean if goal.baseline else value
    if not goal.is_limited:
        return goal.sign * value / (abs(start) or 1)
    scale = max(goal.low - start, start - goal.high, abs(start) / 10) or 0.01
    return max(goal.low - value, value - goal.high, 0) / scale
