import json

import pytest

from evenhand.protocol.estimates import Estimate
from evenhand.web.people import _gap
from helpers import COIN_GAME
from serving import Server, play_on

BOT = """
from evenhand import Bot

class Best(Bot):
    def choose(self, game, state, moves):
        return 1
"""


def test_people_are_compared_with_bots_in_their_seats(cli, here):
    (here / "coin.py").write_text(
        COIN_GAME.replace("action + chance.dice.below(6)", "action") + BOT
    )
    with Server(here, "coin.py", "--seed", 1) as server:
        person, wins = server.client("Ada", "person"), 0
        for _ in range(30):
            person.send("join", game="coin", bot="random")
            while (message := person.until("view", "over"))["type"] == "view":
                if message["moves"]:
                    person.send("act", step=message["step"], action=1)
            wins += message["winner"] == person.last["seated"]["seat"]
        play_on(server.table("coin", ("person", "person")))
        play_on(server.table("coin", ("person", "bot")))
    command = ["compare", "coin.py", "--bot", "random", "--bot", "best", "--games", 4000]
    result = json.loads(cli(*command, "--json")[1])
    mixed, among = sorted(result["tables"], key=lambda table: table["seats"])
    assert mixed["people"]["games"] == 30 and mixed["people"]["win_rate"]["mean"] == wins / 30
    assert mixed["people"]["score"]["mean"] == 2 and among["people"]["games"] == 1
    # Against two coin flips, two more win 5 times in 16, and two sure points 3 times in 4.
    assert [bot["win_rate"]["mean"] for bot in mixed["bots"]] == pytest.approx(
        [5 / 16, 3 / 4], abs=0.025
    )
    assert among["people"]["score"]["low"] is None  # one game gives no interval
    assert "remote bots" in result["warnings"][0]
    said = cli(*command)[1]
    assert "People win more often than random." in said
    gap = mixed["bots"][1]["people_ahead_by"]  # they play alike, but luck may part 30 games
    assert ("often than best" in said) == (not gap["low"] <= 0 <= gap["high"])
    board = json.loads(cli("leaderboard", "--json")[1])["games"]["coin"]
    assert (board[0]["name"], board[0]["wins"]) == ("Ada", wins) and "Ada" in cli("leaderboard")[1]
    (here / "new.py").write_text(COIN_GAME.replace("+= action + chance.dice.below(6)", "+= 5"))
    code, _, error = cli("compare", "new.py")
    assert code == 2 and "other rules" in error
    assert cli("compare", "--data", "nowhere")[0] == cli("leaderboard", "--data", "nowhere")[0] == 2


def test_the_gap_between_two_rates_is_newcombes():
    gap = _gap(Estimate.share(56, 70), Estimate.share(48, 80))  # his paper's first example, 1998
    assert (gap.low, gap.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)
