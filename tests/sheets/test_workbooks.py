import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font

from evenhand import InputError, Table, load_game

ROWS = [["Name", "Share", "Cost"], ["=1+1", 0.25, 1.234], ["Bee", 0.5, 2], ["Cat", 0.125, 3]]


def saved(path, rows=ROWS):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Cards")
    for row in rows:
        sheet.append(row)
    for cell in sheet["B"]:
        cell.number_format, cell.font = "0.0%", Font(bold=True)
    book.save(path)
    return path


def rewritten(path, old, new, part="xl/worksheets/sheet2.xml"):
    with zipfile.ZipFile(path) as package:
        files = {name: package.read(name) for name in package.namelist()}
    assert old in files[part]
    files[part] = files[part].replace(old, new)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, data in files.items():
            package.writestr(name, data)
    return path


def test_the_copy_marks_only_the_changed_cells_and_keeps_their_format(tmp_path):
    deck = load_game("top_trumps", saved(tmp_path / "deck.xlsx")).design
    assert deck.values().tolist() == [25, 1.234, 50, 2, 12.5, 3] and deck.suffix == ".xlsx"
    deck.with_values([25, 1.234, 40, 2, 12.5, 3]).write(tmp_path / "copy.xlsx")
    book = openpyxl.load_workbook(tmp_path / "copy.xlsx")
    sheet, cell = book["Cards"], book["Cards"]["B3"]
    assert (cell.value, cell.number_format, cell.font.bold) == (0.4, "0.0%", True)
    assert [c.coordinate for row in sheet["B1:C4"] for c in row if c.fill.fill_type] == ["B3"]
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1", "s")
    assert Table.grids(tmp_path / "copy.xlsx")["Sheet"] == [["Read me first"]]


def test_formulas_keep_their_stored_values_when_one_that_they_share_is_replaced(tmp_path):
    path = saved(tmp_path / "deck.xlsx")
    rewritten(path, b"<v>2</v>", b'<f t="shared" ref="C3:C4" si="0">B3*4</f><v>2</v>')
    rewritten(path, b"<v>3</v>", b'<f t="shared" si="0"/><v>3</v>')
    deck, values = load_game("top_trumps", path).design, [25, 1.234, 50, 2.5, 12.5, 3]
    deck.with_values(values).write(copy := tmp_path / "copy.xlsx")
    assert load_game("top_trumps", copy).design.values().tolist() == values
    assert openpyxl.load_workbook(copy)["Cards"]["C4"].value == "=B4*4"


def test_formulas_with_no_stored_value_are_named(tmp_path):
    path = saved(tmp_path / "deck.xlsx", [ROWS[0], ["x", 1, "=B2"], ["y", 2, "=B3"]])
    with pytest.raises(InputError, match="'Cards', row 2, column 'Cost': the formula =B2 has no"):
        load_game("top_trumps", path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"<worksheet", b'<!DOCTYPE x [<!ENTITY a "b">]><worksheet', "XML entities"),
        (b"<sheetData>", b"<sheetData>" + b" " * 31_000_000, "unpacks to over"),
        (b'<row r="4"><c r="A4"', b'<row r="900000"><c r="A900000"', "over the limit"),
        (b"</sheetData>", b"", "damaged"),
    ],
    ids=["entities", "bomb", "far row", "cut off"],
)
def test_a_workbook_past_a_limit_is_refused(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load_game("top_trumps", rewritten(saved(tmp_path / "deck.xlsx"), old, new))
