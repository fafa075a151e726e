"""Every study, at an engine that plays only whole games. Its odds are known exactly."""

import json

import numpy as np
import pytest

from engines import dice, edit, study
from evenhand import InputError, load_game
from evenhand.engine.runner import seconds_per_game
from evenhand.loading.plugins import load_bot
from evenhand.protocol.match import Match
from evenhand.protocol.rows import Rows
from helpers import bears_out, evenhand, play, report_on, rules_run, run_study, tables

GAME = {"game": "game.yaml"}
EVEN = {"kind": "balance", **GAME, "design": "sheet.csv", "budget": 40_000}
EVEN["objectives"] = {"seat_balance": {"at_most": 0.05}, "edits": {"at_most": 2}}


def wins(lead):
    """The share of games in which a roll of 0 to 99, and a lead, beats another."""
    rolls = np.arange(100)
    return (rolls[:, None] + lead > rolls).mean()


def test_a_playtest_finds_the_true_odds_and_the_stronger_bot(tmp_path):
    dice(tmp_path)
    summary = run_study(tmp_path, {"kind": "playtest", **GAME, "games": 4000})
    assert bears_out(summary["seats"][0]["win_rate"], wins(15))
    found = run_study(tmp_path, {"kind": "tournament", **GAME, "games": 200}, "rated")
    assert [each["name"] for each in found["bots"]] == ["strong", "plain"]


@pytest.mark.parametrize("keys", [{}, {"arguments": ["{request}", "{results}"]}])
def test_a_balance_study_keeps_to_its_budget_and_edits_one_cell(tmp_path, keys):
    dice(tmp_path, **keys)
    summary = run_study(tmp_path, EVEN)
    head, red, blue = (tmp_path / "results/study/best.csv").read_text().splitlines()
    bonuses = [int(row.split(",")[1]) for row in (red, blue)]
    assert abs(bonuses[0] - bonuses[1]) <= 2 and len({20, 5} & {*bonuses}) == 1
    assert (head, red[-5:]) == ("Name,Bonus,Note", "first")
    assert "of its budget of 40,000" in report_on(tmp_path)
    # Its interval may straddle the target, so the fix is also held to the exact odds.
    assert not summary["objectives"]["seat_balance"]["missed"]
    assert abs(wins(bonuses[0] - bonuses[1]) - wins(bonuses[1] - bonuses[0])) <= 0.05


def test_check_diff_and_a_sweep(here, cli):
    dice(here, objectives={"seat_balance": {"at_most": 0.05}})
    (here / "new.csv").write_text("Name,Bonus\nRed,5\nBlue,5\n")
    assert [cli("check", name, "--game", "game.yaml")[0] for name in ("sheet.csv", "new.csv")] == [
        1,
        0,
    ]
    found = json.loads(cli("diff", "sheet.csv", "new.csv", "--game", "game.yaml", "--json")[1])
    assert found["objectives"]["seat_balance"]["verdict"] == "better"
    sweep = {"kind": "playtest", **GAME, "games": 500, "sweep": {"rules.lead": [-15, 15]}}
    run_study(here, sweep)
    assert "Changing “lead”" in report_on(here)


def test_gifts_give_prices(tmp_path):
    rows = [f"Card {n},{4 * (1 + n % 6)},{1 + n % 6}" for n in range(12)]
    sheet = "\n".join(["Name,Bonus,Cost", "Red,0,0", "Blue,0,0", *rows, "Bargain,24,1"])
    dice(tmp_path, sheet=sheet, offers=["games", "gifts"], change={"Cost": {"low": 0, "high": 9}})
    summary = run_study(tmp_path, {"kind": "playtest", **GAME, "games": 500})
    verdicts = {name: card["verdict"] for name, card in summary["prices"].items()}
    assert [name for name, verdict in verdicts.items() if "too" in verdict] == ["Bargain"]
    assert bears_out(summary["prices"]["Bargain"]["fair"], 6)


def test_a_pool_gives_a_metagame(tmp_path):
    brought = 'scores[:] = [dice.randrange(100) + worth[d[0]] for d in request["decks"]]'
    dice(tmp_path, brought, sheet="Name,Bonus\nRed,20\nBlue,5\nGreen,0\n", pool={"size": 1})
    run_study(tmp_path, {"kind": "metagame", **GAME, "games": 600})
    assert "Red crowds out every other" in report_on(tmp_path)
    [warning] = run_study(tmp_path, {"kind": "playtest", **GAME, "games": 50})["warnings"]
    assert warning.startswith("Every seat brought Green.")


def test_what_needs_steps_says_what_to_add(here, cli):
    dice(here)
    for command in (
        ["simulate", "--bot", "mcts"],
        ["simulate", "--traces", "t"],
        ["learn"],
        ["serve"],
    ):
        code, _, errors = cli(command[0], "game.yaml", *command[1:])
        assert code == 2 and "add `steps` to `offers`" in errors, command


def test_the_cache_is_keyed_by_the_engines_files_and_cores_change_nothing(tmp_path):
    dice(tmp_path)
    study(tmp_path, **EVEN | {"compare_bots": []})
    out = tmp_path / "results/study"
    evenhand("run", "study.yaml", "-j", 2, cwd=tmp_path)
    run_study(tmp_path, EVEN | {"compare_bots": []}, "alone")
    assert tables(out)[0] == tables(out.with_name("alone"))[0]
    (tmp_path / "played.log").unlink()
    evenhand("run", "study.yaml", cwd=tmp_path)
    assert not (tmp_path / "played.log").exists() and not rules_run(out)
    dice(tmp_path, "scores[1] += 15")
    assert "Change nothing" in evenhand("run", "study.yaml", cwd=tmp_path).stdout


def test_jobs_are_sized_by_the_engines_speed(tmp_path):
    game = load_game(str(dice(tmp_path, "time.sleep(0.01)")))
    assert seconds_per_game(game, Match([load_bot("plain", game)])) >= 0.01


@pytest.mark.parametrize(
    "shape",
    [
        {"players": 1},
        {"players": 1, "scoring": [0, 2]},
        {"players": 3},
        {"players": 3, "scoring": [2, 0]},
        {"players": 4, "teams": [[0, 2], [1, 3]]},
        {"players": 3, "teams": [[1, 2], [0]]},
        {"players": 2, "teams": [[0, 1]]},
    ],
)
def test_endings_are_those_of_any_other_game(tmp_path, shape):
    scores = 'scores[:] = [dice.randrange(3) for _ in request["bots"]]'
    path = dice(tmp_path, scores)
    (tmp_path / "engine.py").write_text(
        (tmp_path / "engine.py").read_text().replace('["bots"][1]', '["bots"][-1]')
    )
    played = play(game := edit(path, **shape), "plain", games=200)
    own = Rows(np.zeros_like(played.rows), [game])
    for index in range(200):
        own.put(index, played.scores[index], metrics=played.metrics[index])
    assert np.array_equal(own.array, played.rows)


def test_an_unknown_bot_lists_the_engines_own(tmp_path):
    with pytest.raises(InputError, match="strong"):
        load_bot("stronk", load_game(str(dice(tmp_path))))
