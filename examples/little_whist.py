"""A team game. Try `evenhand simulate examples/little_whist.py`."""

from dataclasses import dataclass, field
from typing import Any

from evenhand import OVER, Guide, NarratedGame, Stream, Teams, param

SUITS = ("hearts", "spades")


@dataclass
class State:
    hands: list[list[int]] = field(default_factory=list)
    trick: list[int] = field(default_factory=list)
    played: list[int] = field(default_factory=list)
    leader: int = 0
    won: list[int] = field(default_factory=lambda: [0, 0])


def suit(card: int) -> int:
    return card % 2


def name(card: int) -> str:
    return f"{card // 2 + 1} of {SUITS[suit(card)]}"


class LittleWhist(NarratedGame[State]):
    """Little whist: follow suit if you can. The pair that takes more tricks wins."""

    state = State
    streams = ("deal",)
    players = 4
    teams = Teams([0, 2], [1, 3])
    running_score = True
    usual_length = 12

    tricks: int = param(3, 1, 13, "cards in each hand")

    def setup(self, state: State, chance: Any) -> None:
        deck = list(range(4 * self.tricks))
        chance.deal.shuffle(deck)
        state.hands = [sorted(deck[seat::4]) for seat in range(4)]

    def turn(self, state: State) -> int:
        return (state.leader + len(state.trick)) % 4 if any(state.hands) else OVER

    def legal(self, state: State, moves: Any) -> None:
        hand = state.hands[self.turn(state)]
        following = [card for card in hand if state.trick and suit(card) == suit(state.trick[0])]
        moves.extend(following or hand)

    def apply(self, state: State, action: int, chance: Any) -> None:
        state.hands[self.turn(state)].remove(action)
        state.trick.append(action)
        state.played.append(action)
        if len(state.trick) == 4:
            best = max(card for card in state.trick if suit(card) == suit(state.trick[0]))
            state.leader = (state.leader + state.trick.index(best)) % 4
            state.won[state.leader % 2] += 1
            state.trick = []

    def score(self, state: State, seat: int) -> float:
        """Partners have the same score."""
        return state.won[seat % 2]

    def observe(self, state: State, seat: int) -> dict[str, object]:
        cards = {"hand": state.hands[seat], "trick": state.trick, "played": state.played}
        return {key: list(map(name, each)) for key, each in cards.items()} | {"won": state.won}

    def redeal(self, state: State, seat: int, rng: Stream) -> None:
        others = [other for other in range(4) if other != seat]
        unseen = sorted(card for other in others for card in state.hands[other])
        rng.shuffle(unseen)
        for other in others:
            state.hands[other] = sorted(unseen.pop() for _ in state.hands[other])

    def say(self, state: State, action: int) -> str:
        return f"plays the {name(action)}"

    def announce(self, state: State, action: int, seat: int) -> str:
        """Cards are played face up."""
        return self.say(state, action)

    def outcome(self, before: State, action: int, after: State, seat: int) -> str:
        if after.trick:
            return ""
        best = after.played[-4:][(after.leader - before.leader) % 4]
        return f"Player {after.leader + 1} takes the trick with the {name(best)}."

    def guide(self) -> Guide:
        rules = ["Follow the suit of the first card if you can. The highest of that suit wins."]
        return Guide("Take more tricks than the other pair.", rules, {"Trick": "A card from each."})

    def show(self, state: State) -> str:
        rows = [(f"Player {seat + 1}", hand) for seat, hand in enumerate(state.hands)]
        rows.append(("On the table", state.trick))
        return "\n".join(f"{who}: {', '.join(map(name, cards))}" for who, cards in rows)
