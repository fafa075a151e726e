"""How far a pick's figures can be trusted, and what to be wary of."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal

from evenhand.engine.measuring import DRAWN, unfinished_warning
from evenhand.kinds.balance.goals import Goal
from evenhand.kinds.balance.outcome import Outcome
from evenhand.kinds.balance.summary import ObjectiveFacts, UnderOneBot
from evenhand.protocol.estimates import Estimate, Estimates
from evenhand.protocol.params import first_paragraph
from evenhand.stats.comparisons import signal_and_noise

NOISE_GAMES = 3000  # a spread under the standard error of this many is out of a search's reach
MORE_DRAWS = 0.05  # a sure rise past this share of games is worth a warning
REAL_GAIN = 5  # times the noise: such a gain on fresh games shows that the design matters after all
REAL_SHARE = 0.05  # so does a gain of this share of the baseline


def met(goal: Goal, figure: Estimate) -> bool | None:
    return goal.met(figure) if goal.is_limited else None


def _better(goal: Goal) -> Literal["lower", "higher", "inside"]:
    if math.isfinite(goal.high - goal.low):
        return "inside"
    return "lower" if goal.sign > 0 else "higher"


def objective_facts(outcome: Outcome, label: str, probes: Sequence[Estimates]) -> ObjectiveFacts:
    goal, best, baseline = outcome.goals[label], outcome.best[label], outcome.baseline[label]
    spread, noise = signal_and_noise([probe[label] for probe in probes])
    long = noise * (probes[0][label].count / NOISE_GAMES) ** 0.5
    # Few probe games cannot show a small spread, so they raise its bar, but not a gain's.
    noise = max(long, 0.75 * noise)
    gain = max(best.low - baseline.high, baseline.low - best.high)  # beyond their own luck
    real = spread > noise or gain > min(REAL_GAIN * long, REAL_SHARE * abs(baseline.mean))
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
        only_noise=not (goal.exact or real),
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
    warnings = []
    for label, facts in objectives.items():
        if facts.only_noise:
            warnings.append(
                f"{label} is only noise: designs differ in it by"
                f" {facts.spread_between_designs:.4f}, which is within the luck of even a long"
                f" measurement ({facts.noise:.4f}). What a search gains on it is luck. Measure"
                " it between stronger bots, or drop it."
            )
        for bot in outcome.goals[label].bots:
            if bot.peeks:
                warnings.append(
                    f"{label} is measured with {bot.name}, which sees hidden information."
                )
        other = [
            r.bot for r in by_bot if r.objective == label and r.met is False and not r.searched
        ]
        if facts.met and other:
            warnings.append(
                f"The verdict on {label} depends on skill: its target is missed with"
                f" {' and with '.join(other)}."
            )
    now, before = outcome.best.get(DRAWN), outcome.baseline.get(DRAWN)
    if now and before and now.low - before.high > MORE_DRAWS:
        warnings.append(
            f"More games are drawn: {now.mean:.0%}, against {before.mean:.0%} with your design."
            " Draws narrow every gap in win rate. A target on draw_rate limits them."
        )
    return warnings + unfinished_warning(outcome.best)
