"""Reading a card's text, saying it back, and changing its numbers."""

import random

import numpy as np
import pytest

from evenhand import InputError, load_game
from evenhand_plugins.card_frames.builder.design import BuilderSheet
from evenhand_plugins.card_frames.duel.design import DuelSheet
from frames import dominion, duel, locm, write_sheet

MINE = ("Twin", 2, 1, 1)


def all_wordings(folder, name):
    if name == "card_duel":
        return duel(folder, [(f"C{n}", 1, 1, 1, w) for n, w in enumerate(DuelSheet.wordings)])
    rows = [(f"C{n}", 1, "Red", text) for n, text in enumerate(BuilderSheet.wordings)]
    return load_game(name, write_sheet(folder / "b.csv", "Name,Cost,Faction,Text", rows))


SETS = {
    "duel wordings": lambda folder: all_wordings(folder, "card_duel"),
    "builder wordings": lambda folder: all_wordings(folder, "deck_builder"),
    "duel sample": lambda folder: load_game("card_duel"),
    "builder sample": lambda folder: load_game("deck_builder"),
    "locm": lambda folder: locm(),
    "dominion": dominion,
}


@pytest.mark.parametrize("name", SETS)
def test_a_card_as_it_is_understood_reads_as_the_same_card(tmp_path, name):
    design = SETS[name](tmp_path).design
    for card in range(len(design.names)):
        again, own = design.language.read(design.understood(card)), design.meaning(card)
        assert (again.keywords, again.abilities) == (own.keywords, own.abilities)


@pytest.mark.parametrize("name", SETS)
def test_any_values_are_written_into_the_text_and_read_back(tmp_path, name):
    design, rng = SETS[name](tmp_path).design, random.Random(1)
    for _ in range(3):
        values = np.array([rng.randint(int(c.low), int(c.high)) for c in design.cells()], float)
        assert design.with_values(values).values().tolist() == values.tolist()


def test_a_tuned_number_changes_only_itself_in_the_file(tmp_path):
    text = "Guard\nSummon:  Deal 2 damage to an enemy creature.\nDraw 1 card!"
    design = duel(tmp_path, [(*MINE, text)]).design
    values = design.values()
    values[-2:] = 3, 2
    (edited := design.with_values(values)).write(tmp_path / "new.csv")
    new = text.replace("2 damage", "3 damage").replace("1 card", "2 cards")
    old = (tmp_path / "duel.csv").read_bytes()
    assert (tmp_path / "new.csv").read_bytes() == old.replace(text.encode(), new.encode())
    now, was = (" ".join(each.split()) for each in (new, text))
    assert edited.changes(design) == [f"Twin: write “{now}” in place of “{was}”"]


@pytest.mark.parametrize("name", ["Whirlwind", "Order Knight", "Best Friend"])
def test_a_card_of_ones_is_not_taken_for_a_row_that_says_which_way_wins(tmp_path, name):
    assert name in duel(tmp_path, [(name, 1, 1, 1, "")]).parts


def test_nor_is_a_top_trumps_card_with_win_inside_its_name(tmp_path):
    rows = [("Ant", 3, 9), ("Twin", 1, 1), ("Bee", 5, 2), ("Cat", 7, 4)]
    assert (
        "Twin" in load_game("top_trumps", write_sheet(tmp_path / "t.csv", "Name,A,B", rows)).parts
    )


def test_text_under_an_unknown_title_is_not_passed_over_in_silence(tmp_path):
    rows = [("Imp", 1, 1, 1, "Summon: Deal 1 damage to any target."), ("Ox", 2, 2, 3, "")]
    path = write_sheet(tmp_path / "a.csv", "Name,Cost,Attack,Health,Does", rows)
    assert "'Does' is not played" in load_game("card_duel", path).design.warnings()[0]


def test_the_column_card_has_the_names_wherever_it_is(tmp_path):
    rows = [("Guard.", 1, 1, 1, "Imp"), ("Charge.", 2, 2, 3, "Ox")]
    path = write_sheet(tmp_path / "a.csv", "Effect,Mana,Power,HP,Card", rows)
    assert load_game("card_duel", path).design.names == ["Imp", "Ox"]


def test_lines_need_no_full_stops(tmp_path):
    lines = ["Gain 2 life", "You may discard a card", "If you do, draw a card"]
    design = duel(tmp_path, [(*MINE, "\n".join(lines)), ("Imp", 1, 1, 1, ". ".join(lines))]).design
    assert design.meaning(2) == design.meaning(3)


@pytest.mark.parametrize(
    "text",
    [
        "Flying.",
        "Your other creatures have +1/+1.",
        "Deal 2 damage to an enemy creature and its neighbours.",
        "Draw a card unless you attacked.",
        "Summon a 1/1 copy of a creature.",
        "Deal X damage to an enemy creature.",
        "Deal 2000 damage.",
        "Gain 2 coins.",
        "Ally: Draw a card.",
        "Death:",
        "Deal % damage.",
    ],
)
def test_what_is_not_known_is_not_guessed_at(tmp_path, text):
    with pytest.raises(InputError, match="1 of its 3 cards cannot be played as written"):
        duel(tmp_path, [(*MINE, text)])


def test_one_message_has_every_card_with_its_place_and_the_nearest_wording(tmp_path):
    rows = [(*MINE, "Guard. Freze an enemy creature."), ("Imp", 1, 1, 1, "Summon: Drw a card.")]
    with pytest.raises(InputError) as caught:
        duel(tmp_path, rows)
    first, second = (line for line in str(caught.value).splitlines() if line.startswith("- "))
    assert all(part in first for part in ("Twin", "4", "Text", "'Freeze an enemy creature'"))
    assert all(part in second for part in ("Imp", "5", "'Summon: Draw a card'"))


def test_a_card_that_needs_one_that_is_left_out_goes_too_and_both_stay_in_the_file(tmp_path):
    rows = [(*MINE, "Flying."), ("Egg", 1, 1, 1, "Death: Summon a Twin."), ("Imp", 7, 1, 1, "")]
    design = duel(tmp_path, rows, leave_out=True).design
    assert design.names == ["Pawn", "Ox", "Imp"]
    assert design.warnings() == ["2 cards are not understood, and left out: Twin, Egg."]
    values = design.values()
    values[-3] = 2
    design.with_values(values).write(tmp_path / "new.csv")
    old = (tmp_path / "duel.csv").read_bytes()
    assert (tmp_path / "new.csv").read_bytes() == old.replace(b"Imp,creature,7", b"Imp,creature,2")


def test_own_phrases_carry_their_numbers_which_can_be_tuned(tmp_path):
    rows = [("Burn N", "Summon: Deal N damage to your opponent"), ("Legendary", "nothing")]
    phrases = write_sheet(tmp_path / "phrases.csv", "Phrase,Meaning", rows)
    design = duel(tmp_path, [(*MINE, "Legendary. Burn 2.")], phrases=phrases).design
    assert design.understood(2) == "Summon: Deal 2 damage to your opponent."
    values = design.values()
    values[-1] = 4
    assert design.with_values(values).entries("text")[2] == "Legendary. Burn 4."
