"""`evenhand learn`, its file, and the studies that use a learned bot."""

import json

import pytest

from evenhand import InputError, load_bot, load_game
from evenhand.kinds.learn import shelf
from evenhand.pipeline.reporting import page_of
from helpers import COIN_GAME, evenhand, play, run_study

NO_BOT = COIN_GAME.replace('    default_bot = "random"\n', "")
TRAP = """
from evenhand import OVER, Game, param

class State:
    def __init__(self):
        self.bids, self.luck = [], 0

class Trap(Game):
    '''Each bids 0 to 9. The second seat gets a bonus, but only with the bid of 0.'''

    state = State
    streams = ("dice",)
    default_bot = "random"
    handicap: int = param(0, 0, 30)

    def turn(self, state):
        return len(state.bids) if len(state.bids) < 2 else OVER

    def legal(self, state, moves):
        moves.extend(range(10))

    def apply(self, state, action, chance):
        state.bids.append(action)
        state.luck = chance.dice.below(41) - 20

    def score(self, state, seat):
        if seat == 0:
            return state.luck + 0.5
        return self.handicap - (0 if state.bids[1] == 0 else 12)
"""


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learned")
    options = ["--out", "mine.json", "--training", 0.03, "--games", 2000, "--json"]
    return folder, json.loads(evenhand("learn", "pig", *options, cwd=folder).stdout)


def test_the_file_plays_as_the_report_says(trained):
    folder, summary = trained
    game, against = load_game("pig"), summary["opponents"]["hold"]["share"]["mean"]
    bot = load_bot(str(folder / "mine.json"), game)
    assert play(game, bot, "hold", games=5000).first_bot.mean() == pytest.approx(against, abs=0.04)
    assert summary["status"] != "failed" and summary["opponents"]["random"]["share"]["low"] > 0.8
    gentle = load_bot(f"{folder / 'mine.json'}:skill=1", game)
    assert play(game, gentle, bot, games=2000).first_bot.mean() < 0.45
    assert "How it learned" in (folder / "results/mine/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("game", "change", "message"),
    [
        ("tic_tac_toe", {}, "learned pig, not tic_tac_toe"),
        ("pig", {"state": "other"}, "other fields"),
        ("pig", {"version": 2}, "Upgrade"),
        ("pig", {"network": "AAAA"}, "damaged"),
        ("pig", {"network": None}, "damaged"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(trained, tmp_path, game, change, message):
    saved = json.loads((trained[0] / "mine.json").read_text())
    saved["knowledge"] |= change
    (tmp_path / "bot.json").write_text(json.dumps(saved))
    with pytest.raises(InputError, match=message):
        load_bot(str(tmp_path / "bot.json"), load_game(game))


def test_another_file_is_never_overwritten(cli, here):
    (here / "notes.json").write_text("{}")
    code, _, errors = cli("learn", "pig", "--out", "notes.json")
    assert code == 2 and "would be overwritten" in errors
    assert [path.name for path in here.iterdir()] == ["notes.json"]


def test_in_a_game_of_pure_luck_learning_is_said_to_fail(tmp_path):
    (tmp_path / "coin.py").write_text(COIN_GAME.replace("action + chance", "chance"))
    study = {"kind": "learn", "game": "coin.py", "training": 0.003, "games": 200, "replays": False}
    assert run_study(tmp_path, study)["status"] == "failed"
    assert page_of(tmp_path / "results/study")[0].verdict.startswith("Learning failed")


def test_a_game_with_no_bot_gets_a_learned_one_that_is_trained_once(tmp_path, monkeypatch):
    (tmp_path / "coin.py").write_text(NO_BOT)
    study = {"kind": "playtest", "game": "coin.py", "games": 200, "ladder": False, "replays": False}
    summary = run_study(tmp_path, study)
    assert summary["bots"] == ["learned"] and summary["seats"][0]["score"]["mean"] > 6.5
    monkeypatch.setattr(shelf, "Trainer", None)
    assert run_study(tmp_path, study | {"seed": 2}, "again")["bots"] == ["learned"]


def balanced(folder, bot):
    (folder / "trap.py").write_text(TRAP)
    study = {"kind": "balance", "game": "trap.py", "tune": ["handicap"], "games": 100}
    study |= {"objectives": {"seat_balance": {"bot": bot, "at_most": 0.1}}, "compare_bots": []}
    study |= {"optimizer": {"population": 10, "evaluations": 30}, "replays": False}
    return study | {"fresh_games": 200, "final_games": 600, "challenge": True}


def test_a_fix_for_random_players_is_said_not_to_hold_for_a_learner(tmp_path):
    summary = run_study(tmp_path, balanced(tmp_path, "random"))
    assert summary["advice"] == "change" and summary["best_rules"]["handicap"] > 7
    verdicts = {each["name"]: each["verdict"] for each in summary["challenge"]["challengers"]}
    assert verdicts["fresh learners"] == "fails"
    page = page_of(tmp_path / "results/study")[0]
    assert page.verdict.endswith("It does not hold for every kind of player.")


def test_learned_players_adapt_to_the_fix_and_it_holds(tmp_path):
    study = balanced(tmp_path, "learned:training=0.02") | {"rules": {"handicap": 16}}
    summary = run_study(tmp_path, study)
    assert summary["advice"] == "change" and summary["best_rules"]["handicap"] < 6
    assert summary["challenge"]["challengers"][-1]["verdict"] == "holds"
