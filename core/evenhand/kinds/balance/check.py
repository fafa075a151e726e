"""A design against a balance study's targets, for `evenhand check`."""

from collections.abc import Mapping

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import Meter, estimates, unfinished_warning
from evenhand.engine.runner import affordable
from evenhand.kinds.balance.goals import Goal, against, read_goals
from evenhand.kinds.balance.settings import BalanceStudy
from evenhand.loading.plugins import open_game
from evenhand.pipeline.run import Run
from evenhand.progress import Progress
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game, usual_objectives
from evenhand.protocol.space import Space
from evenhand.protocol.streams import derive
from evenhand.protocol.study_kind import Targets

SECONDS = 5


def quick_games(game: Game, goals: Mapping[str, Goal]) -> int:
    """As many as measure these goals in a few seconds."""
    pace = Meter(game, {label: goal.objective for label, goal in goals.items()}).guess_seconds(1)
    return affordable(SECONDS, pace, least=200)


def checked(run: Run, study: BalanceStudy, games: int | None) -> Targets:
    """Edits and targets in per cent count from the first version, so they need a new one."""
    first = run.first_version or study
    original = open_game(study.game, first.design, study.rules, run.folder)
    game = run.game if run.first_version else original
    if game.design and not study.design:
        run.warnings.append("The study names no design, so the game's sample was checked.")
        run.warnings += game.design.warnings()
    wanted = read_goals(study.objectives or usual_objectives(game), game, 1, run.folder)
    goals, table = {k: goal for k, goal in wanted.items() if goal.is_limited}, table_for(game)
    is_new = run.first_version is not None
    if is_new and game.design and len(original.design.values()) == len(game.design.values()):
        space = Space(original.design.cells(), origin=original.design.values())
        vars(table)["edits"] = space.edits(game.design.values())
    else:
        goals = {label: goal for label, goal in goals.items() if not goal.counts_edits}
    if not is_new and (relative := [label for label, goal in goals.items() if goal.percents]):
        run.warnings.append(
            f"Not checked: {', '.join(relative)}. A target in per cent compares a new version,"
            " named with --design, with the first."
        )
        goals = {label: goal for label, goal in goals.items() if not goal.percents}
    count, seed = (
        games or study.final_games or quick_games(game, goals),
        derive(study.seed, "check"),
    )

    def measured(at: Game, some: Mapping[str, Goal]) -> dict[str, Estimate]:
        objectives = {label: goal.objective for label, goal in some.items()}
        return estimates(at, objectives, count, seed, Progress("Playing"))

    found = measured(table, goals)
    run.warnings += unfinished_warning(found)
    before = measured(table_for(original), {k: goal for k, goal in goals.items() if goal.percents})
    return {k: (found[k], goal.low, goal.high) for k, goal in against(goals, before).items()}
