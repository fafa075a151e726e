import pytest

from catan_table import Position, cards, road
from evenhand import Play, load_game
from evenhand.engine.bridge import table_for
from evenhand.testing import conformance
from evenhand_plugins.catan.rules import actions as act
from evenhand_plugins.catan.rules.board import TOUCHING
from evenhand_plugins.catan.rules.bundles import WOOL, size
from evenhand_plugins.catan.rules.state import KNIGHT, MONOPOLY, ROLLING, YEAR_OF_PLENTY
from helpers import play

# Short games, as most of the kit runs uncompiled.
test_conformance = conformance(
    load_game("catan", victory_points=4, players=3), ["heuristic", "planner", "triggers"], games=2
)


def offer(gives, asks):
    return act.exchange(act.OFFER, gives, asks)


@pytest.mark.parametrize("trades", [True, False])
@pytest.mark.parametrize(("rival", "least"), [("heuristic", 0.6), ("random", 0.95)])
def test_planner_beats_three_rivals(rival, least, trades):
    played = play(load_game("catan", player_trades=trades), "planner", *[rival] * 3, games=400)
    assert played.by_bot(played.wins)[:, 0].mean() > least + 0.03


def test_mcts_takes_a_win_that_needs_a_bank_trade_first():
    table = Position(victory_points=3, player_trades=False)
    table.settle(0, 20, 22)
    table.give(0, cereal=2, mineral=2, wool=4)
    wanted = act.exchange(act.BANK_TRADE, cards(wool=4), cards(mineral=1))
    assert table.ask("mcts:playouts=200,horizon=2") == wanted


def test_planner_offers_spare_cards_for_what_it_lacks_and_judges_offers():
    table = Position()
    table.settle(0, 20, 22)
    table.give(0, cereal=2, mineral=2, wool=2)
    table.give(1, mineral=1)
    assert table.ask("planner:card=0") == offer(cards(wool=1), cards(mineral=1))
    table.give(3, mineral=1, clay=1)
    answers = []
    for gives, asks in ((cards(mineral=1), cards(wool=1)), (cards(clay=1), cards(cereal=2))):
        table.turn_of(3)
        table.apply(offer(gives, asks))
        answers.append(table.ask("planner:card=0"))
    assert answers[0] == act.ACCEPT != answers[1]


def test_planner_does_not_trade_with_a_player_about_to_win():
    table = Position(victory_points=4)
    table.settle(0, 20, 22)
    table.settle(3, 47, 49, 51)
    table.give(0, cereal=2, mineral=2, wool=2)
    table.give(3, mineral=1)
    table.turn_of(3)
    table.apply(offer(cards(mineral=1), cards(wool=1)))
    assert table.ask("planner") == act.REFUSE


def test_heuristic_starts_beside_a_6_or_an_8():
    game = table_for(load_game("catan"), compiled=False)
    nodes = {act.detail_in(Play(game, number=n).ask("heuristic")) for n in range(30)}
    assert len(nodes) > 8 and all({4, 11, 12, 18} & set(TOUCHING[node]) for node in nodes)


@pytest.mark.parametrize(("given", "answer"), [(1, act.REFUSE), (2, act.ACCEPT)])
def test_heuristic_accepts_more_cards_than_it_gives(given, answer):
    table = Position()
    table.give(0, wood=2)
    table.give(1, wool=1)
    table.apply(offer(cards(wood=given), cards(wool=1)))
    assert table.ask("heuristic") == answer


def test_heuristic_asks_for_a_citys_cards_and_takes_back_three_that_it_gave():
    table = Position()
    table.settle(0, 20)
    table.give(0, cereal=2, wool=4)
    table.give(1, mineral=3)
    table.deal(0, MONOPOLY)
    move = table.ask("heuristic")
    assert move == offer(cards(wool=3), cards(mineral=3))
    table.apply(move)
    table.apply(act.ACCEPT)
    assert table.ask("heuristic") == act.action_for(act.PLAY_MONOPOLY, WOOL)


def test_heuristic_builds_by_its_order_and_only_on_good_numbers():
    table = Position(player_trades=False)
    table.settle(0, 1, 20)  # an 11 alone, and a 6
    table.pave(0, 20, 31, 32)
    table.give(0, cereal=8, mineral=10, clay=2, wood=2, wool=2)
    moves = []
    while table.seat == 0:
        table.apply(move := table.ask("heuristic"))
        moves.append(move)
    kinds = [act.CITY, act.SETTLEMENT, act.CITY, act.ROAD, act.BUY_CARD, act.END_TURN]
    assert list(map(act.kind_in, moves)) == kinds
    assert (act.detail_in(moves[0]), moves[3] in (road(0, 1), road(1, 2))) == (20, True)


def test_heuristic_plays_its_cards_robs_red_numbers_and_keeps_a_city():
    table = Position(player_trades=False)
    table.settle(0, 20)
    table.settle(1, 9, 53)
    table.deal(0, KNIGHT, YEAR_OF_PLENTY)
    table.give(0, cereal=2, mineral=1)
    assert table.ask("heuristic") == act.action_for(act.PLAY_YEAR_OF_PLENTY, cards(mineral=2))
    table.turn_of(0, ROLLING)
    assert table.ask("heuristic") == act.PLAY_KNIGHT
    table.give(0, mineral=2, wood=3, wool=2)
    table.roll(7)
    table.apply(table.ask("heuristic"))
    assert table.hands[0] == cards(cereal=2, mineral=3) and size(table.hands[1]) == 0
    assert act.hex_in(table.ask("heuristic")) == 18
