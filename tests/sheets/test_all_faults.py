"""Each game's reader lists all of a file's faults in one message."""

from pathlib import Path

import pytest

from evenhand import InputError, load_game
from tables import advised, faults


@pytest.mark.parametrize(
    ("game", "edits", "said"),
    [
        (
            "knights_and_crosses",
            {"Up,basic,2,shield 1; draw 1": "Up,basik,X,sheld 1; draw 99", "Barrage": "Bezerker"},
            ["class 'basik'", "'X' is not", "effect 'sheld 1'", "'draw 99'", "listed twice"],
        ),
        (
            "monsters_of_darwin",
            {"air,7,2": "wind,70,", "Cinder Imp,fire,5,1\n": ""},
            ["element 'wind'", "cannot be 70", "'Defence': the cell is empty", "has 7 monsters"],
        ),
        (
            "catan",
            {"Hex 0,wood": "Hex 0,gold", "Hex 5,": "Hex five,", ",11\n": ",13\n"},
            ["resource 'gold'", "'Hex five' is no place", "no row for hex 5", "'13' is not"],
        ),
        (
            "match3",
            {"moves: 24": "moves: many", "colours: 6": "colours: 60", "red: 30": "rust: 30"},
            ["moves cannot be 'many'", "colours cannot be '60'", "'Tide pool': unknown goal"],
        ),
    ],
)
def test_all_faults_are_listed(tmp_path, game, edits, said):
    sample = load_game(game).design
    source = sample.source if game == "match3" else sample.table.path
    text = source.read_text("utf-8")
    for old, new in edits.items():
        text = text.replace(old, new)
    (path := tmp_path / source.name).write_text(text, "utf-8")
    message = faults(path, game=game)
    assert all(each in message for each in said) and message.count(source.name) == 1, message
    assert not any("ignore" in setting for advice in advised(message) for setting in advice)


def test_a_long_list_is_cut_short():
    errors = [InputError(f"fault {n}", "Mend it.", Path("a.csv"), f"row {n}") for n in range(99)]
    lines = str(InputError.together([InputError.together(errors[:2]), *errors])).splitlines()
    assert lines[0] == "a.csv: has 99 faults, of which these are the first 40:"
    assert lines[-2:] == ["- row 39: fault 39.", "  Mend it."] and len(lines) == 42


def test_an_option_that_is_listed_twice_is_refused(tmp_path):
    (path := tmp_path / "pig.csv").write_text("option,value\nhead_start,3\nhead_start,9\n")
    assert "'head_start' is listed twice" in faults(path, game="pig")
