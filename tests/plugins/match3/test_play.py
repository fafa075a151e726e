"""Whole runs: properties of every settled board, the bot's strength, and real levels."""

import random
from itertools import groupby

import numpy as np
import pytest

from evenhand import Estimate, InputError, Play, load_game
from evenhand.engine.bridge import quick_rules
from evenhand.protocol.records import pack
from evenhand.protocol.streams import chance_class
from evenhand.testing import conformance
from evenhand_plugins.match3 import view
from evenhand_plugins.match3.design import Pack
from evenhand_plugins.match3.mechanics import (
    COLOUR_BOMB,
    DIVER,
    EMPTY,
    FALLS,
    GEM,
    PIPE,
    ROW_CLEARER,
    THINGS,
)
from evenhand_plugins.match3.rules.state import CELLS, cell_at, place_of
from helpers import play

CORAL = "Coral and divers"
test_conformance = conformance(load_game("match3", level="Kraken"), ["tactics"], games=4)


def random_level(rng):
    rows, columns = rng.randint(3, 14), rng.randint(3, 14)

    def grid(letters, plain):
        return [
            rng.choices(letters, [plain] + [1] * (len(letters) - 1), k=columns) for _ in range(rows)
        ]

    board = grid(
        [".", "#", "|", "_", "R2", "K", "L", "C", "D", "H", "X", "S", "W2", "B4"],
        rng.choice([15, 60]),
    )
    locks = [
        ["L" if token in ".KDH" and rng.random() < 0.08 else "." for token in row] for row in board
    ]
    data = {"board": board, "locks": locks, "moves": 12, "colours": rng.randint(4, 8)}
    return Pack.restore({"details": [data | {"goals": "score 999999"}]})


def has_line(colours):
    lines = [*colours, *zip(*colours, strict=True)]
    return any(colour and len(list(run)) >= 3 for line in lines for colour, run in groupby(line))


def obvious_swaps(kinds, colours, loose):
    """By making each swap, and looking at the whole board."""
    for y, x in loose:
        for other in ((y, x + 1), (y + 1, x)):
            if other in loose:
                low, high = sorted((kinds[y][x], kinds[other[0]][other[1]]))
                tried = [list(row) for row in colours]
                tried[y][x], tried[other[0]][other[1]] = tried[other[0]][other[1]], tried[y][x]
                pair = high <= COLOUR_BOMB and (low >= ROW_CLEARER or high == COLOUR_BOMB)
                if pair or has_line(tried):
                    yield (y, x), other


def check_settled(game, state, moves):
    def field(values):
        return [values[cell_at(y, 0) : cell_at(y, game.columns)].tolist() for y in range(game.rows)]

    board = state.board
    kinds, colours, locked = field(board.kind), field(board.colour), field(board.locked)
    places = [(y, x) for y in range(game.rows) for x in range(game.columns)]
    loose = {(y, x) for y, x in places if FALLS[kinds[y][x]] and not locked[y][x]}
    assert not has_line(colours)
    for y, x in places:
        assert bool(colours[y][x]) == (GEM <= kinds[y][x] < COLOUR_BOMB)
        assert not (kinds[y][x] == DIVER and (y, x) in loose and (y, x) in game.played.exits())
        if leads_to_gap(kinds, y, x):
            assert y > 0, "a gap is open to the top"
            assert not {(y - 1, x - 1), (y - 1, x), (y - 1, x + 1)} & loose, "a piece could fall"
    if moves is not None:
        listed = {tuple(map(place_of, divmod(move, CELLS))) for move in moves}
        assert listed and listed == set(obvious_swaps(kinds, colours, loose))


def leads_to_gap(kinds, y, x):
    """Whether a cell is a gap, or a pipe over one."""
    return next((row[x] for row in kinds[y:] if row[x] != PIPE), None) == EMPTY


def check_run(game, seed):
    run, rng = Play(game, seed), random.Random(seed)
    chance = pack(chance_class(game.streams)())
    chance.spawns.state, chance.deal.state, chance.threats.state = seed, seed + 1, seed + 2
    apply, checked = quick_rules(run.game)[1], 0
    while not run.over:
        check_settled(run.game, run.state, run.moves if checked % 6 == 0 else None)
        apply(run.state, rng.choice(run.moves), chance)
        checked += 1
    return checked


def test_a_settled_board_has_a_move_no_match_and_no_reachable_gap():
    rng = random.Random(1)
    assert sum(check_run(load_game("match3", random_level(rng)), seed) for seed in range(60)) > 400


def test_so_does_every_board_of_the_samples():
    for level in Pack.sample().levels:
        assert check_run(load_game("match3", Pack((level,))), 1)


def test_a_level_starts_with_a_move_no_match_and_its_presets():
    game = load_game("match3", level="Tide pool")
    for number in range(40):
        run = Play(game, number=number)
        check_settled(run.game, run.state, run.moves)
        rows = view.letters(run.game, run.state.board)
        assert rows[2][2] + rows[2][4] + rows[3][3] == "rrr"


def test_an_endless_cascade_is_cut_short():
    data = {
        "board": ["." * 14] * 14,
        "moves": 3,
        "colours": [100, 1, 1],
        "goals": "score 999999999",
    }
    played = play(
        load_game("match3", Pack.restore({"details": [data]})), "random", games=5, watched=True
    )
    assert not played.unfinished.any() and played.metrics[:, 2:4].any(axis=1).all()


def test_the_samples_have_every_mechanic():
    levels = Pack.sample().levels
    assert len(levels) == 12
    aimed = {goal for level in levels for goal in level.goals}
    assert set(THINGS[9:]) - aimed == {"sand", "coral"}  # which are in the way of other goals


def win_rate(game, deviation, games):
    wins = play(game, f"tactics:deviation={deviation}", games=games).wins
    return Estimate.share(wins.sum(), games)


def test_losses_rise_with_deviation_and_coral_first_beats_divers_first():
    game = load_game("match3", level=CORAL)
    careful, careless, reckless = (win_rate(game, d, 1500) for d in (0, 0.2, 0.5))
    assert careful.low > careless.high > careless.low > reckless.high
    hasty = load_game("match3", level=CORAL, tactics="divers,specials,coral,points")
    assert careful.low > win_rate(hasty, 0, 1500).high


def test_extra_moves_change_nothing_before_the_limit():
    plain, longer = (
        play(
            load_game("match3", level=CORAL, extra_moves=extra), "tactics:deviation=0.2", games=200
        )
        for extra in (0, 10)
    )
    assert np.array_equal(plain.wins[:, 0], longer.wins[:, 0] & (longer.actions <= 30))
    assert longer.wins.sum() > plain.wins.sum()


def test_every_level_of_juicy_match_loads_and_can_be_won(juicy):
    levels = Pack.read(juicy).levels
    assert len(levels) == 80
    for level in levels:
        game = load_game("match3", Pack((level,)))
        played = play(game, "tactics", games=80)
        assert played.wins.any() and not played.unfinished.any(), level.name


def test_an_unknown_level_or_tactic_suggests_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'Kraken'"):
        load_game("match3", level="kraken")
    with pytest.raises(InputError, match="Did you mean 'divers'"):
        load_game("match3", tactics="diver")
