import json
import random
from dataclasses import replace

import openpyxl
import pytest

from evenhand import InputError, load_game
from evenhand_plugins.match3.design import SAMPLE, Pack

SUFFIXES = [".yaml", ".xlsx", ".xml", ".json"]
LEVEL = """\
levels:
  - name: Bay
    moves: 20  # generous
    goals:
      red: 10
      rock: all
    board: |
      . . . .
      . R2. .
      # . . #
"""
XML = (
    '<levels><level name="Bay" moves="5"><goal of="red"'
    ' count="3"/><board>{}</board></level></levels>'
)


def read(folder, text, suffix=".yaml", encoding="utf-8"):
    path = folder / f"levels{suffix}"
    path.write_bytes(text.encode(encoding))
    return Pack.read(path)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_levels_come_back_as_they_were_written(tmp_path, suffix):
    levels = Pack.sample().levels
    names = ["=1+1", "</script>", "a: b # c", "007", "Help", "x" * 50, "Ünï/[q]", "true"]
    levels += tuple(replace(levels[0], name=name, deviation=0.0, target=0.55) for name in names)
    Pack(levels).write(path := tmp_path / f"out{suffix}")
    assert Pack.read(path).levels == levels


def test_the_template_is_the_sample_as_a_workbook():
    assert Pack.read(SAMPLE.with_suffix(".xlsx")).levels == Pack.sample().levels


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_juicy_match_converts_to_each_format(tmp_path, juicy, cli, suffix):
    out = tmp_path / f"juicy{suffix}"
    assert cli("convert", "match3", "--design", juicy, "--out", out)[0] == 0
    assert Pack.read(out).levels == Pack.read(juicy).levels
    assert "would be overwritten" in cli("convert", "match3", "--out", out)[2]


def test_juicy_matchs_letters_are_read_as_its_source_means_them(juicy):
    pack = Pack.read(juicy)
    pies, shells, honey = pack.find("81"), pack.find("level83"), pack.find("84")
    assert pies.grids["board"][5][:2] + pies.grids["board"][6][:2] == ("W3", "~", "^", "^")
    assert (pies.goals, pies.grids["board"][2][0]) == ({"wreck": 5, "crate": 16}, "|")
    assert shells.on_board("objects") == 7 and shells.on_board("barrel") == 21
    assert (honey.on_board("coating"), len(honey.exits())) == (48, 8)
    weights = pack.find("2").weights
    assert weights[4] / sum(weights) == 0.07 and len(set(weights[:4])) == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (". R2. .", ". R2.", r"line 9, level 'Bay', board row 2, column 4: the row has 3 cells"),
        (". . . .", ". . . . .", r"line 8, level 'Bay', board row 1, column 5: the row has 5"),
        ("R2", "R Q", r"line 9, level 'Bay', board row 2, column 3: unknown letter 'Q'"),
        ("R2", "R100", r"row 2, column 2: .* 1 to 99 layers"),
        ("R2.", "R2~", r"row 2, column 3: '~' joins the cell to its left"),
        (". . . .", ". r r r", r"row 1, column 2: three pieces of one colour"),
        (
            "rock: all",
            "rock: 2",
            r"level 'Bay': the goal rock: 2 cannot .* has 1 .*row 2, column 2",
        ),
        (
            "rock: all",
            "ice: all",
            r"level 'Bay': the goal ice: all cannot be met, as the level has 0",
        ),
        ("red: 10", "white: 10", r"goal white: 10 cannot be met.* Add that colour"),
        ("red: 10", "red: all", r"cannot be all"),
        ("red: 10", "rde: 10", r"unknown goal 'rde'. Did you mean 'red'"),
        ("moves: 20", "moves: 0", r"line 3, level 'Bay': moves cannot be '0'"),
        ("moves: 20", "move: 20", r"unknown key 'move'. Did you mean 'moves'"),
        ("board: |", "board: >", r"the board is 1 by 12 cells.*`board: \|`"),
        (
            "    moves",
            "    ice: ['....', '....', '1...']\n    moves",
            r"ice row 3, column 1: this lies on a hole",
        ),
        ("levels:", "format_version: 2\nlevels:", r"has format version 2"),
        ("# . . #\n", "# . . #\n" + LEVEL[8:], r"two levels have this name"),
    ],
)
def test_a_mistake_names_the_file_level_and_cell(tmp_path, old, new, message):
    with pytest.raises(InputError, match=r"levels\.yaml.*" + message):
        read(tmp_path, LEVEL.replace(old, new))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"goals": "divers 1", "board": ["D#..", "##..", "...."]},
            "board row 1, column 1: .* no way to an exit",
        ),
        (
            {"goals": "coating all", "coating": ["....", ".o..", "...."]},
            "coating row 2, column 2: .* cannot be met",
        ),
        (
            {
                "goals": "ice all",
                "board": ["....", "###.", "_#.."],
                "ice": ["....", "....", "1..."],
            },
            "ice row 3, column 1: .* no piece",
        ),
        ({"objects": ["O...", "....", "...."]}, "objects row 1, column 1: no sand"),
    ],
)
def test_a_goal_out_of_reach_names_its_cell(keys, message):
    data = {"name": "Bay", "moves": 5, "goals": "red 1", "board": ["...."] * 3} | keys
    with pytest.raises(InputError, match=f"level 'Bay', {message}"):
        Pack.restore({"details": [data]})


def test_a_workbooks_mistake_names_the_sheet_and_cell(tmp_path):
    read(tmp_path, LEVEL).write(path := tmp_path / "levels.xlsx")
    book = openpyxl.load_workbook(path)
    for value, cause in (("Q", "unknown letter 'Q'"), (None, "the cell is blank")):
        book["Bay"]["D6"] = value
        book.save(path)
        with pytest.raises(InputError, match=f"sheet 'Bay', cell D6, .* row 2, column 3: {cause}"):
            Pack.read(path)


def test_a_workbook_typed_by_hand_reads_the_same(tmp_path):
    book = openpyxl.Workbook()
    rows = [
        ["My first level"],
        [],
        ["Name", "Bay"],
        ["Moves:", 20.0],
        ["goal", "Red", 10],
        [None, "rock", "ALL"],
    ]
    rows += [
        ["Board"],
        [None, ".", ".", ".", "."],
        [None, ".", "R2 ", ".", "."],
        [None, "#", ".", ".", "#"],
    ]
    for row in [*rows, [], ["ice"], [], [None, None, None, 2]]:
        book.active.append([None, *row])
    book.create_sheet("Ideas").append(["more coral"])
    book.save(tmp_path / "typed.xlsx")
    pack = Pack.read(tmp_path / "typed.xlsx")
    assert pack.levels == read(tmp_path, LEVEL + "    ice: ['....', '..2.', '....']").levels
    assert "'Ideas'" in pack.warnings()[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    text = LEVEL.replace("Bay", "Baía")
    saved = read(tmp_path, text.replace("\n", "\r\n"), encoding=encoding).levels
    assert saved == read(tmp_path, text).levels


@pytest.mark.parametrize("entity", ['"...."', 'SYSTEM "row.txt"'])
def test_xml_entities_are_not_expanded(tmp_path, entity):
    (tmp_path / "row.txt").write_text("....")
    assert read(tmp_path, XML.format("<row>....</row>" * 3), ".xml").levels[0].size == (3, 4)
    with pytest.raises(InputError, match="declares entities"):
        read(
            tmp_path,
            f"<!DOCTYPE levels [<!ENTITY r {entity}>]>" + XML.format("<row>&r;</row>" * 3),
            ".xml",
        )


def tuned(pack):
    level = replace(
        pack.levels[0], moves=17, goals={"red": 12, "rock": "all"}, weights=(2, 2, 2, 2, 1)
    )
    return replace(pack, levels=(level,))


def test_an_edit_keeps_the_yamls_comments_and_layout(tmp_path):
    tuned(read(tmp_path, LEVEL)).write(out := tmp_path / "best.yaml")
    wanted = LEVEL.replace("20", "17").replace("10", "12")
    assert out.read_text() == wanted.replace("    board", "    colours: [2, 2, 2, 2, 1]\n    board")


def test_an_edit_changes_and_marks_only_its_cells_of_a_workbook(tmp_path):
    read(tmp_path, LEVEL).write(path := tmp_path / "levels.xlsx")
    book = openpyxl.load_workbook(path)
    book["Bay"]["A2"] = book["Bay"]["B2"] = None  # so the colours have no row
    book.create_sheet("Mine")["A1"] = "kept"
    book.save(path)
    (pack := tuned(Pack.read(path))).write(out := tmp_path / "best.xlsx")
    book = openpyxl.load_workbook(out)
    marked = [cell.value for row in book["Bay"] for cell in row if cell.fill.patternType]
    assert marked == [17, 12, "colours", 2, 2, 2, 2, 1] and book["Mine"]["A1"].value == "kept"
    assert Pack.read(out).levels == pack.levels


@pytest.mark.parametrize("suffix", [".yaml", ".xml"])
def test_a_damaged_file_is_read_or_refused_and_never_crashes(tmp_path, suffix):
    Pack(Pack.sample().levels[6:12:2]).write(path := tmp_path / f"whole{suffix}")
    whole, rng, refused = path.read_text(), random.Random(1), 0
    for _ in range(300):
        at = rng.randrange(len(whole))
        text = (
            whole[:at]
            + rng.choice(["", *"#|~^0-9:[{<&\n WDBLé²"])
            + whole[at + rng.choice([0, 1, 1, 30]) :]
        )
        try:
            for level in read(tmp_path, text, suffix).levels:
                load_game("match3", Pack((level,)))
        except InputError:
            refused += 1
    assert 100 < refused < 300


def test_a_json_copy_differs_only_in_its_edits(tmp_path):
    level = {"name": "B\U0001f41fy", "moves": 20, "goals": {"red": 10}, "board": ["...."] * 3}
    text = json.dumps({"levels": [level]}, indent="\t")
    pack = read(tmp_path, text, ".json", "utf-8-sig")
    edited = replace(pack.levels[0], moves=9, goals={"red": 12}, weights=(2, 2, 2, 1))
    replace(pack, levels=(edited,)).write(copy := tmp_path / "copy.json")
    added = text.replace('"board"', '"colours": [2, 2, 2, 1],\n\t\t\t"board"')
    assert copy.read_text("utf-8-sig") == added.replace("20", "9").replace("10", "12")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[{"moves": 5,}]', "line 1, character 14: is not valid JSON"),
        ('{"moves": 5, "moves": 6}', "'moves' is set twice"),
        ("[" * 5000, "limit of 12 levels"),
    ],
    ids=["comma", "twice", "nesting"],
)
def test_bad_json_gets_one_message(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, ".json")
