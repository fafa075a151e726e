"""A design against a balance study's targets, for `evenhand check`."""

from collections.abc import Mapping

import numpy as np

from evenhand.engine.bridge import table_for
from evenhand.engine.measuring import CUT_SHORT, Ended, Meter, exact_values, unfinished_warning
from evenhand.engine.runner import affordable
from evenhand.kinds.balance.goals import Goal, against, main_bot, read_goals
from evenhand.kinds.balance.learned_players import adapted
from evenhand.kinds.balance.players import FEWEST_BOTS, bots_for_a_verdict, breeder_for
from evenhand.kinds.balance.recalculation import Recalculation
from evenhand.kinds.balance.sentences import wordings
from evenhand.kinds.balance.settings import BalanceStudy
from evenhand.kinds.balance.stand_ins import StandIns
from evenhand.kinds.common.batches import measured
from evenhand.kinds.learn.bot import Learned, knowing
from evenhand.loading.plugins import open_game
from evenhand.pipeline.checking import Judged
from evenhand.pipeline.run import Run
from evenhand.progress import Progress
from evenhand.protocol.design import Design
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.game import Game, usual_objectives
from evenhand.protocol.space import Edits, Space
from evenhand.protocol.streams import derive
from evenhand.protocol.study_kind import Targets
from evenhand.protocol.wording import Wording
from evenhand.report.words import listed

SECONDS = 5


def quick_games(game: Game, goals: Mapping[str, Goal]) -> int:
    """As many as measure these goals in a few seconds."""
    pace = Meter(game, {label: goal.objective for label, goal in goals.items()}).guess_seconds(1)
    return affordable(SECONDS, pace, least=200)


def _measured(
    run: Run,
    study: BalanceStudy,
    game: Game,
    goals: Mapping[str, Goal],
    games: int,
    edits: Edits | None = None,
) -> dict[str, Estimate]:
    """With the study's own bots. If it trains them, each version gets bots of its own."""
    table, seed, progress = table_for(game), derive(study.seed, "check"), Progress("Playing")
    vars(table)["edits"] = edits
    played = {label: goal.objective for label, goal in goals.items() if not goal.exact}
    exact = {k: exact_values(goal.objective, [table])[0] for k, goal in goals.items() if goal.exact}
    found = {label: Estimate.exact(value) for label, value in exact.items()}
    if not played:
        return found
    matches = [match for objective in played.values() for match in objective.matches(game)]
    played[CUT_SHORT] = Ended(matches, "unfinished")
    meter = Meter(table, played)
    if isinstance(bot := main_bot(goals), Learned):
        trainers = (adapted(bot, table, derive(seed, number)) for number in range(FEWEST_BOTS))
        meter = StandIns(table, played, bot, [knowing(each.knowledge(), bot) for each in trainers])
    elif study.evolve:
        breeder = breeder_for(study, study.evolve, game, goals, run.folder)
        count, training = bots_for_a_verdict(study.evolve), Progress("Evolving bots")
        bots = []
        for number in range(count):
            bots.append(breeder.member(breeder.evolved(table, derive(seed, number))[0]))
            training((number + 1) / count)
        meter = StandIns(table, played, breeder.bot, bots)
    return found | measured(meter, table, games, seed, progress)


def judged(goal: Goal, figure: Estimate, wording: Wording) -> Judged:
    row = Judged((figure, goal.low, goal.high))
    row.wording, row.deciding = wording, goal.judged(figure)
    return row


def checkable(
    run: Run,
    wanted: Mapping[str, Goal],
    words: Mapping[str, Wording],
    original: Game,
    game: Game,
    chooses: bool = False,
) -> tuple[dict[str, Goal], Edits | None]:
    """Edits and targets in per cent count from the first version, so they need a new one."""
    if game.design and not run.study.design:
        run.warnings.append("The study names no design, so the game's sample was checked.")
        run.warnings += game.design.warnings()
    goals = {label: goal for label, goal in wanted.items() if goal.is_limited}
    is_new, edits = run.first_version is not None, None
    if is_new and game.design and len(original.design.values()) == len(game.design.values()):
        edits = _edits(original.design, game.design)
    else:
        goals = {label: goal for label, goal in goals.items() if not goal.counts_edits}
    relative = [label for label, goal in goals.items() if goal.percents]
    if relative and (chooses or not is_new):
        run.warnings.append(
            f"Not checked: {listed([words[label].title for label in relative])}. A target in per"
            " cent compares a new version, named with --design, with a first one of its size."
        )
        goals = {label: goal for label, goal in goals.items() if label not in relative}
    return goals, edits


def checked(run: Run, study: BalanceStudy, games: int | None) -> Targets:
    first = run.first_version or study
    original = open_game(study.game, first.design, first.rules, run.folder)
    game = run.game if run.first_version else original
    wanted = read_goals(study.objectives or usual_objectives(game), game, 1, run.folder)
    words = wordings({label: goal.objective for label, goal in wanted.items()}, game)
    goals, edits = checkable(run, wanted, words, original, game, bool(study.choose))
    relative = {label: goal for label, goal in goals.items() if goal.percents}
    count = games or study.final_games or quick_games(game, goals)
    found = _measured(run, study, game, goals, count, edits)
    run.warnings += unfinished_warning(found)
    tied = against(goals, _measured(run, study, original, relative, count))
    return {label: judged(goal, found[label], words[label]) for label, goal in tied.items()}


def _edits(old: Design, new: Design) -> Edits:
    """What a workbook's formulas work out from the edits is none itself."""
    formulas, before, after = Recalculation(old), old.values(), new.values()
    typed = after.copy()
    typed[list(formulas.locked)] = before[list(formulas.locked)]
    follows = np.isclose(formulas.completed(typed[None])[0], after)
    return Space(old.cells(), origin=before).edits(np.where(follows, typed, after))
