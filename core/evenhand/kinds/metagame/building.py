"""Players build decks in rounds: each time, the best answer to what everyone now plays."""

from collections.abc import Sequence

import numpy as np

from evenhand.kinds.metagame.archetypes import Built, grouped, unlike
from evenhand.kinds.metagame.contest import Contest
from evenhand.kinds.metagame.deck_model import Penalty, holding
from evenhand.kinds.metagame.matchups import Matchups
from evenhand.kinds.metagame.responding import Responder
from evenhand.protocol.streams import derive

MOST_KNOWN, NEEDED_CARDS = 24, 2
PLAYED, NOTICED = 0.05, 0.01  # shares of the play
TABLE_SHARE, RIVAL_SHARE = 0.5, 0.5  # of a search's games


class Builder:
    def __init__(self, contest: Contest, starts: Sequence[Built], games: int, seed: int) -> None:
        self._contest, self._games, self._seed = contest, games, seed
        self._table, self._built = Matchups(contest, derive(seed, "table")), list[Built]()
        self._searches, self._abstainers = 0, list[Built]()
        self.gains: list[float] = []
        """In each round, how far the new deck beat the field by more than any known one did."""
        self._add(starts)

    def _add(self, decks: Sequence[Built]) -> float:
        """Gives what the best of them gains on the field as it was."""
        known = len(self._built)
        shares = self._table.field().shares if known else np.zeros(0)
        for each in decks:
            number = self._table.add(each.deck)
            self._built[number : number + 1] = [each]
        if len(self._built) > known:
            self._table.play(TABLE_SHARE * self._games)
        rates = self._table.points[:, :known] @ shares
        # Among more than two sides, a known deck may itself beat the field.
        usual = 0.5 if self._contest.sides == 2 else rates[:known].max(initial=0)
        return max(0.0, float(rates[known:].max(initial=0) - usual))

    def _ranked(self) -> list[tuple[int, float]]:
        """Each deck's number and share: by share, and those that nobody plays by strength."""
        shares = self._table.field().shares
        order = np.lexsort((-self._table.points @ shares, -np.where(shares < NOTICED, 0, shares)))
        return [(int(number), float(shares[number])) for number in order]

    def _answer(self) -> float:
        kept = np.array([number for number, _ in self._ranked()[:MOST_KNOWN]])
        self._table.keep(kept)
        self._built, self._searches = [self._built[number] for number in kept], self._searches + 1
        self._responder = Responder(
            self._contest, self._table.field(), derive(self._seed, self._searches)
        )
        leading = [group[0].deck for group in grouped(self._built)[:4]]
        return self._add(self._responder.search(np.array(leading), self._games))

    def _search_again(self, penalty: Penalty) -> list[Built]:
        return self._responder.search(self._table.choices, RIVAL_SHARE * self._games, penalty)[:1]

    def _look_further(self, archetypes: int) -> float:
        """For archetypes that are not played, and for decks without the cards that all hold."""
        ranked = self._ranked()
        least = min(PLAYED, ranked[0][1])
        played = [self._built[number] for number, share in ranked if share >= least]
        leaders, rivals = [group[0] for group in grouped(played)], list[Built]()
        while len(leaders + rivals) < archetypes and (
            found := self._search_again(unlike(leaders + rivals))
        ):
            rivals += found
        in_all = np.flatnonzero(np.all([each.deck for each in played], axis=0))
        worth = np.sum([each.deck * (each.worth - np.median(each.worth)) for each in played], 0)
        needed = sorted(in_all.tolist(), key=lambda card: -worth[card])[:NEEDED_CARDS]
        self._abstainers = [
            each for card in needed for each in self._search_again(holding(card, 0))
        ]
        return self._add(rivals + self._abstainers)

    def build(self, rounds: int, patience: int, least_gain: float, archetypes: int) -> bool:
        """Until so many rounds in a row gain nothing. Says whether it came to that."""
        while True:
            idle = 0
            while idle < patience and len(self.gains) < rounds:
                self.gains.append(self._answer())
                idle = idle + 1 if self.gains[-1] <= least_gain else 0
            # A very different deck may prove better than any that was near the leaders.
            settled = self._look_further(archetypes) <= 2 * least_gain
            if settled or len(self.gains) >= rounds:
                return settled and idle >= patience

    def archetypes(self, wanted: int) -> list[list[Built]]:
        """All that are played, each with its variants, and then the best of the rest."""
        shares = {self._built[number]: share for number, share in self._ranked()}
        needed = {each for each, share in shares.items() if share >= NOTICED} | {*self._abstainers}
        return [
            [group[0], *(each for each in group[1:] if each in needed)]
            for place, group in enumerate(grouped(list(shares)))
            if place < wanted or needed.intersection(group)
        ]
