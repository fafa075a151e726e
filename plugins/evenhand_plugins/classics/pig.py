"""Pig: a compiled game with dice, a rules option and a bot of its own."""

from collections.abc import Sequence
from typing import Any

from evenhand import (
    OVER,
    Array,
    Bot,
    Game,
    Guide,
    NarratedGame,
    Record,
    array,
    hookimpl,
    kernel,
    param,
)

GOAL = 100
ROLL, HOLD = range(2)


class State(Record):
    banked = array("int64", 2)
    at_stake: int
    mover: int
    turns: int


@kernel
class Pig(NarratedGame[State]):
    """Pig: roll as often as you dare, but a 1 loses the turn's points. First to bank 100 wins."""

    state = State
    streams = ("dice",)
    actions = ("roll", "hold")
    metrics = ("turns",)
    running_score = True
    default_bot = "hold"
    ladder = ("random", "hold")

    head_start: int = param(0, 0, GOAL - 1, "points that the second player starts with")

    def setup(self, state: State, chance: Any) -> None:
        state.banked[1] = self.head_start

    def turn(self, state: State) -> int:
        return OVER if max(state.banked[0], state.banked[1]) >= GOAL else state.mover

    def legal(self, state: State, moves: Any) -> None:
        moves.append(ROLL)
        if state.at_stake:
            moves.append(HOLD)

    def apply(self, state: State, action: int, chance: Any) -> None:
        if action == HOLD:
            state.banked[state.mover] += state.at_stake
        else:
            die = 1 + chance.dice.below(6)
            if die > 1:
                state.at_stake += die
                return
        state.at_stake, state.mover = 0, 1 - state.mover
        state.turns += 1

    def score(self, state: State, seat: int) -> float:
        return float(state.banked[seat])

    def measure(self, state: State, out: Array) -> None:
        out[0] = state.turns

    def outcome(self, before: State, action: int, after: State, seat: int) -> str:
        who = f"Player {before.mover + 1}"
        if action == HOLD:
            return f"{who} banks {before.at_stake}, and has {after.banked[before.mover]}."
        if after.at_stake:
            return f"Rolled {after.at_stake - before.at_stake}, so {after.at_stake} are at stake."
        return f"Rolled 1. {who} loses the turn, with {before.at_stake} at stake."

    def guide(self) -> Guide:
        rules = ["Roll the die as often as you like. A 1 ends your turn, and loses all at stake."]
        keywords = {
            "At stake": "What you have rolled in this turn.",
            "Hold": "Bank that, and end your turn.",
        }
        return Guide(f"Be first to bank {GOAL} points.", rules, keywords)

    def when(self, state: State) -> dict[str, int | str]:
        return {"round": int(state.turns) // 2 + 1}

    def show(self, state: State) -> str:
        return (
            f"{state.banked[0]} to {state.banked[1]}; Player {state.mover + 1} has"
            f" {state.at_stake} at stake"
        )


@kernel
class Hold(Bot):
    """Rolls until the turn's points reach `at`, or are enough to win."""

    game = "pig"
    at: int = param(20, 1, GOAL)

    def choose(self, game: Pig, state: State, moves: Sequence[int]) -> int:
        enough = min(self.at, GOAL - state.banked[self.seat])
        return HOLD if state.at_stake >= enough else ROLL


@hookimpl
def evenhand_games() -> list[type[Game]]:
    return [Pig]


@hookimpl
def evenhand_bots() -> list[type[Bot]]:
    return [Hold]
