import json
import random

import openpyxl
import pytest

from evenhand import InputError, Table
from evenhand.sheets.options import Options, reading


def read(path, **options):
    with reading(Options(**options)):
        return Table.read(path)


def facts(table, rows):
    values = [[table.numbers(c)[row].value for row in rows] for c in table.columns if c.numeric]
    roles = [(c.name, c.numeric, c.label, c.lower_wins) for c in table.columns]
    return roles, values, [table.names[row] for row in rows]


def excerpt(path, rows, folder, **options):
    table = read(path, **options)
    table.write_rows(copy := folder / f"some{table.rows_suffix}", rows)
    assert facts(read(copy, **options), range(len(rows))) == facts(table, sorted(rows)), path.name
    return copy


@pytest.mark.parametrize("count", [2, 6, 20])
def test_some_cards_of_a_real_deck_read_as_they_did(decks, tmp_path, count):
    for name in json.loads((decks / "expected.json").read_text()):
        rows = random.Random(count).sample(range(len(read(decks / name))), count)
        excerpt(decks / name, rows, tmp_path)


def test_text_loses_only_the_other_lines(tmp_path):
    head = b"My deck\r\nName;Size;Cost\r\n;higher;lower\r\n"
    (path := tmp_path / "deck.txt").write_bytes(head + b'a;1,5;$2\r\n"b\nb";2;$3\r\n c;3;$4')
    read(path).write_rows(copy := tmp_path / "some.txt", [2, 0], {(2, 2): 9})
    assert copy.read_bytes() == head + b"a;1,5;$2\r\n c;3;$9" and read(path).rows_suffix == ".txt"


@pytest.mark.parametrize(
    ("form", "gap"), [('{"v": 1, "cards": [\n %s\n]}', ",\n "), ("%s\n", "\n")]
)
def test_json_loses_only_the_other_entries(tmp_path, form, gap):
    cards = [f'{{"name": "{name}]", "stats": {{"a": {n}.50}}}}' for n, name in enumerate("wxyz")]
    (path := tmp_path / "deck.json").write_text(form % gap.join(cards))
    assert excerpt(path, [1, 2], tmp_path).read_text() == form % gap.join(cards[1:3])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Rank,Name,Size\n1,a,5\n2,b,7\n3,c,2\n4,d,9\n5,e,4\n6,f,8", {}),
        ("Name,Mass\na,5 kg\nb,300 g\nc,2 kg\nd,900 g\ne,40 g\nf,1 kg\ng,3 kg\nh,4 kg", {}),
        ("Name;Size\na;1,5\nb;1,234\nc;2,5\nd;2,125\ne;3,375\nf;4,625", {}),
        ("Name,a,b,c,d,e,f\nSize,1,5,3,9,2,7\nCost,$4,$2,$8,$1,$3,$6", {"layout": "columns"}),
        (
            "x,y\nName,Size\na,1\nb,5\nno,no\nc,2\nd,\ne,4\nf,9",
            {"header": 2, "skip": (5,), "missing": 3},
        ),
    ],
    ids=["serial numbers", "mixed units", "decimal commas", "columns", "options"],
)
def test_fewer_rows_change_no_guess_of_the_reader(tmp_path, text, options):
    (path := tmp_path / "deck.csv").write_text(text)
    assert excerpt(path, [1, 3, 4, 5], tmp_path, **options).suffix == ".csv"


def test_a_workbook_gives_csv(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Name", "Size"], ["a", 1.234], ["b", 2], ["c", 3.125], ["d", 7]]:
        book.active.append(row)
    book.save(path := tmp_path / "deck.xlsx")
    read(path).write_rows(copy := tmp_path / "some.csv", [0, 3], {(3, 1): 8})
    assert copy.read_text() == "Name,Size\na,1.2340\nd,8\n" and read(path).rows_suffix == ".csv"


@pytest.mark.parametrize(("rows", "message"), [([], "no item is chosen"), ([0, 2], "no item 2")])
def test_items_that_are_not_there_are_refused(tmp_path, rows, message):
    (path := tmp_path / "deck.csv").write_text("Name,Size\na,1\nb,5")
    with pytest.raises(InputError, match=message):
        read(path).write_rows(tmp_path / "some.csv", rows)
