"""Signs in play that a game is of a shape that it has not declared, so that its figures mislead."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

import numpy as np

from evenhand.protocol.game import RankedGame
from evenhand.protocol.outcomes import declared_scoring, declared_teams, has_rivals
from evenhand.protocol.played import Played
from evenhand.protocol.rows import CUT_OFF, CUT_PARTS, PART_BITS

FEWEST_GAMES = 10
IN_CHAIN, MOST_NAMED = "in a chain: ", 12
NEARLY_ALL, OFTEN = 0.95, 0.1


@dataclass
class Misfits:
    """Counts of games, by what was seen in them."""

    counts: Counter[str] = field(default_factory=Counter)
    winning_scores: list[float] = field(default_factory=list)
    """The lowest and the highest, of sides with no rival."""

    def add(self, other: "Misfits") -> None:
        self.counts.update(other.counts)
        self._widen(other.winning_scores)

    def _widen(self, scores: list[float]) -> None:
        if seen := self.winning_scores + scores:
            self.winning_scores = [min(seen), max(seen)]

    def look_at(self, played: Played) -> None:
        game, finished = played.game, ~played.unfinished
        self._look_for_chains(played)
        if declared_scoring(game) or isinstance(game, RankedGame):
            return
        # By columns, over which NumPy reduces many times faster than along short rows.
        scores, shares = (
            np.asfortranarray(each if finished.all() else each[finished])
            for each in (played.scores, played.win_shares)
        )
        won = shares > 0
        decided, best = won.any(axis=1), scores.max(axis=1)
        if not has_rivals(game):
            if not game._evenhand_names_winner:
                self._count(unopposed=len(scores), unopposed_won=decided.sum())
                self._widen(best[decided].tolist())
            return
        if game._evenhand_names_winner:
            winners_best = np.where(won, scores, -np.inf).max(axis=1)
            self._count(named=decided.sum(), outscored=(decided & (winners_best < best)).sum())
        if not declared_teams(game):
            level = ~decided & (scores.min(axis=1) == best)
            self._count(rivals=len(scores), level=level.sum(), scored=(level & (best != 0)).sum())
            self._count(decided=decided.sum(), shared=(won.sum(axis=1) > 1).sum())

    def _look_for_chains(self, played: Played) -> None:
        chains = played.rows[:, CUT_OFF]
        for packed in chains[chains > 0].astype(np.int64).tolist():
            numbers = {packed >> PART_BITS * n & (2**PART_BITS - 1) for n in range(CUT_PARTS)}
            parts = [name for n, name in enumerate(played.game.parts, 1) if n in numbers]
            self.counts.update(["cut off", *(IN_CHAIN + name for name in parts)])

    def _count(self, **games: int | np.integer) -> None:
        self.counts.update({name: int(count) for name, count in games.items()})

    def _share(self, part: str, whole: str) -> float:
        games = self.counts[whole]
        return self.counts[part] / games if games >= FEWEST_GAMES else 0.0

    def warnings(self) -> list[str]:
        found = []
        if games := self.counts["cut off"]:
            named = (
                k for k, _ in sorted(self.counts.items(), key=lambda pair: (-pair[1], pair[0]))
            )
            parts = [key.removeprefix(IN_CHAIN) for key in named if key.startswith(IN_CHAIN)]
            found.append(
                f"In {games:,} of the games, a chain of effects did not end and was cut off. Its"
                f" cards: {', '.join(parts[:MOST_NAMED])}. Change one so that it cannot repeat."
            )
        if self._share("level", "rivals") == 1 and self.counts["scored"]:
            found.append(
                "All seats had the same score in every game, so every game counts as a draw. If"
                " the players win or lose together, put all seats in one team, as in"
                " `teams = Teams([0, 1])` on the game."
            )
        if self._share("shared", "decided") == 1:
            found.append(
                "Every win was shared by several seats. If they are partners, say so, as in"
                " `teams = Teams([0, 2], [1, 3])` on the game."
            )
        if self._share("unopposed_won", "unopposed") >= NEARLY_ALL:
            lowest, highest = self.winning_scores
            if lowest < highest:
                found.append(
                    f"Scores of {lowest:g} and {highest:g} count alike: any score over 0 is a win."
                    " If the game is played for its score, say so with"
                    " `scoring = ForScore(worst, best)` on the game."
                )
        if (share := self._share("outscored", "named")) > OFTEN:
            found.append(
                f"winner() and score() disagree: in {share:.0%} of wins another seat scored more."
                " Ratings and search bots take a higher score to be better. Subclass RankedGame,"
                " and have its place() rank the seats."
            )
        if self.counts["withheld"]:
            found.append(
                "Bots did not hear some moves, because redeal() treats them as hidden. If they are"
                " made in the open, have announce() tell them; if not, subclass SecretGame."
            )
        return found


_misfits: ContextVar[Misfits | None] = ContextVar("misfits", default=None)


@contextmanager
def looking_for(misfits: Misfits | None) -> Iterator[None]:
    """Count them in all play inside this block; with None, in none of it."""
    token = _misfits.set(misfits)
    try:
        yield
    finally:
        _misfits.reset(token)


def pass_on_misfits(others: Misfits) -> None:
    if misfits := _misfits.get():
        misfits.add(others)


def note_withheld() -> None:
    """A move was kept from a bot, though the game has not called it secret."""
    if misfits := _misfits.get():
        misfits.counts["withheld"] += 1


def look_at(played: Played) -> None:
    if misfits := _misfits.get():
        misfits.look_at(played)
