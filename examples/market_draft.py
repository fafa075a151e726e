"""A simultaneous draft. Try `evenhand verify examples/market_draft.py`.

Seats choose one after another, but each choice stays hidden until the last is made.
"""

from dataclasses import dataclass, field
from typing import Any

from evenhand import OVER, NarratedGame, SecretGame, Stream, param

STALLS = 3


@dataclass
class State:
    market: list[int] = field(default_factory=list)
    picks: list[int] = field(default_factory=list)
    """This round's, by seat. Only its own seat sees each."""
    revealed: list[int] = field(default_factory=list)
    """The last round's."""
    coins: list[int] = field(default_factory=list)
    round: int = 0


class MarketDraft(SecretGame[State], NarratedGame[State]):
    """Market draft: all pick one of three cards at once, and get it if nobody else picked it."""

    state = State
    streams = ("cards",)
    actions = ("left", "middle", "right")
    running_score = True
    usual_length = 9

    players: int = param(3, 2, 5, tunable=False)
    rounds: int = param(3, 1, 10)

    def setup(self, state: State, chance: Any) -> None:
        state.coins = [0] * self.players
        self.restock(state, chance.cards)

    def restock(self, state: State, cards: Stream) -> None:
        state.market = [1 + cards.below(4) for _ in range(STALLS)]

    def turn(self, state: State) -> int:
        return OVER if state.round == self.rounds else len(state.picks)

    def legal(self, state: State, moves: Any) -> None:
        moves.extend(range(STALLS))

    def apply(self, state: State, action: int, chance: Any) -> None:
        state.picks.append(action)
        if len(state.picks) == self.players:  # nothing else changes until all have picked
            for seat, stall in enumerate(state.picks):
                if state.picks.count(stall) == 1:
                    state.coins[seat] += state.market[stall]
            state.revealed, state.picks = state.picks, []
            state.round += 1
            self.restock(state, chance.cards)

    def score(self, state: State, seat: int) -> float:
        return state.coins[seat]

    def secret(self, state: State, action: int, seat: int) -> bool:
        """The last pick of a round is shown at once, with the others."""
        return len(state.picks) < self.players - 1

    def observe(self, state: State, seat: int) -> dict[str, object]:
        return {
            "round": state.round + 1,
            "market": state.market,
            "coins": state.coins,
            "last_picks": [self.actions[stall] for stall in state.revealed],
            "own_pick": self.actions[state.picks[seat]] if seat < len(state.picks) else None,
        }

    def redeal(self, state: State, seat: int, rng: Stream) -> None:
        for other in range(len(state.picks)):
            if other != seat:
                state.picks[other] = rng.below(STALLS)

    def say(self, state: State, action: int) -> str:
        return f"picks the {state.market[action]} on the {self.actions[action]} stall"

    def outcome(self, before: State, action: int, after: State, seat: int) -> str:
        if after.picks:  # they are still secret
            return ""
        return " ".join(
            f"Player {n + 1} picked {self.actions[stall]}, and gets {after.coins[n] - coins}."
            for n, (stall, coins) in enumerate(zip(after.revealed, before.coins, strict=True))
        )

    def show(self, state: State) -> str:
        picks = ", ".join(self.actions[stall] for stall in state.picks) or "none yet"
        return f"Market {state.market}; picks: {picks}; coins {state.coins}"
