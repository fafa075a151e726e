"""`mcts` plans on what a seat will have seen, and on nothing else; and suits itself to a game."""

import numpy as np
import pytest

from evenhand import OVER, Game, Play, Record, Teams, kernel, load_bot, load_game
from helpers import play

GAMBLE, TOSS = range(2)


class State(Record):
    made: int
    coin: int
    stale: int
    won: bool


class Beacon(Game):
    """Seat 0 takes a 70% gamble, or has a coin tossed. If `namer` then names it, seat 0 wins."""

    state = State
    streams = ("dice",)
    namer = 0

    def turn(self, state):
        return OVER if state.made == 2 else self.namer * state.made

    def legal(self, state, moves):
        moves.append(0)
        moves.append(1)

    def apply(self, state, action, chance):
        if state.made:
            state.made, state.won = 2, action == state.coin
        elif action == GAMBLE:
            state.made, state.won = 2, chance.dice.below(10) < 7
        else:
            state.made, state.coin = 1, chance.dice.below(2)

    def score(self, state, seat):
        return float(state.won == (seat == 0))


class Observed(Beacon):
    def observe(self, state, seat):
        return {"made": state.made}


class Redealt(Beacon):
    def redeal(self, state, seat, rng):
        state.coin = rng.below(2)


class Hidden(Observed, Redealt):
    pass


class Stale(Redealt):
    """The hidden coin leaves a copy that play never reads, as a card does past a pile's end."""

    def redeal(self, state, seat, rng):
        state.stale, state.coin = state.coin, rng.below(2)


class PartnerSees(Beacon):
    """Only seat 1 sees the coin, and names it for both."""

    teams, namer = Teams([0, 1]), 1

    def redeal(self, state, seat, rng):
        if seat == 0:
            state.coin = rng.below(2)

    def score(self, state, seat):
        return float(state.won)


class PartnerCannotSee(PartnerSees):
    def redeal(self, state, seat, rng):
        if seat == 1:
            state.coin = rng.below(2)


def share_of_tosses(cls, compiled):
    game = load_game(kernel(type(cls.__name__, (cls,), {})) if compiled else cls)
    return np.mean([Play(game, seed).ask("mcts:playouts=1000") == TOSS for seed in range(12)])


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("cls", [Beacon, PartnerSees])
def test_it_plans_on_a_coin_that_the_mover_will_have_seen(cls, compiled):
    assert share_of_tosses(cls, compiled) > 0.7


@pytest.mark.parametrize(
    ("cls", "compiled"),
    [
        *[(cls, False) for cls in (Observed, Redealt, Hidden, Stale, PartnerCannotSee)],
        *[(cls, True) for cls in (Observed, Stale, PartnerCannotSee)],
    ],
)
def test_it_takes_the_gamble_if_the_coin_stays_hidden(cls, compiled):
    assert share_of_tosses(cls, compiled) < 0.2


def test_both_tiers_tell_the_same_positions_apart():
    game, bots = load_game("pig", head_start=85), ("mcts:playouts=60,horizon=2", "hold")
    rows = [play(game, *bots, games=3, compiled=compiled).rows for compiled in (True, False)]
    assert np.array_equal(*rows)


class Long(Beacon):
    usual_length = 500


class LongAndScored(Long):
    running_score = True


class LongAndEvaluated(Long):
    def evaluate(self, state, seat):
        return 0.0


@pytest.mark.parametrize(
    ("game", "spec", "playouts", "horizon"),
    [
        ("knights_and_crosses", "mcts", 1000, 0),
        ("kuhn_poker", "mcts", 200, 0),
        ("catan", "mcts", 100, 20),
        (Long, "mcts", 100, 0),
        (LongAndScored, "mcts", 100, 20),
        (LongAndEvaluated, "mcts", 100, 20),
        ("catan", "mcts:playouts=7,horizon=0", 7, 0),
    ],
)
def test_what_is_not_given_suits_the_game(game, spec, playouts, horizon):
    table = load_game(game)
    for bot in (load_bot(spec, table), Play(table).sit(spec, 0)):
        assert (bot.playouts_due(), bot.horizon_due()) == (playouts, horizon)
