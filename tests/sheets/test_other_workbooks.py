"""`kinds` is one workbook, with every kind of cell, as LibreOffice saves it in each format."""

import zipfile

import pytest

from evenhand import Table
from tables import CASES, deck, faults, with_part

CELL = b'<table:table-cell office:value-type="float" office:value="12"'
ROW = b"<table:table-row>"


@pytest.mark.parametrize("name", ["kinds.ods", "kinds.xls"])
def test_every_kind_of_cell_reads_as_in_xlsx(name):
    (title, grid), *hidden = Table.grids(CASES / name).items()
    assert (title, hidden) == ("My cards", [])
    assert grid[2] == [
        "Bee",
        "50%",
        "0.666666666666667",
        "00:01:17",
        "2020-01-02",
        "true",
        "4.5",
        "2.3",
    ]
    assert [cell.step for cell in deck(CASES / name).cells()[:2]] == [1, 0.01]


def test_an_ods_copy_differs_only_in_its_edits_and_what_follows_them(tmp_path):
    found = deck(path := CASES / "kinds.ods")
    found.write(copy := tmp_path / "copy.ods")
    assert found.suffix == ".ods" and copy.read_bytes() == path.read_bytes()
    numbers = found.numbers.copy()
    numbers[1, [0, 2]] = 60, 70
    found.with_values(numbers).write(copy)
    numbers[1, -1] = 2.5
    assert deck(copy).numbers.tolist() == numbers.tolist()
    with zipfile.ZipFile(path) as before, zipfile.ZipFile(copy) as after:
        assert before.namelist() == after.namelist()
        assert [n for n in before.namelist() if before.read(n) != after.read(n)] == ["content.xml"]
        assert after.read("content.xml").count(b'-edited" office:value-type') == 2


def changed(tmp_path, old, new):
    data = with_part(
        (CASES / "deck.ods").read_bytes(), "content.xml", lambda xml: xml.replace(old, new)
    )
    (path := tmp_path / "deck.ods").write_bytes(data)
    return path


def test_one_of_several_repeated_rows_takes_an_edit(tmp_path):
    last = ROW + b'<table:table-cell office:value-type="string"><text:p>Pellow'
    found = deck(
        changed(tmp_path, last, last.replace(b"row>", b'row table:number-rows-repeated="3">'))
    )
    numbers = found.numbers.copy()
    numbers[6, 1] = 9
    found.with_values(numbers).write(copy := tmp_path / "copy.ods")
    assert deck(copy).numbers[5:, 1].tolist() == [4, 9, 4]


def test_empty_cells_may_be_repeated_without_end(tmp_path):
    empty = (
        b'<table:table-row table:number-rows-repeated="999999999"><table:table-cell'
        b' table:number-columns-repeated="16384"/></table:table-row></table:table>'
    )
    assert len(deck(changed(tmp_path, b"</table:table>", empty)).names) == 6


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (ROW, b'<table:table-row table:number-rows-repeated="999999999">', "over the limit"),
        (CELL, CELL + b' table:number-columns-repeated="999999999"', "over the limit"),
        (b"<office:body>", b"<office:body>" + b" " * 31_000_000, "unpacks to over"),
        (b"<office:document-", b'<!DOCTYPE x [<!ENTITY a "b">]><office:document-', "XML entities"),
        (b"</office:body>", b"", "damaged"),
    ],
    ids=["rows", "columns", "bomb", "entities", "cut off"],
)
def test_an_ods_file_past_a_limit_is_refused(tmp_path, old, new, message):
    assert message in faults(changed(tmp_path, old, new))


def test_an_xls_file_that_is_cut_off_is_refused(tmp_path):
    (path := tmp_path / "deck.xls").write_bytes((CASES / "kinds.xls").read_bytes()[:2000])
    assert "damaged" in faults(path)


def test_an_xls_file_whose_sectors_form_a_ring_is_refused(tmp_path):
    data = bytearray((CASES / "merged_down.xls").read_bytes())
    chain = 512 * (1 + int.from_bytes(data[60:64], "little"))  # that of the short sectors
    data[chain + 4 : chain + 8] = bytes(4)  # the second leads back to the first
    (path := tmp_path / "deck.xls").write_bytes(data)
    assert "damaged" in faults(path)
