"""Players build decks in rounds: each time, the best answer to what everyone now plays."""

from collections.abc import Sequence

import numpy as np

from evenhand.kinds.metagame.archetypes import Built, grouped
from evenhand.kinds.metagame.contest import Contest
from evenhand.kinds.metagame.matchups import Matchups
from evenhand.kinds.metagame.responding import Responder
from evenhand.protocol.streams import derive

MOST_KNOWN = 24
PLAYED, NOTICED = 0.05, 0.01  # shares of the play
TABLE_SHARE, RIVAL_SHARE = 0.5, 0.5  # of a search's games


class Builder:
    def __init__(self, contest: Contest, starts: Sequence[Built], games: int, seed: int) -> None:
        self._contest, self._games, self._seed = contest, games, seed
        self._table, self._built = Matchups(contest, derive(seed, "table")), list[Built]()
        self._searches = 0
        self.gains: list[float] = []
        """In each round, how far the new deck beat the field by more than any known one did."""
        self._add(starts)

    def _add(self, decks: Sequence[Built]) -> None:
        known = len(self._built)
        for each in decks:
            number = self._table.add(each.deck)
            self._built[number : number + 1] = [each]
        if len(self._built) > known:
            self._table.play(TABLE_SHARE * self._games)

    def _ranked(self) -> list[tuple[int, float]]:
        """Each deck's number and share: by share, and those that nobody plays by strength."""
        shares = self._table.field().shares
        order = np.lexsort((-self._table.points @ shares, -np.where(shares < NOTICED, 0, shares)))
        return [(int(number), float(shares[number])) for number in order]

    def _new_responder(self) -> Responder:
        self._searches += 1
        return Responder(self._contest, self._table.field(), derive(self._seed, self._searches))

    def play_rounds(self, most: int, patience: int, least_gain: float) -> bool:
        """Until so many in a row gain nothing. Says whether it came to that."""
        idle = 0
        while idle < patience and len(self.gains) < most:
            kept = np.array([number for number, _ in self._ranked()[:MOST_KNOWN]])
            self._table.keep(kept)
            self._built = [self._built[number] for number in kept]
            self._responder, shares = self._new_responder(), self._table.field().shares
            leading = [group[0].deck for group in grouped(self._built)[:4]]
            self._add(self._responder.search(np.array(leading), self._games))
            rates = self._table.points[:, : len(kept)] @ shares
            # Among more than two sides, a known deck may itself beat the field.
            usual = 0.5 if self._contest.sides == 2 else rates[: len(kept)].max()
            self.gains.append(max(0.0, float(rates[len(kept) :].max(initial=0) - usual)))
            idle = idle + 1 if self.gains[-1] <= least_gain else 0
        return idle >= patience

    def add_rivals(self, archetypes: int) -> None:
        """The best decks of archetypes that are not played, until there are so many in all."""
        played = [self._built[number] for number, share in self._ranked() if share >= PLAYED]
        leaders, rivals = [group[0] for group in grouped(played)], list[Built]()
        while len(leaders) < archetypes:
            found = self._responder.search(self._table.choices, RIVAL_SHARE * self._games, leaders)
            if not found:
                break
            leaders.append(found[0])
            rivals.append(found[0])
        self._add(rivals)

    def archetypes(self, wanted: int) -> list[list[Built]]:
        """All that are played, each with its variants, and then the best of the rest."""
        shares = {self._built[number]: share for number, share in self._ranked()}
        groups = grouped(list(shares))
        return [
            [group[0], *(each for each in group[1:] if shares[each] >= NOTICED)]
            for place, group in enumerate(groups)
            if place < wanted or shares[group[0]] >= NOTICED
        ]
