"""In place of a search: move each mispriced card to its fair price, let the players adapt, and
measure again. Then mend what else is wrong, such as the seats, with one rules option."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from evenhand.kinds.balance.brief import Brief
from evenhand.kinds.balance.cases import Candidate, Finalist, Front, Ground, History
from evenhand.kinds.balance.gains import aims
from evenhand.kinds.balance.goals import Goal, against
from evenhand.kinds.balance.measurer import Measurer
from evenhand.kinds.balance.option_scan import OptionScan
from evenhand.kinds.balance.players import Players
from evenhand.kinds.balance.search import Seconds
from evenhand.kinds.balance.sentences import target
from evenhand.kinds.learn.bot import Learned
from evenhand.kinds.pricing.appraiser import OWN, Appraisal, Appraiser
from evenhand.kinds.pricing.price_list import noun_for
from evenhand.kinds.pricing.summary import WRONG, Price, Prices
from evenhand.pipeline.checkpoints import Checkpoint
from evenhand.progress import Report
from evenhand.protocol.estimates import Estimates
from evenhand.protocol.records import Array

ROUNDS = 3
CAUTION = 0.5  # how far from the fair price towards the near end of its interval a new one lies


def _aim(price: Price, step: float) -> float:
    near = price.fair.low if price.short > 0 else price.fair.high
    aim = price.fair.mean + CAUTION * (near - price.fair.mean)
    return round(aim / step) * step if step else float(f"{aim:.2g}")


def _is_off(price: Price, step: float) -> bool:
    """Of a card that is being changed anyway, and so may as well be made exact."""
    far = not price.fair.low <= price.price <= price.fair.high and abs(price.short) > step
    return far or price.verdict in WRONG


def aims_in_words(brief: Brief) -> str:
    assert brief.prices
    wanted = [f"a fair {brief.prices.column} for every {noun_for(brief.game, brief.prices).one}"]
    for label, goal in aims(brief.goals).items():
        words = brief.wordings[label]
        ends = (end if math.isfinite(end) else None for end in (goal.low, goal.high))
        if limit := target(words, *ends):
            wanted.append(words.clause.replace("{}", limit))
    bot = brief.main_bot
    teaches = ", which teaches itself the game" if isinstance(bot, Learned) and not bot.file else ""
    return f"Aims: {'; '.join(wanted)}." + (f" The bot is “{bot}”{teaches}." if bot else "")


class Repricing:
    def __init__(
        self, brief: Brief, players: Players, measurer: Measurer, appraiser: Appraiser
    ) -> None:
        self._brief, self._players, self._appraiser = brief, players, appraiser
        self._listed, self._scan = appraiser.listed, OptionScan(brief, measurer, players.budget)
        self._measurer = measurer

    def seconds(self) -> Seconds:
        each = self._appraiser.seconds() + self._players.seconds(1)
        return Seconds(search=(ROUNDS - 1) * each + self._scan.seconds(), front=0)

    def _proposed(self, values: Array, first: Prices, latest: Prices) -> Array:
        """No card moves away from the fair price that it had in the user's own design."""
        variants, values, step = self._brief.variants, values.copy(), self._listed.step
        places = dict(zip(self._listed.names, self._listed.places.tolist(), strict=True))
        for name, price in latest.items():  # the worst first
            place, was = places[name], first[name]
            edited = values[place] != variants.unchanged[place]
            if not (_is_off(price, step) if edited else price.verdict in WRONG):
                continue
            tried = values.copy()
            tried[place] = _aim(price, step)
            tried = variants.space.settle(tried[None])[0]
            if edited and (tried[place] - was.price) * was.short < 0:
                tried[place] = was.price
            nearer = abs(tried[place] - was.fair.mean) < abs(was.short) or tried[place] == was.price
            if nearer and variants.edits(tried) <= self._brief.most_edits:
                values = tried
        return values

    def _case(self, values: Array, name: str) -> Candidate:
        return self._players.readied(Candidate(name, self._brief.seed(name), {}, values))

    def _repriced(self, first: Appraisal, progress: Report) -> tuple[Candidate, Appraisal, int]:
        """The last design that was measured, with its bot; its prices; and the games played."""
        variants, latest, games = self._brief.variants, first, 0
        case = Candidate("unchanged", 0, {}, variants.unchanged)
        for number in range(1, ROUNDS + 1):
            values = self._proposed(case.values, first.prices, latest.prices)
            if np.array_equal(values, case.values):
                break
            case = self._case(values, f"repriced {number}")
            whole, bot = variants.completed(values[None])[0], case.bots[0] if case.bots else OWN
            latest = self._appraiser.appraise(case.seed, whole, bot, first.pricing.way)
            games += latest.pricing.games
            progress(number / (ROUNDS + 1))
        return case, latest, games

    def run(self, ground: Ground, number: int, checkpoint: Checkpoint, progress: Report) -> Front:
        assert ground.appraisal
        brief, budget, before = self._brief, self._players.budget, self._measurer.games
        case, latest, games = self._repriced(ground.appraisal, progress)
        footing, figures = self._scan.best(case, against(brief.goals, ground.reference))
        scores = {label: figures[label].mean for label in brief.goals}
        seed, fresh = brief.seed("fresh"), budget.by_goal(math.ceil(budget.final / 4))
        found = Finalist(
            "repriced",
            seed,
            fresh,
            case.values,
            [*scores.values()],
            True,
            footing=footing,
            bots=case.bots,
        )
        series = {label: [score] for label, score in scores.items()}
        games += self._measurer.games - before
        history = History(evaluations=[1], games=[games], median=series, best=series)
        return Front(finalists=[found], history=history, appraisal=latest)

    def smaller_fixes(
        self, finalists: Sequence[Finalist], goals: Mapping[str, Goal], fresh: Sequence[Estimates]
    ) -> list[Array]:
        return []
