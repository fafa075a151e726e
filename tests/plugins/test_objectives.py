import numpy as np
import pytest

from evenhand import InputError, load_game
from helpers import bears_out, measure, write_deck


@pytest.mark.parametrize(
    ("game", "spec", "truth"),
    [
        ("tic_tac_toe", "seat_balance", (737 - 363) / 1260),
        ("tic_tac_toe", "target_win_rate:seat=1,target=0.5", 0.5 - 363 / 1260),
        ("kuhn_poker", "target_length:target=2", 0.25),
        ("top_trumps", "target_length:target=20,metric=rounds,bot=random", 5),
        ("pig", "skill_reward:smart=hold,dummy=hold", 0),
    ],
)
def test_objectives_with_exact_answers(game, spec, truth):
    found = measure(load_game(game), spec, 50_000)
    assert bears_out(found, truth) and found.high < found.low + 0.02


def test_skill_is_rewarded():
    assert measure(load_game("pig"), "skill_reward:smart=hold", 2000).low > 0.3


def test_the_interval_of_a_perfect_balance_reaches_zero():
    game = load_game("pig", head_start=6)
    assert sum(measure(game, "seat_balance", 200, seed).low == 0 for seed in range(200)) > 180


def test_part_spread_is_less_the_noise(tmp_path):
    even = write_deck(tmp_path / "even.csv", [np.roll(range(8), n) for n in range(8)])
    found = measure(load_game("top_trumps", even), "part_spread", 3000)
    assert found.low == 0 and found.mean < 0.015
    assert measure(load_game("top_trumps"), "part_spread", 500).low > 0.04
    with pytest.raises(InputError, match="declares no parts"):
        measure(load_game("pig"), "part_spread", 10)
