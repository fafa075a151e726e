"""Kuhn poker (Kuhn, 1950): a game with hidden cards, in plain Python."""

from dataclasses import dataclass
from typing import Any

from evenhand import OVER, Game, Guide, NarratedGame, Stream, hookimpl

CARDS = ("jack", "queen", "king")
PASS, BET = range(2)
SHOWDOWNS = {(PASS, PASS), (BET, BET), (PASS, BET, BET)}
ENDINGS = SHOWDOWNS | {(BET, PASS), (PASS, BET, PASS)}


@dataclass
class State:
    cards: tuple[int, ...] = ()
    bids: tuple[int, ...] = ()


class KuhnPoker(NarratedGame[State]):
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
        seen = {"card": CARDS[state.cards[seat]], "bids": [self.actions[bid] for bid in state.bids]}
        return seen | (
            {"other_card": CARDS[state.cards[1 - seat]]} if state.bids in SHOWDOWNS else {}
        )

    def redeal(self, state: State, seat: int, rng: Stream) -> None:
        if state.bids in SHOWDOWNS:
            return
        own = state.cards[seat]
        other = rng.choice([card for card in range(3) if card != own])
        state.cards = (other, own) if seat else (own, other)

    def announce(self, state: State, action: int, seat: int) -> str:
        return self.actions[action]

    def outcome(self, before: State, action: int, after: State, seat: int) -> str:
        if after.bids not in ENDINGS:
            return ""
        winner = 0 if self.score(after, 0) > 0 else 1
        if after.bids not in SHOWDOWNS:
            return f"Player {2 - winner} folds, and Player {winner + 1} wins 1."
        best, other = CARDS[after.cards[winner]], CARDS[after.cards[1 - winner]]
        return (
            f"Player {winner + 1}'s {best} beats the {other}, and wins {self.score(after, winner)}."
        )

    def guide(self) -> Guide:
        rules = [
            "Each puts in 1 chip, and gets one of a jack, a queen and a king.",
            "If both pass or both bet, the higher card takes the chips.",
        ]
        keywords = {"Bet": "Put in 1 more.", "Pass": "After a bet, this folds: you lose your chip."}
        return Guide("Win the other's chips.", rules, keywords)

    def show(self, state: State) -> str:
        bids = ", ".join(self.actions[bid] for bid in state.bids) or "no bid yet"
        return f"{CARDS[state.cards[0]]} against {CARDS[state.cards[1]]}: {bids}"


@hookimpl
def evenhand_games() -> list[type[Game]]:
    return [KuhnPoker]
