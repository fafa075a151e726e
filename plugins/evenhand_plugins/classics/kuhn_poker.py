"""Kuhn poker (Kuhn, 1950): a game with hidden cards, in plain Python."""

from dataclasses import dataclass
from typing import Any

from evenhand import OVER, Game, Stream, hookimpl

CARDS = ("jack", "queen", "king")
PASS, BET = range(2)
ENDINGS = {(PASS, PASS), (BET, PASS), (BET, BET), (PASS, BET, PASS), (PASS, BET, BET)}


@dataclass
class State:
    cards: tuple[int, ...] = ()
    bids: tuple[int, ...] = ()


class KuhnPoker(Game[State]):
    """Kuhn poker: one card each from three, an ante of 1, and at most one bet of 1."""

    state = State
    streams = ("deal",)
    actions = ("pass", "bet")

    def setup(self, state: State, chance: Any) -> None:
        deck = [0, 1, 2]
        chance.deal.shuffle(deck)
        state.cards = tuple(deck[:2])

    def turn(self, state: State) -> int:
        return OVER if state.bids in ENDINGS else len(state.bids) % 2

    def legal(self, state: State, moves: Any) -> None:
        moves.extend((PASS, BET))

    def apply(self, state: State, action: int, chance: Any) -> None:
        state.bids += (action,)

    def score(self, state: State, seat: int) -> float:
        """Chips won or lost."""
        if state.bids not in ENDINGS:
            return 0
        if state.bids[-2:] == (BET, PASS):
            return 1 if seat == len(state.bids) % 2 else -1
        stake = 2 if state.bids[-1] == BET else 1
        return stake if state.cards[seat] > state.cards[1 - seat] else -stake

    def reward(self, state: State, seat: int) -> float:
        """Search bots play for chips, not for hands won."""
        return (self.score(state, seat) + 2) / 4

    def observe(self, state: State, seat: int) -> dict[str, Any]:
        return {"card": CARDS[state.cards[seat]], "bids": [self.actions[bid] for bid in state.bids]}

    def redeal(self, state: State, seat: int, rng: Stream) -> None:
        own = state.cards[seat]
        other = rng.choice([card for card in range(3) if card != own])
        state.cards = (other, own) if seat else (own, other)

    def announce(self, state: State, action: int, seat: int) -> str:
        return self.actions[action]

    def show(self, state: State) -> str:
        bids = ", ".join(self.actions[bid] for bid in state.bids) or "no bid yet"
        return f"{CARDS[state.cards[0]]} against {CARDS[state.cards[1]]}: {bids}"


@hookimpl
def evenhand_games() -> list[type[Game]]:
    return [KuhnPoker]
