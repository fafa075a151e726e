"""How far a pick's figures can be trusted, and what to be wary of."""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import Literal

from evenhand.engine.measuring import DRAWN, unfinished_warning
from evenhand.kinds.balance.goals import Goal
from evenhand.kinds.balance.outcome import Outcome
from evenhand.kinds.balance.sentences import figures
from evenhand.kinds.balance.summary import ObjectiveFacts, UnderOneBot
from evenhand.kinds.common.interventions import family
from evenhand.protocol.estimates import Estimate, Estimates
from evenhand.protocol.params import first_paragraph
from evenhand.report.words import listed
from evenhand.stats.comparisons import signal_and_noise
from evenhand.stats.pairing import difference

NOISE_GAMES = 3000  # a spread under the standard error of this many is out of a search's reach
MORE_DRAWS = 0.05  # a sure rise past this share of games is worth a warning
SPREAD_DOUBT = 1.23  # a deviation over 40 designs is under this many times theirs, 19 times in 20
REAL_GAIN = 2  # times that error: such a sure gain shows that the design matters after all


def met(goal: Goal, figure: Estimate) -> bool | None:
    return goal.met(figure) if goal.is_limited else None


def _better(goal: Goal) -> Literal["lower", "higher", "inside"]:
    if math.isfinite(goal.high - goal.low):
        return "inside"
    return "lower" if goal.sign > 0 else "higher"


def objective_facts(outcome: Outcome, label: str, probes: Sequence[Estimates]) -> ObjectiveFacts:
    goal, best, baseline = outcome.goals[label], outcome.best[label], outcome.baseline[label]
    designs, change = [probe[label] for probe in probes], difference(best, baseline)
    spread, noise, flat = 0.0, 0.0, False
    if designs:
        spread, each = signal_and_noise(designs)
        noise = each * (designs[0].count / NOISE_GAMES) ** 0.5
        # Their own luck is left in, so with too few games no spread is ever shown to be small.
        widest = SPREAD_DOUBT * statistics.stdev(design.mean for design in designs)
        flat = widest < noise and max(change.low, -change.high) < REAL_GAIN * noise
    return ObjectiveFacts(
        spec=str(goal.objective),
        about=first_paragraph(type(goal.objective)),
        better=_better(goal),
        at_least=goal.low if math.isfinite(goal.low) else None,
        at_most=goal.high if math.isfinite(goal.high) else None,
        percent=goal.percents,
        met=met(goal, best),
        met_before=met(goal, baseline),
        search_games=goal.games,
        games=best.count,
        spread_between_designs=spread,
        noise=noise,
        counts_edits=goal.counts_edits,
        only_noise=flat and not goal.exact and designs[0].count >= NOISE_GAMES,
        wording=outcome.brief.wordings[label],
        missed=goal.missed(best),
        missed_before=goal.missed(baseline),
        change=change,
    )


def under_each_bot(outcome: Outcome) -> list[UnderOneBot]:
    rows = []
    for name, again in outcome.brief.under_bots.items():
        goal = outcome.goals[again.goal]
        own, *opponents = map(str, goal.bots)
        # A bot set against itself shows nothing, so it has no verdict; nor has a share of the
        # baseline, which may be out of any design's reach under another bot.
        judged = not goal.percents and again.bot not in opponents
        rows.append(
            UnderOneBot(
                objective=again.goal,
                bot=again.bot,
                searched=again.bot == own and not outcome.final.pick.bots,
                best=outcome.best[name],
                baseline=outcome.baseline[name],
                met=met(goal, outcome.best[name]) if judged else None,
            )
        )
    return rows


def warnings_for(
    outcome: Outcome, objectives: Mapping[str, ObjectiveFacts], by_bot: Sequence[UnderOneBot]
) -> list[str]:
    warnings = list(outcome.ground.warnings)
    for label, facts in objectives.items():
        name = f'"{facts.wording.title}"'
        if facts.only_noise and not facts.met_before:
            (noise,) = figures(facts.wording, facts.noise)
            warnings.append(
                f"{name} is only noise: the designs that the search may try differ in it by less"
                f" than {noise}, so what it gains there is luck. Measure it between stronger bots,"
                " allow larger changes, or drop it."
            )
        for bot in outcome.goals[label].bots:
            if bot.peeks:
                warnings.append(
                    f"{name} is measured with {bot.name}, which sees hidden information."
                )
        other = [
            r.bot for r in by_bot if r.objective == label and r.met is False and not r.searched
        ]
        if facts.met and other:
            warnings.append(
                f"The verdict on {name} depends on skill: its target is missed with the bot"
                f" {' and with '.join(other)}."
            )
    now, before = outcome.best.get(DRAWN), outcome.baseline.get(DRAWN)
    if now and before and now.low - before.high > MORE_DRAWS:
        warnings.append(
            f"More games are drawn: {now.mean:.0%}, against {before.mean:.0%} with your design."
            " Draws narrow every gap in win rate. To limit them, add a target on draws."
        )
    worth = family(outcome.best, "worth")
    if misplayed := [name for name, each in worth.items() if each.high <= 0]:
        warnings.append(
            f"The bots gain nothing from {listed(misplayed)}, or are better off without. That is a"
            " limit of the bots, so judge those by play of your own."
        )
    return warnings + unfinished_warning(outcome.best)
