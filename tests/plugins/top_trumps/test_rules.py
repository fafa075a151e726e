import random

import numpy as np
import pytest

from evenhand import Play, load_game
from evenhand_plugins.top_trumps.rules import action_for, card_of, category_of
from helpers import measure, play, write_deck


def dealt(tmp_path, rows, **rules):
    """A game whose shuffle changes nothing, so that seat 0 holds the first cards."""
    game = load_game("top_trumps", write_deck(tmp_path / "deck.csv", rows), **rules)
    return Play(game, script={"deal": range(len(rows) - 1, 0, -1)})


def piles(play):
    return [[p.card(n) for n in range(p.size)] for p in play.state.piles[: play.game.players]]


def lay(play, *cards, category=0):
    for card in cards:
        play.apply(action_for(card, category))


def test_cards_that_do_not_divide_are_set_aside(tmp_path):
    assert piles(dealt(tmp_path, [[n] for n in range(8)], players=3)) == [[0, 1], [2, 3], [4, 5]]


def test_unplayed_cards_go_under_and_then_the_winnings_in_the_order_played(tmp_path):
    play = dealt(tmp_path, [[n] for n in range(8)])
    lay(play, 1, 6)
    assert (piles(play), play.seat) == ([[3, 0, 2], [7, 4, 5, 1, 6]], 1)


def test_unplayed_cards_may_stay_on_top(tmp_path):
    play = dealt(tmp_path, [[n] for n in range(8)], unplayed="top")
    lay(play, 1, 6)
    assert piles(play) == [[0, 2, 3], [4, 5, 7, 1, 6]]


def test_a_tie_fills_the_pot_and_the_same_seat_leads_again(tmp_path):
    play = dealt(tmp_path, [[5], [1], [1], [5], [9], [1]], window=1)
    lay(play, 0, 3)
    assert (play.seat, play.scores) == (0, [2, 2])
    lay(play, 1, 4)
    assert piles(play) == [[2], [5, 0, 3, 1, 4]]


def test_a_pot_left_over_is_nobodys(tmp_path):
    play = dealt(tmp_path, [[5], [1], [5], [2]], rounds=1)
    lay(play, 0, 2)
    assert play.over and play.scores == [1, 1]


def test_the_lower_value_wins_where_the_rules_say_so(tmp_path):
    play = dealt(tmp_path, [[1, 1], [2, 2]], lower_wins="c1")
    lay(play, 0, 1, category=1)
    assert play.scores == [2, 0]


def test_a_seat_sees_its_own_window_and_no_other(tmp_path):
    seen = dealt(tmp_path, [[n] for n in range(8)], window=2).observe(1)
    assert seen["window"] == ["card4", "card5"] and seen["pile_sizes"] == [4, 4]
    assert "card0" not in str(seen) and "card6" not in str(seen)


def by_the_book(values, hands, rules, choose):
    """The rules once more with plain lists, sharing no code with the game."""
    players, leader, pot, fresh = len(hands), 0, [], {card for hand in hands for card in hand}
    for _ in range(rules["rounds"]):
        order = [(leader + n) % players for n in range(players) if hands[(leader + n) % players]]
        if len(order) < 2 or (rules["end_when_all_played"] and not fresh):
            break
        leader, played, categories = order[0], {}, range(len(values[0]))
        for seat in order:
            window, rest = hands[seat][: rules["window"]], hands[seat][rules["window"] :]
            card, category = choose(seat, [(card, c) for card in window for c in categories])
            window.remove(card)
            hands[seat] = window + rest if rules["unplayed"] == "top" else rest + window
            played[seat], categories = card, [category]
            fresh.discard(card)
        pot += played.values()
        best = max(values[card][category] for card in played.values())
        winners = [seat for seat, card in played.items() if values[card][category] == best]
        if len(winners) == 1:
            leader = winners[0]
            hands[leader], pot = hands[leader] + pot, []
    return hands


def random_table(tmp_path, rng):
    cards, width = rng.randint(6, 20), rng.randint(1, 10)
    values = [[rng.randint(0, 3) for _ in range(width)] for _ in range(cards)]
    rules = {
        "players": rng.randint(2, 6),
        "window": rng.randint(1, 5),
        "rounds": rng.randint(1, 40),
        "unplayed": rng.choice(["under", "top"]),
        "end_when_all_played": rng.random() < 0.3,
    }
    game = load_game("top_trumps", write_deck(tmp_path / "d.csv", values), lower_wins="c0", **rules)
    return game, [[-row[0], *row[1:]] for row in values], rules


@pytest.mark.parametrize("seed", range(150))
def test_random_games_follow_the_book(tmp_path, seed):
    rng = random.Random(seed)
    game, values, rules = random_table(tmp_path, rng)
    play = Play(game, seed)

    def choose(seat, options):
        assert (play.seat, [(card_of(m), category_of(m)) for m in play.moves]) == (seat, options)
        for action in (rng.randrange(-40, 700) for _ in range(5)):
            assert play.game.allows(play.state, action, []) == (action in play.moves)
        choice = rng.choice(options)
        play.apply(action_for(*choice))
        return choice

    assert by_the_book(values, piles(play), rules, choose) == piles(play)
    assert play.over


@pytest.mark.parametrize("seed", range(30))
def test_greedy_and_rank_choose_as_described_with_or_without_a_list(tmp_path, seed):
    game, values, rules = random_table(tmp_path, random.Random(seed))
    values = np.array(values)
    standing = np.sign(values[:, None] - values).sum(axis=1)
    for bot, merit in (("greedy", values), ("rank", standing)):
        hands = by_the_book(
            values, piles(Play(game, seed)), rules, lambda _, o, m=merit: max(o, key=m.__getitem__)
        )
        for watched in (False, True):
            scores = play(game, bot, games=1, seed=seed, watched=watched).scores[0]
            assert scores.tolist() == list(map(len, hands))
    assert measure(game, "dominated_pairs", 1).mean == (values[:, None] > values).all(axis=2).sum()


def test_the_largest_deck_keeps_every_card():
    game = load_game("top_trumps", cards=1024, categories=32, window=32, rounds=3000)
    played = play(game, "greedy", "random", games=20)
    assert (played.scores.sum(axis=1) + played.metrics[:, 2] == 1024).all()
    assert played.scores.max() == 1024


def test_a_part_is_given_or_withheld_on_an_otherwise_equal_deal():
    game = load_game("top_trumps", players=4)
    for number in range(40):
        for held in (True, False):
            play = Play(game, number=number)
            before = piles(play)
            play.game.set_part(play.state, 7, 2, held, play.chance.deal)
            assert (7 in piles(play)[2]) == held
            assert (np.array(before) != piles(play)).sum() <= 2
