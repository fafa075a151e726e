"""Memory that lasts between games."""

import json
from collections import defaultdict

import numpy as np
import pytest

from evenhand import InputError, Play, RememberingBot, load_bot, load_game, simulate
from evenhand.pipeline.layout import Results
from evenhand.pipeline.planning import Planner
from evenhand.testing.kit import checks, problem_in
from helpers import play, run_study

LEARNER = '''
from evenhand import RememberingBot

class Tabular(RememberingBot):
    """Takes the action that has earned most in the same position."""

    def start(self, game, state):
        self.taken = []

    def choose(self, game, state, moves):
        seen = (tuple(state.marks), state.placed)
        records = {move: self.remembered.setdefault((seen, move), [1, 1.0]) for move in moves}
        move = max(moves, key=lambda move: records[move][1] / records[move][0])
        self.taken.append(records[move])
        return move

    def end(self, game, state):
        for record in self.taken:
            record[0] += 1
            record[1] += game.reward(state, self.seat)
'''


class Counting(RememberingBot):
    def __init__(self):
        self.before = self.remembered.setdefault("games", [])

    def choose(self, game, state, moves):
        return moves[len(self.before) % len(moves)]

    def end(self, game, state):
        self.before.append(self.seat)


@pytest.fixture
def learner(here):
    (here / "tabular.py").write_text(LEARNER)
    return load_bot("tabular.py", load_game("tic_tac_toe"))


def points(games):
    """The first bot's, as seats rotate."""
    return np.where(games["game"] % 2 == 0, games["points_0"], games["points_1"])


def test_a_tabular_learner_improves_from_call_to_call_and_its_file_serves_a_study(learner, here):
    first, _, last = (
        points(simulate("tic_tac_toe", [learner, "random"], games=games, seed=seed))
        for seed, games in enumerate([400, 4000, 400])
    )
    assert first.mean() < 0.7 and last.mean() > 0.8
    learner.save_memory("trained.json")
    bots = ["tabular.py:recall=trained.json", "random"]
    study = {"kind": "tournament", "game": "tic_tac_toe", "bots": bots, "games": 100}
    study["replays"] = False
    assert run_study(here, study)["head_to_head"][bots[0]]["random"]["mean"] > 0.78
    load_bot("tabular.py", load_game("tic_tac_toe")).save_memory("trained.json")
    Planner(here / "study.yaml").commit(Results(here / "results/study"))
    results = Results(here / "results/study")
    assert not any(results.batch(batch).exists() for batch in results.plan.batches)


def test_a_bot_in_every_seat_has_one_memory_which_its_init_can_use():
    bot = Counting()
    simulate("kuhn_poker", bot, games=3)
    assert bot.remembered == {"games": [0, 1] * 3}


def test_outside_simulate_each_game_starts_from_the_same_memory():
    bot, game = Counting(), load_game("tic_tac_toe")
    simulate(game, [bot, "random"], games=3)
    whole = play(game, bot, "random", games=20).rows
    pieces = [play(game, bot, "random", games=5, first=first).rows for first in (0, 5, 10, 15)]
    assert np.array_equal(whole, np.vstack(pieces))
    assert Play(game).ask(bot) == 3
    assert bot.remembered == {"games": [0, 1, 0]}


def test_verify_takes_a_learner_for_repeatable(learner):
    found = checks(load_game("tic_tac_toe"), [learner], 8, 1)
    assert problem_in(found["bot tabular.py"]) is None


def test_the_command_learns_as_python_does_and_records_the_same_games(learner, cli, here):
    games = simulate("tic_tac_toe", [learner, "random"], games=40)
    command = ["simulate", "tic_tac_toe", "--bot", "tabular.py", "--bot", "random", "--games", 40]
    assert cli(*command, "--save-memory", "m.json", "--traces", "traces")[0] == 0
    saved = load_bot("tabular.py:recall=m.json", load_game("tic_tac_toe"))
    assert saved.remembered == learner.remembered
    traces = [json.loads(path.read_text()) for path in sorted(here.glob("traces/*.json"))]
    assert [trace["winner"] for trace in traces] == games["winner"].to_list()


def test_a_file_gives_back_keys_and_values_as_they_were(here):
    bot, weights = Counting(), np.arange(6, dtype=np.float32).reshape(2, 3)
    plain = {(1, ("é", None)): {2: [1.5, {3}], frozenset([4]): float("inf")}, "games": [True]}
    bot.remembered.update(plain, weights=weights)
    bot.save_memory("m.json")
    again = RememberingBot(recall="m.json").remembered
    np.testing.assert_array_equal(again.pop("weights"), weights, strict=True)
    assert again == plain


def test_what_a_file_cannot_give_back_is_refused(here):
    bot = Counting()
    bot.remembered["table"] = defaultdict(int)
    with pytest.raises(InputError, match="defaultdict cannot be saved"):
        bot.save_memory("m.json")
    assert not (here / "m.json").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--bot", "random", "--save-memory", "m.json"], "remembers nothing"),
        (["--bot", "tabular.py", "--save-memory", "tabular.py"], "would be overwritten"),
        (["--bot", "tabular.py:recall=none.json"], "does not exist"),
        (["--bot", "tabular.py:recall=damaged.json"], "is damaged"),
    ],
)
def test_bad_files_are_refused_before_play(learner, cli, here, arguments, cause):
    damaged = {"format": "bot's memory", "format_version": 1, "entries": [[[1], 2]]}
    (here / "damaged.json").write_text(json.dumps(damaged))
    code, _, errors = cli("simulate", "tic_tac_toe", *arguments)
    assert code == 2 and cause in errors
