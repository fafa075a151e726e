"""Many clients at once, and a server that is killed among them."""

import asyncio
import json
import random
from collections import Counter
from contextlib import suppress

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from evenhand import load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.traces import replay
from evenhand.web import ledger
from evenhand.web.ledger import Entrant, Ledger, read_leaderboard
from evenhand.web.trace_file import read_trace
from serving import PATIENCE, Server, play_on


async def crowd(server, clients, enough):
    """Bots that play and rejoin until `enough`. Gives the games begun, and each one's results."""
    begun, results, tasks = set(), {f"bot {n}": [] for n in range(clients)}, []
    ended = Counter()

    async def bot(name):
        rng = random.Random(name)
        async with connect(server.ws, proxy=None) as socket:

            async def send(type, **fields):
                await socket.send(json.dumps({"type": type, **fields}))

            await send("hello", name=name, token=name.replace(" ", "-") * 4)
            async for text in socket:
                message = json.loads(text)
                assert message["type"] != "error", message
                if message["type"] == "seated":
                    begun.add(message["id"])
                elif message["type"] == "view" and message["moves"]:
                    await send(
                        "act", step=message["step"], action=rng.choice(message["moves"])["action"]
                    )
                elif message["type"] == "over":
                    results[name].append(message)
                    ended[message["id"]] += 1
                if message["type"] in ("welcome", "over") and not enough(begun, ended):
                    await send("join", game="tic_tac_toe")
                elif message["type"] == "over":
                    return
                elif message["type"] == "waiting" and enough(begun, ended):
                    await send("cancel")

    tasks = [asyncio.create_task(bot(name)) for name in results]
    async with asyncio.timeout(PATIENCE):
        while not all(task.done() for task in tasks):
            await asyncio.sleep(0.2)
            if enough(begun, ended) and ended.total() == 2 * len(begun):
                break
    for task in tasks:
        task.cancel()
        with suppress(asyncio.CancelledError, ConnectionClosed):
            await task
    return begun, results


def stored(server):
    traces = [read_trace(path) for path in server.data.glob("traces/[!.]*.json")]
    board = read_leaderboard(server.data)["tic_tac_toe"]
    return {trace["id"]: trace for trace in traces}, {row["name"]: row for row in board}


def test_a_hundred_bots_finish_a_thousand_games_and_none_is_lost(tmp_path):
    with Server(tmp_path, "tic_tac_toe") as server:
        begun, results = asyncio.run(crowd(server, 100, lambda begun, ended: len(begun) >= 1000))
    traces, board = stored(server)
    assert len(begun) >= 1000 and traces.keys() == begun
    for name, games in results.items():
        assert (board[name]["games"], board[name]["rating"]) == (
            len(games),
            games[-1]["rating"]["after"],
        )
        assert all(traces[game["id"]]["scores"] == game["scores"] for game in games)
    table = table_for(load_game("tic_tac_toe"), compiled=False)
    assert all(replay(table, trace).over for trace in traces.values())
    assert server.errors.read_text() == ""


def test_every_finished_game_and_rating_survives_kill_9(tmp_path):
    with Server(tmp_path, "tic_tac_toe") as server:

        def kill_in_full_swing(begun, ended):
            if len(ended) >= 150:
                server.process.kill()
            return False

        begun, results = asyncio.run(crowd(server, 20, kill_in_full_swing))
    assert server.process.returncode == -9
    with Server(tmp_path, "tic_tac_toe") as server:
        traces, board = stored(server)
        assert 150 <= len(traces) < len(begun) + 10
        for name, games in results.items():
            assert all(game["id"] in traces for game in games)
            # One more game may have been stored in the moment before its result was sent.
            assert board[name]["games"] == sum(name in trace["bots"] for trace in traces.values())
            if board[name]["games"] == len(games):
                assert board[name]["rating"] == games[-1]["rating"]["after"]
        assert server.stranger().refused("hello", name="bot 0") == "token"
        clients = [server.client(f"bot {n}", token=f"bot-{n}" * 4) for n in range(2)]
        for client in clients:
            client.send("join", game="tic_tac_toe")
        views = {client: client.until("view") for client in clients}
        clients.sort(key=lambda client: not views[client]["moves"])
        for client, over in zip(clients, play_on(clients), strict=True):
            assert over["rating"]["before"] == board[client.welcome["name"]]["rating"]


def test_a_trace_whose_file_could_not_be_written_is_written_at_the_next_start(
    tmp_path, monkeypatch
):
    def full_disk(path, data):
        raise OSError(28, "No space left on device")

    trace = {"id": "1", "game": "pig", "table": "Sample", "ended": "2026-01-02T03:04:05+00:00"}
    book = Ledger(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(ledger, "write_bytes", full_disk)
        ratings = book.save(
            trace, [Entrant("person", "a", 1, True), Entrant("house", "a", 0, False)]
        )
    assert ratings == [(1500, pytest.approx(1527.5)), (1500, pytest.approx(1472.5))]
    book.close()
    assert not list(tmp_path.glob("traces/*"))
    assert json.loads(Ledger(tmp_path).trace_file("1").read_text()) == trace
