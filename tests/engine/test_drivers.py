"""The two drivers, and the parts of the protocol that the built-in games do not need."""

from dataclasses import dataclass, field

import numpy as np
import pytest

from evenhand import OVER, Bot, Game, InputError, Play, Record, array, kernel, load_game, param
from evenhand.engine.watching import count_leads
from evenhand.protocol.copying import copied
from evenhand.protocol.faults import collecting
from evenhand.protocol.params import configured
from evenhand.protocol.rows import HALFWAY_LEADER, LEAD_CHANGES
from helpers import play


class Purse(Record):
    coins = array("int32", 3)
    offered: int
    steps: int


@kernel
class Haggle(Game):
    """Turns of two steps, and offers that are too many to list."""

    state = Purse
    players = 3
    max_actions = 40
    rounds: int = param(3, 1, 100)

    def turn(self, state):
        return state.steps // 2 % 3 if state.steps < 6 * self.rounds else OVER

    def legal(self, state, moves):
        moves.extend(range(0, 22, 2) if state.steps % 2 == 0 else range(2))

    def allows(self, state, action, moves):
        return 0 <= action < (10**6 if state.steps % 2 == 0 else 2)

    def apply(self, state, action, chance):
        if state.steps % 2 == 0:
            state.offered = action
        else:
            state.coins[self.turn(state)] += action * state.offered
        state.steps += 1

    def score(self, state, seat):
        return state.coins[seat]


class Counter(Bot):
    """Offers a sum that the list lacks, from what it has heard in this game."""

    heard: int
    started: bool

    def start(self, game, state):
        self.started = True

    def hear(self, game, state, seat, action):
        self.heard += 1

    def choose(self, game, state, moves):
        return 1 if state.steps % 2 else 1000 * self.started + self.heard


@kernel
class CompiledCounter(Counter):
    pass


@kernel
class Cheat(Bot):
    throws: bool = param(False)

    def choose(self, game, state, moves):
        if self.throws:
            raise ValueError("the bot's own error")
        return -5


class Guess(Game):
    """A puzzle for one, in plain Python."""

    state = list
    players = 1
    streams = ("dice",)

    def turn(self, state):
        return OVER if state else 0

    def legal(self, state, moves):
        moves.extend(range(4))

    def apply(self, state, action, chance):
        state.append(action == chance.dice.below(4))

    def score(self, state, seat):
        return sum(state)


@pytest.mark.parametrize("bot", [Counter, CompiledCounter])
def test_a_bot_hears_the_game_keeps_memory_for_one_game_and_may_carry_a_payload(bot):
    played = play(load_game(Haggle), bot(), games=4)
    assert played.scores.tolist() == [[3018, 3024, 3030]] * 4


def test_a_bot_with_its_own_init_starts_every_game_afresh():
    class Diarist(Bot):
        def __init__(self):
            self.seen = []

        def choose(self, game, state, moves):
            self.seen.append(1)
            return 1 if state.steps % 2 else len(self.seen)

    assert play(load_game(Haggle), Diarist(), games=3).scores.tolist() == [[9, 9, 9]] * 3


@pytest.mark.parametrize("compiled", [True, False])
def test_games_stopped_at_the_cap_are_counted_and_have_no_winner(compiled):
    played = play(load_game(Haggle, rounds=50), CompiledCounter(), games=5, compiled=compiled)
    assert played.unfinished.all()
    assert not played.wins.any() and not played.draws.any()
    assert (played.actions == 40).all()


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(("throws", "cause"), [(False, "chose -5"), (True, "the bot's own error")])
def test_a_compiled_bots_fault_costs_only_its_move(compiled, throws, cause):
    game = load_game(Haggle)
    with collecting() as log:
        played = play(game, Cheat(throws=throws), games=4, compiled=compiled)
    (fault,) = log.json()
    assert cause in fault["cause"] and fault["file"] == "test_drivers.py"
    assert fault["count"] == played.actions.sum() and not played.unfinished.any()


def test_a_bot_may_take_its_choice_out_of_the_list():
    class Popper(Bot):
        def choose(self, game, state, moves):
            return moves.pop()

    assert (play(load_game("kuhn_poker"), Popper(), games=3).actions == 2).all()


def test_a_long_list_of_moves_is_the_same_compiled():
    assert Play(load_game(Haggle)).moves == list(range(0, 22, 2))


def test_a_lone_player_wins_or_loses_but_never_draws():
    played = play(load_game(Guess), "random", games=4000)
    assert played.wins.mean() == pytest.approx(0.25, abs=0.03)
    assert not played.draws.any()
    assert (played.points == played.wins).all()


def test_a_search_cannot_foresee_the_dice():
    for bot in ("mcts:playouts=12", "lookahead"):
        assert play(load_game(Guess), bot, games=600).wins.mean() == pytest.approx(0.25, abs=0.06)


CONDITIONS = [
    {},
    {"rotate": False},
    {"watched": True},
    {"banned_action": 1, "watched": True},
    {"banned_part": 3},
    {"part": 4, "held": True},
    {"part": 4, "held": False},
]


@pytest.mark.parametrize("conditions", CONDITIONS, ids=str)
def test_both_drivers_play_the_same_games(conditions):
    game, bots = load_game("top_trumps", players=3), ("rank", "random", "greedy:deviation=0.3")
    rows = [play(game, *bots, games=25, first=7, compiled=c, **conditions).rows for c in (1, 0)]
    assert np.array_equal(*rows)


def test_a_python_bot_sits_at_a_compiled_game():
    class Mimic(Bot):
        def choose(self, game, state, moves):
            return self.rng.choice(moves)

    game = load_game("top_trumps")
    assert np.array_equal(*(play(game, bot, "rank", games=50).rows for bot in (Mimic(), "random")))


def test_a_game_does_not_depend_on_its_batch():
    game = load_game("pig")
    parts = [play(game, "random", "hold", first=f, games=n).rows for f, n in ((0, 33), (33, 67))]
    assert np.array_equal(np.vstack(parts), play(game, "random", "hold", games=100).rows)


def test_bots_rotate_through_the_seats_unless_told_not_to():
    game = load_game("pig")
    rotated = play(game, "hold", "hold:at=1", games=2000)
    assert rotated.wins[:, 0].mean() == pytest.approx(0.5, abs=0.05)
    assert rotated.by_bot(rotated.wins)[:, 0].mean() > 0.8
    assert play(game, "hold", "hold:at=1", games=2000, rotate=False).wins[:, 0].mean() > 0.8


def test_full_deviation_is_random_play():
    game = load_game("pig")
    lengths = [play(game, bot, games=4000).actions.mean() for bot in ("hold:deviation=1", "random")]
    assert lengths[0] == pytest.approx(lengths[1], rel=0.02)


@pytest.mark.parametrize("compiled", [True, False])
def test_a_banned_action_is_taken_only_when_nothing_else_is_open(compiled):
    played = play(load_game("pig"), "hold", games=200, banned_action=1, compiled=compiled)
    assert (played.by_bot(played.scores)[:, 0] == 0).all()
    played = play(load_game("pig"), "hold", games=200, banned_action=0, compiled=compiled)
    assert played.by_bot(played.scores)[:, 0].mean() > 20


def test_a_tie_is_no_change_of_lead():
    row = np.zeros(8)
    count_leads([-1, 0, -1, 0, 1, -1, 0], row)
    assert (row[LEAD_CHANGES], row[HALFWAY_LEADER]) == (2, 0)


def test_a_copied_state_keeps_its_shared_parts_shared_and_its_own():
    @dataclass
    class State:
        hands: list = field(default_factory=lambda: [[1], [2]])
        more: dict = field(default_factory=dict)

    state = State()
    state.more = {"current": state.hands[0], "pair": (state.hands[1], 3), "grid": np.zeros(2)}
    twin = copied(state, {})
    twin.hands[0].append(9)
    twin.hands[1].append(8)
    twin.more["grid"][0] = 1
    assert (twin.more["current"], twin.more["pair"]) == ([1, 9], ([2, 8], 3))
    assert (state.hands, state.more["grid"][0]) == ([[1], [2]], 0)


def test_a_bot_keeps_its_parameters_and_arguments_however_it_was_given_them():
    class Planner(Bot):
        bid: int = param(0, 0, 1)

        def __init__(self, model=None, **settings):
            super().__init__(**settings)
            self.plan = [self.bid if model is None else model["bid"]]

        def choose(self, game, state, moves):
            return self.plan.pop()

    changed = Planner()
    changed.bid = 1
    for bot in (Planner(bid=1), configured(Planner, {"bid": 1}), Planner({"bid": 1}), changed):
        assert abs(play(load_game("kuhn_poker"), bot, games=4).scores).min() == 2


def test_a_game_with_its_own_init_gets_its_options():
    class Made(Guess):
        bonus: int = param(0, 0, 9)

        def __init__(self):
            self.double = 2 * self.bonus

    assert load_game(Made, bonus=4).double == 8


def test_slips_in_a_game_are_named():
    class Wordy(Guess):
        def legal(self, state, moves):
            moves.append("left")

    with pytest.raises(InputError, match="'left' is not a whole number"):
        play(load_game(Wordy), "random", watched=True)
    with pytest.raises(InputError, match="is one string"):
        load_game(type("Slip", (Guess,), {"streams": "dice"}))
