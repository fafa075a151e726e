"""The fifteen rules that engines get wrong, in order; then the options, and what always holds."""

import random
from collections import Counter

import pytest

from catan_table import Position, brute_force, cards, road, settlement
from evenhand import NOBODY, Bot, Play, kernel, load_game
from evenhand.engine.bridge import table_for
from evenhand.protocol.faults import collecting
from evenhand_plugins.catan.design import touching_reds
from evenhand_plugins.catan.rules import actions as act
from evenhand_plugins.catan.rules import building
from evenhand_plugins.catan.rules.awards import longest_road
from evenhand_plugins.catan.rules.board import ADJACENT, EDGE_BETWEEN, ENDS, RINGS, nodes_in
from evenhand_plugins.catan.rules.bundles import beyond, bundle, count, counts, covers, one, size
from evenhand_plugins.catan.rules.state import (
    FULL_BANK,
    FULL_DECK,
    KNIGHT,
    MONOPOLY,
    ROAD_BUILDING,
    ROBBING,
    ROLLING,
    VICTORY_POINT,
    YEAR_OF_PLENTY,
)
from helpers import play

TOP, MIDDLE, BOTTOM = range(7), range(16, 27), range(47, 54)  # rows of nodes


def offer(gives, asks):
    return act.exchange(act.OFFER, gives, asks)


def plenty(**wanted):
    return act.action_for(act.PLAY_YEAR_OF_PLENTY, cards(**wanted))


def discard(**amounts):
    return act.action_for(act.DISCARD, cards(**amounts))


@pytest.fixture
def table():
    return Position()


def test_1_an_opponents_settlement_splits_a_road_at_once_and_ones_own_does_not(table):
    table.pave(0, *TOP)
    table.cut(0, 4)
    assert (table.lengths[0], table.state.road_holder) == (6, 0)
    table.cut(1, 2)
    assert (table.lengths[0], table.state.road_holder) == (4, NOBODY)


def test_2_a_segment_that_ends_at_an_opponent_counts_but_cannot_be_built_past(table):
    table.settle(1, 0, 5)
    table.pave(0, *TOP[:6])
    assert (table.lengths[0], table.state.road_holder) == (5, 0)
    table.give(0, clay=1, wood=1)
    assert set(table.of_kind(act.ROAD)) == {road(2, 10), road(4, 12)}


def test_3_longest_road_is_a_trail_of_five_or_more_and_a_tie_stays(table):
    table.pave(0, *RINGS[9][:5])
    assert table.state.road_holder == NOBODY
    table.pave(0, *RINGS[9][4:], RINGS[9][0])
    table.pave(1, *TOP)
    assert (table.lengths[:2], table.state.road_holder) == ([6, 6], 0)
    table.pave(1, 6, 14)
    assert (table.state.road_holder, table.scores[:2]) == (1, [0, 2])


@pytest.mark.parametrize(
    ("rivals", "left", "holder"),
    [((5, 5), 5, 0), ((6, 5), 5, 1), ((6, 6), 5, NOBODY), ((4, 4), 4, NOBODY), ((5, 3), 4, 1)],
)
def test_4_after_a_cut_the_award_stays_moves_or_lapses(table, rivals, left, holder):
    table.pave(0, *MIDDLE[:8])
    table.pave(1, *TOP[: rivals[0] + 1])
    table.pave(2, *BOTTOM[: rivals[1] + 1])
    table.cut(3, MIDDLE[left])
    assert (table.lengths[0], table.state.road_holder) == (left, holder)


def test_5_largest_army_needs_three_knights_and_more_than_the_holder(table):
    holders = []
    for seat in (0, 0, 0, 1, 1, 1, 1):
        table.deal(seat, KNIGHT)
        table.turn_of(seat)
        table.apply(act.PLAY_KNIGHT)
        holders.append(table.state.army_holder)
    assert holders == [NOBODY, NOBODY, 0, 0, 0, 0, 1] and table.scores[:2] == [0, 2]


def test_6_a_player_wins_only_on_their_own_turn():
    table = Position(victory_points=3)
    table.pave(2, *MIDDLE[:8])
    table.pave(1, *TOP)
    table.settle(1, 0)
    table.cut(0, MIDDLE[4])
    assert table.scores[1] == 3 and not table.over
    table.apply(act.END_TURN)
    assert table.over and table.game.winner(table.state) == 1


def test_6_victory_cards_count_from_purchase_and_stay_hidden():
    table = Position(victory_points=3)
    table.settle(0, 0)
    table.give(0, cereal=2, mineral=2, wool=2)
    table.chance.deck.script = [14, 14]  # just past the knights
    table.apply(act.BUY_CARD)
    seen = [table.observe(seat)["players"][0] for seat in (0, 1)]
    assert [(s["points"], s["cards"]) for s in seen] == [(2, {"victory point": 1}), (1, 1)]
    assert table.scores[0] == 1
    table.apply(act.BUY_CARD)
    assert table.over and table.scores[0] == 3


def test_7_one_card_a_turn_before_or_after_the_roll_and_never_a_new_one(table):
    table.give(0, cereal=2, mineral=2, wool=2)
    table.chance.deck.script = [0, 0]
    table.apply(act.BUY_CARD)
    assert not table.allows(act.PLAY_KNIGHT)
    table.turn_of(0)
    table.apply(act.BUY_CARD)
    table.apply(act.PLAY_KNIGHT)  # the older copy
    table.deal(0, MONOPOLY, YEAR_OF_PLENTY)
    table.turn_of(0, ROLLING)
    assert table.allows(act.PLAY_KNIGHT) and table.of_kind(act.PLAY_MONOPOLY)
    table.apply(plenty(wood=2))
    assert table.moves == [act.ROLL] and not table.allows(plenty(wood=1))


def test_8_the_deck_has_its_25_cards():
    table = Position(victory_points=20)
    for _ in range(25):
        table.give(0, cereal=1, mineral=1, wool=1)
        table.apply(act.BUY_CARD)
    held = {"knight": 14, "victory point": 5, "road building": 2, "year of plenty": 2}
    assert table.observe(0)["players"][0]["cards"] == held | {"monopoly": 2}
    table.give(0, cereal=1, mineral=1, wool=1)
    assert not table.allows(act.BUY_CARD)


@pytest.mark.parametrize(
    ("rival", "in_bank", "paid"), [(True, 3, [2, 1]), (True, 2, [0, 0]), (False, 1, [1, 0])]
)
def test_9_a_short_bank_pays_nobody_but_a_sole_claimant(table, rival, in_bank, paid):
    assert counts(table.state.bank) == [19] * 5
    table.settle(0, 9, 11)  # mineral 6
    table.settle(1, 53, *[20] * rival)  # wood 6, and mineral 6
    table.give(3, mineral=19 - in_bank)
    table.roll(6)
    assert table.hands[:2] == [cards(mineral=paid[0]), cards(mineral=paid[1], wood=1)]


def test_10_pieces_run_out_and_a_city_frees_a_settlement():
    table = Position(victory_points=20)
    table.pave(0, *MIDDLE, 37, 36, 35, 34, 33)
    table.settle(0, 16, 18, 20, 22, 24)
    table.give(0, cereal=12, mineral=15, clay=2, wood=2, wool=2)
    assert not table.of_kind(act.ROAD) and not table.of_kind(act.SETTLEMENT)
    for _ in range(4):
        table.apply(table.of_kind(act.CITY)[0])
    assert table.of_kind(act.SETTLEMENT) and not table.of_kind(act.CITY)


@pytest.mark.parametrize(("built", "free"), [(1, 2), (14, 1), (15, 0)])
def test_10_road_building_keeps_to_the_limit_and_may_extend_its_first_road(table, built, free):
    path = [*MIDDLE, 37, 36, 35, 34, 33, 32]
    table.pave(0, *path[: built + 1])
    table.deal(0, ROAD_BUILDING)
    assert table.allows(act.PLAY_ROAD_BUILDING) == bool(free)
    if free:
        table.apply(act.PLAY_ROAD_BUILDING)
    for step in range(built, built + free):
        table.apply(road(path[step], path[step + 1]))
    assert table.moves == [act.END_TURN] and table.lengths[0] == built + free


def test_11_a_seven_costs_hands_of_eight_or_more_half_once_and_by_choice(table):
    table.give(0, wood=7)
    table.give(1, wood=5, wool=4)
    table.give(2, clay=19)
    table.roll(7)
    assert table.seat == 1 and not table.allows(discard(wood=5))
    assert not table.allows(discard(clay=1)) and not table.allows(discard())
    table.apply(discard(wood=1))
    table.apply(discard(wool=3))
    table.apply(discard(clay=9))
    assert table.hands[:3] == [cards(wood=7), cards(wood=4, wool=1), cards(clay=10)]
    assert (table.seat, table.state.step) == (0, ROBBING)


def test_11_a_knight_causes_no_discard(table):
    table.give(1, wood=12)
    table.deal(0, KNIGHT)
    table.apply(act.PLAY_KNIGHT)
    assert table.seat == 0 and table.moves == table.of_kind(act.MOVE_ROBBER)


def test_12_the_robber_must_move_and_blocks_only_its_hex(table):
    table.settle(1, 9, 53)  # mineral 6 and wood 6
    table.roll(7)
    assert {act.hex_in(move) for move in table.moves} == set(range(19)) - {7}
    table.apply(act.robbery(4, NOBODY))
    table.roll(6)
    assert table.hands[1] == cards(wood=1)


def test_12_a_steal_is_uniform_over_the_victims_cards_and_goes_to_the_thief():
    stolen = Counter()
    for place in range(4):
        table = Position()
        table.settle(1, 9)
        table.give(1, cereal=1, wool=3)
        table.roll(7)
        assert not table.allows(act.robbery(4, NOBODY)) and not table.allows(act.robbery(4, 2))
        table.chance.steals.script = [place]
        table.apply(act.robbery(4, 1))
        assert table.hands[0] + table.hands[1] == cards(cereal=1, wool=3)
        stolen[table.hands[0]] += 1
    assert stolen == {cards(cereal=1): 1, cards(wool=1): 3}


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 3, 2, 1, 0], [0, 1, 2, 2, 1, 0]])
def test_13_set_up_snakes_and_only_the_second_settlement_pays(order):
    game = Play(table_for(load_game("catan", players=len(order) // 2), compiled=False))
    assert len(game.moves) == 54  # the coast too
    nodes = [*[0, 2, 4, 6, 47, 49, 51][: len(order) - 1], 21]
    for seat, node in zip(order, nodes, strict=True):
        assert game.seat == seat and game.state.players[seat].hand == 0
        game.apply(settlement(node))
        assert set(game.moves) == {road(node, other) for other in ADJACENT[node]}
        game.apply(game.moves[0])
        assert not game.allows(settlement(ADJACENT[node][0]))
    assert game.state.players[0].hand == cards(mineral=1, clay=1, cereal=1)
    assert (game.seat, game.moves) == (0, [act.ROLL])


def test_14_trades_are_the_active_players_after_the_roll_and_sound(table):
    table.give(0, wood=4)
    table.give(2, wool=1)
    fair = offer(cards(wood=2), cards(wool=1))
    for gives, asks in [
        (cards(wood=1), 0),
        (0, cards(wool=1)),
        (cards(wood=2), cards(wood=1, wool=1)),
        (cards(wood=5), cards(wool=1)),
        (cards(wood=1), cards(wool=20)),
    ]:
        assert not table.allows(offer(gives, asks))
    table.turn_of(0, ROLLING)
    assert not table.allows(fair) and not table.of_kind(act.BANK_TRADE)
    table.turn_of(0)
    table.apply(fair)
    assert table.seat == 1 and table.moves == [act.REFUSE]  # it cannot pay
    table.apply(act.REFUSE)
    table.apply(act.ACCEPT)
    assert table.hands == [cards(wood=2, wool=1), 0, cards(wood=2), 0] and table.seat == 0


def test_15_monopoly_takes_from_players_and_plenty_only_what_the_bank_has(table):
    table.give(1, wood=15, wool=1)
    table.give(2, wood=3)
    table.deal(0, MONOPOLY, YEAR_OF_PLENTY)
    assert not table.allows(plenty(wood=2)) and not table.allows(plenty(wool=3))
    assert table.allows(plenty(wood=1, wool=1))
    table.apply(act.action_for(act.PLAY_MONOPOLY, 3))
    assert table.hands[:3] == [cards(wood=18), cards(wool=1), 0]
    assert count(table.state.bank, 3) == 1


def test_each_opponent_may_counter_once_and_a_turn_has_two_offers(table):
    table.give(0, wood=3)
    table.give(1, clay=1)
    table.give(2, wool=1)
    table.apply(offer(cards(wood=1), cards(cereal=1)))
    table.apply(offer(cards(clay=1), cards(wood=3)))
    assert table.seat == 0 and not table.allows(offer(cards(wood=2), cards(clay=1)))
    table.apply(act.REFUSE)
    table.apply(offer(cards(wool=1), cards(wood=2)))
    table.apply(act.ACCEPT)
    assert table.hands[:3] == [cards(wood=1, wool=1), cards(clay=1), cards(wood=2)]
    table.apply(offer(cards(wood=1), cards(cereal=1)))
    for seat in (1, 2, 3):
        assert table.seat == seat
        table.apply(act.REFUSE)
    assert table.seat == 0 and not table.allows(offer(cards(wood=1), cards(cereal=1)))


def test_ports_lower_the_banks_rates(table):
    table.give(0, wood=4, wool=4)
    found = []
    for node in (20, 0, 7):  # inland, the wood port, a 3:1 port
        table.settle(0, node)
        found.append({act.given_in(move) for move in table.of_kind(act.BANK_TRADE)})
    assert found == [{cards(wood=a), cards(wool=b)} for a, b in ((4, 4), (2, 4), (2, 3))]


@pytest.mark.parametrize("allowed", [False, True])
def test_trading_follows_building_only_as_an_option(allowed):
    table = Position(trade_after_building=allowed)
    table.give(0, wool=4)
    table.pave(0, 0, 1)
    assert bool(table.of_kind(act.BANK_TRADE)) == bool(table.of_kind(act.OFFER)) == allowed


def test_the_options_turn_off_player_trades_and_move_the_discard_limit():
    table = Position(player_trades=False, discard_limit=9)
    table.give(0, wool=9)
    assert table.of_kind(act.BANK_TRADE) and not table.allows(offer(cards(wool=1), cards(wood=1)))
    table.roll(7)
    assert table.state.step == ROBBING


def test_a_game_past_max_rounds_is_unfinished():
    played = play(load_game("catan", max_rounds=3), "random", games=20)
    assert played.unfinished.all() and not played.wins.any() and (played.metrics[:, 0] == 12).all()


def test_a_shuffled_board_has_the_same_pieces_and_no_touching_reds():
    game = table_for(load_game("catan", shuffled=True), compiled=False)
    boards = [Play(game, number=number).state for number in range(200)]
    for state in boards:
        board = state.board
        assert sorted(board.terrain) == sorted(game.board.terrain) and not touching_reds(
            board.number
        )
        assert sorted(board.number) == sorted(game.board.number)
        assert sorted(board.port_kind[:9]) == sorted(game.board.port_kind[:9])
        assert (board.terrain[state.robber], board.number[state.robber]) == (-1, 0)
    assert len({state.robber for state in boards}) == 19


def test_bundles_agree_with_lists():
    rng = random.Random(1)
    for _ in range(3000):
        own, cost = ([rng.choice([0, 0, 1, 2, 19, 31]) for _ in range(5)] for _ in range(2))
        pairs = list(zip(own, cost, strict=True))
        assert covers(bundle(own), bundle(cost)) == all(a >= b for a, b in pairs)
        assert counts(beyond(bundle(own), bundle(cost))) == [max(a - b, 0) for a, b in pairs]
        assert size(bundle(own)) == sum(own)


def test_any_number_is_refused_or_keeps_the_cards_whole():
    rng, game = random.Random(2), Play(table_for(load_game("catan"), compiled=False))
    unlisted = 0
    while not game.over:
        moves = game.moves
        tries = [rng.choice(moves) ^ 1 << rng.randrange(63) for _ in range(6)]
        tries += [-rng.choice(moves), rng.getrandbits(63), rng.getrandbits(12)]
        action = next(filter(game.allows, tries), rng.choice(moves))
        unlisted += action not in moves
        game.apply(action)
        assert flaw_in(game.state) == 0
    assert unlisted > 20


def test_longest_road_equals_a_brute_force_search():
    rng, table, lengths = random.Random(3), Position(), set()
    for _ in range(600):
        state = Play(table.game).state
        near = [
            node for tile in rng.choice([(4, 5, 9), (0, 1, 4), range(19)]) for node in RINGS[tile]
        ]
        roads = set()
        for _ in range(rng.randint(1, 15)):
            ends = [node for pair in roads for node in pair if rng.random() < 0.9]
            free = [e for e in ENDS if e not in roads and set(e) <= set(near)]
            roads.add(rng.choice([e for e in free if set(e) & set(ends)] or free))
        for pair in roads:
            building.place_road(state, 0, EDGE_BETWEEN[pair])
        for node in set(rng.sample(near, rng.randint(0, 4))):
            building.place_settlement(state, rng.randrange(3), node)
        blocked = nodes_in(state.buildings & ~state.players[0].buildings)
        lengths.add(length := brute_force(roads, blocked))
        assert longest_road(state, 0) == length
    assert lengths >= set(range(1, 15))


@kernel
def ones(nodes):
    found = 0
    while nodes:
        found, nodes = found + 1, nodes & nodes - 1
    return found


@kernel
def flaw_in(state):
    """0 if every resource, card and piece is somewhere, once."""
    resources, deck, buildings = state.bank, state.deck, 0
    flaws = int(not covers(FULL_BANK, state.bank)) + int(not covers(FULL_DECK, state.deck))
    for seat in range(state.seats):
        player, roads = state.players[seat], 0
        resources, deck = resources + player.hand, deck + player.cards + player.played
        flaws += not (covers(FULL_BANK, player.hand) and covers(FULL_DECK, player.cards))
        flaws += buildings & player.buildings != 0
        buildings |= player.buildings
        if state.step == ROLLING and state.active == seat:
            for owner in state.road_owner:
                roads += owner == seat
            flaws += not roads == player.roads <= 15
            flaws += not ones(player.buildings & ~state.cities) == player.settlements <= 5
            flaws += not ones(player.buildings & state.cities) == player.cities <= 4
    return flaws + (resources != FULL_BANK) + (deck != FULL_DECK) + (buildings != state.buildings)


@kernel
class Auditor(Bot):
    """Plays at random, but makes an illegal move if anything is missing."""

    def choose(self, game, state, moves):
        return -1 if flaw_in(state) else moves[self.rng.below(len(moves))]


def test_the_audit_notices_a_lost_card_or_piece(table):
    table.turn_of(0, ROLLING)
    assert flaw_in(table.state) == 0
    table.players[1].hand += one(2)
    table.state.deck -= one(VICTORY_POINT)
    table.players[0].roads += 1
    assert flaw_in(table.state) == 3


@pytest.mark.parametrize(
    ("share", "rules"),
    [(0.9, {"player_trades": False}), (0.05, {}), (0.05, {"players": 3, "shuffled": True})],
)
def test_resources_cards_and_pieces_are_conserved(share, rules):
    with collecting() as log:
        played = play(load_game("catan", **rules), Auditor(), games=int(share * 100_000))
    assert log.json() == [] and played.unfinished.mean() < 0.01
