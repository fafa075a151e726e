"""The two games as a designer meets them."""

import json

import openpyxl
import pytest

from evenhand import InputError, load_game
from evenhand.engine.bridge import table_for
from frames import duel
from helpers import play, report_on, run_study

FRAMES = ("card_duel", "deck_builder")
PRICES = {"kind": "playtest", "ladder": False, "bans": False, "replays": False}


@pytest.fixture
def workbook(cli, here):
    def made(game, rules=(), phrases=(), cards=()):
        if not (here / "blank.xlsx").exists():
            assert cli("convert", game, "--out", "blank.xlsx")[0] == 0
        book = openpyxl.load_workbook(here / "blank.xlsx")
        for option, value, _ in book["Rules"].iter_rows():
            value.value = dict(rules).get(option.value, value.value)
        for title, rows in (("Phrases", phrases), ("Cards", cards)):
            for row in rows:
                book[title].append(row)
        book.save(here / "cards.xlsx")
        return here / "cards.xlsx"

    return made


@pytest.mark.parametrize("name", FRAMES)
def test_the_template_plays_as_the_sample_does(workbook, name):
    own, sample = load_game(name, workbook(name)), load_game(name)
    assert (play(own, "random", games=50).rows == play(sample, "random", games=50).rows).all()


def test_a_workbook_holds_rules_and_phrases_and_an_option_that_is_given_wins(workbook):
    card = ["Imp", "creature", 1, 1, 1, None, "Wall."]
    path = workbook("card_duel", {"life": 12, "lanes": 2}, [["Wall", "Guard"]], [card])
    game = load_game("card_duel", path, lanes=1)
    assert (game.life, game.lanes, game.design.understood(60)) == (12, 1, "Guard.")


def test_a_bad_rule_is_named_with_its_row(workbook):
    with pytest.raises(InputError, match=r"cards\.xlsx.*sheet 'Rules', row \d+.*life"):
        load_game("card_duel", workbook("card_duel", {"life": "lots"}))


def test_a_study_is_played_again_when_the_workbooks_rules_change(workbook, here):
    study = PRICES | {"game": "card_duel", "games": 100, "price": False, "skills": ["random"]}
    found = []
    for life in (5, 40):
        design = workbook("card_duel", {"life": life}).name
        found.append(run_study(here, study | {"design": design})["metrics"]["turns"]["mean"])
    assert found[0] + 5 < found[1]


def test_editing_a_card_compiles_nothing(tmp_path):
    assert type(table_for(duel(tmp_path, []))) is type(table_for(load_game("card_duel")))


@pytest.mark.parametrize(
    ("name", "bot", "planted"),
    [
        ("card_duel", "duellist", {"Wicker Man": "too cheap", "Gilded Goose": "too dear"}),
        ("deck_builder", "buyer", {"Powder Cart": "too cheap", "Golden Howdah": "too dear"}),
    ],
)
def test_the_samples_planted_cards_are_named_first(tmp_path, name, bot, planted):
    prices = run_study(tmp_path, PRICES | {"game": name, "skills": [bot]})["prices"]
    assert {card: each["verdict"] for card, each in list(prices.items())[:2]} == planted


def test_a_report_names_the_cards_left_out_and_those_of_an_endless_chain(tmp_path):
    loop = "When this takes damage, restore 9 health to this, then deal 1 damage to this."
    duel(tmp_path, [("Loop", 1, 1, 9, loop), ("Bird", 1, 1, 1, "Flying.")], leave_out=True)
    study = {"game": "card_duel", "design": "duel.csv", "rules": {"leave_out": True}, "games": 100}
    run_study(tmp_path, PRICES | study | {"skills": ["random"], "price": False})
    assert "left out: Bird." in report_on(tmp_path)
    assert "was cut off. Its cards: Loop." in report_on(tmp_path)


@pytest.mark.parametrize(("name", "bot"), [("card_duel", "duellist"), ("deck_builder", "buyer")])
def test_each_passes_the_conformance_kit(cli, name, bot):
    code, out, _ = cli("verify", name, "--bot", bot, "--games", 5, "--json")
    assert code == 0 and json.loads(out)["passed"]


def test_the_bot_gains_from_a_boost_that_lasts_one_turn(tmp_path):
    def turns(attack):
        text = f"Give your creatures +{attack}/+0 this turn."
        game = duel(tmp_path, [("Rage", 1, "", "", text)])
        return play(game, "duellist", games=300).metrics[:, 0].mean()

    assert turns(3) < 0.8 * turns(0)


def test_a_named_deck_is_played_with_no_draft(cli, here):
    (here / "mice.txt").write_text("3 Hedge Mouse\n3 Miller\n")
    rules = ("--set", "deck_size=6", "--set", "most_copies=3", "--games", 1)
    assert cli("simulate", "card_duel", *rules, "--deck", "mice.txt", "--traces", "t")[0] == 0
    (path,) = (here / "t").iterdir()
    said = " ".join(step["said"] for step in json.loads(path.read_text())["steps"])
    assert {name for name in load_game("card_duel").parts if name in said} == {
        "Hedge Mouse",
        "Miller",
    }
    assert cli("replay", path, "--out", "t.html")[0] == 0


def test_check_and_a_fixed_copy_keep_the_phrases_that_were_set(here, cli, monkeypatch):
    rows = [f"Imp {n},creature,{n},{n},{n},Wall." for n in range(1, 7)]
    (here / "cards.csv").write_text("\n".join(["Name,Type,Cost,Attack,Health,Text", *rows]))
    (here / "phrases.csv").write_text("Phrase,Meaning\nWall,Guard\n")
    options = "--game", "card_duel", "--set", "phrases=phrases.csv"
    assert cli("check", "cards.csv", *options, "--games", 20)[0] in (0, 1)
    study = {"kind": "balance", "game": "card_duel", "design": "cards.csv", "rule_changes": 1}
    study |= {"rules": {"phrases": "phrases.csv"}, "objectives": {"seat_balance": {}, "edits": {}}}
    study |= {"games": 4, "fresh_games": 20, "final_games": 20, "challenge": False}
    run_study(here, study | {"optimizer": {"name": "nsga2", "population": 4, "evaluations": 8}})
    monkeypatch.chdir(here / "results/study")
    assert load_game("card_duel", "best.csv").design.understood(0) == "Guard."
