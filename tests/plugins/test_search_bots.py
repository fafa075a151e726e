import copy
import random

import pytest

from evenhand import OVER, Play, load_game
from helpers import play


def test_full_depth_lookahead_never_loses_at_tic_tac_toe():
    game = load_game("tic_tac_toe")
    assert play(game, "lookahead:depth=9", games=20).draws.all()
    played = play(game, "lookahead:depth=9", "random", games=200)
    assert not played.by_bot(played.wins)[:, 1].any()


def minimax(game, state, depth, seat):
    if game.turn(state) == OVER or depth == 0:
        return game.score(state, seat) * (1 + depth)
    moves, values = [], []
    game.legal(state, moves)
    for move in moves:
        child = copy.deepcopy(state)
        game.apply(child, move, None)
        values.append(minimax(game, child, depth - 1, seat))
    return max(values) if game.turn(state) == seat else min(values)


@pytest.mark.parametrize("seed", range(25))
def test_pruning_picks_a_move_that_plain_minimax_rates_best(seed):
    rng, play = random.Random(seed), Play(load_game("tic_tac_toe"), seed)
    for _ in range(rng.randint(3, 4)):
        play.apply(rng.choice(play.moves))
    depth, values = rng.randint(1, 5), {}
    for move in play.moves:
        child = copy.deepcopy(play.state)
        play.game.apply(child, move, None)
        values[move] = minimax(play.game, child, depth - 1, play.seat)
    assert values[play.ask(f"lookahead:depth={depth}")] == max(values.values())


def test_mcts_all_but_solves_tic_tac_toe():
    played = play(load_game("tic_tac_toe"), "mcts:playouts=3000", "lookahead:depth=9", games=40)
    assert played.draws.mean() >= 0.95


def test_mcts_beats_random_with_hidden_cards():
    assert (
        play(load_game("top_trumps"), "mcts:playouts=60", "random", games=150).first_bot.mean()
        > 0.8
    )


def test_mcts_calls_with_the_king_and_folds_the_jack():
    for deal, card, answer in (([1, 1], "king", 1), ([2, 0], "jack", 0)):
        play = Play(load_game("kuhn_poker"), script={"deal": deal})
        play.apply(1)
        assert (play.observe(1)["card"], play.ask("mcts")) == (card, answer)


def test_mcts_keeps_to_a_ban():
    played = play(load_game("pig"), "mcts:playouts=5,horizon=5", "hold", games=5, banned_action=1)
    assert (played.by_bot(played.scores)[:, 0] == 0).all()
