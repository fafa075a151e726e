import numpy as np
import pytest

from evenhand import InputError, Space, load_game
from evenhand.kinds.common.tuning import tunable
from evenhand_plugins.catan.design import SAMPLE, Island, touching_reds

FIXED = SAMPLE.read_text()
ISLAND = Island.sample(None)


def read(folder, text):
    (folder / "board.csv").write_text(text)
    return load_game("catan", folder / "board.csv").design


def test_the_sample_is_the_fixed_map():
    rows = "; ".join(note.split(": ")[1][:-1] for note in ISLAND.notes()[:5])
    assert rows == (
        "wood 11, wool 12, cereal 9; clay 4, mineral 6, clay 5, wool 10; desert, wood 3, cereal 11,"
        " wood 4, cereal 8; clay 8, wool 10, wool 9, mineral 3; mineral 5, cereal 2, wood 6"
    )
    assert dict(zip(ISLAND.sites, ISLAND.ports, strict=True)) == {
        (0, 1): 3,
        (3, 4): 0,
        (14, 15): 2,
        (28, 38): 1,
        (50, 51): 4,
        **dict.fromkeys([(7, 17), (26, 37), (45, 46), (47, 48)], 5),
    }


def test_throwing_the_board_away_is_never_advised():
    options = tunable(type(load_game("catan")))
    assert "player_trades" in options and "shuffled" not in options


def test_other_words_and_orders_read_the_same(tmp_path):
    header, *rows = FIXED.replace("wood", "Lumber").replace("any", "3:1").splitlines()
    text = "\r\n".join([header.upper(), *rows[18::-1], *rows[19:]]).replace(",", ";")
    assert read(tmp_path, text.replace("desert;", "Desert;7")).describe() == ISLAND.describe()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Hex 3,clay,4", "Hex 3,clay,7", "row 5, column 'Number': '7' is not a hex's number"),
        ("Hex 3,clay,4", "Hex 3,cley,4", "row 5, column 'Resource': .*Did you mean 'clay'"),
        ("Hex 3,", "Hex 2,", "row 5.*hex 2 is listed twice"),
        ("Hex 3,", "Hex 19,", "no place on the board"),
        ("Hex 3,clay,4\n", "", "no row for hex 3"),
        ("desert,", "wool,2", "has no desert"),
        ("desert,", "desert,5", "a desert has no number"),
        ("Port 0-1", "Port 9-10", "not neighbours on the coast"),
        ("Port 3-4", "Port 1-2", "shares a node"),
        ("Resource", "Kind", "no column 'Resource'"),
    ],
)
def test_a_wrong_board_is_refused_with_its_place(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, FIXED.replace(old, new))


def test_a_number_on_five_hexes_is_refused(tmp_path):
    with pytest.raises(InputError, match="has 6 on 6 hexes"):
        read(tmp_path, FIXED.replace(",11\n", ",6\n").replace(",4\n", ",6\n"))


@pytest.mark.parametrize("locked", [(), ("Hex 4", "Hex 9"), ("Hex 7",)])
def test_a_search_only_rearranges_keeps_reds_apart_and_respects_locks(tmp_path, locked):
    start, space = ISLAND.values(), Space(ISLAND.cells(), ISLAND)
    cells = [
        type(cell)(**vars(cell) | {"low": value, "high": value}) if cell.row in locked else cell
        for cell, value in zip(space.cells, start, strict=True)
    ]
    space = Space(cells, ISLAND)
    for values in space.draw(np.random.default_rng(1), 30, start):
        island = ISLAND.with_values(values)
        assert np.array_equal(values[~space.free], start[~space.free])
        for part in ("terrain", "numbers", "ports"):
            assert sorted(getattr(island, part)) == sorted(getattr(ISLAND, part))
        assert touching_reds(island.numbers) == 0
        island.write(tmp_path / "best.csv")
        assert Island.read(tmp_path / "best.csv", None).describe() == island.describe()
        assert Island.restore(island.describe(), None).describe() == island.describe()


def test_touching_reds_are_counted_and_warned_of(tmp_path):
    island = read(tmp_path, FIXED.replace("Hex 5,clay,5", "Hex 5,clay,8"))
    assert touching_reds(island.numbers) == 1
    assert island.warnings() == ["A 6 or an 8 lies beside another."]
    assert island.changes(ISLAND) == ["Hex 5: clay 8 in place of clay 5."]
