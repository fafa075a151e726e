"""Training is repeatable, and the bot uses only what its seat can see."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np
import pytest

from evenhand import InputError, Play, load_bot, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.secrecy import redealt
from evenhand.kinds.learn.bot import knowing
from evenhand.learning.saving import packed
from evenhand.learning.shapes import shape_of
from evenhand.learning.training import Trainer
from evenhand.protocol.streams import stream
from helpers import play
from shapes import Podium


@pytest.fixture(scope="module")
def knights():
    game = load_game("knights_and_crosses")
    return game, Trainer(table_for(game), 1, 0.01).run()


def test_a_seed_gives_the_same_bot_on_any_number_of_cores_and_after_a_pause(knights):
    table, expected = table_for(knights[0]), packed(knights[1])
    assert packed(Trainer(table, 1, 0.01).run(cores=3)) == expected
    first, second = Trainer(table, 1, 0.01), Trainer(table, 1, 0.01)
    first.run(until=0.4)
    second.restore(first.saved())
    assert packed(second.run()) == expected
    assert packed(Trainer(table, 2, 0.01).run()) != expected


def test_it_finds_piles_sets_of_cells_and_what_is_hidden(knights):
    seen = {(s.name, s.owner, s.view): s.viewers for s in knights[1].senses.each}
    assert seen["players.*.hand", 0, "bag"] == 0b01 and seen["players.*.hand", 1, "bag"] == 0b10
    assert seen["board.pieces.*", 0, "bits"] == 0b11
    assert {view for name, _, view in seen if name == "players.*.deck"} == {"bag"}


@pytest.mark.parametrize("rollouts", [0, 2])
def test_hidden_cards_change_no_choice(knights, rollouts):
    game, rng, choices = knights[0], stream("moves"), set()
    bot = knowing(knights[1], rollouts=rollouts)
    for number in range(4):
        played = Play(game, number=number)
        while not played.over and len(played.actions) < 25:
            true, choice = played.state, played.ask(bot)
            played.state = redealt(played.game, true, played.seat, "other", number)
            assert played.ask(bot) == choice
            played.state = true
            choices.add(choice)
            played.apply(rng.choice(played.moves))
    assert len(choices) > 10


def test_it_plays_the_same_games_uncompiled(knights):
    game, bot = knights[0], knowing(knights[1])
    both = [play(game, bot, games=2, compiled=compiled).rows for compiled in (True, False)]
    assert np.array_equal(*both)


def test_a_game_that_may_hide_something_and_cannot_redeal_is_refused():
    class Veiled(Podium):
        def observe(self, state, seat):
            return {}

    with pytest.raises(InputError, match="no redeal"):
        load_bot("learned", load_game(Veiled))


class Suit(Enum):
    RED, BLACK = range(2)


@dataclass
class Unit:
    name: str
    health: int


@dataclass
class Messy:
    suit: Suit | None = None
    units: list = field(default_factory=list)
    stock: dict = field(default_factory=dict)
    seen: set = field(default_factory=set)
    ratio: float = 0.0
    board: int = 0


def messy(rng):
    state = Messy(rng.choice([None, *Suit]), ratio=rng.uniform(), board=1 << rng.below(64))
    state.units = [Unit(rng.choice("abc"), rng.below(200)) for _ in range(rng.below(4))]
    state.stock = {(n, "ore"): rng.below(5) for n in range(rng.below(3))}
    state.seen = {rng.choice("xyz") for _ in range(2)}
    state.itself = state
    return state


def words(shape, state):
    out = []
    shape.write(state, out)
    return tuple(np.array(out, np.int64))


def test_a_plain_state_of_any_make_reads_as_a_row_that_shows_each_field():
    rng = stream("states")
    shape = shape_of([messy(rng) for _ in range(500)])
    for _ in range(50):
        state, other = messy(rng), messy(rng)
        assert len(words(shape, state)) == shape.words
        for name in ("suit", "units", "stock", "seen", "board"):
            before, same = words(shape, state), getattr(state, name) == getattr(other, name)
            setattr(state, name, getattr(other, name))
            assert (words(shape, state) == before) == same


def test_a_huge_state_and_a_game_with_no_moves_are_learned_from_as_far_as_they_can_be():
    class Huge(Podium):
        def setup(self, state, chance):
            state.piles = [[chance.dice.below(3), *[0] * 999] for _ in range(20)]

    class Idle(Podium):
        choices_made = 0

    huge, idle = (Trainer(table_for(load_game(cls)), 1, 0.001).run() for cls in (Huge, Idle))
    assert 10 < len(huge.senses.each) < 20 and not idle.senses.each
