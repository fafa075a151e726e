"""What the learner reaches in games whose answers are known."""

import pytest

import shapes
import solved
from evenhand import OVER, FeaturedGame, Record, array, load_game
from evenhand.engine.bridge import table_for
from evenhand.kinds.learn.bot import knowing
from evenhand.learning.training import Trainer
from helpers import play


def learned(game, training, seed=3):
    return knowing(Trainer(table_for(game), seed, training).run())


def test_at_pig_it_is_near_optimal_play_against_hold():
    going_first, optimal = solved.optimal_pig()
    assert going_first == pytest.approx(0.5306, abs=2e-4)  # Neller and Presser, 2004
    game = load_game("pig")
    assert play(game, learned(game, 0.15), "hold", games=50_000).first_bot.mean() > optimal - 0.015


@pytest.fixture(scope="module")
def noughts():
    game = load_game("tic_tac_toe")
    return game, learned(game, 0.5)


def test_at_tic_tac_toe_it_never_loses_to_perfect_play(noughts):
    game, bot = noughts
    assert set(play(game, bot, solved.Perfect(), games=500).first_bot) == {0.5}


def test_each_skill_is_stronger_than_the_one_below(noughts):
    game, best = noughts
    levels = [knowing(best.knowledge(), skill=skill) for skill in range(1, 6)]
    shares = [play(game, level, best, games=4000).first_bot.mean() for level in levels]
    assert shares == sorted(shares) and shares[0] < 0.3


def test_rollouts_make_a_half_trained_bot_stronger():
    game = load_game("tic_tac_toe")
    raw = learned(game, 0.003)
    searching = knowing(raw.knowledge(), rollouts=10)
    assert play(game, searching, raw, games=1000).first_bot.mean() > 0.55


def test_exploitability_has_the_known_values():
    nash = {(0, ()): 1 / 3, (2, ()): 1, (1, (0, 1)): 2 / 3, (2, (0, 1)): 1}
    nash |= {(0, (0,)): 1 / 3, (2, (0,)): 1, (1, (1,)): 1 / 3, (2, (1,)): 1}
    places = [(card, bids) for card in range(3) for bids in solved.TURNS]
    assert solved.exploitability({k: nash.get(k, 0) for k in places}) == pytest.approx(0, abs=1e-9)
    assert solved.exploitability(dict.fromkeys(places, 0.5)) == pytest.approx(11 / 24)


def test_at_kuhn_poker_it_is_harder_to_exploit_than_random_play():
    game = load_game("kuhn_poker")
    assert solved.exploitability(solved.kuhn_strategy(game, learned(game, 0.03), 100)) < 0.35


@pytest.mark.parametrize(
    ("cls", "least"),
    [(shapes.Gift, 0.99), (shapes.BossTogether, 0.9), (shapes.Golf, 0.99), (shapes.Podium, 0.5)],
)
def test_it_plays_for_its_team_its_score_or_its_place(cls, least):
    game = load_game(cls)
    played = play(game, learned(game, 0.015), games=200, rotate=False)
    assert played.points[:, 0].mean() >= least


class Lock(Record):
    dials = array("int8", 12)
    guess: int = -1


class Hinted(FeaturedGame):
    """Say whether twelve dials add up to an odd number. That is judged only after a second move."""

    state, streams, players = Lock, ("deal",), 1

    def setup(self, state, chance):
        state.dials[:] = [chance.deal.below(6) for _ in range(12)]

    def turn(self, state):
        return 0 if state.guess < 2 else OVER

    def legal(self, state, moves):
        moves.extend([0, 1] if state.guess < 0 else [2])

    def apply(self, state, action, chance):
        state.guess = action if state.guess < 0 else state.guess + 2

    def score(self, state, seat):
        return float(state.guess % 2 == state.dials.sum() % 2)

    def features(self, state, seat, out):
        out[0] = state.dials.sum() % 2


def test_an_authors_feature_teaches_what_the_fields_do_not():
    class Unhinted(Hinted):
        def features(self, state, seat, out):
            pass

    games = [load_game(cls) for cls in (Hinted, Unhinted)]
    hinted, unhinted = (play(g, learned(g, 0.03), games=400).first_bot.mean() for g in games)
    assert hinted > 0.95 and unhinted < 0.65
