"""Each rule on a drawn board, uncompiled. A full stop is a gem of a colour that matches nothing."""

import pytest

from evenhand import InputError, Play, load_game
from evenhand.engine.bridge import table_for
from evenhand_plugins.match3 import view
from evenhand_plugins.match3.design import Pack
from evenhand_plugins.match3.mechanics import BOMB, COATED, EMPTY, ROW_CLEARER, THINGS
from evenhand_plugins.match3.rules import dealing
from evenhand_plugins.match3.rules.clearing import clear, strike_matches, strike_swap
from evenhand_plugins.match3.rules.falling import settle
from evenhand_plugins.match3.rules.state import CELLS, cell_at, place_of, swap_of

FILLERS = "pocw"
RED, GREEN, BLUE, YELLOW = 1, 2, 3, 4


class Scene:
    """Rows are parted by slashes. Drawn specials are yellow, and new pieces match nothing."""

    def __init__(self, board, goals="score 999999", spawns=(), **keys):
        keys = {
            k: v.split("/") if k != "boss_adds" and isinstance(v, str) else v
            for k, v in keys.items()
        }
        rows = [row.split() if " " in row else list(row) for row in board.split("/")]
        filled = [
            [FILLERS[(x + 2 * y) % 4] if token == "." else token for x, token in enumerate(row)]
            for y, row in enumerate(rows)
        ]
        data = {"board": filled, "moves": 9, "colours": 8, "goals": goals} | keys
        self.game = table_for(load_game("match3", Pack.restore({"details": [data]})), False)
        self.play = Play(self.game, seed=3, script={"spawns": [n - 1 for n in spawns]})
        self.state = self.play.state
        self.board = self.state.board
        self.board.become(self.game.start)  # as drawn, even with gaps or no move
        self.state.dead = False
        self.state.spawned[:] = 0
        self.board.colour[(self.board.kind >= ROW_CLEARER) & (self.board.kind <= BOMB)] = YELLOW

    def action(self, first, second):
        return swap_of(cell_at(*first), cell_at(*second))

    def strike(self, first, second):
        """A swap and its first step, before anything falls."""
        assert self.action(first, second) in self.play.moves
        strike_swap(self.game, self.state, self.action(first, second))
        clear(self.game, self.state, 1)
        return self

    def move(self, first, second):
        self.play.apply(self.action(first, second))
        return self

    def settle(self):
        settle(self.game, self.state, 1, self.play.chance.spawns)
        return self

    def __eq__(self, drawn):
        shown = "/".join(view.letters(self.game, self.board))
        return len(shown) == len(drawn) and all(
            a == b or (b == "." and a in FILLERS) or (b == "?" and a.islower())
            for a, b in zip(shown, drawn, strict=True)
        )

    def __repr__(self):
        return "/".join(view.letters(self.game, self.board))

    def count(self, thing):
        return self.state.collected[THINGS.index(thing)]

    def cells(self, field):
        return {place_of(int(cell)): field[cell] for cell in field.nonzero()[0]}


@pytest.mark.parametrize(
    ("before", "first", "second", "after"),
    [
        pytest.param("rr.r/..../....", (0, 2), (0, 3), "___./..../....", id="three in a row"),
        pytest.param("rr.r./..r../.....", (0, 2), (1, 2), "__V_./...../.....", id="four across"),
        pytest.param("r../r../.r./r..", (2, 0), (2, 1), "_../_../H../_..", id="four down"),
        pytest.param("rr.rr/..r../.....", (0, 2), (1, 2), "__S__/...../.....", id="five"),
        pytest.param("..r./..r./rr.r", (2, 2), (2, 3), ".._./.._./__X.", id="L"),
        pytest.param(".r./r.r/.r./.r.", (0, 1), (1, 1), ".../_X_/._./._.", id="T"),
        pytest.param(
            "..r../rr.rr/..r../..r..", (0, 2), (1, 2), "...../__S__/.._../.._..", id="five beats L"
        ),
        pytest.param(
            "..r./rr.r/..r./..r.", (0, 2), (1, 2), "..../__X_/.._./.._.", id="L beats four"
        ),
        pytest.param("rrg/ggr/...", (0, 2), (1, 2), "___/___/...", id="both pieces match"),
        pytest.param("..../..r./rr.r", (2, 2), (2, 3), "..../..r./___.", id="the last row counts"),
        pytest.param("..r/..r/.r.", (2, 1), (2, 2), ".._/.._/.._", id="the last column counts"),
    ],
)
def test_a_match_clears_and_makes_its_special(before, first, second, after):
    assert Scene(before).strike(first, second) == after


def test_crossing_matches_clear_together_and_make_one_bomb():
    scene = Scene(".r./r.r/.r.")
    scene.board.colour[cell_at(1, 1)] = RED
    strike_matches(scene.game, scene.state)
    clear(scene.game, scene.state, 1)
    assert scene == "._./_X_/._."
    assert (scene.count("red"), scene.count("specials")) == (5, 1)
    assert scene.board.colour[cell_at(1, 1)] == RED


@pytest.mark.parametrize(
    ("special", "after"),
    [
        ("H", "...../_____/...../....."),
        ("V", ".._../___../.._../.._.."),
        ("X", ".___./____./.___./....."),
    ],
)
def test_a_matched_special_fires(special, after):
    assert Scene(f"..{special}../yy.../...../.....").strike((0, 2), (1, 2)) == after


def pair(one, other):
    rows = ["." * 7] * 7
    rows[3] = f"..{one}{other}..."
    rows[0], rows[6] = "y......", ".....y."
    return Scene("/".join(rows)).strike((3, 2), (3, 3))


@pytest.mark.parametrize(
    ("one", "other", "struck"),
    [
        ("H", "V", lambda y, x: y == 3 or x == 3),
        ("H", "H", lambda y, x: y == 3 or x == 3),
        ("V", "V", lambda y, x: y == 3 or x == 3),
        ("H", "X", lambda y, x: abs(y - 3) < 2 or abs(x - 3) < 2),
        ("X", "V", lambda y, x: abs(y - 3) < 2 or abs(x - 3) < 2),
        ("X", "X", lambda y, x: abs(y - 3) < 3 and abs(x - 3) < 3),
        ("S", "S", lambda y, x: True),
        ("S", "y", lambda y, x: (y, x) in ((0, 0), (6, 5), (3, 2), (3, 3))),
        ("S", "H", lambda y, x: y in (0, 3) or x == 5),
        ("V", "S", lambda y, x: y == 0 or x in (3, 5) or (y, x) == (3, 2)),
        (
            "S",
            "X",
            lambda y, x: any(
                abs(y - a) < 2 and abs(x - b) < 2 for a, b in ((0, 0), (6, 5), (3, 2))
            ),
        ),
    ],
)
def test_a_pair_of_specials_clears_its_shape(one, other, struck):
    scene = pair(one, other)
    emptied = set(scene.cells(scene.board.kind == EMPTY))
    assert emptied == {(y, x) for y in range(7) for x in range(7) if struck(y, x)}
    assert scene.count("score") == 10 * len(emptied)


def test_chained_specials_fire_once_each():
    scene = Scene("..H../yy..V/...../V...H").strike((0, 2), (1, 2))
    assert scene == "_..._/_____/_..._/_____"
    assert scene.count("score") == 10 * 14


def test_a_colour_bomb_in_a_blast_takes_the_commonest_colour():
    scene = Scene("g.Hg./yy..S/g.g.g/.g.g.").strike((0, 2), (1, 2))
    assert scene == "_.._./_____/_._._/._._."


@pytest.mark.parametrize(
    ("first", "second"), [((0, 0), (0, 1)), ((0, 2), (1, 3)), ((0, 2), (2, 2))]
)
def test_an_illegal_or_diagonal_swap_changes_nothing(first, second):
    scene = Scene("rr.r/...r/..r.")
    with pytest.raises(InputError, match="not legal"):
        scene.move(first, second)
    assert scene == "rr.r/...r/..r." and scene.state.moves == 0


def test_only_loose_pieces_swap():
    def swaps(board, **keys):
        scene = Scene(board, **keys)
        return scene.action((0, 2), (0, 3)) in scene.play.moves

    assert [swaps(f"rr{piece}r/....") for piece in "KLDS"] == [True] * 4
    assert [swaps(f"rr{piece}r/....") for piece in "RC#|_"] == [False] * 5
    assert not swaps("rr.r/....", locks="...L/....") and not swaps("..SD/....")


def test_pieces_fall_and_the_top_row_refills():
    scene = Scene("b.g./..../rr.r", spawns=[RED, YELLOW, BLUE], moves=1).move((2, 2), (2, 3))
    assert scene == "ryb./b.g./...."


def test_a_cascade_scores_ten_times_its_step():
    scene = Scene("..../..../rr.r", spawns=[BLUE] * 3 + [RED, GREEN, RED]).move((2, 2), (2, 3))
    assert (scene.count("blue"), scene.count("score")) == (3, 3 * 10 + 3 * 20)


def test_matches_made_by_a_blasts_refill_clear():
    spawns = [GREEN, GREEN, GREEN, BLUE, RED, BLUE, RED]
    scene = Scene("yy../..H./....", spawns=spawns, moves=1).move((0, 2), (1, 2))
    assert scene == "rbrb/..../...." and scene.count("green") == 3


def test_the_board_settles_fully_before_matches_are_checked():
    scene = Scene("g../g../.../.../___/g..")
    scene.board.kind[[cell_at(2, 0), cell_at(3, 0)]] = EMPTY
    scene.board.colour[[cell_at(2, 0), cell_at(3, 0)]] = 0
    assert scene.settle() == "???/???/???/g??/g??/g??" and scene.count("green") == 0


def test_pieces_fall_straight_before_they_slide():
    assert Scene("rgb/r_b/.R./._.").settle() == "r??/rgb/.Rb/..."


def test_pieces_pass_through_a_pipe():
    assert Scene("r.g/b.y/|.|/_._", spawns=[RED, BLUE]).settle() == "r.b/r.g/|.|/b.y"


def test_pieces_neither_bounce_nor_hang_at_a_hole():
    scene = Scene("#r#/###/._.").settle()
    assert scene == "#r#/###/._."
    scene = Scene("#r#/_._/_._", spawns=[GREEN] * 4).settle()
    assert scene == "#g#/???/???"
    before = repr(scene)
    assert repr(scene.settle()) == before


def test_ice_loses_a_layer_under_each_cleared_piece():
    scene = Scene("rr.r/....", ice="1231/1111").strike((0, 2), (0, 3))
    assert list(scene.board.ice[cell_at(0, 0) : cell_at(0, 4)]) == [0, 1, 2, 1]
    assert (scene.count("ice"), scene.count("score")) == (1, 60)


def test_a_blocker_loses_one_layer_a_step_and_counts_with_its_last():
    scene = Scene("r R3 K ./r L . R/. r . ./r r R .").strike((2, 0), (2, 1))
    assert scene == "_RK./_L.R/H.../_rR."
    assert [scene.board.layers[cell_at(row, 1)] for row in (0, 1)] == [2, 1]
    scene = Scene("..r./.Rr./rr.r/..K.").strike((2, 2), (2, 3))
    assert (scene.count("rock"), scene.count("crate")) == (1, 1)


def test_a_rock_stays_put_and_a_crate_falls():
    assert Scene("R#K/_#_/_#_", spawns=[RED, BLUE]).settle() == "R#b/_#r/_#K"


def test_a_large_blocker_takes_one_hit_a_step_and_goes_whole():
    drawn = "r r . r/W{} ~ . ./^ ^ . ."
    scene = Scene(drawn.format(2)).strike((0, 2), (0, 3))
    assert scene == "___./WW../WW.." and scene.board.layers[cell_at(1, 0)] == 1
    scene = Scene(drawn.format(1)).strike((0, 2), (0, 3))
    assert scene == "___./__../__.." and scene.count("wreck") == 1


def test_a_match_or_blast_removes_a_lock_and_leaves_the_piece():
    scene = Scene("rr.r/....", locks="L.../L...").strike((0, 2), (0, 3))
    assert scene == "r__./...." and set(scene.cells(scene.board.locked)) == {(1, 0)}
    scene = Scene("yy..V/..H../.....", locks="....L/...../.....").strike((0, 2), (1, 2))
    assert scene == "____V/...../....." and scene.count("locks") == 1


def test_a_locked_piece_does_not_fall():
    assert Scene("r##/_##/_##", locks="L../.../...").settle() == "r##/_##/_##"


def test_coral_takes_a_neighbour_only_after_a_move_that_destroyed_none():
    spawns = [RED, GREEN, BLUE]
    scene = Scene("rr.r/..../gg.g/..../C#..", spawns=spawns).move((0, 2), (0, 3))
    assert scene == "rgb./..../gg.g/C.../C#.."
    scene = Scene("rr.r/C.../gg.g/..../C#..", spawns=spawns).move((0, 2), (0, 3))
    assert repr(scene).count("C") == 1 == scene.count("coral")


def test_a_goal_of_all_coral_includes_what_has_grown():
    scene = Scene("rr.r/..../gg.g/..../C#..", "coral all", [RED, GREEN, BLUE]).move((0, 2), (0, 3))
    assert view.facts(scene.game, scene.state)["left"] == {"coral": 2}


def test_divers_never_match_ignore_blasts_and_count_at_an_exit():
    assert Scene("DDD./yy.D/..H./....").strike((1, 2), (2, 2)) == "DDD./___D/..../...."
    scene = Scene(".D../..../rr.r", "divers 1", exits="..../..../.E..").move((2, 2), (2, 3))
    assert scene.count("divers") == 0
    scene = Scene("..../.D../rr.r", "divers 1", exits="..../..../.E..").move((2, 2), (2, 3))
    assert scene.count("divers") == 1 and scene.state.won and "D" not in repr(scene)


def test_a_boss_is_hurt_by_matches_and_blasts_and_adds_blockers():
    drawn = "r r . r/B5 ~ . ./^ ^ . ./g g . g"
    scene = Scene(drawn, "boss all", [RED, GREEN, BLUE], boss_every=1, boss_adds="L3").move(
        (0, 2), (0, 3)
    )
    assert scene.count("boss") == 1 and scene.game.completion(scene.state) == pytest.approx(0.2)
    assert repr(scene).count("L") == 1 and 3 in scene.board.layers
    scene = Scene(drawn, "boss all", [RED, GREEN, BLUE], boss_every=2).move((0, 2), (0, 3))
    assert "R" not in repr(scene)
    assert Scene("y y . . B1/. . H . .", "boss all").move((0, 2), (1, 2)).state.won


def test_coating_spreads_through_pieces_cleared_with_a_coated_one():
    scene = Scene("rrg/ggr/...", coating="Coo/oo./ooo").strike((0, 2), (1, 2))
    assert set(scene.cells(scene.board.coating == COATED)) == {
        (0, 0),
        (0, 1),
        (0, 2),
        (1, 0),
        (1, 1),
    }
    assert scene.count("coating") == 4
    assert Scene("rr.r/....", coating="oooo/CCCC").strike((0, 2), (0, 3)).count("coating") == 0


def test_an_object_is_collected_when_no_sand_covers_it():
    layers = {"sand": "1121/1...", "objects": "O~O./...."}
    assert Scene("rr.r/....", **layers).strike((0, 2), (0, 3)).count("objects") == 1


@pytest.mark.parametrize(("letter", "made"), [("H", "H"), ("V", "V"), ("X", "X"), ("M", "HV")])
def test_every_twelfth_piece_of_a_spawner_is_special(letter, made):
    scene, seen = Scene("_../#../#..", spawners=f"{letter}../.../..."), ""
    for _ in range(60):
        seen += repr(scene.settle())[0]
        scene.board.put(cell_at(0, 0), EMPTY, 0, 0)
    assert [n for n, piece in enumerate(seen) if piece.isupper()] == [2, 14, 26, 38, 50]
    assert set(seen[2::12]) == set(made)


def test_colours_spawn_by_their_weights():
    scene = Scene(".../...", colours=[6, 3, 0, 1])
    drawn = [scene.game.any_colour(scene.play.chance.deal) for _ in range(5000)]
    assert [drawn.count(n) / 5000 for n in (1, 2, 3, 4)] == pytest.approx(
        [0.6, 0.3, 0, 0.1], abs=0.025
    )


def test_a_board_with_no_move_is_shuffled_free_and_keeps_its_counts():
    scene = Scene("rr.r/..../..../....", spawns=[RED, GREEN, BLUE]).move((0, 2), (0, 3))
    assert (scene.state.shuffles, scene.state.moves) == (1, 1)
    assert sorted(repr(scene)) == sorted("rgbc/cwpo/pocw/cwpo")
    assert dealing.playable(scene.game, scene.board)


def test_a_board_that_no_shuffle_helps_is_dead():
    scene = Scene("rr.r/####", spawns=[RED, GREEN, BLUE]).move((0, 2), (0, 3))
    assert scene.state.dead and scene.play.over and not scene.state.won


def test_every_goal_must_be_met_within_the_moves():
    def ended(goals):
        spawns = [RED, GREEN, BLUE]
        return Scene("rr.r/....", goals, spawns, moves=1, stars=[10, 30, 31]).move((0, 2), (0, 3))

    won, lost = ended("red 3, score 30"), ended("red 2, green 5, score 60")
    assert (won.game.winner(won.state), won.game.stars_won(won.state)) == (0, 2)
    assert lost.play.over and (lost.game.winner(lost.state), lost.game.stars_won(lost.state)) == (
        -1,
        0,
    )
    assert lost.game.completion(lost.state) == pytest.approx((1 + 0 + 0.5) / 3)


TWO_MOVES = "rr.r/C.../..../gg.g/bb.b/..b."


@pytest.mark.parametrize(
    ("tactics", "row"),
    [(["coral", "green"], 0), (["green", "coral"], 3), (["yellow", "specials"], 4)],
)
def test_the_bot_takes_the_first_tactic_that_a_move_serves(tactics, row):
    scene = Scene(TWO_MOVES, tactics=tactics)
    assert place_of(scene.play.ask("tactics") // CELLS)[0] == row


def test_the_bot_clears_under_a_diver():
    scene = Scene("rr.r..D/......./...b.bb/.......", "divers 1")
    assert scene.play.ask("tactics") == scene.action((2, 3), (2, 4))


def test_the_bot_leaves_a_goal_alone_once_it_is_met():
    scene = Scene(TWO_MOVES, "red 3, green 3", tactics=["red", "green"])
    scene.state.collected[RED] = 3
    assert place_of(scene.play.ask("tactics") // CELLS)[0] == 3


def test_every_legal_swap_can_be_clicked():
    scene = Scene(TWO_MOVES)

    def clicks(key, picked=()):
        shapes = scene.game.draw(scene.state, 0, picked).shapes
        return {shape.attributes[key] for shape in shapes if key in shape.attributes}

    assert {a for pick in clicks("pick") for a in clicks("action", pick)} == set(scene.play.moves)
