"""Sheets as designers keep them: those in cases/, and others of their kinds."""

import openpyxl
import pytest

from evenhand import InputError, load_game
from helpers import SMALL_BALANCE, run_study
from tables import CASES, advised, deck, faults

STATS = ["Attack", "Health"]
TIERS = [1, 1, 1, 1, 2, 2, 2, 2]
LEVELS = ["Damage 1", "Damage 2", "Damage 3", "Health"]
MELEE = ["Melee Hit", "Melee Damage", "Ranged Hit", "Ranged Damage"]
BODY = "Ant,3,12,3,12\nBee,7,9,9,6\nCat,5,20,6,18\n"


@pytest.fixture
def saved(tmp_path):
    def call(text, *merged):
        """As CSV, or as a workbook if cells are merged."""
        if not merged:
            (path := tmp_path / "deck.csv").write_text(text, "utf-8")
            return path
        book = openpyxl.Workbook()
        for line in text.splitlines():
            book.active.append([int(c) if c.isdigit() else c or None for c in line.split(",")])
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(path := tmp_path / "deck.xlsx")
        return path

    return call


@pytest.mark.parametrize(
    ("name", "cards", "categories", "last", "warning"),
    [
        ("quantity.csv", 8, STATS, [12, 9], "'Qty' is read as a number of copies"),
        ("card_number.csv", 8, STATS, [12, 9], "'Card' is read as labels"),
        ("two_row_header.xlsx", 8, [*STATS, "Speed", "Cost"], [12, 6], ""),
        ("two_row_header_levels.xlsx", 8, LEVELS, [12, 6], ""),
        ("two_row_header_levels.xls", 8, LEVELS, [12, 6], "Its copies are .xlsx"),
        ("two_row_header_repeated.xlsx", 8, MELEE, [12, 6], ""),
        ("merged_down.xlsx", 8, [*STATS, "Speed", "Tier"], TIERS, ""),
        ("merged_down.ods", 8, [*STATS, "Speed", "Tier"], TIERS, ""),
        ("merged_down.xls", 8, [*STATS, "Speed", "Tier"], TIERS, "Its copies are .xlsx"),
        ("fractions.csv", 8, [*STATS, "CR"], [0.25, 0.5, 1, 2, 0.125], ""),
        ("halves.csv", 8, [*STATS, "Speed"], [1, 1.5, 2, 0.5], ""),
        ("inch_marks.csv", 8, [*STATS, "Move"], [6, 8, 5, 12], ""),
        ("pivot_first.xlsx", 6, ["Tier", *STATS], [12, 9], "The sheet 'cards' was read"),
        ("side_notes.xlsx", 8, [*STATS, "Speed"], [3, 9], ""),
        ("padded_semicolons.csv", 4, ["Crew", "Knots", "Guns"], [4, 8, 2, 20], ""),
        ("deck.ods", 6, ["Tier", *STATS], [12, 9], ""),
        ("formulas.xlsx", 20, ["Attack", "Defence", "Speed", "Power", "Lap"], [76, 90], ""),
    ],
)
def test_a_case_is_read_and_takes_an_edit(tmp_path, name, cards, categories, last, warning):
    found = deck(CASES / name)
    assert (len(found.names), found.categories) == (cards, categories)
    assert found.numbers[: len(last), -1].tolist() == last
    assert [warning in each for each in found.warnings()] == [True] * bool(warning)
    numbers = found.numbers.copy()
    numbers[1, -1] = numbers[:, -1].max()
    found.with_values(numbers).write(copy := tmp_path / f"best{found.suffix}")
    assert deck(copy).numbers.tolist() == numbers.tolist()


@pytest.mark.parametrize(
    ("name", "last"),
    [
        ("dice.csv", [3.5, 7, 4.5]),
        ("ranges.csv", [3, 2, 1.5]),
        ("quantity.csv", [1, 2, 3]),
        ("card_number.csv", [1, 2, 3]),
    ],
)
def test_a_warning_says_how_to_play_the_column(name, last):
    (advice,) = advised(deck(CASES / name).warnings()[0])
    found = deck(CASES / name, *advice)
    assert found.numbers[:3, 2].tolist() == last and not found.warnings()


@pytest.mark.parametrize(
    ("name", "named"),
    [
        ("x_cost.csv", ["row 4, column 'Cost': 'X'"]),
        ("dashes.csv", ["row 3, column 'Armour': '-' is not a number (also row 5, row 8)"]),
        ("many_faults.csv", ["row 4, column 'Count': 'endless'", "row 2, column 'Reach': 'melee'"]),
    ],
)
def test_all_faults_come_at_once_and_each_piece_of_advice_mends_them(name, named):
    message = faults(CASES / name)
    assert all(place in message for place in named) and len(advised(message)) > 1
    assert not any(faults(CASES / name, *advice) for advice in advised(message))


def test_each_word_may_have_a_value_which_no_search_edits():
    found = deck(CASES / "many_faults.csv", "read.missing=Endless=99,1")
    assert found.numbers[:3, :2].tolist() == [[1, 1], [3, 4.5], [99, 6]]
    assert [(cell.low, cell.high) for cell in found.cells()[8:10]] == [(99, 99), (1, 7)]
    assert "In 'Reach', read.missing gives 1 to 'melee'." in found.warnings()
    assert "'melee'" in faults(CASES / "many_faults.csv", "read.missing=endless=99")


def test_lists_of_columns_add_up():
    found = deck(CASES / "many_faults.csv", "read.ignore=Count", "read.ignore=Reach")
    assert found.categories == ["Damage", "Health"]


def test_a_pivot_table_that_is_asked_for_has_no_card_of_totals():
    assert len(deck(CASES / "pivot_first.xlsx", "read.sheet=Summary").names) == 3


@pytest.mark.parametrize(
    ("head", "categories"),
    [
        ("Name,Melee,,Ranged,\n,Hit,Damage,Hit,Damage", MELEE),
        ("My deck\n\n,Melee,,Ranged,\nName,Hit,Damage,Hit,Damage", MELEE),
        ("Name,Melee,Melee,Ranged,Ranged\nName,Hit,Damage,Hit,Damage", MELEE),
        ("Name,Damage,,,Health\n,1,2,3,", LEVELS),
        (
            "Name,Damage,,Speed,Cost\n,Min,Max,(m/s),",
            ["Damage Min", "Damage Max", "Speed (m/s)", "Cost"],
        ),
        (
            "Name,Day,,Night,\n,Melee,,Melee,\n,A,B,A,B",
            [f"{t} Melee {c}" for t in ("Day", "Night") for c in "AB"],
        ),
        ("Sales,,,,\nName,2019,2020,2021,2022", ["2019", "2020", "2021", "2022"]),
    ],
)
def test_a_header_may_have_several_rows(saved, head, categories):
    found = deck(saved(f"{head}\n{BODY}"))
    assert (found.names, found.categories) == (["Ant", "Bee", "Cat"], categories)


@pytest.mark.parametrize(
    ("cells", "values", "step", "new", "written"),
    [
        ("1/4 1/2 1 2", [0.25, 0.5, 1, 2], 0.25, 1.75, "1 3/4"),
        ("1½ ½ 2 3", [1.5, 0.5, 2, 3], 0.5, 2.5, "2½"),
        ("1/2 1 2 3", [0.5, 1, 2, 3], 0.5, 0.3, "0.3"),
        ("1/3 2/3 1 4/3", [0.333333333, 0.666666667, 1, 1.333333333], 1 / 3, 0.666666667, "2/3"),
        ("2½\u2033 6\u2033 ¾\u2033 1\u2033", [2.5, 6, 0.75, 1], 0.25, 3.25, '3¼"'),
        ("7/10 9/10 3/10 8", [7, 9, 3, 8], 1, 5, "5/10"),
    ],
)
def test_fractions_are_read_and_edited_as_fractions(saved, cells, values, step, new, written):
    path = saved("Name,A\n" + "".join(f"c{n}x,{cell}\n" for n, cell in enumerate(cells.split())))
    found = deck(path)
    assert (found.values().tolist(), found.cells()[0].step) == (values, step)
    found.with_values([new, *values[1:]]).write(copy := path.with_name("copy.csv"))
    assert (deck(copy).table.columns[1].texts[0], deck(copy).values()[0]) == (written, new)


def test_pairs_and_powers_are_no_numbers(saved):
    assert deck(saved("N,A,B\nx,1,2/2\ny,2,4/3\nz,3,1/5\n")).categories == ["A"]
    assert "'10²' is not a number" in faults(saved("N,A\nx,1\ny,10²\nz,3\n"))


@pytest.mark.parametrize(
    "notes",
    [
        ["Best,5", "Worst,3"],
        ["", "Mean,4.5", "", "", "Sum,9", "Most,2"],
        ["Name,Odds", "rare,1", "usual,5", "odd,2", "new,3", "old,4", "lost,6"],
    ],
    ids=["beside the header", "past the end", "a longer table"],
)
def test_notes_beside_the_table_are_not_played(saved, notes):
    rows = ["Name,A,B,C,D", *BODY.split(), *[",,,,"] * 3]
    found = deck(
        saved(
            "".join(f"{row},,{note}\n" for row, note in zip(rows, notes + [""] * 7, strict=False))
        )
    )
    assert (found.names, found.categories) == (["Ant", "Bee", "Cat"], list("ABCD"))


def test_an_empty_column_within_the_table_hides_nothing(saved):
    assert deck(saved("Name,,A,B,,C\nx,,1,2,,3\ny,,4,5,,6\n")).categories == list("ABC")
    sparse = saved("Name,A,,B\nv,1,,\nw,1,,\nx,2,,\ny,3,,\nz,4,,6\n")
    assert "column 'B': the cell is empty" in faults(sparse)


def test_sums_among_and_under_the_cards_are_left_out(saved):
    found = deck(saved(f"Name,A,B,C,D\nElk,1,2,3,4\nSubtotal,1,2,3,4\n{BODY}\nAverage attack,4\n"))
    assert found.names == ["Elk", "Ant", "Bee", "Cat"] and len(found.warnings()) == 2


def test_a_card_may_be_named_total(saved):
    assert deck(saved(f"Name,A,B,C,D\nTotal,1,2,3,4\n{BODY}")).names[0] == "Total"


def test_merges_in_titles_headings_and_tall_cards_make_no_cards(saved):
    text = "My deck\nName,A,B,Text\nInsects\nAnt,1,2,Digs\n,,,Bites\nBee,3,,Flies\nCat,4,5,Purrs"
    found = deck(saved(text, "A1:D1", "A3:D3", "A4:A5", "B4:B5", "C4:C5", "B6:C6"))
    assert (found.names, found.numbers.tolist()) == (
        ["Ant", "Bee", "Cat"],
        [[1, 2], [3, 3], [4, 5]],
    )


@pytest.mark.parametrize("name", ["merged_down.xlsx", "merged_down.ods"])
def test_a_merge_is_not_searched_and_parts_only_if_its_cells_do(tmp_path, name):
    found = deck(CASES / name)
    assert all(cell.low == cell.high for cell in found.cells() if cell.column == "Tier")
    for tiers, merges in (
        ([3] * 4 + [2] * 4, 2),
        ([5, *TIERS[1:]], 1),
        ([1, 5, 1, 1, 2, 2, 2, 5], 0),
    ):
        numbers = found.numbers.copy()
        numbers[:, 3] = tiers
        found.with_values(numbers).write(copy := tmp_path / name)
        assert deck(copy).numbers[:, 3].tolist() == tiers
        assert len(deck(copy).table._sheet.merged) == merges


def test_padding_stays_in_the_copy(tmp_path):
    found = deck(path := CASES / "padded_semicolons.csv")
    found.with_values([*found.values()[:-1], 15]).write(copy := tmp_path / "copy.csv")
    assert copy.read_bytes() == path.read_bytes().replace(b",20;", b",15;")


def test_levels_are_read_from_json():
    assert load_game("match3", CASES / "levels.json").design.describe()["levels"] == ["Fen"]


@pytest.mark.parametrize(
    ("name", "cause", "advice"),
    [
        ("huge.csv", "the values of A are too large to search", "--lock A."),
        ("equal.csv", "every row has the same value in A, B and C", "--with 'bounds={A: {high: 10"),
    ],
)
def test_balance_names_the_real_cause(cli, here, name, cause, advice):
    code, _, errors = cli("balance", CASES / name, "--game", "top_trumps")
    assert code == 2 and cause in errors and advice in errors and "Unlock" not in errors


@pytest.mark.parametrize(
    ("name", "keys", "best"),
    [
        ("huge.csv", {"locked": ["A"]}, "best.csv"),
        ("equal.csv", {"bounds": {"A": {"high": 10.0, "low": 0.0}}}, "best.csv"),
        ("merged_down.ods", {}, "best.ods"),
        ("merged_down.xls", {}, "best.xlsx"),
    ],
)
def test_balance_writes_the_design_that_it_measured(here, name, keys, best):
    summary = run_study(here, SMALL_BALANCE | {"design": str(CASES / name)} | keys)
    measured = [list(row["values"].values()) for row in summary["design"]["rows"]]
    assert deck(here / "results/study" / best).numbers.tolist() == measured
    assert ("Its copies are .xlsx" in str(summary["warnings"])) == name.endswith(".xls")


def test_nothing_may_change_gives_each_cause(here, saved):
    design = str(saved("Name,Year,Size\na,1990,1\nb,1985,4\nc,2001,2\n"))
    with pytest.raises(InputError, match=r"3 of its 6 values are locked; years.*\(Year\)"):
        run_study(here, SMALL_BALANCE | {"design": design, "locked": ["Size"], "plausible": True})
