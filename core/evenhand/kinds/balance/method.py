"""The parts that a balance study is put together from."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import Budget
from evenhand.kinds.balance.measurer import Measurer
from evenhand.kinds.balance.modelled_search import ModelledSearch
from evenhand.kinds.balance.pickers import Picker, best_compromise, fewest_edits
from evenhand.kinds.balance.players import EvolvedPlayers, Players
from evenhand.kinds.balance.scoring import Scorer
from evenhand.kinds.balance.search import DirectSearch, Search
from evenhand.kinds.balance.survey import Survey


@dataclass(frozen=True)
class Method:
    brief: Brief
    measurer: Measurer
    survey: Survey
    search: Search
    picker: Picker
    players: Players


@runtime_checkable
class HasMethod(Protocol):
    @property
    def method(self) -> Method: ...


def method_for(brief: Brief, measurer: Measurer, repeat: int) -> Method:
    players: Players
    search: Search
    scorer = Scorer(brief)
    if plan := brief.study.evolve:
        players = evolved = EvolvedPlayers(brief, plan, repeat)
        search = ModelledSearch(brief, plan, evolved)
    else:
        players = Players(brief, Budget(brief, repeat))
        search = DirectSearch(brief, players.budget, scorer)
    picker = fewest_edits if brief.by_edits else best_compromise
    return Method(
        brief, measurer, Survey(brief, players, scorer, measurer), search, picker, players
    )
