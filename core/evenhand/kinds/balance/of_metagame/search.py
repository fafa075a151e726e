"""Adding edits one at a time. Old decks say which to try, and rebuilt ones which to keep."""

import math
from dataclasses import dataclass

import numpy as np

from evenhand.errors import InputError
from evenhand.kinds.balance.of_metagame.aims import Aims
from evenhand.kinds.balance.of_metagame.summary import Dropped
from evenhand.kinds.balance.variants import Variants
from evenhand.kinds.metagame.brief import Brief, fitted
from evenhand.kinds.metagame.contest import Contest
from evenhand.kinds.metagame.exploring import Explored, adapted
from evenhand.kinds.metagame.objectives import LEADING
from evenhand.kinds.metagame.rebuilding import rebuilt, with_old_decks
from evenhand.kinds.metagame.simulator import Pilot, Version
from evenhand.kinds.metagame.summary import Metagame
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.records import Array
from evenhand.protocol.streams import derive

MOST_EDITS_TRIED, FINALISTS, FEWEST_GAMES = 300, 3, 200
RESIZES = 2  # steps beyond the number of edits
MOVES = np.array([1 / 16, 1 / 8, 1 / 4, 1 / 2, 1])  # shares of the way to a value's limit
ARCHIVED = 16
ADAPTING = 0.2  # of the pilot's training, for each edit
PROMISING = 0.03  # a gain with the old decks, of which under a third must be left to be reported


@dataclass(frozen=True, eq=False)
class Tried:
    values: Array
    pilot: Pilot
    metagame: Metagame
    figures: dict[str, Estimate]
    cost: float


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
    def __init__(
        self, brief: Brief, variants: Variants, aims: Aims, own: Explored, seed: int
    ) -> None:
        self._brief, self._variants, self._aims, self._seed = brief, variants, aims, seed
        self._own, self._games = own, max(FEWEST_GAMES, games_for_a_look(brief))
        self._repeats: list[float] = []
        """How far apart two measurements of one design have come out."""
        self._archive = list(own.metagame.choices)
        """Decks of any version so far, so that no edit seems good because one was overlooked."""
        self.dropped: list[tuple[Array, Dropped]] = []

    @property
    def _least_gain(self) -> float:
        """One standard deviation of a measurement: a smaller gain may well be luck."""
        luck = math.sqrt(np.square(self._repeats).mean() / 2) if self._repeats else 0
        return max(luck, self._brief.keys.tolerance / 8)

    def _contest(self, values: Array, pilot: Pilot) -> Contest:
        return Contest(self._brief.simulator, version_of(values), pilot)

    def _judged(self, contest: Contest, found: Metagame, games: int, seed: int) -> Tried:
        values = np.array(contest.version.values)
        edits = self._variants.space.edits(values)
        figures = self._aims.figures(contest.version, found, edits, games // 4, seed)
        return Tried(values, contest.pilot, found, figures, self._aims.cost(found, figures))

    def _with_old_decks(self, values: Array, earlier: Tried, games: int, seed: int) -> Tried:
        cells, building, cards = self._variants.space.cells, earlier.metagame.building, []
        if self._aims.reads_cards:
            cards += [cells[at].row for at in np.flatnonzero(values != earlier.values)]
        if self._aims.reads_needs and building:
            cards += [card.name for card in building.cards if card.verdict == "must-have"]
        contest = self._contest(values, earlier.pilot)
        found = with_old_decks(self._brief, contest, earlier.metagame, cards, games, seed)
        return self._judged(contest, found, games, seed)

    def _rebuilt(self, values: Array, earlier: Tried, seed: int) -> Tried:
        if not self._brief.builds:
            return self._with_old_decks(values, earlier, 2 * self._games, seed)
        contest, old, every = (
            self._contest(values, earlier.pilot),
            earlier.metagame,
            self._aims.reads_cards,
        )
        if (values != earlier.values).any():
            # Or an edit that only upsets the pilot's habits would pass for a weaker card.
            mended = (fitted(contest.venue, choice.cards) for choice in old.choices)
            leaders = [deck for deck in mended if deck is not None] or [contest.venue.space.usual()]
            contest = adapted(contest, np.array(leaders), ADAPTING, seed)
        found = rebuilt(
            self._brief, contest, old, self._archive, self._games, seed, every_card=every
        )
        new = found.choices[:LEADING]
        kept = [each for each in self._archive if all(each.cards != c.cards for c in new)]
        self._archive = [*new, *kept][:ARCHIVED]
        return self._judged(contest, found, self._games, seed)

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
        """A race on the same deals. Gives the design as it stands, and then its best edits."""
        rows, heat = self._one_edit_from(here, seed), 0
        while True:
            games, heat = max(FEWEST_GAMES, 3 * self._games // (len(rows) + 1)), heat + 1
            tried = [self._with_old_decks(row, here, games, derive(seed, heat)) for row in rows]
            tried.sort(key=lambda each: each.cost)
            if len(rows) <= 3 * FINALISTS:
                break
            rows = [each.values for each in tried[: max(len(rows) // 3, 3 * FINALISTS)]]
        if self._brief.builds:  # rebuilding is dear, so each value gets one try
            by_cell = {(each.values != here.values).argmax(): each for each in tried[::-1]}
            tried = sorted(by_cell.values(), key=lambda each: each.cost)
        unedited = self._with_old_decks(here.values, here, games, derive(seed, heat))
        return [unedited, *(each for each in tried[:FINALISTS] if each.cost != unedited.cost)]

    def _note_if_undone(self, looks: list[Tried], real: list[Tried]) -> None:
        for look, each in zip(looks[1:], real[1:], strict=True):
            promised, gained = looks[0].cost - look.cost, real[0].cost - each.cost
            if self._brief.builds and promised >= PROMISING and gained < promised / 3:
                note = Dropped(
                    changes=self._variants.changes(each.values),
                    with_old_decks=look.figures,
                    rebuilt=each.figures,
                    leader=each.metagame.choices[0].name,
                )
                self.dropped.append((each.values, note))

    def _step(self, here: Tried, seed: int) -> tuple[Tried, Tried] | None:
        """The design as it stands and its best edit, both measured after the choice was made."""
        if len(looks := self._shortlist(here, seed)) < 2:
            return None
        real = [self._rebuilt(look.values, here, derive(seed, "rebuilt")) for look in looks[1:]]
        top = min(real, key=lambda each: each.cost)
        # Each now has the decks that the other has found, so neither gains by overlooking one.
        as_it_stands = self._rebuilt(here.values, here, derive(seed, "again"))
        self._note_if_undone(looks, [as_it_stands, *real])
        edited = self._rebuilt(top.values, top, derive(seed, "again"))
        self._repeats += [as_it_stands.cost - here.cost, edited.cost - top.cost]
        return as_it_stands, edited

    def run(self) -> Array:
        """The values of the best fix, which may be the design's own."""
        start = self._contest(self._variants.unchanged, self._own.pilot)
        here = best = self._judged(start, self._own.metagame, self._games, self._seed)
        for number in range(self._aims.most_edits + RESIZES):
            if not (step := self._step(here, derive(self._seed, number))):
                break
            as_it_stands, edited = step
            if edited.cost < (as_it_stands if here is best else best).cost - self._least_gain:
                here = best = edited
            elif here is best:  # one step may gain nothing, as when a second card takes over
                here, best = edited, as_it_stands
            else:
                break
            if self._aims.all_met(best.figures):
                break
        return self._pruned(best)

    def _pruned(self, best: Tried) -> Array:
        own, seed = self._variants.unchanged, derive(self._seed, "pruning")
        for at in np.flatnonzero(best.values != own).tolist():
            fewer = best.values.copy()
            self._variants.space.put(fewer, at, own[at])
            fewer = self._variants.space.settle(fewer[None])[0]
            if self._variants.edits(fewer) and self._is_playable(fewer):
                tried, was_met = self._rebuilt(fewer, best, seed), self._aims.all_met(best.figures)
                as_good = tried.cost <= best.cost + self._least_gain and not was_met
                if as_good or self._aims.all_met(tried.figures):
                    best = tried
        return best.values
