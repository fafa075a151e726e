import random
import shutil
import subprocess
from dataclasses import dataclass
from datetime import date, datetime, time

import numpy as np
import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table as NamedTable

from evenhand import Cell, Design, Table, load_game
from evenhand.kinds.balance.recalculation import Recalculation
from evenhand_plugins.match3.design import SAMPLE, Pack

CARDS = [("Ant", 4, 10), ("Bee", 6, 20), ("Bee", 8, 30), (None, 2, 50), ("Eel", 9, 5)]
FOLLOWED = {
    "sum": "=B#+C#",
    "percent": "=B#/SUM(B:B)",
    "other sheet": "='My rates'!B#+C#",
    "name": "=ROUND(B#*Rate,1)",
    "table": "=Cards[[#This Row],[Attack]]/MAX(Cards[Defence])",
    "rank": "=RANK(B#,B$2:B$6)",
    "text test": '=IF(A#="ant",B#*2,IF(B#="","",B#))',
    "division": "=C#/(B#-1)",
}
LOCKING = {
    "unknown function": ("=FACT(B#)", "B"),
    "through another sheet": ("='My rates'!C#+C#", "B"),
    "array": ("{=SUM(B2:B6*B#)}", "B"),
    "indirect": ('=INDIRECT("B#")', "BC"),
}


def book_of(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def deck_of(power):
    """Beside Power, a time, a label that cannot be worked out, and a second sheet."""
    book = book_of([["Name", "Attack", "Defence", "Power", "Lap", "Tier"]])
    sheet, rates = book.active, book.create_sheet("My rates")
    rates["A1"] = 1.5
    book.defined_names["Rate"] = DefinedName("Rate", attr_text="'My rates'!$A$1")
    for row, card in enumerate(CARDS, 2):
        formula = power.replace("#This", "@").replace("#", str(row)).replace("@", "#This")
        if formula.startswith("{"):
            formula = ArrayFormula(f"D{row}", formula[1:-1])
        sheet.append([*card, formula, time(0, 1, row), '=IF(SUM(B:B)>30,"top--","low--")'])
        sheet[f"E{row}"].number_format = "mm:ss"
        sheet[f"D{row}"].number_format = "0.0%" if "/SUM" in power else "General"
        rates[f"B{row}"], rates[f"C{row}"] = f"=Sheet!B{row}*A$1", f"=FACT(Sheet!B{row})"
    rates["D1"], rates["D2"] = "=SUM(C:C)", "=SUM(Sheet!E:E)*86400"
    sheet.add_table(NamedTable(displayName="Cards", ref="A1:F6"))
    return book


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["A2", "$B$2", "A3", "B3", "A4", "B4", "C4", "2", "0.1", "15%", "7"])
    a, b, c = (random_formula(rng, rng.randrange(depth)) for _ in range(3))
    return rng.choice(
        [
            f"{a}{rng.choice('+-*/')}{b}",
            f"{a} {rng.choice('+-*/')} {b}{rng.choice('+-*/')}{c}",
            f"({a}{rng.choice('+-')}{b})",
            f"-({a})^2",
            f"IF(({a}){rng.choice(['<', '<=', '=', '<>', '>', '>='])}({b}),{c},3)",
            f"IF({rng.choice(['AND', 'OR'])}({a}>2,NOT({b}>2)),{c},1)",
            f"{rng.choice(['SUM', 'AVERAGE', 'MIN', 'MAX', 'MEDIAN'])}(A1:B4,{a})",
            f"{rng.choice(['ROUND', 'ROUNDUP', 'ROUNDDOWN', 'TRUNC'])}({a},{rng.randint(-1, 2)})",
            f"{rng.choice(['INT', 'ABS', 'SIGN'])}({a})",
            f"IFERROR({rng.choice(['SQRT', 'LN', 'LOG10'])}({a}),{b})",
            f"MOD({a},{rng.choice([3, -4, 0.5])})",
        ]
    )


def random_book():
    rng = random.Random(0)
    book = book_of([["a", "b"], [3, -2.5], [0.7, 12], [41, 1.25]])
    for row in range(1, 601):
        book.active[f"E{row}"] = f"={random_formula(rng, 3)}"
    return book


def monsters():
    rows = [["Monster", "Element", "Attack", "Defense"]]
    sample = load_game("monsters_of_darwin").design
    for row, (name, element) in enumerate(zip(sample.names, sample.elements, strict=True), 2):
        rows.append([name, element, int(sample.stats.max() // 2 * 2), f"=C{row}/2"])
    return book_of(rows)


def knights():
    rows = [["Card", "Class", "Copies", "Effects", "Length"]]
    for row, card in enumerate(load_game("knights_and_crosses").design.cards, 2):
        copies = f'=IF(B{row}="{card.rarity}",{card.copies},1)'
        rows.append([card.name, card.rarity, copies, card.text, f"=LEN(D{row})"])
    return book_of(rows)


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """Opens files in LibreOffice as a user would, with its default settings, and saves them."""
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice's soffice, the peer for formulas, is not on PATH")
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def resaved(*paths, to="xlsx"):
        out = tmp_path_factory.mktemp("resaved")
        command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", out]
        subprocess.run([*command, *paths], check=True, capture_output=True, timeout=120)
        return [out / f"{path.stem}.{to}" for path in paths]

    return resaved


@pytest.fixture(scope="module")
def books(office, tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    made = {name: deck_of(power) for name, power in FOLLOWED.items()}
    made |= {name: deck_of(power) for name, (power, _) in LOCKING.items()}
    made |= {"random": random_book(), "monsters": monsters(), "knights": knights()}
    made["dice"] = deck_of("=B#+RANDBETWEEN(1,6)")
    for name, book in made.items():
        book.save(folder / f"{name}.xlsx")
    return dict(zip(made, office(*(folder / f"{name}.xlsx" for name in made)), strict=True))


def deck(path):
    return load_game("top_trumps", path).design


def stored(path, sheet="Sheet"):
    return openpyxl.load_workbook(path, data_only=True)[sheet]


def column_indexes(letters):
    return {card * 4 + "BCDE".index(letter) for card in range(len(CARDS)) for letter in letters}


def test_the_design_that_is_measured_is_the_copy_once_recalculated(books, office, tmp_path):
    measured, copies = [], []
    for name in [*FOLLOWED, *LOCKING]:
        design = deck(books[name])
        recalculation = Recalculation(design)
        free = [index not in recalculation.locked for index in range(20)]
        edited = design.values() + np.arange(20) % 3 * free
        (values,) = recalculation.completed(edited[None])
        assert (values[free] == edited[free]).all(), name
        assert (values[2::4] != design.values()[2::4]).any() or name in LOCKING, name
        design.with_values(values).write(copy := tmp_path / f"{name}.xlsx")
        assert deck(copy).values().tolist() == values.tolist(), name
        assert all(cell.data_type == "f" for cell in openpyxl.load_workbook(copy).active["D"][1:])
        measured.append(values)
        copies.append(copy)
    # With no stored values, LibreOffice has only the formulas to go by.
    for copy in copies:
        openpyxl.load_workbook(copy).save(copy)
    for values, path in zip(measured, office(*copies), strict=True):
        assert deck(path).values() == pytest.approx(values, rel=1e-13), path.name


@pytest.mark.parametrize("name", FOLLOWED)
def test_a_formula_that_is_worked_out_locks_only_its_own_cell(books, name):
    recalculation = Recalculation(deck(books[name]))
    assert recalculation.locked == column_indexes("D")
    assert recalculation.notes == [
        "Formulas give Power: they are never edited, but follow the edits."
    ]


@pytest.mark.parametrize("name", LOCKING)
def test_a_formula_that_is_not_worked_out_locks_what_feeds_it(books, name):
    recalculation = Recalculation(deck(books[name]))
    assert recalculation.locked == column_indexes(
        LOCKING[name][1] + "D" + "E" * (name == "indirect")
    )
    assert "Locked: Attack" in recalculation.notes[1]
    assert "cannot be worked out" in recalculation.notes[1]


def test_an_ods_copy_is_the_design_that_was_measured_when_it_is_opened(books, office, tmp_path):
    names = ["sum", "percent", "other sheet", "name", "text test", "unknown function"]
    *originals, levels = office(*map(books.get, names), SAMPLE.with_suffix(".xlsx"), to="ods")
    measured = {}
    for name, path in zip(names, originals, strict=True):
        design = deck(path)
        recalculation = Recalculation(design)
        assert recalculation.locked == Recalculation(deck(books[name])).locked, name
        free = [index not in recalculation.locked for index in range(20)]
        (values,) = recalculation.completed((design.values() + np.arange(20) % 3 * free)[None])
        design.with_values(values).write(copy := tmp_path / path.name)
        assert deck(copy).values().tolist() == values.tolist(), name
        measured[copy] = values
    for values, path in zip(measured.values(), opened := office(*measured), strict=True):
        assert deck(path).values() == pytest.approx(values, rel=1e-13), path.name
    sheet = stored(opened[0])
    assert [cell.fill.fgColor.rgb == "FFFFE066" for cell in sheet[2][1:4]] == [False, True, False]
    assert stored(opened[0], "My rates")["C3"].value == 5040  # FACT, which Evenhand left to it
    pack = Pack.read(levels)
    pack.with_values(np.array([7.0])).write(copy := tmp_path / f"best{pack.suffix}")
    assert pack.levels == Pack.sample().levels and Pack.read(copy).values() == 7


def test_a_random_formula_is_said_to_spoil_the_copy(books):
    assert "will not stay as it was measured" in Recalculation(deck(books["dice"])).notes[-1]


def test_an_edit_that_breaks_a_formula_gains_nothing(books):
    design = deck(books["division"])
    rows = np.tile(design.values(), (2, 1))
    rows[:, 0] = 1, 3
    broken, sound = Recalculation(design).completed(rows)
    assert (broken == design.values()).all() and sound[:3].tolist() == [3, 10, 5]


def test_no_result_is_stale_when_the_copy_is_opened(books, office, tmp_path):
    table, copy = Table.read(books["sum"]), tmp_path / "copy.xlsx"
    table.write(copy, {(0, 1): 7, (0, 4): 100})
    again = Table.read(copy)
    assert again.columns[3].texts[0] == "17" and again.columns[5].texts == ["low--"] * 5
    assert "open it in a spreadsheet program" in " ".join(again.warnings())
    (opened,) = office(copy)
    lap = openpyxl.load_workbook(opened).active["E2"]
    assert (lap.value, lap.number_format) == (time(0, 1, 40), "mm:ss")
    assert [stored(opened)[at].value for at in ("D2", "F2", "F6")] == [17, "top--", "top--"]
    rates = [stored(opened, "My rates")[at].value for at in ("B2", "C2", "D1", "D2")]
    assert rates == pytest.approx([10.5, 5040, 5040 + 720 + 40320 + 2 + 362880, 358])
    assert "spreadsheet program" not in " ".join(Table.read(opened).warnings())


def test_a_value_that_its_formula_does_not_give_replaces_it(books, tmp_path):
    Table.read(books["sum"]).write(copy := tmp_path / "copy.xlsx", {(0, 3): 99, (1, 3): 26})
    assert [c.value for c in openpyxl.load_workbook(copy).active["D"][1:3]] == [99, "=B3+C3"]


def test_random_formulas_give_what_libreoffice_gives(books, office, tmp_path):
    edits = {(1, 0): 8.0, (1, 1): 0.35, (2, 0): -6.0, (3, 0): 2.5, (3, 2): 4.0}
    ours, bare = tmp_path / "ours.xlsx", tmp_path / "bare.xlsx"
    ours.write_bytes(Table.edited_grids(books["random"], {"Sheet": edits}))
    openpyxl.load_workbook(ours).save(bare)
    before, theirs = stored(books["random"])["E"], stored(*office(bare))["E"]
    texts = openpyxl.load_workbook(bare).active["E"]
    for text, old, own, peer in zip(texts, before, stored(ours)["E"], theirs, strict=True):
        if "e" in (old.data_type, peer.data_type):
            assert own.value is None or own.data_type == "e", text.value
        else:
            assert own.value == pytest.approx(peer.value, rel=1e-9, abs=1e-12), text.value


def test_monsters_follow_a_formula_only_to_whole_numbers(books):
    design = load_game("monsters_of_darwin", books["monsters"]).design
    rows, attack = np.tile(design.values(), (2, 1)), design.values()[0]
    rows[:, 0] -= 1, 2
    odd, even = Recalculation(design).completed(rows)
    assert (odd == design.values()).all() and even[:2].tolist() == [attack - 2, attack / 2 - 1]


def test_a_label_that_feeds_a_played_formula_is_locked(books):
    design = load_game("knights_and_crosses", books["knights"]).design
    locked = Recalculation(design).locked
    cells = enumerate(design.cells())
    assert locked == {index for index, cell in cells if cell.column in ("class", "copies")}


@dataclass
class Strange(Design):
    table: Table

    def cells(self):
        return [Cell("ANT", "attack", 0, 9), Cell("Ant", "might", 0, 99), Cell("?", "Lap", 0, 99)]

    def values(self):
        return np.array([4.0, 14, 62])


def test_a_value_that_is_not_found_is_locked_if_a_formula_could_matter(books):
    recalculation = Recalculation(Strange(Table.read(books["sum"])))
    assert recalculation.locked == {0, 1}
    assert "might, because they were not found" in recalculation.notes[0]


def test_a_design_without_formulas_is_left_alone():
    design = load_game("top_trumps").design
    recalculation, values = Recalculation(design), design.values()[None]
    assert recalculation.completed(values) is values
    assert not recalculation.locked and not recalculation.notes


def test_an_edited_time_or_date_stays_a_number(tmp_path):
    rows = [[name, time(0, 1, n), date(2020, 1, n)] for n, name in enumerate("abc", 1)]
    book_of([["Name", "Lap", "Born"], *rows]).save(path := tmp_path / "deck.xlsx")
    Table.read(path).write(copy := tmp_path / "copy.xlsx", {(0, 1): 83.5, (0, 2): "2021-03-04"})
    _, lap, born = openpyxl.load_workbook(copy).active[2]
    assert (lap.value, born.value) == (time(0, 1, 23, 500_000), datetime(2021, 3, 4))
