"""The rules that Dominion and Tidewrack do not reach."""

import pytest

from evenhand import Play, load_game
from evenhand.loading.plugins import load_bot
from evenhand_plugins.card_frames.agenda import STOP, TAKE, USE, action_for, parts_of
from evenhand_plugins.card_frames.text import meaning as m
from frames import END, LISTS, dominion, kingdom_for, write_sheet


@pytest.fixture
def table(tmp_path):
    """Every hand is the whole starting deck: five of one card, with this text."""

    def made(text, sold="+1 attack.", **rules):
        rows = [("Card", "Red", "", "", 5, text), ("Ware", "Blue", 1, 9, "", sold)]
        path = write_sheet(tmp_path / "b.csv", "Name,Faction,Cost,Copies,Start,Text", rows)
        return Play(load_game("deck_builder", path, **rules), 1)

    return made


def lives(play):
    return play.state.has[: play.game.players, m.LIFE].tolist()


def test_each_ally_bonus_comes_once(table):
    assert lives(table("+1 attack. Ally: +2 attack.")) == [30, 15]


def test_attack_strikes_the_next_player_and_damage_may_strike_all(table):
    assert lives(table("+1 attack.", players=3)) == [30, 25, 30]
    assert lives(table("Deal 1 damage to each other player.", players=4)) == [30, 25, 25, 25]


def test_the_last_one_standing_wins(table):
    play = table("+1 attack.", players=3, life=5)
    while not play.over:
        play.apply(END)
    assert lives(play) == [0, 0, 5]


def test_a_trashed_card_gives_its_bonus_and_is_gone(table):
    play = table("+1 coin. Trash this: +4 attack.")
    play.apply(action_for(USE, 0, 0))
    assert lives(play) == [30, 26] and play.state.owned[0] == 4


def test_a_bought_card_is_paid_for_and_the_row_fills_up(table):
    play = table("+1 coin.", sold="+1 attack. When you buy this, gain 3 life.")
    play.apply(action_for(TAKE, 1, 0))
    s = play.state
    assert (s.has[0, m.COINS], s.market.size, s.supply.size, lives(play)) == (4, 5, 3, [33, 30])


def test_with_no_damage_in_the_sheet_points_win(table):
    play = table("+1 coin.", sold="Worth 2 points.", points_to_win=6)
    for _ in range(3):
        play.apply(action_for(TAKE, 1, 0))
    play.apply(END)
    assert play.over and [play.game.score(play.state, seat) for seat in (0, 1)] == [6, 0]


def test_the_short_cuts_for_points_and_lists_agree_with_the_long_ways(tmp_path):
    play = Play(game := dominion(tmp_path, kingdom_for(LISTS[0])), 1)
    game, bot = play.game, load_bot(f"buyer:wants={LISTS[0][0]}", game)
    for card in range(len(game.parts)):
        assert game.varies[card] or game.worth[card] == game.worth_of(play.state, 0, card)
    while not play.over:
        bot.seat = play.seat
        action = bot.choose(game, play.state, play.moves)
        assert action == max(play.moves, key=lambda move: bot.merit(game, play.state, move))
        play.apply(action)


def test_trashing_up_to_some_cards_may_stop_early(table):
    play = table("Trash up to 2 cards from your hand.")
    assert STOP in [parts_of(action)[0] for action in play.moves]
    play.apply(play.moves[-1])
    while play.state.task.at:
        play.apply(action_for(STOP, 0, 0))
    assert play.state.owned[0] == 4
