"""Runs in tile-match-gym's environment, and answers match3.py: a line of JSON for each of its."""

import json
import random
import sys
import time

import numpy as np
from tile_match_gym.board import is_move_effective
from tile_match_gym.tile_match_env import TileMatchEnv


def environment(moves):
    return TileMatchEnv(8, 8, 6, moves, ["cookie"], ["vertical_laser", "horizontal_laser", "bomb"])


def rate(games, moves):
    """Dealing is left out of its time, though not of ours."""
    env, rng, seconds = environment(moves), random.Random(1), 0.0
    for _ in range(games):
        info = env.reset()[1]
        started = time.process_time()
        for _ in range(moves):
            info = env.step(rng.choice(info["effective_actions"]))[-1]
        seconds += time.process_time() - started
    return {"rate": games * moves / seconds}


def swaps(board):
    layers = np.array([board, np.ones((8, 8))], np.int32)
    pairs = environment(1).board.action_to_coords
    return {"swaps": [pair for pair in pairs if is_move_effective(layers, *pair)]}


for line in sys.stdin:
    question = json.loads(line)
    print(json.dumps((swaps if "board" in question else rate)(**question)), flush=True)
