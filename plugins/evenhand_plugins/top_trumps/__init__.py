"""Top Trumps, after Parejo and Calle."""

from evenhand import Bot, Game, Objective, hookimpl
from evenhand_plugins.top_trumps import bots, objectives
from evenhand_plugins.top_trumps.rules import TopTrumps


@hookimpl
def evenhand_games() -> list[type[Game]]:
    return [TopTrumps]


@hookimpl
def evenhand_bots() -> list[type[Bot]]:
    return [bots.Greedy, bots.Rank, bots.PublishedRandom, bots.PublishedGreedy]


@hookimpl
def evenhand_objectives() -> list[type[Objective]]:
    return [
        objectives.DominatedPairs,
        objectives.Fairness,
        objectives.Closeness,
        objectives.CategoryUse,
    ]
