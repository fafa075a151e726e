"""Legal decks under every kind of limit, against a plain count of them all."""

from itertools import product

import numpy as np
import pytest

from evenhand import InputError, Pool
from evenhand.protocol.deck_space import DeckSpace
from evenhand.protocol.pool import check_pool, faults_in


def random_pool(rng):
    least = int(rng.integers(2, 5))
    return Pool(
        list("abcdef"),
        (least, least + int(rng.integers(3))),
        rng.integers(0, 4, 6).tolist(),
        classes=rng.choice(["hero", "troop"], 6).tolist(),
        class_limits={"hero": int(rng.integers(1, 4))},
        costs=rng.integers(0, 5, 6).tolist(),
        budget=rng.choice([8, 12, np.inf]),
        colours=[[(), "red", "blue", "green", ("red", "blue")][n] for n in rng.integers(5, size=6)],
        most_colours=int(rng.integers(1, 4)),
    )


@pytest.mark.parametrize("seed", range(25))
def test_every_deck_that_is_made_is_legal_and_none_is_missed(seed):
    rng = np.random.default_rng(seed)
    space = DeckSpace(pool := random_pool(rng))
    every = np.array(list(product(range(4), repeat=6)))
    legal = {tuple(deck) for deck in every.tolist() if not faults_in(pool, deck)}
    assert set(map(tuple, every[space.legal(every)].tolist())) == legal
    assert sorted(map(tuple, space.every(5000).tolist())) == sorted(legal)
    if not legal:
        with pytest.raises(InputError, match="no deck is within"):
            space.random(5, rng)
        return
    decks = space.random(300, rng)
    varied = space.varied(decks, rng.integers(1, 4, 300), rng)
    assert set(map(tuple, np.vstack([decks, varied]).tolist())) <= legal
    assert len(np.unique(decks, axis=0)) >= min(len(legal), 40) / 2


def test_a_deck_says_which_limit_it_breaks():
    pool = Pool(["Imp", "Ent"], 2, 2, costs=[1, 4], budget=6, colours=["red", "green"])
    assert faults_in(pool, [2, 0]) == []
    assert faults_in(pool, [3, 1]) == [
        "has 4 in all, not 2",
        "has 3 of Imp, over the limit of 2",
        "costs 7, over the budget of 6",
        "mixes green, red, over the limit of 1",
    ]


@pytest.mark.parametrize(
    ("pool", "said"),
    [
        (["elf", "orc"], "Return an evenhand.Pool"),
        (Pool(["elf", "elf"]), "all different"),
        (Pool(["elf", "orc"], costs=[1]), "2 names, but 1 costs"),
        (Pool(["elf", "orc"], size=(3, 2)), "Keep it from 1"),
    ],
)
def test_a_slip_in_a_pool_is_named(pool, said):
    with pytest.raises(InputError, match=said):
        check_pool(pool)
