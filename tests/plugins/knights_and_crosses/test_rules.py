from collections import Counter

import pytest

from evenhand import NOBODY, Bot, InputError, Match, Play, kernel, load_game
from evenhand.engine.bridge import table_for
from evenhand.engine.runner import Runner, blocks
from evenhand.testing import conformance
from helpers import AUDITED_GAMES, require
from knights import Position

FULL = "kkxx xxkk kkxx xxk."

test_conformance = conformance(
    "knights_and_crosses", ["random", "evaluator", "mcts:playouts=4,horizon=8"], games=6
)


@pytest.mark.parametrize(("draws", "first_hand"), [(False, 3), (True, 4)])
def test_each_draws_three_and_then_one_a_turn_except_on_the_very_first(draws, first_hand):
    game = table_for(load_game("knights_and_crosses", first_player_draws=draws), compiled=False)
    play = Play(game)
    assert play.observe(0)["hand_sizes"] == [first_hand, 3]
    for player in play.state.players:
        cards = Counter([*player.hand[: player.in_hand], *player.deck[: player.in_deck]])
        assert [cards[n] for n in range(14)] == [2, 1, 2, 1, 3, 1, 1, 1, 2, 1, 1, 1, 2, 1]
    play.apply(0)
    assert play.observe(0)["hand_sizes"] == [first_hand, 4]


@pytest.mark.parametrize(
    "line", [(0, 1, 2, 3), (12, 13, 14, 15), (1, 5, 9, 13), (0, 5, 10, 15), (3, 6, 9, 12)]
)
def test_four_in_a_line_wins(line):
    for last in line:
        board = "".join("k" if cell in line and cell != last else "." for cell in range(16))
        assert Position(board).do(f"place {last}").scores == [1, 0]


def test_four_that_wrap_round_the_edge_are_no_line():
    assert not Position("..kk k... .... ....").do("place 5").over


def test_one_card_at_most_and_then_a_piece_that_cannot_be_declined():
    play = Position(hand=["Summer", "Frost"]).do("play Summer")
    assert len(play.moves) == len(play.open("place")) == 16
    with pytest.raises(InputError):
        play.do("pass")


def test_counters_drop_after_every_turn_and_free_their_cells():
    play = Position("*#.. .... .... ....").do("place 2")
    assert (play.board.frost[0], play.board.rock[1]) == (1, 1) and play.open("place")[0] == 3
    assert play.do("place 3").open("place")[:2] == [0, 1]


def test_a_draw_into_a_full_hand_does_nothing():
    play = Position(their_hand=["Frost"] * 10, their_deck=["Floods"]).do("place 0")
    assert play.hand(1) == ["Frost"] * 10 and play.observe(0)["deck_sizes"] == [0, 1]


def test_running_out_of_cards_wins_and_loses_nothing():
    play = Position().do("place 0", "place 1", "place 2")
    assert not play.over and play.scores == [0, 0]


@pytest.mark.parametrize(
    ("cards", "drawn"),
    [
        ({}, True),
        ({"hand": ["Frost", "Sabotage", "Summer"]}, True),
        ({"their_hand": ["Fire Blast"]}, False),
        ({"deck": ["Frost", "Floods"]}, False),
    ],
)
def test_a_full_board_is_a_draw_when_no_card_could_change_it(cards, drawn):
    play = Position(FULL, **cards).do("place 15")
    assert play.over == drawn and play.game.winner(play.state) == NOBODY


def test_the_game_is_drawn_after_its_last_turn():
    play = Position(FULL, ["Floods"])
    play.do("place 15", *["pass"] * 98)
    assert not play.over and play.do("pass").over and play.scores == [0, 0]


def test_the_other_hand_is_hidden_from_words_and_pictures():
    play = Position(hand=["Frost"], their_hand=["Floods"], their_deck=["Taxes"])
    seen = str(play.observe(0)) + play.game.draw(play.state, 0).svg()
    assert "Frost" in seen and "Floods" not in seen and "Taxes" not in seen


@kernel
class Auditor(Bot):
    """Plays at random, and checks the state before every action."""

    cards_left: int = 99

    def choose(self, game, state, moves):
        board, frozen, rocky = state.board, 0, 0
        for cell in range(16):
            require(0 <= board.frost[cell] <= 4 and 0 <= board.rock[cell] <= 6)
            frozen |= int(board.frost[cell] > 0) << cell
            rocky |= int(board.rock[cell] > 0) << cell
        one, other = board.pieces[0], board.pieces[1]
        require(frozen == board.frozen and rocky == board.rocky)
        require(one + other + frozen + rocky == one | other | frozen | rocky)  # none overlap
        require(board.shielded & ~(one | other) == 0)
        for line in (
            15,
            15 << 4,
            15 << 8,
            15 << 12,
            0x1111,
            0x2222,
            0x4444,
            0x8888,
            0x8421,
            0x1248,
        ):
            require(one & line != line and other & line != line)
        player = state.players[self.seat]
        require(0 <= player.in_hand <= 10 and player.in_deck >= 0 and state.turns < 100)
        require(player.in_hand + player.in_deck <= min(self.cards_left, 20))
        self.cards_left = player.in_hand + player.in_deck
        for place in range(1, player.in_hand):
            require(player.hand[place - 1] <= player.hand[place])
        return self.rng.choice(moves)


def test_random_games_break_no_invariant_and_all_end():
    table = table_for(load_game("knights_and_crosses"))
    runner = Runner(table, Match([Auditor()]))
    for block in blocks(0, AUDITED_GAMES):
        played = runner.play([table], [1], *block)
        assert not played.unfinished.any() and (played.scores.sum(axis=1) == ~played.draws).all()
