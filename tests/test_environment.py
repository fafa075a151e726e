"""Games as PettingZoo environments."""

import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from evenhand import OVER, Game, InputError, Play, environment, load_game
from evenhand.engine.observing import as_data
from evenhand.engine.secrecy import redealt
from evenhand.zoo.aec import numbered
from helpers import ROOT
from shapes import BossTogether, Choices, EvenTeamWins, OrchardForScore

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
HIDING = ["top_trumps", "knights_and_crosses", "catan", "kuhn_poker"]
OPEN = ["monsters_of_darwin", "match3", "tic_tac_toe", "pig"]
EXAMPLES = [str(ROOT / "examples" / name) for name in ("little_whist.py", "flood.py")]


@pytest.fixture(autouse=True)
def short_survey(monkeypatch):
    monkeypatch.setattr("evenhand.zoo.features.SURVEY_NUMBERS", 30_000)


def to_the_end(env, choose):
    """What `last` gave each agent before its final step."""
    ends = {}
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, info = env.last()
        if terminated or truncated:
            ends[agent] = reward, terminated, truncated, info["points"]
        env.step(None if agent in ends else choose(np.flatnonzero(seen["action_mask"])))
    return [ends[agent] for agent in env.possible_agents]


@pytest.mark.parametrize("game", [*HIDING, *OPEN, *EXAMPLES, BossTogether, OrchardForScore])
def test_it_passes_pettingzoos_own_tests(game):
    api_test(environment(game), num_cycles=100)
    seed_test(lambda: environment(game), num_cycles=20)


@pytest.mark.parametrize("game", HIDING)
def test_an_observation_is_the_same_whatever_is_hidden(game):
    env, rng, redeals = environment(game), np.random.default_rng(0), 0
    env.reset(seed=1)
    for step in range(80):
        if env.play.over:
            env.reset()
        real = env.play.state
        for seat, agent in enumerate(env.possible_agents):
            seen = env.observe(agent)
            env.play.state = redealt(env.play.game, real, seat, step)
            redeals += as_data(env.play.state) != as_data(real)
            np.testing.assert_equal(env.observe(agent), seen)
            env.play.state = real
            if agent != env.agent_selection:
                assert not (seen["action_mask"].any() or seen["actions"].any() or env.infos[agent])
        env.step(rng.choice(list(env.infos[env.agent_selection]["words"])))
    assert redeals


def test_a_seat_tells_its_own_cards_apart_and_not_the_others():
    env, rows = environment("kuhn_poker"), {}
    for seed in range(60):
        env.reset(seed=seed)
        rows[env.play.state.cards] = tuple(env.observe("player_0")["observation"])
    assert len(rows) == 6 and len(set(rows.values())) == 3
    assert rows[0, 1] == rows[0, 2]
    assert rows[2, 0][env.feature_names.index("card=king")] == 1


@dataclass
class Vault:
    code: int = 0
    shown: object = 0
    opened: bool = False


class Safe(Game):
    """It says what is hidden only by `redeal`."""

    state, streams, players = Vault, ("dice",), 1

    def setup(self, state, chance):
        state.code = chance.dice.below(1000)

    def turn(self, state):
        return OVER if state.opened else 0

    def legal(self, state, moves):
        moves.extend([10**15, 1, 5000])

    def apply(self, state, action, chance):
        state.opened, state.shown = True, action

    def score(self, state, seat):
        return 1

    def redeal(self, state, seat, rng):
        state.code = rng.below(1000)


def test_what_only_redeal_hides_is_hidden_too():
    env, rows = environment(Safe), set()
    for seed in range(10):
        env.reset(seed=seed)
        rows.add(tuple(env.observe("player_0")["observation"]))
    assert len(rows) == 1


def test_values_that_random_play_never_showed_still_fit_and_differ():
    env, rows = environment(Safe), set()
    env.reset(seed=1)
    values = [2**60, 2**60 + 1, "a new word", [1, 2], float("nan"), 1e300]
    for env.play.state.shown in values:
        seen = env.observe("player_0")
        assert env.observation_space("player_0").contains(seen)
        rows.add(tuple(seen["observation"]))
    assert len(rows) == len(values)


def test_a_small_action_is_its_own_index_and_large_ones_fill_the_gaps():
    assert numbered([10**15, 1, 5000], 3) == {0: 10**15, 1: 1, 2: 5000}
    env = environment(Safe, actions=4)
    env.reset(seed=1)
    assert env.observe("player_0")["actions"].tolist() == [10**15, 1, 5000, 0]
    assert env.infos["player_0"]["words"][2] == "5000"
    env.step(2)
    assert env.play.actions == [5000]


def test_games_follow_a_seed_as_in_a_simulation():
    env = environment("kuhn_poker")
    env.reset(seed=7)
    for number in range(8):
        assert env.play.state == Play(load_game("kuhn_poker"), 7, number).state
        env.reset()


def test_partners_get_their_teams_reward():
    env = environment(EvenTeamWins)
    env.reset()
    assert to_the_end(env, min) == [(1, True, False, 1), (0, True, False, 0)] * 2


class Endless(Choices):
    choices_made, max_actions = -1, 5

    def score(self, state, seat):
        return seat


def test_a_game_that_reaches_its_cap_is_truncated_and_shared():
    env = environment(Endless)
    env.reset()
    assert to_the_end(env, min) == [(0.5, False, True, 0.5)] * 2


def test_it_renders_as_text(capsys):
    for mode in ("ansi", "human"):
        env = environment("pig", render_mode=mode)
        env.reset()
        assert "0 to 0" in (env.render() or capsys.readouterr().out)


def test_misuse_gets_a_cause_and_a_fix():
    env = environment("pig")
    with pytest.raises(InputError, match="reset"):
        env.step(0)
    env.reset()
    for action in (1, None, 0.0, [0]):
        with pytest.raises(InputError, match="action_mask"):
            env.step(action)
    with pytest.raises(InputError, match="9 actions are legal"):
        environment("tic_tac_toe", actions=4).reset()
    with pytest.raises(InputError, match="render mode"):
        environment("pig", render_mode="rgb_array")


def test_without_pettingzoo_all_else_loads_and_the_extra_is_named():
    code = "import sys; sys.modules['pettingzoo'] = None\n"
    code += "from evenhand import *; environment('pig')"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "evenhand[pettingzoo]" in done.stderr.splitlines()[-1]
