"""Random play in steps. No bot looks at a state, so a whole wave of games moves as arrays do.

It makes the same draws as `play_games`, and so plays the same games.
"""

import numpy as np

from evenhand.outside.game import SEEDS, SteppedGame
from evenhand.outside.results import write_last_answers
from evenhand.protocol.records import Array
from evenhand.protocol.rows import ACTIONS
from evenhand.protocol.streams import FIRST_NAMED, Stream, stream_keys

WAVE = 1000


def _below(keys: Array, games: Array, streams: Array | int, limits: Array | int) -> list[int]:
    """A draw from one stream of each game."""
    rng = Stream()
    rng.state = keys[games, streams]
    drawn: Array = rng.below(np.uint64(limits))  # type: ignore[arg-type, assignment]
    keys[games, streams] = rng.state
    return drawn.tolist()


def play_wave(table: SteppedGame, seed: int, first: int, rows: Array) -> bool:
    """False if an answer is amiss. `play_games` can then find it, and say what is wrong."""
    steps, luck, live = table._steps, table.players, np.arange(len(rows))
    keys = np.array(stream_keys(seed, first, len(rows), [*range(luck), FIRST_NAMED]), np.uint64)
    held = steps.new_slots(table._setup, len(rows))
    slots = np.array([slot.number for slot in held])
    starts = zip(slots.tolist(), _below(keys, live, luck, SEEDS), strict=True)
    queue = [{"do": "start", "game": slot, "seed": seed} for slot, seed in starts]
    lasts = np.empty(len(rows), object)
    try:
        for length in range(table.max_actions + 1):
            answers = steps.exchange(queue)
            goes_on = np.array([answer["seat"] is not None for answer in answers])
            lasts[live], rows[live, ACTIONS] = answers, length
            if not len(live := live[goes_on]):
                break
            answers = lasts[live].tolist()
            seats = np.array([answer["seat"] for answer in answers])
            options = [answer["moves"] for answer in answers]
            if seats.min() < 0 or seats.max() >= luck or set(map(type, options)) != {list}:
                return False
            picks = _below(keys, live, seats, np.array([*map(len, options)]))
            moves = [*map(list.__getitem__, options, picks)]
            if not set(map(type, moves)) <= {str, int}:
                return False
            each = zip(slots[live].tolist(), moves, _below(keys, live, luck, SEEDS), strict=True)
            queue = [{"do": "move", "game": g, "move": m, "seed": s} for g, m, s in each]
    except (LookupError, TypeError):
        return False
    return write_last_answers(lasts.tolist(), table, rows)
