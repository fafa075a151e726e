import json
import subprocess
import sys
import tracemalloc

import pytest

from helpers import COIN_GAME, write_deck

ESTIMATE = {"mean", "low", "high"}


def test_list(cli):
    listing = json.loads(cli("list", "--json")[1])
    assert {"top_trumps", "tic_tac_toe", "pig", "kuhn_poker"} <= {
        g["name"] for g in listing["games"]
    }
    assert {"random", "mcts", "rank"} <= {bot["name"] for bot in listing["bots"]}
    assert [(o["name"], o["package"]) for o in listing["optimizers"]] == [
        ("nsga2", "evenhand"),
        ("stepwise", "evenhand"),
    ]
    assert "seat_balance" in cli("list")[1]


@pytest.mark.parametrize("argument", ["--help", "list"])
def test_help_and_list_load_neither_numba_nor_polars(argument):
    command = [sys.executable, "-X", "importtime", "-m", "evenhand", argument]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "typer" in imported and not {"numba", "polars", "platypus"} & set(imported)


def test_show(cli, here):
    write_deck(here / "deck.csv", [[1, 2.5], [3, 4]], ["[bold]Ant", "Bee"])
    arguments = ["show", "top_trumps", "--design", "deck.csv", "--set", "lower_wins=c1,c0"]
    assert json.loads(cli(*arguments, "--json")[1]) == {
        "cards": ["[bold]Ant", "Bee"],
        "categories": ["c0", "c1"],
        "lower_wins": ["c0", "c1"],
        "values": [[1, 2.5], [3, 4]],
    }
    text = cli(*arguments)[1]
    assert "[bold]Ant" in text and "c1: 2.5 to 4, lower wins" in text


def test_simulate(cli):
    arguments = ["simulate", "top_trumps", "--bot", "random", "--bot", "rank", "--games", 500]
    result = json.loads(cli(*arguments, "--json")[1])
    assert (result["games"], result["actions"], result["unfinished"]) == (500, 15_000, 0)
    assert [bot["name"] for bot in result["bots"]] == ["random", "rank"]
    assert result["bots"][1]["win_rate"]["low"] > 0.9 > result["seats"][1]["win_rate"]["high"]
    wins = sum(seat["win_rate"]["mean"] for seat in result["seats"])
    assert wins + result["draws"] / 500 == pytest.approx(1)
    assert set(result["metrics"]["rounds"]) == set(result["seats"][0]["score"]) == ESTIMATE
    assert 0 < result["seconds"] < 1
    fixed = json.loads(cli(*arguments, "--fixed-seats", "--json")[1])
    assert fixed["seats"][1]["score"] == fixed["bots"][1]["score"]
    text = cli(*arguments)[1]
    assert "95% intervals" in text and "Player 2" in text


def test_evaluate_tells_two_uses_of_an_objective_apart(cli):
    specs = ["dominated_pairs", "closeness:bot=rank", "closeness:bot=(random:deviation=0.5)"]
    arguments = [part for spec in specs for part in ("--objective", spec)]
    found = json.loads(cli("evaluate", "top_trumps", *arguments, "--json")[1])["objectives"]
    assert list(found) == specs
    assert found["dominated_pairs"] == dict.fromkeys(ESTIMATE, 112)
    text = cli("evaluate", "top_trumps", "--games", 100)[1]
    assert "112" in text and "dominated_pairs" not in text


def test_unfinished_games_and_ignored_options_are_pointed_out(cli, here):
    (here / "coin.py").write_text(COIN_GAME + "    max_actions = 3\n")
    for command in ("evaluate coin.py", "tournament coin.py --bot random --bot lookahead"):
        assert "100.00% of games hit the turn cap" in cli(*command.split(), "--games", 5)[2]
    write_deck(here / "deck.csv", [[1], [2]])
    code, _, error = cli("show", "top_trumps", "--design", "deck.csv", "--set", "cards=30")
    assert code == 0 and "cards is ignored" in error


def test_tournament(cli):
    out = cli("tournament", "pig", "--bot", "random", "--bot", "hold")[1]
    assert out.index("hold") < out.index("random") and "Rating" in out
    assert out.startswith("hold is the strongest of 2 bots. It takes ")


def test_memory_does_not_grow_with_the_number_of_games(cli):
    def peak(games):
        tracemalloc.start()
        cli("simulate", "tic_tac_toe", "--games", games)
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    cli("simulate", "tic_tac_toe", "--games", 2)
    assert peak(2_000_000) < 1.1 * peak(200_000)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("show top_trumps --design none.csv", "none.csv: the file does not exist"),
        ("show top_trumps --design .", "is a folder"),
        (
            "simulate top_trumps --design bad.csv",
            "bad.csv, row 3, column 'c1': 'x' is not a number",
        ),
        ("simulate top_trumps --design two.csv --set players=3", "two.csv: 3 players need 3 cards"),
        ("simulate top_trumps --set cards=4 --set players=5", "5 players need 5 cards"),
        ("simulate top_trumps --bot gredy", "--bot: unknown bot 'gredy'. Did you mean 'greedy'?"),
        ("simulate top_trumps --bot hold", "is for pig, not for top_trumps"),
        ("simulate top_trump", "Did you mean 'top_trumps'?"),
        ("simulate top_trumps --set windw=2", "--set: unknown top_trumps rules option 'windw'"),
        ("simulate top_trumps --set window", "Write KEY=VALUE"),
        ("simulate top_trumps --set players=7", "from 2 to 6"),
        ("simulate top_trumps --set window=1.5", "whole number from 1 to 32"),
        ("simulate top_trumps --set unplayed=side", "'under' or 'top'"),
        ("simulate top_trumps --set lower_wins=Dangr", "Did you mean 'Danger'?"),
        ("simulate pig --bot hold:att=3", "Did you mean 'at'?"),
        ("simulate pig --bot hold:deviation=nan", "deviation cannot be nan"),
        ("simulate pig --bot hold --bot hold --bot hold", "3 bots were named for 2 seats"),
        ("simulate pig --games 0", "--games: cannot be 0"),
        ("simulate pig --games 200000 --traces out", "over the limit"),
        ("simulate pig --bot two.csv.json", "does not exist"),
        ("simulate broken.py", "broken.py, line 2: fails to load: NameError"),
        ("evaluate top_trumps --objective fairness:smart=(nobody)", "unknown bot 'nobody'"),
        ("tournament pig --bot hold --bot hold", "entered twice"),
        ("run none.yaml", "none.yaml: the file does not exist"),
        ("new-plugin .", "not empty"),
        ("new-plugin pig", "already installed"),
        ("prune two.csv", "holds no study's results"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(cli, here, arguments, message):
    write_deck(here / "two.csv", [[1], [2]])
    write_deck(here / "bad.csv", [[1, 2], [3, "x"], [5, 6]])
    (here / "broken.py").write_text("\nnonsense\n")
    before = set(here.rglob("*"))
    code, out, error = cli(*arguments.split())
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert message in error
    assert set(here.rglob("*")) == before
