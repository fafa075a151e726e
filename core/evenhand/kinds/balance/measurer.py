"""Figures with intervals inside one task, for those that decide by them what to play next."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from evenhand.engine.measuring import Meter
from evenhand.kinds.balance.cases import Candidate
from evenhand.kinds.common.staged import Scores, Stage, Tallies
from evenhand.pipeline.batching import share_of
from evenhand.pipeline.crew import Crew
from evenhand.pipeline.store import Stored
from evenhand.protocol.estimates import Estimate
from evenhand.protocol.tasks import Task


class _Kind(Protocol):
    def meters(self, case: Candidate) -> list[tuple[int, Meter]]: ...

    def pieces(self, stage: Stage) -> dict[str, Task]: ...

    def evaluate(self, stage: Stage, pieces: Mapping[str, Tallies]) -> Scores: ...

    def quietly(self, piece: Task) -> Tallies: ...


class _Share(Stage):
    candidates: list[Candidate]
    number: int
    of: int

    def cases(self) -> list[Candidate]:
        return self.candidates


class _Played(Stored):
    pieces: dict[int, Tallies]


class Measurer:
    def __init__(self, kind: _Kind, crew: Crew) -> None:
        self._kind, self._crew = kind, crew
        self._at_once: Callable[[Sequence[_Share]], list[_Played]] = crew.shared(self._play)
        self.games = 0
        """Played so far."""

    def _play(self, share: _Share) -> _Played:
        pieces = list(self._kind.pieces(share).values())
        mine = share_of([piece.seconds for piece in pieces], share.number, share.of)
        return _Played(pieces={number: self._kind.quietly(pieces[number]) for number in mine})

    def games_in(self, cases: Sequence[Candidate]) -> int:
        played = sum(n * meter.matches for case in cases for n, meter in self._kind.meters(case))
        return played + sum(case.training_games for case in cases)

    def figures(self, cases: Sequence[Candidate]) -> list[dict[str, Estimate]]:
        """The cases have names of their own."""
        if not cases:
            return []
        size = self._crew.size()
        shares = [_Share(candidates=list(cases), number=n, of=size) for n in range(size)]
        played = {n: each for answer in self._at_once(shares) for n, each in answer.pieces.items()}
        scores = self._kind.evaluate(shares[0], {str(n): played[n] for n in sorted(played)})
        self.games += self.games_in(cases)
        return [scores.of(case) for case in cases]
