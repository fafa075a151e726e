import json
import random
import xml.dom.minidom

import numpy as np
import openpyxl
import pytest

from evenhand import CardSheet, InputError, column, extra_card
from evenhand.cards.sheet import MAX_CARDS, arrays_of

HEADER = "Name,Cost,Speed,House,Keywords,Ally bonus,Steps,Flavour,Copies"
ROWS = [
    'Knight,3,1.5,Red,"Guard, Ward","2 attack, 1 draw","1, 3",Stands firm.,2',
    "Thief,1,,blue,ward,+1 coin,,,3",
    "<b>&Co,12,2,,,Attack: 4,5,</text>,1",
]


class Cards(CardSheet):
    cost = column.number(1, 9)
    speed = column.number(step=0.5)
    faction = column.label(title="House")
    keywords = column.keywords("Guard", "Ward")
    ally_bonus = column.amounts("attack", "coins", "draw")
    steps = column.numbers(3)
    flavour = column.text()
    copies = column.number()
    copper = extra_card(ally_bonus="1 coins")


def read(folder, rows=ROWS, header=HEADER):
    (folder / "cards.csv").write_text("\n".join([header, *rows]) + "\n")
    return Cards.read(folder / "cards.csv", None)


def test_each_kind_of_column_becomes_an_array(tmp_path):
    cards = arrays_of(read(tmp_path))
    assert (cards.count, cards.copper) == (3, 3)
    assert cards.cost[:4].tolist() == [3, 1, 12, 0]
    assert cards.speed[:4].tolist() == [1.5, 0, 2, 0]
    assert cards.faction[:4].tolist() == [1, 0, -1, -1]
    assert cards.keywords[:3].tolist() == [[True, True], [False, True], [False, False]]
    assert cards.ally_bonus[:4].tolist() == [[2, 0, 1], [0, 1, 0], [4, 0, 0], [0, 1, 0]]
    assert cards.steps[:3].tolist() == [[1, 3, 0], [0, 0, 0], [5, 0, 0]]


def test_only_a_column_with_a_range_may_change_and_a_value_outside_it_may_stay(tmp_path):
    cells = [(c.row, c.column, c.low, c.high) for c in read(tmp_path).cells()]
    assert cells == [("Knight", "Cost", 1, 9), ("Thief", "Cost", 1, 9), ("<b>&Co", "Cost", 1, 12)]


def test_the_copy_differs_only_in_the_edited_cell(tmp_path):
    sheet = read(tmp_path)
    edited = sheet.with_values(np.array([3.0, 4, 12]))
    edited.write(tmp_path / "best.csv")
    before = (tmp_path / "cards.csv").read_text()
    assert (tmp_path / "best.csv").read_text() == before.replace("Thief,1,", "Thief,4,")
    assert edited.changes(sheet) == ["Thief: change Cost from 1 to 4."]
    assert edited.describe() != sheet.describe()


def test_a_workbook_reads_the_same_and_is_written_back(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["My cards, third draft"])
    book.active.append([])
    book.active.append([*HEADER.upper().split(","), "Artist"])
    book.active.append(
        ["Knight", 3, 1.5, "Red", "Guard\nWard", "2 attack\n1 draw", "1, 3", "Stands firm.", 2, "A"]
    )
    book.active.append(["Thief", 1, None, "blue", "ward", "+1 coin", None, None, 3, "B"])
    book.active.append(["<b>&Co", 12, 2, None, "-", "Attack: 4", 5, "</text>", 1, "C"])
    book.save(tmp_path / "cards.xlsx")
    sheet = Cards.read(tmp_path / "cards.xlsx", None)
    assert sheet.describe() == read(tmp_path).describe()
    sheet.with_values(np.array([5.0, 1, 12])).write(tmp_path / "best.xlsx")
    copy = openpyxl.load_workbook(tmp_path / "best.xlsx").active
    assert (copy["B4"].value, copy["B5"].value, copy["J4"].value) == (5, 1, "A")


def test_one_message_has_every_fault_with_its_place(tmp_path):
    rows = ["A,,1,,Gaurd,,,,1", "B,2.5,1,,,2 atack,,,1", 'C,1,1,,,,"1, 2, 3, 4",,1']
    with pytest.raises(InputError) as caught:
        read(tmp_path, rows)
    for words in (
        "row 2, column 'Cost': the cell is empty",
        "row 3, column 'Cost': 2.5 is not a whole number",
        "row 2, column 'Keywords'",
        "'Guard'",
        "row 3, column 'Ally bonus'",
        "row 4, column 'Steps': has 4 numbers; the limit is 3",
    ):
        assert words in str(caught.value)


def test_a_missing_column_a_repeated_name_and_too_many_cards_are_refused(tmp_path):
    with pytest.raises(InputError, match="House"):
        read(tmp_path, header=HEADER.replace("House", "Colour"))
    with pytest.raises(InputError, match="Knight"):
        read(tmp_path, [*ROWS, ROWS[0]])
    with pytest.raises(InputError, match="the limit is 1,000"):
        read(tmp_path, [f"Card {n},1,1,,,,,,1" for n in range(MAX_CARDS + 1)])


def test_a_column_may_not_hide_a_method():
    with pytest.raises(TypeError, match="'values' is taken"):
        type("Bad", (CardSheet,), {"values": column.number()})


def test_pictures_keep_text_as_text_and_every_copy_is_printed(tmp_path):
    sheet = read(tmp_path)
    drawn = xml.dom.minidom.parseString(sheet.pictures(None)["<b>&Co"].svg())
    texts = [node.firstChild.data for node in drawn.getElementsByTagName("text")]
    assert {"<b>&Co", "</text>", "12"} <= set(texts)
    assert len(sheet.printed(None)) == 6
    assert "SPEED 2" in read(tmp_path, header=HEADER.upper()).pictures(None)["<b>&Co"].svg()


@pytest.mark.parametrize("seed", range(20))
def test_any_sheet_comes_back_from_its_description_and_from_its_file(tmp_path, seed):
    rng, size = random.Random(seed), 2 + seed

    def each(make):
        return [make() for _ in range(size)]

    values = {
        "cost": each(lambda: rng.randint(1, 9)),
        "speed": each(lambda: rng.randint(-4, 9) / 2),
        "faction": each(lambda: rng.choice(["", "Red", "Deep Sea", "7"])),
        "keywords": each(lambda: [word for word in ("Guard", "Ward") if rng.random() < 0.4]),
        "ally_bonus": each(
            lambda: {k: rng.choice([-2, 1, 30]) for k in ("attack", "draw") if rng.random() < 0.5}
        ),
        "steps": each(lambda: [rng.randint(-3, 200) for _ in range(rng.randint(0, 3))]),
        "flavour": each(lambda: rng.choice(["", "=1+1", 'Says "hi", twice', "Über"])),
        "copies": each(lambda: rng.randint(0, 4)),
    }
    described = {"names": [f"Card {n}" for n in range(size)], "columns": values}
    Cards.restore(json.loads(json.dumps(described)), None).write(tmp_path / "new.csv")
    assert Cards.read(tmp_path / "new.csv", None).describe() == described
