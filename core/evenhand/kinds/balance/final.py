"""Picking a fix, pruning it, testing it against the user's design, and listing the last games."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evenhand.engine.measuring import DRAWN
from evenhand.kinds.balance.budget import PROBES
from evenhand.kinds.balance.cases import (
    Advice,
    Candidate,
    Final,
    Finalist,
    Footing,
    Front,
    Ground,
    RivalDesign,
)
from evenhand.kinds.balance.choosing import random_choices
from evenhand.kinds.balance.gains import clearly_better, pooled, unmet, why_no_fix
from evenhand.kinds.balance.goals import against
from evenhand.kinds.balance.method import Method
from evenhand.kinds.balance.pruning import Pruner
from evenhand.kinds.balance.thrifty.budget import ThriftyBudget
from evenhand.kinds.common.staged import Scores
from evenhand.kinds.pricing.summary import mispriced
from evenhand.protocol.estimates import Estimate

# What a change of rules counts as, in edits. One that the game proposes, such as turning a category
# round, is small. An option changes how the game is played, so it comes after any fix that will do.
PROPOSAL_AS_EDITS, OPTION_AS_EDITS = 2, 1000
MORE, STRICT = 4, 0.01  # times the games, and the level, of a fix's second test


@dataclass(frozen=True)
class _Entry:
    """A finalist, with its figures on the second seed."""

    case: Finalist
    figures: dict[str, Estimate]
    search: int
    pruned: int = 0


class Picking:
    def __init__(self, method: Method, ground: Ground) -> None:
        self._method, self._ground = method, ground
        self._brief, self._budget = method.brief, method.players.budget
        self._goals = against(self._brief.goals, ground.reference)

    def _edits(self, case: Candidate) -> int:
        return self._brief.on(case.footing).edits(case.values)

    def _best_of(self, entries: Sequence[_Entry]) -> _Entry:
        """Of those on one footing, and pruned."""
        method, games = self._method, self._budget.by_goal(self._budget.per_edit)
        best = entries[method.picker(self._goals, [entry.figures for entry in entries])]
        if self._brief.from_nothing:
            return best
        values = Pruner(self._brief, method.measurer, self._goals, games).pruned(best.case)
        if not (lost := self._edits(best.case) - self._brief.on(best.case.footing).edits(values)):
            return best
        case = replace(best.case, name=f"{best.case.name}, pruned", values=values, training_games=0)
        return _Entry(case, method.measurer.figures([case])[0], best.search, lost)

    def _smallest(self, offers: Sequence[_Entry]) -> _Entry:
        """Of the best on each footing."""
        goals, figures = dict(self._goals), [dict(offer.figures) for offer in offers]
        sizes = [self._size(offer.case) for offer in offers]
        if enough := [n for n, each in enumerate(figures) if not unmet(goals, each)]:
            return offers[min(enough, key=sizes.__getitem__)]
        for label in self._brief.edit_goals[:1]:
            goals[label] = replace(goals[label], at_least=None, at_most=None)
            for size, each in zip(sizes, figures, strict=True):
                each[label] = Estimate.exact(size)
        return offers[self._method.picker(goals, figures)]

    def _size(self, case: Candidate) -> int:
        changes, options = len(case.footing.words), case.footing.options
        return self._edits(case) + PROPOSAL_AS_EDITS * changes + OPTION_AS_EDITS * options

    def _more_games(self) -> int:
        return MORE * self._budget.careful

    def _helps_on_more_games(self, cases: Sequence[Candidate]) -> bool:
        """A stricter test, so that a small gain is not missed, nor luck given two even chances."""
        seed, games = self._brief.seed("again"), self._budget.by_goal(self._more_games())
        again = [replace(case, seed=seed, games=games) for case in cases]
        own, fix = self._method.measurer.figures(again)
        return clearly_better(against(self._brief.goals, own), fix, own, STRICT)

    def _advice(self, fix: Finalist) -> Advice:
        """On games of its own, since both the pick and the pruning have flattered the fix."""
        if not (own := self._ground.own) or self._brief.variants.out_of_bounds:
            return "change"
        seed, games = self._brief.seed("confirm"), self._budget.by_goal(self._budget.careful)
        cases = [replace(own, seed=seed, games=games, training_games=0)]
        if self._edits(fix) or fix.footing.rules:
            case = Candidate("fix", seed, games, fix.values, footing=fix.footing)
            cases += self._method.players.trained([case])
        found = self._method.measurer.figures(cases)
        known, goals = found[0], self._brief.goals
        if not own.bots:  # the survey had the same bots, so their luck would count twice
            known = {label: pooled(known[label], self._ground.reference[label]) for label in goals}
        if reason := why_no_fix(against(goals, known), known):
            return reason
        helps = clearly_better(against(goals, found[0]), found[-1], found[0])
        in_doubt = not helps and cases[1:] and self._more_games() >= self._budget.careful
        if in_doubt and not self._brief.study.evolve:  # there, luck is in the bots
            helps = self._helps_on_more_games(cases)
        return "change" if helps else "no gain"

    def _own_entry(self, entries: Sequence[_Entry]) -> _Entry:
        for entry in entries:
            if not (entry.case.footing.rules or self._edits(entry.case)):
                return entry
        assert self._ground.own
        like, own, values = entries[0].case, self._ground.own, self._brief.variants.unchanged
        scores = [self._ground.reference[label].mean for label in self._goals]
        case = Finalist("unchanged", like.seed, like.games, values, scores, False, bots=own.bots)
        return _Entry(case, self._method.measurer.figures([case])[0], 0)

    def _probes(self, pick: Candidate) -> list[Candidate]:
        """They borrow the pick's bots."""
        brief, games = self._brief, self._budget.by_goal(self._budget.probe)
        if not self._budget.probes:
            return []
        if not brief.has_own:  # they are the baseline too
            games |= dict.fromkeys(brief.under_bots, max(10, self._budget.under_bots // PROBES))
        if brief.pool:
            drawn = [(brief.on(f).start, f) for f in random_choices(brief, "probes", PROBES)]
        else:
            rows = brief.variants.drawn(brief.seed("probes"), PROBES, 1)
            drawn = [(row, Footing()) for row in rows]
        like = Candidate("", 0, games, pick.values, bots=pick.bots[:1], batched=False)
        return [
            replace(like, name=f"random {n}", seed=brief.seed("probe", n), values=row, footing=on)
            for n, (row, on) in enumerate(drawn)
        ]

    def _alternatives(self, chosen: _Entry, offers: Sequence[_Entry]) -> list[Candidate]:
        """The best fix on each other footing, and the pick's change of rules with no edit."""
        seed, games = self._brief.seed("final"), self._budget.by_goal(self._budget.final)
        found = []
        for number, offer in enumerate(offers):
            footing, name = offer.case.footing, f"alternative {number}"
            if footing.rules and self._edits(offer.case) and offer is chosen:
                found.append(self._brief.unedited(f"{name}, unedited", seed, games, footing))
            if offer is not chosen and (footing != Footing() or self._edits(offer.case)):
                found.append(Candidate(name, seed, games, offer.case.values, footing=footing))
        return found

    def _smaller(self, chosen: _Entry, entries: Sequence[_Entry]) -> list[Candidate]:
        seed, games = self._brief.seed("final"), self._budget.by_goal(self._budget.final)
        footing = chosen.case.footing
        rivals = [chosen, *(entry for entry in entries if entry.case.footing == footing)]
        rows = self._method.search.smaller_fixes(
            [entry.case for entry in rivals], self._goals, [entry.figures for entry in rivals]
        )
        cases = [
            Candidate(f"rung {n}", seed, games, v, footing=footing) for n, v in enumerate(rows)
        ]
        return [case for case in cases if self._edits(case) < self._edits(chosen.case)]

    def _chosen(self, entries: Sequence[_Entry]) -> tuple[_Entry, list[_Entry], Advice]:
        """With the best on each footing."""
        footings = {repr(footing): footing for footing in self._ground.footings}.values()
        offers = [self._best_of([e for e in entries if e.case.footing == f]) for f in footings]
        chosen = self._smallest(offers)
        return chosen, offers, self._advice(chosen.case)

    def run(self, fronts: Sequence[Front], scores: Sequence[Scores]) -> Final:
        brief, budget, players = self._brief, self._budget, self._method.players
        before = self._method.measurer.games
        entries = [
            _Entry(case, scores[search].of(case), search)
            for search, front in enumerate(fronts)
            for case in front.finalists
        ]
        chosen, offers, advice = self._chosen(entries)
        if advice != "change":
            chosen, offers = self._own_entry(entries), []

        seed, on_goals = brief.seed("final"), budget.by_goal(budget.final)
        in_full = on_goals | dict.fromkeys(brief.under_bots, budget.under_bots)
        in_full |= dict.fromkeys([*brief.endings, *players.measures], budget.final)
        on_play = {label: n for label, n in on_goals.items() if n} | {DRAWN: budget.final}
        pick = Candidate("best", seed, in_full, chosen.case.values, footing=chosen.case.footing)
        pick, *smaller = players.trained([pick, *self._smaller(chosen, entries)])
        baseline = None
        if brief.has_own:
            baseline = brief.unedited("baseline", seed, in_full, Footing())
            same = replace(baseline, bots=pick.bots)  # so that no change shows as none
            baseline = players.trained([baseline])[0] if advice == "change" else same
        rivals = [RivalDesign(f"rival {k}", seed, on_play, np.zeros(0), k) for k in brief.rivals]
        suggested = self._ground.suggestions if advice in ("change", "no gain") else []
        return Final(
            advice=advice,
            finalist=chosen.case,
            when_picked=chosen.figures,
            search=chosen.search,
            pruned=chosen.pruned,
            games=self._method.measurer.games - before,
            pick=pick,
            baseline=baseline,
            smaller_fixes=smaller,
            alternatives=self._alternatives(chosen, offers),
            suggestions=[
                brief.unedited(f"rules {n}", seed, on_goals, footing)
                for n, footing in enumerate(suggested)
            ],
            rivals=players.trained(rivals),
            probes=players.lent(self._probes(pick)),
        )


class ThriftyPicking(Picking):
    """The search's model has pruned the fix. A second test gets only what the search has left."""

    def run(self, fronts: Sequence[Front], scores: Sequence[Scores]) -> Final:
        budget = self._budget
        assert isinstance(budget, ThriftyBudget)
        self._left = budget.searching - int(fronts[0].history.games[-1]) // budget.matches
        return super().run(fronts, scores)

    def _best_of(self, entries: Sequence[_Entry]) -> _Entry:
        return entries[0]

    def _more_games(self) -> int:
        return min(super()._more_games(), self._left // 2)


class PricePicking(Picking):
    """Each price, and the option, has been tested on games of its own already."""

    def _chosen(self, entries: Sequence[_Entry]) -> tuple[_Entry, list[_Entry], Advice]:
        (entry,), appraisal = entries, self._ground.appraisal
        if (
            self._edits(entry.case)
            or entry.case.footing.rules
            or self._brief.variants.out_of_bounds
        ):
            return entry, [], "change"
        if appraisal and mispriced(appraisal.prices):
            return entry, [], "no gain"
        reason = why_no_fix(self._goals, self._ground.reference) or "no gain"
        return entry, [], reason if appraisal and appraisal.pricing.rises else "unclear"
