"""The server as clients meet it, over real sockets."""

import http.client
import json
import re
import sqlite3
import subprocess
import sys

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from evenhand import Play, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.observing import observation
from evenhand.engine.secrecy import redealt
from evenhand.engine.traces import replay
from evenhand.protocol.rules import hides
from helpers import COIN_GAME, ROOT, SMALL_BALANCE, run_study
from serving import GAMES, Server, play_on

MALFORMED = [
    "", "{", "null", "[]", '"act"', "{}", '{"type": "shout"}', '{"type": []}', b"\x00\x01",
    '{"type": "act"}', '{"type": "act", "step": 0, "action": 1.5}',
    '{"type": "act", "step": 0, "action": true}', '{"type": "act", "step": "0", "action": 1}',
    '{"type": "act", "step": 0, "action": "1; drop"}', '{"type": "act", "step": 0, "action": NaN}',
    '{"type": "act", "step": 0, "action": 1, "seat": 1}', "[" * 2000,
    '{"type": "pick", "step": 0, "pick": ["a"]}', '{"type": "hello", "name": "\\ud800"}',
    '{"type": "hello", "name": " "}', '{"type": "hello", "name": "a\\u001b[2J"}',
]  # fmt: skip
PUBLIC = {"type", "step", "turn", "when", "scores", "heard", "moves", "picked", "orders"}


def get(server, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    answer = connection.getresponse()
    return answer.status, answer.read().decode()


def test_two_clients_are_matched_and_rated(server):
    clients = server.table("tic_tac_toe")
    for step, cell in enumerate([0, 3, 1, 4, 2]):
        clients[step % 2].send("act", step=step, action=cell)
        for client in clients:
            client.until("view")
    won, lost = (client.until("over") for client in clients)
    assert (won["winner"], won["scores"]) == (0, [1, -1])
    assert (won["rating"]["after"], lost["rating"]["after"]) == (1527.5, 1472.5)  # K is 55
    trace = server.trace(won["id"])
    assert trace["bots"] == [client.welcome["name"] for client in clients]
    assert replay(table_for(load_game("tic_tac_toe"), False), trace).actions == [0, 3, 1, 4, 2]
    clients[0].send("leaderboard")
    board = clients[0].until("leaderboard")["games"]["tic_tac_toe"]
    row = next(row for row in board if row["name"] == trace["bots"][0])
    assert (row["rating"], row["games"], row["wins"]) == (1527.5, 1, 1)
    assert get(server, "/" + won["replay"])[0] == 200


def test_a_free_seat_is_taken_before_a_new_game_is_opened(server):
    first, second, other, third = (server.client() for _ in range(4))
    three = {"game": "top_trumps", "options": {"players": 3}}
    for client, join, free in (
        (first, three, 2),
        (other, {"game": "top_trumps"}, 1),
        (second, three, 1),
    ):
        client.send("join", **join)
        assert client.until("waiting")["free"] == free
    third.send("join", **three)
    assert len({client.until("seated")["id"] for client in (first, second, third)}) == 1
    other.send("start")
    assert sorted(p["kind"] for p in other.until("seated")["players"]) == ["bot", "house"]


def test_bad_messages_are_refused_and_harm_no_game(server):
    mover, other = clients = server.table("top_trumps", ("person", "person"))
    legal = mover.last["view"]["moves"][0]["action"]
    for text in MALFORMED:
        mover.socket.send(text)
        assert mover.until("error")["code"] == "malformed", text
    for action in (-1, 31, 2**63, -(2**70), "9" * 19):
        assert mover.refused("act", step=0, action=action) == "illegal"
    assert mover.refused("act", step=1, action=legal) == "stale"
    assert mover.refused("pick", step=0, pick=[7]) == "illegal"
    assert mover.refused("join", game="pig") == "busy"
    assert other.refused("act", step=0, action=legal) == "turn"
    assert server.client().refused("act", step=0, action=legal) == "unseated"
    mover.send("act", step=0, action=legal, padding="x" * 100_000)
    with pytest.raises(ConnectionClosed, match="1009"):
        mover.until("view")
    clients[0] = server.client(mover.welcome["name"], "person", mover.welcome["token"])
    assert clients[0].until("view") == mover.last["view"]
    assert len(server.trace(play_on(clients)[0]["id"])["steps"]) == other.last["view"]["step"]


def test_a_move_sent_twice_is_made_once(server):
    mover, _ = server.table("pig")  # a seat may move many times in a row
    mover.move()
    mover.move()
    assert mover.until("error")["code"] in ("turn", "stale")
    mover.send("resume")
    mover.until("seated")
    assert mover.until("view")["step"] == 1


def test_a_seat_needs_its_token(server):
    mover, other = server.table("kuhn_poker")
    name, stranger = mover.welcome["name"], server.stranger()
    assert stranger.refused("act", step=0, action=0) == "token"
    for token in (None, "x" * 32, other.welcome["token"]):
        assert stranger.refused("hello", name=name.upper(), token=token) == "token"
    assert mover.welcome["token"] not in "".join(other.texts)
    again = server.client(name, token=mover.welcome["token"])
    assert mover.until("error")["code"] == "replaced"
    assert again.until("view") == mover.last["view"]
    assert mover.welcome["token"].encode() not in b"".join(
        p.read_bytes() for p in server.data.glob("ratings*")
    )


def test_foreign_origins_and_names_are_refused(server):
    for origin in (
        "http://other.example",
        "null",
        "http://127.0.0.1:1",
        f"{server.url[:-1]}.example",
    ):
        with (
            pytest.raises(InvalidStatus, match="403"),
            connect(server.ws, origin=origin, proxy=None),
        ):
            pass
    with connect(server.ws, origin=server.url[:-1], proxy=None):
        pass
    assert get(server, "/", Host=f"other.example:{server.port}")[0] == 403
    assert get(server, "/", Host=f"localhost:{server.port}")[0] == 200
    assert get(server, "/replay/..%2Fratings.sqlite")[0] == get(server, "/replay/0")[0] == 404


def test_a_client_cannot_name_a_file_or_a_parameter(server):
    folder, client = server.data.parent, server.client()
    (folder / "trap.py").write_text("open('sprung', 'w')")
    for join in (
        {"game": "trap.py"},
        {"game": "pig", "bot": "trap.py"},
        {"game": "pig", "bot": "mcts:playouts=65536"},
        {"game": "top_trumps", "design": "trap.py"},
        {"game": "top_trumps", "options": {"rounds": 100_000}},
        {"game": "top_trumps", "options": {"players": 99}},
        {"game": "top_trumps", "clients": 3},
    ):
        assert client.refused("join", **join) == "unknown"
    assert not (folder / "sprung").exists()
    assert str(folder) not in "".join(client.texts)


@pytest.mark.parametrize("name", GAMES)
def test_all_that_a_seat_is_sent_would_be_the_same_after_a_redeal(server, name):
    table = table_for(load_game(name), compiled=False)
    clients = server.table(name, [("person", "bot")[n % 2] for n in range(table.players)])
    if not play_on(clients, 80):
        for client in clients:
            client.send("leave")
    trace = server.trace(clients[0].last["seated"]["id"])
    assert str(trace["seed"]) not in "".join(text for c in clients for text in c.texts)
    views = [[m for m in map(json.loads, c.texts) if m["type"] == "view"] for c in clients]
    play = Play(table, trace["seed"])
    for step, sent in enumerate(zip(*views, strict=True)):
        if play.over:
            break
        action = trace["steps"][step]["action"]
        for seat, view in enumerate(sent):
            other = redealt(table, play.state, seat, step)
            assert view.keys() - PUBLIC <= {"picture", "buttons", "text", "observation"}
            assert bool(view["moves"]) == (seat == play.seat)
            assert (view["scores"] is None) == hides(table)
            if "picture" in view:
                assert view["picture"] == table.draw(other, seat).svg()
            if "observation" in view:
                assert view["observation"] == observation(table, other, seat)
            if seat != play.seat and step + 1 < len(views[seat]):
                (heard,) = views[seat][step + 1]["heard"]
                assert heard["said"] == table.announce(play.state, action, seat)
        play.apply(action)


def test_no_message_names_a_card_before_its_seat_has_seen_it(server):
    clients = server.table("top_trumps", ("person", "bot"))
    trace = server.trace(play_on(clients)[0]["id"])
    table, names = table_for(load_game("top_trumps"), False), trace["design"]["cards"]
    for seat, client in enumerate(clients):
        play, seen = Play(table, trace["seed"]), set()
        for text in client.texts[1:]:
            while len(play.actions) < json.loads(text).get("step", 0):
                action = trace["steps"][len(play.actions)]["action"]
                play.apply(action)
                seen.add(names[action // 32])
            pile = play.state.piles[seat]
            seen |= {names[pile.card(depth)] for depth in range(table.seen_in(pile))}
            words = re.sub("</text><text[^>]*>", " ", text)  # a name may be on two lines
            assert {name for name in names if re.search(rf"\b{name}\b", words)} <= seen
    person, _ = sorted(
        server.table("kuhn_poker", ("person", "bot")), key=lambda c: "text" not in c.last["view"]
    )
    assert len(re.findall("jack|queen|king", person.last["view"]["text"])) == 1


def test_the_example_bot_plays_and_rejoins(server):
    command = [sys.executable, "-m", "evenhand.web.example_bot", server.ws, "kuhn_poker"]
    done = subprocess.run(
        [*command, "--against", "random", "--games", "3"], capture_output=True, text=True
    )
    assert len(re.findall(r"wins; rating \d+", done.stdout)) == 3, done.stderr


@pytest.fixture
def coin(tmp_path):
    (tmp_path / "coin.py").write_text(COIN_GAME)
    return tmp_path


def test_a_bot_takes_over_from_one_who_left_and_that_is_a_loss(coin):
    with Server(coin, "coin.py", "--set", "bonus=1000", "--grace", 0.1) as server:
        stays, goes = server.table("coin")
        goes.socket.close()
        over = stays.finish()
        assert stays.last["players"]["players"][1]["stand_in"] == "random"
        assert over["winner"] == 1 and over["rating"]["after"] > 1500
        assert [seat["stand_in_moves"] for seat in server.trace(over["id"])["seats"]] == [0, 2]
        assert get(server, "/" + over["replay"])[0] == 200


def test_one_who_ran_out_of_time_can_take_the_seat_back(coin):
    with Server(coin, "coin.py", "--turn-limit", 3) as server:
        slow, other = server.table("coin")
        assert slow.until("view")["step"] == other.until("view")["step"] == 1
        assert slow.refused("act", step=1, action=0) == "away"
        slow.send("resume")
        assert len(slow.until("view")["heard"]) == 1
        trace = server.trace(play_on([slow, other])[0]["id"])
        assert [seat["stand_in_moves"] for seat in trace["seats"]] == [1, 0]


BOTS = """
import os, time
from pathlib import Path
from evenhand import Bot, param

class Odd(Bot):
    does: str = param("counts")

    def start(self, game, state):
        self.heard = self.asked = 0

    def hear(self, game, state, seat, action):
        self.heard += 1

    def choose(self, game, state, moves):
        print("thinking")
        self.asked += 1
        assert (self.heard, self.asked) == (state.moves, state.moves // 2 + 1)
        if self.does == "searches":
            Path("searching").touch()
            while not Path("enough").exists():
                time.sleep(0.01)
        if self.does == "dies":
            os._exit(1)
        return 1 / 0 if self.does == "raises" else 99 if self.does == "cheats" else 1
"""


SEARCHER = "odd.py:does=searches,time_limit=0"


def against(server, bot):
    (client,) = server.table("coin", ["bot"], bot=bot)
    return client


def test_a_slow_search_stalls_no_other_game_and_bots_keep_their_memory(coin):
    (coin / "odd.py").write_text(BOTS)
    with Server(coin, "coin.py", "--bot", "odd.py", "--bot", SEARCHER) as server:
        begun = against(server, "odd.py")  # its bot has moved, in the worker that is then taken
        while not (begun.last["view"]["step"] and begun.last["view"]["moves"]):
            if begun.last["view"]["moves"]:
                begun.move()
            begun.until("view")
        slow = against(server, SEARCHER)
        if slow.last["view"]["moves"]:
            slow.move()
            slow.until("view")
        while not (coin / "searching").exists():
            assert play_on(server.table("coin"))
        assert begun.finish()["rating"] and against(server, "odd.py").finish()["rating"]
        assert not list(server.data.glob(f"traces/*{slow.last['seated']['id']}*"))
        (coin / "enough").touch()
        assert slow.finish()["rating"]


def test_a_bot_that_fails_costs_only_its_games_rating(coin):
    (coin / "odd.py").write_text(BOTS)
    specs = [f"odd.py:does={does}" for does in ("raises", "cheats", "dies")] + [SEARCHER]
    options = [word for spec in specs for word in ("--bot", spec)]
    with Server(coin, "coin.py", *options, "--bot-limit", 6, "--workers", 1) as server:
        for spec in specs:
            client = against(server, spec)
            over = client.finish()
            assert over["finished"] and over["rating"] is None
            assert "not rated" in client.last["notice"]["message"]


def test_rules_that_fail_end_only_their_own_game(tmp_path):
    broken = COIN_GAME.replace("state.moves += 1", "state.moves += 1 // (1 - action)")
    (tmp_path / "coin.py").write_text(broken)
    with Server(tmp_path, "coin.py") as server:
        (one, _), others = server.table("coin"), server.table("coin")
        one.send("act", step=0, action=1)
        assert "rules failed" in one.until("over")["result"]
        others[0].send("act", step=0, action=0)
        assert others[1].until("view")["step"] == 1
        assert "ZeroDivisionError" in server.errors.read_text()


def test_a_studys_best_design_is_on_offer(tmp_path):
    summary = run_study(tmp_path, SMALL_BALANCE | {"rules": {"window": 2}, "replays": True}, "deck")
    with Server(tmp_path, "top_trumps") as server:
        clients = server.table("top_trumps", design="Best of deck")
        trace = server.trace(play_on(clients)[0]["id"])
    best = load_game("top_trumps", tmp_path / "results/deck" / summary["best_file"])
    shown = json.loads((tmp_path / "results/deck" / summary["replays"][0]["trace"]).read_text())
    assert (
        trace["design"] == shown["design"] == best.design.describe()
        and trace["rules"]["window"] == 2
    )


def test_serve_refuses_bad_input(server, cli, here):
    (here / "junk").mkdir()
    (here / "junk/ratings.sqlite").write_text("my notes, which are no database")
    (here / "newer").mkdir()
    sqlite3.connect(here / "newer/ratings.sqlite").executescript(
        "CREATE TABLE t (x); PRAGMA user_version = 2"
    )
    for arguments, words in (
        (["--port", server.port], "cannot listen"),
        (["--data", server.data], "another server"),
        (["--data", "junk"], "cannot be opened"),
        (["--data", "newer"], "format version 2"),
        (["--bot", "hol"], "Did you mean 'hold'"),
        (["--study", "junk"], "no finished balance study"),
        (["--origin", "studio"], "not an origin"),
    ):
        code, _, error = cli("serve", "pig", "--port", 0, *arguments)
        assert code == 2 and words in error
    assert (here / "junk/ratings.sqlite").read_text().startswith("my notes")
    assert not (here / "evenhand-play").exists()


def test_partners_win_and_are_rated_together(tmp_path):
    with Server(tmp_path, ROOT / "examples/little_whist.py") as server:
        endings = play_on(server.table("little_whist", ["bot"] * 4))
    winners = endings[0]["winners"]
    assert winners in ([0, 2], [1, 3]) and endings[0]["result"].endswith(" win")
    for seat, ending in enumerate(endings):
        won = seat in winners
        assert (ending["points"][seat], ending["rating"]["after"]) == (
            won,
            1527.5 if won else 1472.5,
        )


def test_a_team_with_no_rival_is_rated_against_the_design(tmp_path):
    with Server(tmp_path, ROOT / "examples/flood.py") as server:
        clients = server.table("flood")
        endings = play_on(clients)
        clients[0].send("leaderboard")
        board = clients[0].until("leaderboard")["games"]["flood"]
    won = endings[0]["result"] == "Won"
    assert endings[0]["winners"] == ([0, 1] if won else [])
    ratings = {(row["kind"], row["rating"] > 1500, row["wins"]) for row in board}
    assert ratings == {("bot", won, won), ("design", not won, not won)}


def test_no_seat_is_told_a_pick_before_all_have_picked(tmp_path):
    with Server(tmp_path, ROOT / "examples/market_draft.py") as server:
        clients = server.table("market_draft", ["bot"] * 3)
        play_on(clients, 1)
    first, *others = (client.last["view"] for client in clients)
    assert first["heard"][0]["said"].startswith("picks the") and first["observation"]["own_pick"]
    for view in others:
        assert (
            view["heard"] == [{"seat": 0, "said": "moves"}] and not view["observation"]["own_pick"]
        )
