import csv
import io
import json
import random
import re

import numpy as np
import pytest

from evenhand import InputError, Space, load_game, read_text
from evenhand.sheets.numbers import readings, spelled
from evenhand.sheets.options_file import read_options, write_options

ROWS = [
    ["Name", "Größe", "Home", "Weight"],
    ["Émeu, the tall", "1.5", "Plains", "1200"],
    ['Fox "red"', "0.25", "Woods", "-3"],
    ["007", "12", "Sea", "45000"],
]
READ = {
    "cards": ["Émeu, the tall", 'Fox "red"', "007"],
    "categories": ["Größe", "Weight"],
    "lower_wins": [],
    "values": [[1.5, 1200], [0.25, -3], [12, 45000]],
}


def deck(path):
    return load_game("top_trumps", path).design


def saved(rng):
    """The rows as some spreadsheet in some country might save them."""
    delimiter, comma, grouped = rng.choice(",;\t"), rng.random() < 0.5, rng.random() < 0.5
    rows = [list(row) for row in ROWS]
    for row in rows[1:]:
        row[3] = f"{int(row[3]):,}" if grouped else row[3]
        for column in (1, 3) if comma else ():
            row[column] = row[column].translate(str.maketrans(".,", ",."))
    if rng.random() < 0.5:
        rows = [[f" {cell} " for cell in row] for row in rows]
    for extra in ([], ["", "", "", ""]):
        if rng.random() < 0.5:
            rows.insert(rng.randrange(len(rows) + 1), extra)
    if rng.random() < 0.5:
        rows.insert(0, ["My deck", "", "", ""][: rng.choice([1, 4])])
    if rng.random() < 0.3:
        rows = [["", *row, ""] for row in rows]
    text, quoting = io.StringIO(), rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    ending = rng.choice(["\n", "\r\n", "\r"])
    csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(rows)
    preamble = f"sep={delimiter}{ending}" * (rng.random() < 0.2)
    return (preamble + text.getvalue()).encode(
        rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    )


@pytest.mark.parametrize("seed", range(10))
def test_a_file_as_people_save_it_reads_and_writes_back_the_same(tmp_path, seed):
    rng, path, copy = random.Random(seed), tmp_path / "deck.csv", tmp_path / "copy.csv"
    for _ in range(20):
        path.write_bytes(saved(rng))
        assert deck(path).describe() == READ, path.read_bytes()
        edited = deck(path).with_values(deck(path).values() + 0.125)
        edited.write(copy)
        assert deck(copy).describe() == edited.describe()
        assert "Woods" in copy.read_bytes().replace(b"\0", b"").decode("latin-1")


def test_real_decks_read_as_their_owners_meant_and_write_back(decks, tmp_path):
    rng, known = np.random.default_rng(1), json.loads((decks / "expected.json").read_text())
    assert len(known) == 10
    for name, expected in known.items():
        found = deck(decks / name)
        wanted = [re.sub(r"^(column \d) .*", r"\1", title) for title in expected["categories"]]
        assert [c for c in found.categories if c not in expected.get("may_also_read", ())] == wanted
        assert (len(found.names), found.lower_wins) == (expected["cards"], expected["lower_wins"])
        found.write(copy := tmp_path / name)
        assert copy.read_bytes() == (decks / name).read_bytes()
        edited = found.with_values(Space(found.cells()).draw(rng, 1, found.values())[0])
        edited.write(copy)
        assert deck(copy).describe() == edited.describe()
    assert deck(decks / "elements.csv").numbers[1].tolist()[:4] == [4489, 2260, 1.2, -30_000]
    assert deck(decks / "rivers.xlsx").numbers[0].tolist() == [6992, 7050000, 209000, 7]
    assert deck(decks / "reciclagem.csv").names[1] == "Elétrico"


def test_only_edited_cells_differ_in_the_copy(tmp_path):
    path = tmp_path / "deck.csv"
    path.write_bytes(b"ID;Name;A;B\r\n1;x;1,50;7\r\n2;y;2,25;8\r\n")
    original = deck(path)
    assert (original.names, original.categories) == (["x", "y"], ["A", "B"])
    original.with_values([1.5, 7, 2.75, 8]).write(tmp_path / "new.csv")
    assert (tmp_path / "new.csv").read_bytes() == path.read_bytes().replace(b"2,25", b"2,75")


def test_a_name_that_looks_like_a_formula_stays_text(tmp_path):
    path, copy = tmp_path / "deck.csv", tmp_path / "copy.csv"
    path.write_text("Name,A\n=1+1,-1\n@sum,2\n")
    deck(path).write(copy)
    assert copy.read_text() == "Name,A\n'=1+1,-1\n'@sum,2\n"
    assert deck(copy).names == ["=1+1", "@sum"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("N,A\nx,1\n\ny,lots\nz,3\n", "row 4, column 'A': 'lots' is not a number"),
        ("N,A,B\nx,1,2\ny,,3\nz,3,4\n", "row 3, column 'A': the cell is empty"),
        ("N,A\nx,1\ny,nan\nz,3\n", "row 3, column 'A': 'nan' is not"),
        ("N,A\nx,1\ny,1e999\nz,3\n", "row 3, column 'A'"),
        ("N;A\nx;1.234\ny;5\n", "could be 1.234 or 1234"),
        ("N;A\nx;1.5\ny;2,5\n", "another decimal mark"),
        ("N,A\nx,1\ny,2,5\nz,3\n", "row 3: has more cells"),
        ("N,A,A\nx,1,2\ny,3,4\n", "two columns are named 'A'"),
        ('N,A\n"x,1\ny,2\n', "cannot be split"),
        ("N,A\nx,a\ny,b\n", "no column of numbers"),
        ("N,A\nx,5 kg\ny,3 kg\nz,2 m\nw,1 kg\n", "row 4, column 'A': '2 m' is in another unit"),
        ("N,A\nx,$5\ny,$3\nz,€2\n", "read.units=ignore"),
        ("N,A\nx,1.5m\ny,250000\nz,3m\n", "another unit"),
        ("N,A,B\nx,1,2\ny,n/a,3\nz,3,4\n", "--set read.missing=0"),
        ("x,1,2\ny,3,4\nz 5,6\nw,7,8\n", "row 3: has fewer cells"),
        ('[{"a": 1},\n{"a": 2,}]', "line 2, character"),
        ('[{"a": 1, "a": 2}]', "'a' is set twice"),
        ('{"a": 1}', "no list of items"),
        pytest.param("[" * 100_000, "limit of 12 levels", id="nesting"),
        pytest.param("1," * 1_000_000, "over the limit", id="columns"),
        ("", "has no rows"),
        ("N,A\n", "has no rows"),
        ("PK\3\4\0\0\0", "not an .xlsx workbook"),
        ("a\0b\0\0\0\1", "not a text file"),
        pytest.param("N,A\n" + "x,1\n" * 1025, "the limit is 1024", id="cards"),
        pytest.param("N,A\n" + "x,1\n" * 30_000, "over the limit", id="rows"),
        pytest.param("x" * 10_000_001, "over the limit of 10 MB", id="bytes"),
    ],
)
def test_a_bad_table_gets_one_message_with_the_place(tmp_path, text, message):
    (tmp_path / "deck.csv").write_text(text)
    with pytest.raises(InputError) as error:
        deck(tmp_path / "deck.csv")
    assert message in str(error.value) and "deck.csv" in str(error.value) and error.value.fix


def test_any_number_is_spelled_so_that_it_reads_back_exactly():
    rng = random.Random(1)
    for _ in range(2000):
        value = rng.uniform(-1, 1) * 10 ** rng.randint(-12, 15)
        assert (
            readings(spelled(value))["."].value == readings(spelled(value, ","))[","].value == value
        )


def test_a_title_of_two_cells_and_names_that_are_numbers(tmp_path):
    (tmp_path / "deck.csv").write_text("Cars,v2\nModel,A,B\n911,1,2\n356,3,4\nBoxster,5,6\n")
    found = deck(tmp_path / "deck.csv")
    assert (found.names, found.categories) == (["911", "356", "Boxster"], ["A", "B"])


def test_rules_options_read_back(tmp_path):
    write_options(tmp_path / "o.csv", {"lower_wins": ["a", "b"], "rounds": None, "window": 2})
    assert read_options(tmp_path / "o.csv") == {"lower_wins": "a,b", "window": "2"}


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", "Ant Bee Cat"),
        ("utf-8-sig", "Ant Bee Żubr"),
        ("utf-16-be", "\ufeffAnt Bee Żubr"),
        ("utf-16-le", "\ufeffAnt Bee Żubr"),
        ("utf-32", "Ant Bee Żubr"),
        ("cp1252", "Caffè Più £ion"),
        ("cp1251", "Волк Медведь Лиса"),
        ("cp932", "山の狼 白いきつね 炎のドラゴン"),
    ],
)
def test_the_copy_keeps_the_encoding_and_a_guess_at_it_is_shown(tmp_path, encoding, names):
    text = "{},1,200\r\n{},3,500\r\n{},2,900\r\n".format(*names.split())
    (path := tmp_path / "deck.csv").write_bytes(text.encode(encoding))
    found = deck(path)
    assert found.names == names.lstrip("\ufeff").split()
    assert ("was read as cp" in " ".join(found.warnings())) == encoding.startswith("cp")
    found.with_values([1, 200, 3, 750, 2, 900]).write(copy := tmp_path / "copy.csv")
    assert copy.read_bytes() == text.replace("500", "750").encode(encoding)


def test_plain_ascii_is_written_back_as_utf_8(tmp_path):
    (path := tmp_path / "notes.txt").write_text("plain")
    assert read_text(path) == ("plain", "utf-8")
