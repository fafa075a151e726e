"""The call at the end of a game, and lasting memory, for trigger bots and PyCatan agents."""

import pytest

from evenhand import load_bot, load_game, simulate
from evenhand.protocol.faults import collecting

TRIGGERS = "from evenhand_plugins.catan.triggers import Remembering, TriggerBot\n"
AGENT = "from Interfaces.AgentInterface import AgentInterface; " + TRIGGERS
HEADS = {
    "triggers": TRIGGERS + "class Mine(TriggerBot, Remembering):\n",
    "pycatan": AGENT + "class Mine(AgentInterface, Remembering):\n",
}
KEEPS_RESULTS = """\
    def __init__(self, *seat):
        super().__init__(*seat)
        self.results = self.remembered.setdefault("results", [])

    def on_game_end(self, result):
        self.results.append((result.won, result.winner, result.points))
"""


def played(folder, source, others, **rules):
    (folder / "mine.py").write_text(source)
    game = load_game("catan", **rules)
    bot = load_bot("mine.py", game, folder)
    with collecting() as log:
        return bot, simulate(game, [bot, *[others] * 3], games=3), log.json()


@pytest.mark.parametrize("host", HEADS)
def test_it_is_told_each_result_and_remembers_them(tmp_path, host):
    bot, games, faults = played(tmp_path, HEADS[host] + KEEPS_RESULTS, "heuristic")
    scores = games.select("^score_.*$").rows()
    assert (bot.name, faults) == (host, [])
    assert bot.remembered["results"] == [
        (winner == seat, winner, scores[seat]) for seat, winner in enumerate(games["winner"])
    ]


def test_a_stopped_game_has_no_winner(tmp_path):
    bot, _, _ = played(tmp_path, HEADS["triggers"] + KEEPS_RESULTS, "random", max_rounds=2)
    assert [result[:2] for result in bot.remembered["results"]] == [(False, None)] * 3


@pytest.mark.parametrize("host", HEADS)
def test_an_error_at_the_end_is_a_fault_at_its_line(tmp_path, host):
    source = HEADS[host] + "    def on_game_end(self, result): 1 / 0\n"
    (fault,) = played(tmp_path, source, "random", max_rounds=2)[2]
    assert (fault["function"], fault["line"], fault["count"]) == ("on_game_end", 3, 3)


def test_a_bot_that_has_not_opted_in_keeps_those_names_for_itself(tmp_path):
    source = TRIGGERS + "class Mine(TriggerBot):\n    remembered = 5\n"
    source += "    def on_game_end(self): 1 / 0\n"
    source += "    def on_turn_end(self): assert self.remembered == 5\n"
    assert played(tmp_path, source, "random", max_rounds=2)[2] == []
