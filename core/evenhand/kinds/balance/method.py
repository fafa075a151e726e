"""The parts that a balance study is put together from."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.budget import Budget
from evenhand.kinds.balance.challenge import Challengers
from evenhand.kinds.balance.learned_players import LearnedPlayers
from evenhand.kinds.balance.measurer import Measurer
from evenhand.kinds.balance.modelled_search import ModelledSearch
from evenhand.kinds.balance.pickers import Picker, best_compromise, fewest_edits
from evenhand.kinds.balance.players import EvolvedPlayers, Players, TrainedPlayers
from evenhand.kinds.balance.repricing import Repricing
from evenhand.kinds.balance.scoring import Scorer
from evenhand.kinds.balance.search import DirectSearch, Search
from evenhand.kinds.balance.survey import Survey
from evenhand.kinds.balance.thrifty.budget import ThriftyBudget
from evenhand.kinds.balance.thrifty.search import ThriftySearch
from evenhand.kinds.learn.bot import Learned
from evenhand.kinds.pricing.appraiser import Appraiser
from evenhand.loading.plugins import load_bot
from evenhand.protocol.game import usual_bot


@dataclass(frozen=True)
class Method:
    brief: Brief
    measurer: Measurer
    survey: Survey
    search: Search
    picker: Picker
    players: Players
    challengers: Challengers
    appraiser: Appraiser | None


@runtime_checkable
class HasMethod(Protocol):
    @property
    def method(self) -> Method: ...


def _players_for(brief: Brief, repeat: int) -> Players:
    if isinstance(bot := brief.main_bot, Learned) and not brief.from_nothing:
        return LearnedPlayers(brief, bot, repeat)
    if plan := brief.study.evolve:
        return EvolvedPlayers(brief, plan, repeat)
    return Players(brief, Budget(brief, repeat))


def _appraiser_for(brief: Brief, players: Players) -> Appraiser | None:
    if not brief.prices:
        return None
    bot = brief.main_bot or load_bot(usual_bot(brief.game), brief.game, brief.folder)
    member = players.member if isinstance(players, TrainedPlayers) else None
    return Appraiser(brief.game, brief.prices, [[bot]], brief.crew, member)


def method_for(brief: Brief, measurer: Measurer, repeat: int) -> Method:
    search: Search
    players, scorer = _players_for(brief, repeat), Scorer(brief)
    appraiser = _appraiser_for(brief, players)
    if brief.budget:
        players.budget = budget = ThriftyBudget(brief, repeat, brief.budget)
        search = ThriftySearch(brief, budget)
    elif appraiser and brief.reprices:
        search = Repricing(brief, players, measurer, appraiser)
    elif (plan := brief.study.evolve) and isinstance(players, TrainedPlayers):
        search = ModelledSearch(brief, plan, players)
    else:
        search = DirectSearch(brief, players.budget, scorer)
    picker = fewest_edits if brief.by_edits else best_compromise
    survey = Survey(brief, players, scorer, measurer)
    challengers = Challengers(brief, players, survey.searches * search.seconds().search)
    return Method(brief, measurer, survey, search, picker, players, challengers, appraiser)
