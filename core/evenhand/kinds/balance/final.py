"""Picking a finalist, and listing what it is measured with on the third seed."""

from dataclasses import replace

import numpy as np

from evenhand.engine.measuring import DRAWN
from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import PROBES
from evenhand.kinds.balance.cases import Candidate, Final, Front, RivalDesign, RuleChange
from evenhand.kinds.balance.goals import against
from evenhand.kinds.balance.pickers import Picker
from evenhand.kinds.balance.players import Players
from evenhand.kinds.balance.search import Search
from evenhand.kinds.balance.suggestions import worth_suggesting
from evenhand.kinds.common.staged import Scores


def _suggestions(brief: Brief, front: Front, scores: Scores) -> list[RuleChange]:
    if not front.rule_changes:
        return []
    tried = [scores.of(case) for case in front.rule_changes]
    best = worth_suggesting(against(brief.goals, front.reference), front.reference, tried)
    return [front.rule_changes[number] for number in best]


def _probes(brief: Brief, players: Players, pick: Candidate) -> list[Candidate]:
    """They borrow the pick's bots."""
    games = players.budget.by_goal(players.budget.probe)
    if brief.from_nothing:  # they are the baseline too
        games |= dict.fromkeys(brief.under_bots, max(10, players.budget.under_bots // PROBES))
    return [
        Candidate(f"random {n}", brief.seed("probe", n), games, row, bots=pick.bots)
        for n, row in enumerate(brief.variants.drawn(brief.seed("probes"), PROBES, 1))
    ]


def final_stage(
    brief: Brief, search: Search, picker: Picker, players: Players, front: Front, scores: Scores
) -> Final:
    goals, budget, seed = against(brief.goals, front.reference), players.budget, brief.seed("final")
    fresh = [scores.of(case) for case in front.finalists]
    picked = picker(goals, fresh)
    on_goals = budget.by_goal(budget.final)
    in_full = on_goals | dict.fromkeys(brief.under_bots, budget.under_bots)
    in_full |= dict.fromkeys([*brief.endings, *players.measures], budget.final)
    on_play = {label: games for label, games in on_goals.items() if games} | {DRAWN: budget.final}

    pick = Candidate("best", seed, in_full, front.finalists[picked].values)
    baseline = Candidate("baseline", seed, in_full, brief.variants.start)
    rivals = [RivalDesign(f"rival {k}", seed, on_play, np.zeros(0), k) for k in brief.rivals]
    smaller = [
        Candidate(f"rung {n}", seed, on_goals, values)
        for n, values in enumerate(search.smaller_fixes(front, goals, fresh, picked))
    ]
    pick = players.trained(pick, twice=True)
    return Final(
        finalist=front.finalists[picked].name,
        pick=pick,
        baseline=None if brief.from_nothing else players.trained(baseline, twice=True),
        smaller_fixes=[players.trained(case) for case in smaller],
        suggestions=[
            replace(case, seed=seed, games=on_goals) for case in _suggestions(brief, front, scores)
        ],
        rivals=[players.trained(case, twice=True) for case in rivals],
        probes=_probes(brief, players, pick),
    )
