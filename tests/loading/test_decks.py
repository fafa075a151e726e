"""Decks as players write them, and named on the command line."""

import json

import numpy as np
import pytest

import known_odds as known
from evenhand import InputError, Play, load_game
from evenhand.engine.traces import replay
from evenhand.loading.decks import load_decks, with_decks, with_pool
from evenhand.protocol.pool import Deck, faults_in, listed_cards
from evenhand.web.trace_file import game_of, read_trace
from helpers import ROOT, bears_out, play, run_study
from serving import Server

TEAM = {"Gale Harpy": 2, "Bog Toad": 2, "Reef Crab": 1, "Ember Drake": 2, "Cinder Imp": 1}
MONSTERS, EXPANSION = "monsters_of_darwin", ROOT / "config/designs/knights_expansion.csv"


def lines(form):
    return "".join(form.format(card=card, count=count) + "\n" for card, count in TEAM.items())


def read(path, name=""):
    game = load_game(MONSTERS)
    decks = load_decks([f"{path}{name}"], game)
    return {deck.name: listed_cards(game.pool(), deck.copies) for deck in decks}


@pytest.mark.parametrize(
    "text",
    [
        *map(lines, ["{count} {card}", "{count}x {card}", "{card} x{count}", "{card} ({count})"]),
        *map(lines, ["{count}\t{card}", "- {count} \u00d7 {card}", "{count} {card} (M21) 159"]),
        "".join(f"{card}\n" * count for card, count in TEAM.items()),
        "\ufeff# mine\r\nDeck\r\n\r\nCreatures (8)\r\n" + lines("{count} {card}").upper(),
        lines("{count} {card}") + "\nSideboard\n2 Dusk Moth\n",
    ],
)
def test_lists(tmp_path, text):
    (path := tmp_path / "mine.txt").write_bytes(text.encode())
    assert read(path) == {"mine": TEAM}


@pytest.mark.parametrize(
    "text",
    [
        "Card,Copies\n" + lines("{card},{count}"),
        "Qty;Name;Attack\n" + lines("{count};{card};5"),
        "Deck,Card,Count\n" + lines("mine,{card},{count}"),
        "Card,mine\n" + lines("{card},{count}") + "Dusk Moth,\n",
    ],
)
def test_tables(tmp_path, text):
    (path := tmp_path / "mine.csv").write_text(text)
    assert read(path) == {"mine": TEAM}


def test_a_table_may_have_a_column_for_each_deck(tmp_path):
    names = load_game(MONSTERS).parts
    rows = "".join(f"{name},{TEAM.get(name, '')},1\n" for name in names)
    (path := tmp_path / "decks.csv").write_text("Monster,Keen,Plain\n" + rows)
    assert read(path) == {"Keen": TEAM, "Plain": dict.fromkeys(names, 1)} == read(tmp_path)
    assert read(path, ":keen") == {"Keen": TEAM}


def test_every_fault_of_a_list_is_in_one_message(tmp_path):
    (path := tmp_path / "mine.txt").write_text("2 Gale Harpie\n\n1.5 Bog Toad\n")
    with pytest.raises(InputError) as error:
        read(path)
    said = str(error.value)
    assert "line 1: unknown name 'Gale Harpie'" in said and "Did you mean 'Gale Harpy'?" in said
    assert "line 3: Bog Toad has '1.5' copies" in said and "mine.txt" in said
    path.write_text("3 Bog Toad\n")
    with pytest.raises(
        InputError, match=r"(?s)3 in all, not 8.*3 of Bog Toad, over the limit of 2"
    ):
        read(path)


def test_a_deck_goes_with_its_bot_from_seat_to_seat(cli):
    command = ["simulate", known.__file__, "--deck", "u0", "--deck", "u1", "--json"]
    result, game = json.loads(cli(*command)[1]), load_game(known.Counters)
    assert result["bots"][0]["name"] == "random with u0"
    assert bears_out(
        result["bots"][0]["points"], known.exact_table({}, *np.eye(10)[:2, None])[0, 0]
    )
    fixed = json.loads(cli(*command, "--fixed-seats")[1])
    game.bring([[0], [1]])
    assert bears_out(fixed["seats"][0]["points"], game.chance_of_first)


def test_a_tournament_rates_decks(cli, tmp_path):
    exact = known.exact_table({}, np.eye(10), np.eye(10))
    decks = [word for n in range(3) for word in ("--deck", f"u{n}")]
    result = json.loads(cli("tournament", known.__file__, *decks, "--games", 3000, "--json")[1])
    study = {"kind": "tournament", "game": known.__file__, "decks": decks[1::2], "games": 3000}
    for found in (result, run_study(tmp_path, study)):
        assert bears_out(found["head_to_head"]["random with u0"]["random with u2"], exact[0, 2])


def test_a_trace_keeps_its_decks(cli, here):
    (here / "mine.txt").write_text(lines("{count} {card}"))
    command = ["simulate", MONSTERS, "--deck", "mine.txt", "--deck", "stock", "--games", 2]
    assert cli(*command, "--traces", "out")[0] == 0
    trace = read_trace(here / "out/game-00001.json")
    assert trace["decks"][1] == {"name": "mine", "cards": TEAM}
    assert replay(game_of(trace), trace).scores == trace["scores"]


def test_the_stock_deck_is_the_game_as_it_always_was():
    game = load_game("knights_and_crosses")
    seated = with_decks(game, load_decks(["stock", "stock"], with_pool(game)))
    assert (
        play(seated, "evaluator", games=50).rows == play(game, "evaluator", games=50).rows
    ).all()


def test_a_card_with_no_copies_is_in_the_pool():
    game = with_pool(load_game("knights_and_crosses", EXPANSION))
    own = {"Quarry": 3, "Masons": 3, "Duel": 3, "Rust": 3, "Frost": 3, "Bulwark": 3, "Lance": 2}
    deck = Deck("new", tuple(own.get(name, 0) for name in game.parts))
    assert set(Play(with_decks(game, [deck, deck])).observe(0)["hand"]) <= set(own)


@pytest.mark.parametrize("seed", range(10))
def test_a_change_of_class_leaves_a_legal_stock_deck(tmp_path, seed):
    design, rng = (
        with_pool(load_game("knights_and_crosses", EXPANSION)).design,
        np.random.default_rng(seed),
    )
    values, classes = design.values(), [cell.column == "class" for cell in design.cells()]
    values[classes] = rng.integers(3, size=sum(classes))
    design.with_values(values).write(tmp_path / "new.csv")
    again = with_pool(load_game("knights_and_crosses", tmp_path / "new.csv"))
    assert (again.design.values() == values).all() and again.design.size == 20
    assert not faults_in(again.pool(), again.pool().stock)


def test_each_seat_at_the_server_gets_the_deck_that_it_chose(tmp_path):
    (tmp_path / "mine.txt").write_text(lines("{count} {card}"))
    options = ["--deck", "stock", "--deck", "mine.txt", "--set", "sessions_to_win=1"]
    with Server(tmp_path, MONSTERS, *options) as server:
        client = server.client()
        assert client.welcome["offers"][0]["decks"][1] == {"name": "mine", "cards": TEAM}
        assert client.refused("join", game=MONSTERS, deck="../mine.txt") == "unknown"
        client.send("join", game=MONSTERS, bot="random", deck="mine")
        client.until("view")
        client.finish()
        seated = client.last["seated"]
        names = [deck["name"] for deck in server.trace(seated["id"])["decks"]]
        assert (names[seated["seat"]], names[1 - seated["seat"]]) == ("mine", "Stock deck")
