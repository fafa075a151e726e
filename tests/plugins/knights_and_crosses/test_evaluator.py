import copy

import numpy as np
import pytest

from evenhand import Estimate, load_game
from evenhand.kinds.evolve.pool import Pool
from evenhand.loading.plugins import load_bot
from evenhand.protocol.bot import fresh
from evenhand.stats.ratings import Elo
from helpers import play, run_study
from knights import Position

GRID = np.arange(16).reshape(4, 4)
LINES = [*GRID, *GRID.T, GRID.diagonal(), np.fliplr(GRID).diagonal()]


def decide(position, spec="evaluator"):
    bot = fresh(load_bot(spec, position.game), type(position.game))
    bot.seat, bot.rng.state = 0, 1
    return position.words(bot.choose(position.game, position.state, position.moves)), bot.gain


def value(marks, own_cards):
    """The published evaluation, written the obvious way. Counters of 2 thaw on the bot's turn."""
    worth = {"k": 10, "K": 15, "x": -11, "X": -16.5, "*": 0.6, "#": 0.8, ".": 0}
    cells = np.array([worth[mark] for mark in marks], float)
    cells[[c for c in (5, 6, 9, 10) if marks[c] in "kKxX"]] *= 1.2
    return sum(cells[line].sum() * abs(cells[line].sum()) for line in LINES) + 80 * own_cards


def placed(marks, own_cards):
    free = [cell for cell, mark in enumerate(marks) if mark == "."]
    return max(value([*marks[:cell], "k", *marks[cell + 1 :]], own_cards) for cell in free)


def test_a_placement_is_the_best_by_the_obvious_evaluation():
    rng, checked = np.random.default_rng(1), 0
    for _ in range(150):
        marks = rng.choice(list("kKxX*#......"), 16).tolist()
        if "." in marks and all(sum(marks[c] in "kK" for c in line) < 3 for line in LINES):
            cell = int(decide(Position("".join(marks)))[0].split()[1])
            assert value([*marks[:cell], "k", *marks[cell + 1 :]], 0) == pytest.approx(
                placed(marks, 0)
            )
            checked += 1
    assert checked > 80


def test_the_recorded_value_is_the_gain_over_the_best_plain_placement():
    marks = list("k*.#.xx..K......")
    hit = [[*marks[:cell], ".", *marks[cell + 1 :]] for cell in (5, 6)]
    after = placed(max(hit, key=lambda board: value(board, 0)), 0)
    action, gain = decide(Position("".join(marks), ["Fire Blast"]))
    assert action == "play Fire Blast" and gain == pytest.approx(after - placed(marks, 1))


def test_a_completed_line_outweighs_everything():
    assert decide(Position("kkk. XXX. XXX. XXX.", ["Floods"]))[0] == "place 3"
    position = Position("kkkx .XX. .XX. ....", ["Reckless"], their_deck=["Frost"] * 2)
    while not position.over:
        position.do(decide(position)[0])
    assert position.scores == [1, 0]


def test_the_value_of_its_own_cards_has_an_effect():
    cheap = Position(".... .... .... ....", ["Sacrifice"], ["Frost"] * 3)
    assert decide(cheap, "evaluator:own_card=1")[1] == pytest.approx(2)
    assert decide(cheap, "evaluator:own_card=100")[1] == pytest.approx(200)


def test_the_value_of_the_enemys_cards_has_an_effect():
    position = Position("x... .... .... ....", ["Reckless"], their_deck=["Frost"] * 2)
    low, high = (decide(position, f"evaluator:enemy_card={cost}") for cost in (1, 21))
    assert low[0] == high[0] == "play Reckless" and low[1] - high[1] == pytest.approx(2 * 20)


@pytest.mark.parametrize("card", ["Summer", "Sabotage"])
def test_a_card_with_no_target_is_not_scored_as_an_empty_board(card):
    assert decide(Position("xx.. xx.. .... ....", [card], ["Frost"]))[0].startswith("place")


def test_trying_cards_leaves_the_state_as_it_was():
    position = Position("kx.. .xx. .... ....", ["Barrage", "Sacrifice", "Taxes"], ["Frost"] * 4)
    before = copy.deepcopy(position.observe(0))
    decide(position)
    assert position.observe(0) == before


def test_rating_changes_go_to_the_right_player():
    pool, rng = Pool(np.zeros((6, 7)), Elo.of(6)), np.random.default_rng(1)
    for _ in range(60):
        pool.play_round(rng, 2, lambda members: np.array([members]))  # the higher number wins
    assert pool.ranked().tolist() == [5, 4, 3, 2, 1, 0]


def test_evaluator_beats_random_nine_times_in_ten():
    games = play(load_game("knights_and_crosses"), "evaluator", "random", games=2000)
    assert Estimate.share(games.by_bot(games.wins)[:, 0].sum(), 2000).low > 0.9


def test_the_evolved_champion_beats_the_default_parameters_on_fresh_games(tmp_path):
    study = {"kind": "evolve", "game": "knights_and_crosses", "generations": 10, "replays": False}
    summary = run_study(tmp_path, study | {"rounds": 3, "games": 12, "fresh_games": 1000})
    assert summary["share"]["low"] > 0.5
