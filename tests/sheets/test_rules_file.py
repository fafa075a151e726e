"""The file of rules options that lies beside a design."""

import pytest

from evenhand import load_game
from evenhand.sheets.rules_file import read_rules, write_rules
from helpers import SMALL_BALANCE, write_deck, write_study

HEAD = "format: rules\nformat_version: 1\n"


@pytest.fixture
def deck(here):
    return write_deck(here / "deck.csv", [[1, 9], [5, 5], [8, 2], [3, 3]])


def test_rules_are_read_as_they_were_written(deck):
    rules = {"lower_wins": ["a: b", "Größe #1", "089", "no"], "window": 2, "on": True, "x": 1e-5}
    for each in (rules, {}):
        write_rules(deck, each)
        assert read_rules(deck) == each


def test_an_option_that_is_given_outranks_the_file(deck):
    write_rules(deck, {"window": 2})
    assert load_game("top_trumps", deck).window == 2
    assert load_game("top_trumps", deck, window=1).window == 1


def test_the_file_is_blamed_for_its_own_options_only(cli, here, deck):
    write_rules(deck, {"window": -1})
    study = write_study(here, SMALL_BALANCE | {"design": deck.name}).name
    for command in (["run", study], ["check", study], ["check", study, "--design", deck]):
        code, _, errors = cli(*command)
        assert code == 2 and "deck-rules.yaml: window cannot be -1" in errors, errors
    errors = cli("simulate", "top_trumps", "--design", deck, "--set", "window=0")[2]
    assert errors.startswith("Error: --set: window cannot be")


@pytest.mark.parametrize(
    ("head", "encoding"),
    [(HEAD, "utf-16"), ('format : "Rules"\nformat_version: "1"\n', "utf-8")],
)
def test_a_file_that_was_saved_again_still_applies(here, deck, head, encoding):
    (here / "deck-rules.yaml").write_text(head + "rules: {window: 2}\n", encoding)
    assert read_rules(deck) == {"window": 2}


def test_another_file_of_that_name_is_ignored(here, deck):
    (here / "deck-rules.yaml").write_text("Shuffle, then: deal [all the cards\n")
    assert read_rules(deck) == {}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format: rules\nformat_version: 2\nrules: {window: 2}\n", "is not of version 1"),
        ("format: rules\nrules: {window: 2}\n", "is not of version 1"),
        (HEAD + "rules:\nwindow: 2\n", "Indent it under"),
        (HEAD + "rules: [window]\n", "not a mapping"),
        (HEAD + "rules: {window: [\n", "line "),
        (HEAD + "rules: {windw: 2}\n", "Did you mean 'window'"),
        (HEAD + "rules: {window: -1}\n", "window"),
        (HEAD + "rules: {1: 2}\n", "1"),
    ],
)
def test_a_bad_file_gives_one_message_that_names_it(cli, here, deck, text, message):
    (here / "deck-rules.yaml").write_text(text)
    code, _, errors = cli("simulate", "top_trumps", "--design", deck.name, "--games", 10)
    (line,) = errors.splitlines()
    assert code == 2 and line.startswith("Error: deck-rules.yaml") and message in line
