"""Adding edits one at a time. Old decks say which to try, and rebuilt ones which to keep."""

from dataclasses import dataclass

import numpy as np

from evenhand.errors import InputError
from evenhand.kinds.balance.of_metagame.aims import Aims
from evenhand.kinds.balance.of_metagame.summary import Dropped
from evenhand.kinds.balance.variants import Variants
from evenhand.kinds.metagame.brief import Brief
from evenhand.kinds.metagame.exploring import Explored, Explorer
from evenhand.kinds.metagame.objectives import TopWinRate
from evenhand.kinds.metagame.simulator import Version
from evenhand.kinds.metagame.summary import Metagame
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.records import Array
from evenhand.protocol.streams import derive

MOST_EDITS_TRIED, FINALISTS, FEWEST_GAMES = 300, 4, 200
RESIZES = 3  # steps beyond the number of edits
MOVES = np.array([1 / 16, 1 / 8, 1 / 4, 1 / 2, 1])  # shares of the way to a value's limit
LEAST_GAIN = 0.005
PROMISING = 0.03  # a gain with the old decks, of which under a third must be left to be reported


@dataclass(frozen=True, eq=False)
class Tried:
    values: Array
    found: Explored
    figures: dict[str, Estimate]
    cost: float

    @property
    def metagame(self) -> Metagame:
        return self.found.metagame


def version_of(values: Array) -> Version:
    return Version(values=tuple(values.tolist()))


def games_for_a_look(brief: Brief) -> int:
    count = len(brief.named)
    return (
        brief.search_games // 2
        if brief.builds
        else brief.pair_games(count) * count * (count - 1) // 8
    )


class FixSearch:
    def __init__(self, brief: Brief, variants: Variants, aims: Aims, seed: int) -> None:
        self._brief, self._variants, self._aims, self._seed = brief, variants, aims, seed
        self._explorer, self._games = Explorer(brief), max(FEWEST_GAMES, games_for_a_look(brief))
        self.dropped: list[tuple[Array, Dropped]] = []

    def _judged(self, values: Array, found: Explored, games: int, seed: int) -> Tried:
        edits = self._variants.space.edits(values)
        figures = self._aims.figures(version_of(values), found.metagame, edits, games // 4, seed)
        return Tried(values, found, figures, self._aims.cost(found.metagame, figures))

    def _with_old_decks(self, values: Array, earlier: Tried, games: int, seed: int) -> Tried:
        cells = self._variants.space.cells
        edited = [cells[at].row for at in np.flatnonzero(values != earlier.values)]
        probed = edited if self._aims.reads_cards else []
        found = self._explorer.with_old_decks(
            version_of(values), earlier.found, probed, games, seed
        )
        return self._judged(values, found, games, seed)

    def _rebuilt(self, values: Array, earlier: Tried, seed: int) -> Tried:
        if not self._brief.builds:
            return self._with_old_decks(values, earlier, 2 * self._games, seed)
        version, cards = version_of(values), self._aims.reads_cards
        found = self._explorer.rebuilt(version, earlier.found, self._games, seed, cards)
        return self._judged(values, found, self._games, seed)

    def _worth_editing(self, found: Metagame) -> Array:
        """An edit to a card that no deck holds cannot show."""
        space, pool = self._variants.space, self._brief.venue.pool
        held = {card for choice in found.choices for card in choice.cards}
        idle = set() if self._aims.reads_cards else set(pool.names) - held
        return np.flatnonzero(space.free & [cell.row not in idle for cell in space.cells])

    def _is_playable(self, values: Array) -> bool:
        try:
            venue = self._brief.simulator.venue(version_of(values))
            return len(self._brief.given(venue)) >= len(self._brief.named)
        except InputError:  # the edit leaves no legal deck
            return False

    def _one_edit_from(self, here: Tried, seed: int) -> list[Array]:
        space, rows = self._variants.space, [here.values]
        for at in self._worth_editing(here.metagame):
            now, low, high = here.values[at], space.low[at], space.high[at]
            values = np.concatenate([now + MOVES * (low - now), now + MOVES * (high - now)])
            values = np.append(values, [now - space.step[at], now + space.step[at]])
            if not space.ordered[at]:
                values = np.arange(low, high + 1)[: 2 * len(MOVES)]
            for value in values:
                rows.append(here.values.copy())
                space.put(rows[-1], at, value)
        found = [
            row
            for row in np.unique(space.settle(np.array(rows)), axis=0)
            if (row != here.values).any() and self._variants.edits(row) <= self._aims.most_edits
        ]
        some = np.sort(np.random.default_rng(seed).permutation(len(found))[:MOST_EDITS_TRIED])
        return [found[number] for number in some if self._is_playable(found[number])]

    def _shortlist(self, here: Tried, seed: int) -> list[Tried]:
        """A race on the same deals. The design as it stands comes first in what this gives."""
        rows, heat = self._one_edit_from(here, seed), 0
        while True:
            games, heat = max(FEWEST_GAMES, 3 * self._games // (len(rows) + 1)), heat + 1
            tried = [self._with_old_decks(row, here, games, derive(seed, heat)) for row in rows]
            tried.sort(key=lambda each: each.cost)
            if len(rows) <= 3 * FINALISTS:
                break
            rows = [each.values for each in tried[: max(len(rows) // 3, 3 * FINALISTS)]]
        by_cell = {(each.values != here.values).argmax(): each for each in tried[::-1]}
        tried = (
            sorted(by_cell.values(), key=lambda each: each.cost) if self._brief.builds else tried
        )
        return [
            self._with_old_decks(here.values, here, games, derive(seed, heat)),
            *tried[:FINALISTS],
        ]

    def _note_if_undone(self, looks: list[Tried], rebuilt: list[Tried]) -> None:
        for look, real in zip(looks[1:], rebuilt[1:], strict=True):
            promised, gained = looks[0].cost - look.cost, rebuilt[0].cost - real.cost
            if self._brief.builds and promised >= PROMISING and gained < promised / 3:
                old, new = (TopWinRate().of_field(each.metagame) for each in (look, real))
                changes, leader = self._variants.changes(real.values), real.metagame.choices[0]
                note = Dropped(changes=changes, with_old_decks=old, rebuilt=new, leader=leader.name)
                self.dropped.append((real.values, note))

    def run(self, own: Explored) -> Array:
        """The values of the best fix, which may be the design's own."""
        here = best = self._judged(self._variants.unchanged, own, self._games, self._seed)
        for step in range(self._aims.most_edits + RESIZES):
            if len(looks := self._shortlist(here, derive(self._seed, step))) < 2:
                break
            seed = derive(self._seed, step, "rebuilt")
            rebuilt = [self._rebuilt(look.values, here, seed) for look in looks]
            self._note_if_undone(looks, rebuilt)
            top = min(rebuilt[1:], key=lambda each: each.cost)
            # `best` was picked for its luck, so it counts as it has just played again.
            if top.cost < (rebuilt[0].cost if here is best else best.cost) - LEAST_GAIN:
                here = best = top
            elif here is best:  # one step may gain nothing, as when a second card takes over
                here, best = top, rebuilt[0]
            else:
                break
            if self._aims.all_met(best.figures):
                break
        return self._pruned(best)

    def _pruned(self, best: Tried) -> Array:
        own, seed = self._variants.unchanged, derive(self._seed, "pruning")
        if self._variants.edits(best.values) < 2:
            return best.values
        best = self._rebuilt(best.values, best, seed)
        for at in np.flatnonzero(best.values != own).tolist():
            fewer = best.values.copy()
            self._variants.space.put(fewer, at, own[at])
            fewer = self._variants.space.settle(fewer[None])[0]
            if self._variants.edits(fewer) and self._is_playable(fewer):
                tried, was_met = self._rebuilt(fewer, best, seed), self._aims.all_met(best.figures)
                if self._aims.all_met(tried.figures) or (tried.cost <= best.cost and not was_met):
                    best = tried
        return best.values
