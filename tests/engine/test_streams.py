import numpy as np
import pytest
from scipy.stats import chisquare

from evenhand import Stream
from evenhand.protocol.streams import Tape, stream_keys

# The first outputs of Vigna's splitmix64.c from the state 1234567, as Rosetta Code lists them.
REFERENCE = [6457827717110365317, 3203168211198807973, 9817491932198370423]


def stream(state):
    rng = Stream()
    rng.state = state
    return rng


def test_generator_is_splitmix64():
    rng = stream(1234567)
    assert [rng.key() for _ in REFERENCE] == REFERENCE


def test_below_takes_the_top_bits():
    rng = stream(1234567)
    assert [rng.below(2**31) for _ in REFERENCE] == [value >> 33 for value in REFERENCE]


def test_every_order_of_a_shuffle_is_equally_likely():
    rng, counts = stream(5), {}
    for _ in range(24_000):
        items = [0, 1, 2, 3]
        rng.shuffle(items)
        counts[tuple(items)] = counts.get(tuple(items), 0) + 1
    assert len(counts) == 24
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_neighbouring_seeds_games_and_streams_share_no_key():
    keys = np.array([stream_keys(seed, 0, 500, range(12)) for seed in (-1, 0, 1, 2)], np.uint64)
    assert len(np.unique(keys)) == keys.size


def test_a_tape_gives_its_script_first_and_records_all():
    tape = Tape(7, [4, 2])
    drawn = [tape.below(6) for _ in range(3)]
    assert drawn == tape.drawn == [4, 2, stream(7).below(6)]
    with pytest.raises(ValueError, match="not from 0 to 1"):
        Tape(7, [4]).below(2)
