"""Reading game.yaml, and reading and writing an engine's design."""

import json
import random
import sys
from pathlib import Path

import numpy as np
import pytest

from engines import dice, write_engine
from evenhand import InputError, load_game
from evenhand.outside.loading import game_in

HEAD = "command: python engine.py\n"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "does not describe an engine"),
        ("kind: playtest\ngame: pig\n", "does not describe an engine"),
        ("name: mine\n", "command"),
        (HEAD + "format_version: 2\n", "line 2.*Upgrade Evenhand"),
        (HEAD + "comand: x\n", "line 2.*command"),
        (HEAD + "offers: [games, copies]\n", "line 2.*copies go with steps"),
        (HEAD + "offers: [stpes]\n", "line 2.*steps"),
        (HEAD + "players: 9\n", "line 2.*8"),
        (HEAD + "bots: [a, a]\n", "line 2.*listed twice"),
        (HEAD + "change: [Cost]\n", "line 2.*there is no design"),
        (HEAD + "files: [src]\n", "line 2.*matches no file"),
        (HEAD + "rules:\n  score: 3\n", "line 3.*cannot be the name"),
        (HEAD + "rules:\n  hand: {low: 1}\n", "line 3.*no default"),
        (HEAD + "rules:\n  hand: {default: 9, high: 5}\n", "line 3.*5"),
        (HEAD + "teams: [[0, 5]]\n", "team"),
        (HEAD + "design: gone.csv\n", "gone.csv"),
        ('command: python "engine.py\n', "line 1.*quot"),
        ("command: python engine.py {request}\n", "line 1.*only one of its two files"),
        ("command: python\n", "line 1.*List them as `files`"),
    ],
)
def test_a_bad_game_file_gets_its_line_and_cause(tmp_path, text, told):
    (tmp_path / "engine.py").touch()
    (tmp_path / "game.yaml").write_text(text)
    with pytest.raises(InputError, match=told):
        load_game(str(tmp_path / "game.yaml"))


def test_the_engines_files_are_its_code_and_the_data_that_this_names(tmp_path):
    for name in ("lib/rules.py", "maps.json", "notes.txt", "results/old.py", ".git/hook.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    files = game_in(write_engine(tmp_path, "open('maps.json')", files=None))._engine.files
    own = [tmp_path / name for name in ("engine.py", "lib/rules.py", "maps.json")]
    assert files == sorted([*own, Path(sys.executable)])  # the command names its interpreter


@pytest.mark.parametrize(
    "sheet",
    [
        "Name,Bonus,Hit\nRed,2.5,2d6\nBlue,1000,\n",
        "\ufeffName;Bonus;Hit\r\nRed;2,5;2d6\r\nBlue;1000;\r\n\r\n",
        "Name\t bonus \tHit\nRed\t2.5\t2d6\nBlue\t1000\t\n",
    ],
)
def test_a_sheet_reaches_the_engine_alike_however_it_was_saved(tmp_path, sheet):
    assert load_game(str(dice(tmp_path, sheet=sheet))).design.data == [
        {"Name": "Red", "Bonus": 2.5, "Hit": "2d6"},
        {"Name": "Blue", "Bonus": 1000, "Hit": ""},
    ]


def test_a_word_where_a_number_may_change_is_refused_with_its_place(tmp_path):
    with pytest.raises(InputError, match=r"sheet\.csv.*3.*lots"):
        load_game(str(dice(tmp_path, sheet="Name,Bonus\nRed,2\nBlue,lots\nGreen,3\n")))


def tree(rng, depth):
    if depth == 0:
        return rng.choice([rng.randint(1, 50), rng.randint(1, 50) / 4, "7", True, None, "é: 1"])
    inner = [tree(rng, rng.randrange(depth)) for _ in range(3)]
    return inner if rng.random() < 0.3 else dict(zip("abc", inner, strict=True))


@pytest.mark.parametrize("seed", range(20))
def test_json_of_any_shape_is_written_back_with_only_its_edits(tmp_path, seed):
    rng = random.Random(seed)
    style = {"indent": rng.choice([None, 2, "\t"]), "ensure_ascii": rng.random() < 0.5}
    text = json.dumps({"b": 3, "rest": tree(rng, 4)}, **style)
    path = write_engine(tmp_path, "", text, design="data.json", change=["b"])
    design = load_game(str(path)).design
    design.write(tmp_path / "same.json")
    assert (tmp_path / "same.json").read_text("utf-8") == text
    (edited := design.with_values(design.values() + 1)).write(tmp_path / "new.json")
    assert json.loads((tmp_path / "new.json").read_bytes()) == edited.data != design.data
    again = load_game(str(path), design=tmp_path / "new.json").design
    assert np.array_equal(again.values(), edited.values())


def test_a_pattern_picks_numbers_and_rows_go_by_their_names(tmp_path):
    data = {"gold": 9, "units": [{"name": "Orc", "hp": 8, "id": 1}], "boss": {"hp": 90}}
    keys = {"design": "data.json", "change": ["units.*.hp", "gold"]}
    design = load_game(str(write_engine(tmp_path, "", json.dumps(data), **keys))).design
    cells = [(cell.row, cell.column, cell.low, cell.high) for cell in design.cells()]
    assert cells == [("General", "gold", 5, 18), ("Orc", "hp", 4, 16)]
    with pytest.raises(InputError, match="is the file that was read"):
        design.write(tmp_path / "data.json")
