import json

import polars as pl
import pytest

from evenhand import InputError, Play, export_decisions, load_game, simulate
from evenhand.engine.traces import replay


def test_traces_hold_the_same_games_as_the_simulation(cli, here):
    arguments = ["top_trumps", "--bot", "rank", "--bot", "random", "--games", 4, "--seed", 9]
    assert cli("simulate", *arguments, "--traces", "out")[0] == 0
    traces = [json.loads(path.read_text()) for path in sorted(here.glob("out/*.json"))]
    games = simulate("top_trumps", ["rank", "random"], games=4, seed=9)
    assert [tuple(t["scores"]) for t in traces] == games.select("score_0", "score_1").rows()
    assert [tuple(t["bots"]) for t in traces] == games.select("bot_0", "bot_1").rows()
    trace = traces[1]
    assert trace["format_version"] == 1
    assert trace["design"]["cards"][0] == "African elephant"
    assert trace["steps"][0]["said"].startswith("leads ")
    assert replay(load_game("top_trumps"), trace).scores == trace["scores"]
    with pytest.raises(InputError):
        replay(load_game("top_trumps", lower_wins="Danger,Weight (kg)", window=1), trace)
    code, _, error = cli("simulate", *arguments, "--traces", "out")
    assert code == 2 and "would be overwritten" in error


def test_stepping_through_a_game_with_scripted_dice():
    play = Play(load_game("pig"), script={"dice": [5, 3, 0]})
    for action in (0, 0, 1, 0):
        play.apply(action)
    assert (play.scores, play.seat, play.moves, play.ask("hold")) == ([10, 0], 0, [0], 0)
    with pytest.raises(InputError, match="not legal"):
        play.apply(1)


def test_exported_decisions_hold_only_what_the_seat_saw(tmp_path):
    path = tmp_path / "decisions.parquet"
    export_decisions("kuhn_poker", path, games=700)
    rows, games = pl.read_parquet(path), simulate("kuhn_poker", games=700)
    assert len(rows) == games["actions"].sum()
    assert rows.filter(step=0)["score"].to_list() == games["score_0"].to_list()
    assert {tuple(json.loads(seen)) for seen in rows["observation"]} == {("card", "bids")}
    assert pl.read_parquet_metadata(path)["format_version"] == "1"
    with pytest.raises(InputError, match="overwritten"):
        export_decisions("kuhn_poker", path)
