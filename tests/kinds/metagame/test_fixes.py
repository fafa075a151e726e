"""Balance studies whose objectives read the metagame."""

import json

import pytest

import known_odds as known
from evenhand import InputError
from evenhand.kinds.balance.work import Balance
from evenhand.pipeline.lookup import chosen_kind
from evenhand.pipeline.reporting import page_of, write_report
from helpers import run_study, write_study

STABLE = '''
import math
from evenhand import OVER, CardGame, CardSheet, DeckGame, Pool, Record, column, kernel

class Cards(CardSheet):
    power = column.number(0, 10)
    kind = column.label("sun", "moon", "star", "beast", "saddle")

class State(Record):
    done: bool
    winner: int

BEAST, SADDLE = 3, 4

@kernel
class Stable(CardGame, DeckGame):
    """Two cards a side. A beast needs the saddle, and any other card one of its own kind."""

    state, design_type, streams, default_bot, usual_length = State, Cards, ("dice",), "random", 1
    odds: float

    def pool(self):
        return Pool(self.parts, size=2)

    def bring(self, decks):
        totals, tribes = [], []
        for deck in decks:
            held = [(self.cards.kind[card], self.cards.power[card]) for card in deck]
            (low, one), (high, other) = sorted(held)
            whole = low == high < BEAST or (low, high) == (BEAST, SADDLE)
            totals.append(one + other if whole else other * (high == SADDLE))
            tribes.append(low if low == high < BEAST else None)
        counter = 0 if None in tribes else (0, 1, -1)[(tribes[1] - tribes[0]) % 3]
        self.odds = 1 / (1 + math.exp(-0.3 * (totals[0] - totals[1] + counter)))

    def turn(self, state):
        return OVER if state.done else 0

    def legal(self, state, moves):
        moves.append(0)

    def apply(self, state, action, chance):
        state.done, state.winner = True, int(chance.dice.uniform() >= self.odds)

    def score(self, state, seat):
        return float(state.done and state.winner == seat)
'''
CARDS = "Name,Power,Kind\nDragon,6,beast\nWyrm,5,beast\nSaddle,8,saddle\n" + "".join(
    f"{kind} {rank},5,{kind}\n" for kind in ("sun", "moon", "star") for rank in ("knight", "page")
)
FACTIONS = {"kind": "balance", "game": "factions.py", "pick": ["first", "second"], "bot": "random"}


@pytest.fixture
def folder(here):
    for name, text in {
        "factions.py": known.FACTIONS,
        "stable.py": STABLE,
        "cards.csv": CARDS,
    }.items():
        (here / name).write_text(text)
    return here


def test_a_nerf_that_players_build_their_way_round_is_not_advised(folder):
    aims = {
        "top_win_rate": {"at_most": 0.58},
        "viable_choices": {"at_least": 3},
        "edits": {"at_most": 1},
    }
    study = {"kind": "balance", "game": "stable.py", "design": "cards.csv", "bot": "random"}
    summary = run_study(folder, study | {"objectives": aims, "search_games": 4000, "games": 10_000})
    naive = next(each for each in summary["dropped"] if each["changes"][0].startswith("Dragon"))
    assert (
        naive["with_old_decks"]["top_win_rate"]["mean"]
        <= 0.58
        < naive["rebuilt"]["top_win_rate"]["low"]
    )
    assert summary["advice"] == "change" and summary["targets_met"]
    (change,) = summary["changes"]
    assert change.startswith("Saddle: change Power from 8 to")
    lines = zip(
        CARDS.splitlines(),
        (folder / "results/study/best.csv").read_text().splitlines(),
        strict=True,
    )
    assert [old for old, new in lines if old != new] == ["Saddle,8,saddle"]
    write_report(folder / "results/study")
    findings = page_of(folder / "results/study")[0].findings
    assert any(line.startswith("Not advised: Dragon") for line in findings)


def test_the_bonus_that_breaks_a_ring_of_factions_is_taken_away(folder):
    aims = {
        "wanted_matchups": {"beats": "elf > orc > undead > elf", "at_least": 0.6},
        "draw_rate": {"bot": "random", "at_most": 0.2},
    }
    summary = run_study(
        folder, FACTIONS | {"rules": {"orc_bonus": 3}, "objectives": aims, "games": 1500}
    )
    assert summary["advice"] == "change" and summary["targets_met"]
    assert summary["best_rules"] == {"orc_bonus": 0}
    assert 0.03 < summary["best"]["draw_rate"]["mean"] < 0.2


def test_a_sound_metagame_is_left_alone(folder):
    summary = run_study(folder, FACTIONS | {"games": 3000})
    assert (summary["advice"], summary["changes"], summary["after"]) == ("met", [], None)


def test_an_edit_that_cannot_help_is_not_advised(folder):
    aims = {"wanted_matchups": {"beats": ["undead > orc"], "at_least": 0.6}}
    summary = run_study(folder, FACTIONS | {"objectives": aims, "games": 1000})
    assert (summary["advice"], summary["changes"]) == ("no gain", [])
    assert page_of(folder / "results/study")[0].verdict.startswith("No small fix")


def test_check_guards_a_metagame(folder, cli):
    aims = {"top_win_rate": {"at_most": 0.56}, "dead_cards": {"at_most": 0}}
    path = write_study(folder, FACTIONS | {"objectives": aims, "games": 3000})
    assert cli("check", path)[0] == 0
    code, out, _ = cli("check", path, "--set", "orc_bonus=3", "--json")
    assert code == 1 and [row["missed"] for row in json.loads(out)["targets"]] == [True, True]
    assert json.loads(out)["targets"][1]["value"]["mean"] == 2


def test_balance_drafts_such_a_study(folder, cli):
    (folder / "rules.csv").write_text("option,value\norc_bonus,1\n")
    command = [
        "balance",
        "rules.csv",
        "--game",
        "factions.py",
        "--pick",
        "first",
        "--pick",
        "second",
    ]
    code, out, errors = cli(*command, "--with", "bot=random", "--games", 2000)
    assert code == 0, errors
    assert "With 1 edit, the best choice wins" in out and "Set orc bonus to 0, not 1" in out


def test_a_wanted_matchup_must_name_choices(folder):
    with pytest.raises(InputError, match="Did you mean 'elf'"):
        run_study(folder, FACTIONS | {"objectives": {"wanted_matchups": {"beats": "elv > orc"}}})


def test_evaluate_says_where_these_objectives_belong(cli):
    code, _, errors = cli("evaluate", "pig", "--objective", "top_win_rate")
    assert code == 2 and "needs a metagame" in errors


def test_a_games_own_objective_keeps_its_name(folder):
    own = "\nfrom evenhand import Objective\nclass DeadCards(Objective):\n"
    own += "    def of_design(self, game):\n        return game.orc_bonus\n"
    (folder / "factions.py").write_text(known.FACTIONS + own)
    study = {"kind": "balance", "game": "factions.py", "objectives": ["dead_cards"]}
    assert chosen_kind(study, folder).kind is Balance
