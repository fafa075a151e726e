import random
from collections import Counter

import numpy as np
import pytest

from evenhand import CardGame, Record, pile
from evenhand.protocol.streams import stream


class Table(Record):
    deck, discard, hand = pile(40), pile(40), pile(40)
    row = pile(3)


def cards(one):
    return one.cards().tolist()


@pytest.mark.parametrize("seed", range(10))
def test_piles_do_as_lists_do(seed):
    rng, state = random.Random(seed), Table()
    piles, lists = [state.deck, state.discard, state.hand], [[], [], []]
    for _ in range(300):
        a, b = rng.sample(range(3), 2)
        card, step = rng.randrange(6), rng.randrange(5)
        if step == 0 and sum(map(len, lists)) < 38:
            piles[a].add(card, 2)
            lists[a] += [card, card]
        elif step == 1 and lists[a]:
            assert piles[a].take() == lists[a].pop()
        elif step == 2 and card in lists[a]:
            piles[a].remove(card)
            lists[a].remove(card)
        elif step == 3:
            piles[a].deal(piles[b], card)
            lists[b] += [lists[a].pop() for _ in lists[a][:card]]
        else:
            piles[a].deal(piles[a], card)
        moves, prices = [], np.arange(6) * 2
        piles[a].offer_affordable(moves, prices, 5)
        assert [cards(each) for each in piles] == lists
        assert moves == [each for each in dict.fromkeys(lists[a]) if each <= 2]
        assert piles[a].total(prices) == 2 * sum(lists[a])
        assert piles[a].count(prices, 2 * card) == lists[a].count(card)
        assert piles[a].find(prices, 2 * card) == (card if card in lists[a] else -1)
        assert not piles[a].items[len(lists[a]) :].any()


def test_an_empty_deck_is_made_anew_from_the_discards_in_any_order():
    orders = Counter()
    for number in range(1200):
        state, rng = Table(), stream("test", number)
        state.discard.stock(np.array([1, 1, 1]))
        drawn = [state.hand.draw(state.deck, state.discard, rng) for _ in range(4)]
        assert drawn == [True, True, True, False]
        orders[tuple(cards(state.hand))] += 1
    assert len(orders) == 6 and min(orders.values()) > 150


def test_a_sold_card_is_replaced_where_it_lay_while_the_supply_lasts():
    state = Table()
    state.deck.stock(np.array([1, 1, 1, 1]))
    state.deck.deal(state.row, 3)
    state.row.sell(2, state.hand, state.deck)
    assert cards(state.row) == [3, 0, 1]
    state.row.sell(3, state.hand, state.deck)
    assert (cards(state.row), cards(state.hand)) == ([0, 1], [2, 3])


def test_two_dice_have_their_true_odds():
    rng = stream("dice", 1)
    rolls = Counter(rng.roll(6, 2) for _ in range(36_000))
    assert sorted(rolls) == list(range(2, 13))
    for total, count in rolls.items():
        expected = 1000 * (6 - abs(total - 7))
        assert abs(count - expected) < 4 * expected**0.5


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (lambda state: state.row.add(1, 4), "the pile is full"),
        (lambda state: state.row.add(-1), "not a card's number"),
        (lambda state: state.row.take(), "the pile is empty"),
        (lambda state: state.row.remove(2), "does not hold that card"),
    ],
)
def test_a_slip_with_a_pile_is_named(slip, words):
    with pytest.raises(IndexError, match=words):
        slip(Table())


def test_a_secret_that_could_not_be_kept_is_refused():
    with pytest.raises(ValueError, match="drawn_from"):
        pile(seats=2, seen_by="owner")

    class Player(Record):
        deck = pile(seen_by="nobody")

    class Nested(Record):
        first: Player

    with pytest.raises(TypeError, match="hidden pile 'deck'"):
        type("Bad", (CardGame,), {"state": Nested})
