"""An engine that plays in steps: our bots, copies, secrets, replays and play."""

from functools import partial

import numpy as np
import pytest

from engines import edit, starter, write_engine
from evenhand import InputError, load_game
from helpers import play, run_study
from serving import Server

# Each seat has a card from 0 to 9, and may swap it once for a fresh one. The higher card wins.
SWAP = """
import copy, json, random, sys
games = {}

def take(step):
    do, dice, game = step["do"], random.Random(step.get("seed")), games.get(step.get("game"))
    if do == "setup":
        return {}
    if do == "look":
        seen = [c if step["seat"] in (None, s) else None for s, c in enumerate(game["cards"])]
        return {"view": {"cards": seen, "turn": game["turn"]}}
    if do == "copy":
        game = games[step["game"]] = copy.deepcopy(games[step["of"]])
    elif do == "start":
        game = games[step["game"]] = {"cards": [dice.randrange(10) for _ in "ab"], "turn": 0}
    elif do == "redeal":
        game["cards"][1 - step["seat"]] = REDEALT
    else:
        if step["move"] == "swap":
            game["cards"][game["turn"]] = dice.randrange(10)
        game["turn"] += 1
    if game["turn"] == 2:
        return {"seat": None, "scores": game["cards"]}
    return {"seat": game["turn"], "moves": ["keep", "swap"]}

for line in sys.stdin:
    print(json.dumps({"steps": [*map(take, json.loads(line)["steps"])]}), flush=True)
"""
ALL = ["steps", "copies", "views", "redeals"]


def swap(folder, offers=ALL, redealt="dice.randrange(10)"):
    return write_engine(folder, SWAP.replace("REDEALT", redealt), offers=offers)


def test_a_search_plays_well_without_seeing_the_hidden_card_and_needs_no_copies(tmp_path):
    path = swap(tmp_path)
    match = partial(play, games=300, rotate=False)
    with_copies = match(load_game(str(path)), "mcts:playouts=30", "random")
    without = edit(path, offers=["steps", "views", "redeals"])
    assert np.array_equal(with_copies.scores, match(without, "mcts:playouts=30", "random").scores)
    assert with_copies.points[:, 0].mean() > 0.55  # at best it is 0.625


def test_a_search_is_refused_where_it_would_see_secrets(tmp_path):
    game = load_game(str(swap(tmp_path, ["steps", "copies", "views"])))
    with pytest.raises(InputError, match="add `redeals` to `offers`"):
        play(game, "mcts", games=1)


@pytest.mark.parametrize(
    ("redealt", "code"), [("dice.randrange(10)", 0), ('game["cards"][1 - step["seat"]]', 1)]
)
def test_verify_tells_a_redeal_that_keeps_the_secret_card(tmp_path, cli, redealt, code):
    assert cli("verify", swap(tmp_path, redealt=redealt), "--games", 10)[0] == code


@pytest.mark.parametrize("max_actions", [10_000, 20])
def test_waves_play_the_games_that_are_played_one_by_one(tmp_path, max_actions):
    game = edit(starter(tmp_path), max_actions=max_actions)
    waves = play(game, "random", games=1100, first=7)
    each = play(game, "random", games=1100, first=7, watched=True)
    for figure in ("scores", "points", "actions", "metrics"):
        assert np.array_equal(getattr(waves, figure), getattr(each, figure))
    assert (waves.actions == 20).mean() > 0.3 or max_actions > 20


def test_a_playtest_has_replays_and_a_learner_beats_random_play(tmp_path):
    swap(tmp_path)
    study = {"kind": "playtest", "game": "game.yaml", "games": 200, "ladder": False}
    run_study(tmp_path, study | {"bots": ["random"], "skills": ["random"], "bans": False})
    assert list(tmp_path.glob("results/study/replays/*.html"))
    game = load_game(str(tmp_path / "game.yaml"))
    learned = play(game, "learned:training=0.03", "random", games=600, rotate=False)
    assert learned.points[:, 0].mean() > 0.55


def test_a_client_is_shown_only_its_own_card(tmp_path):
    swap(tmp_path)
    with Server(tmp_path, "game.yaml") as server:
        first, second = server.table(load_game(str(tmp_path / "game.yaml")).name)
        views = [client.last["view"]["observation"]["cards"] for client in (first, second)]
    assert views[0][1] is None and views[1][0] is None and None not in (views[0][0], views[1][1])
