"""Games that a restart broke off, and the list of those that ended."""

import json
import sqlite3

import pytest

from evenhand.engine.bridge import table_for
from evenhand.engine.traces import replay
from evenhand.web.trace_file import game_of
from helpers import COIN_GAME
from serving import Server, play_on


def back(server, clients):
    again = [server.client(c.welcome["name"], c.kind, c.welcome["token"]) for c in clients]
    for client in again:
        assert client.welcome["playing"]
        client.until("view")
    return again


def heard_by(client):
    views = [m for m in map(json.loads, client.texts) if m["type"] == "view"]
    return [{k: v for k, v in each.items() if k != "frames"} for m in views for each in m["heard"]]


@pytest.mark.parametrize("game", ["top_trumps", "card_duel"])
def test_both_go_on_from_the_same_position_after_each_kill_9(tmp_path, game):
    clients = []
    for _ in range(3):
        with Server(tmp_path, game) as server:
            old, clients = clients, back(server, clients) or server.table(game, ("person", "bot"))
            for before, after in zip(old, clients, strict=False):
                assert after.last["view"] == before.last["view"] | {"heard": heard_by(before)}
                assert after.last["seated"]["id"] == before.last["seated"]["id"]
            assert not play_on(clients, 7)
            server.process.kill()
    with Server(tmp_path, game) as server:
        clients = back(server, clients)
        over = play_on(clients)[0]
        trace = server.trace(over["id"])
    assert over["rating"] and replay(table_for(game_of(trace), False), trace).over
    assert not list(server.data.glob("playing/*")) and server.errors.read_text() == ""


@pytest.fixture
def broken_off(tmp_path):
    """Two clients of a coin game that was killed after a move each."""
    (tmp_path / "coin.py").write_text(COIN_GAME)
    with Server(tmp_path, "coin.py") as server:
        play_on(clients := server.table("coin"), 2)
        server.process.kill()
    return clients, next(server.data.glob("playing/*"))


def test_a_line_that_was_cut_off_is_dropped(tmp_path, broken_off):
    clients, journal = broken_off
    journal.write_bytes(journal.read_bytes()[:-9])
    for step in (1, 2):
        with Server(tmp_path, "coin.py") as server:
            clients = back(server, clients)
            assert clients[0].last["view"]["step"] == step
            play_on(clients, 1)


def test_under_other_rules_a_game_is_kept_for_later_and_its_player_told(tmp_path, broken_off):
    (first, _), journal = broken_off
    kept = journal.read_bytes()
    (tmp_path / "new").mkdir()
    (tmp_path / "new/coin.py").write_text(COIN_GAME.replace("+= action", "+= 1 + action"))
    for arguments, words in (
        (["pig"], "not on offer"),
        (["coin.py", "--set", "bonus=1"], "not on offer"),
        (["new/coin.py"], "rules have changed"),
    ):
        with Server(tmp_path, *arguments) as server:
            client = server.client(first.welcome["name"], token=first.welcome["token"])
            assert not client.welcome["playing"] and words in client.until("notice")["message"]
    assert journal.read_bytes() == kept


def test_one_who_does_not_come_back_forfeits_to_one_who_does(tmp_path, broken_off):
    with Server(tmp_path, "coin.py", "--grace", 0.2) as server:
        (client,) = back(server, broken_off[0][:1])
        over = client.finish()
    assert (over["forfeits"], over["credited"]) == ([1], [0]) and "forfeited" in over["result"]


def test_a_bot_goes_on_with_its_memory(tmp_path):
    (tmp_path / "coin.py").write_text(COIN_GAME.replace("moves < 4", "moves < 8"))
    (tmp_path / "counter.py").write_text(
        "from evenhand import Bot\n"
        "class Counter(Bot):\n"
        "    asked = 0\n"
        "    def choose(self, game, state, moves):\n"
        "        self.asked += 1\n"
        "        assert self.asked == state.moves // 2 + 1\n"
        "        return 1\n"
    )
    with Server(tmp_path, "coin.py", "--bot", "counter.py") as server:
        (client,) = server.table("coin", ["bot"], bot="counter.py")
        while (view := client.last["view"])["step"] < 4 or not view["moves"]:
            if view["moves"]:
                client.move()
            client.until("view")
        server.process.kill()
    with Server(tmp_path, "coin.py", "--bot", "counter.py") as server:
        assert back(server, [client])[0].finish()["rating"]


def test_a_database_with_no_list_of_past_games_gets_one_from_its_traces(tmp_path):
    def past(client):
        client.send("history")
        return client.until("history")["games"]

    with Server(tmp_path, "tic_tac_toe") as server:
        clients = server.table("tic_tac_toe")
        for step, cell in enumerate([0, 3, 1, 4, 2]):
            clients[step % 2].send("act", step=step, action=cell)
            for client in clients:
                client.until("view")
        listed = [*map(past, clients)]
        assert [[game["verdict"] for game in games] for games in listed] == [["won"], ["lost"]]
        assert past(server.client()) == [] and server.stranger().refused("history") == "token"
    sqlite3.connect(server.data / "ratings.sqlite").executescript("DROP TABLE places")
    for path in server.data.glob("traces/*"):
        new = ("forfeits", "credited", "winners", "points")
        path.write_text(
            json.dumps({k: v for k, v in json.loads(path.read_text()).items() if k not in new})
        )
    with Server(tmp_path, "tic_tac_toe") as server:
        again = [server.client(c.welcome["name"], token=c.welcome["token"]) for c in clients]
        assert [*map(past, again)] == listed
