"""A game behind PettingZoo's turn-by-turn interface."""

import secrets
from collections.abc import Mapping, Sequence

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from evenhand.engine.bridge import table_for
from evenhand.engine.stepping import Play, ending_of
from evenhand.errors import InputError, unknown
from evenhand.protocol.game import Game
from evenhand.protocol.records import Array
from evenhand.zoo.features import LARGEST, Features

RENDER_MODES = ["ansi", "human"]
Observation = dict[str, Array]


def numbered(moves: Sequence[int], size: int) -> dict[int, int]:
    """The moves by index. One that fits is its own; the rest take the lowest that are free."""
    distinct = list(dict.fromkeys(moves))
    if len(distinct) > size:
        cause = f"{len(distinct)} actions are legal at once, and the action space holds {size}"
        raise InputError(cause, "Give environment() more actions.")
    own = {move: move for move in distinct if 0 <= move < size}
    free = (index for index in range(size) if index not in own)
    return own | dict(zip(free, (move for move in distinct if move not in own), strict=False))


class Environment(AECEnv):
    def __init__(self, game: Game, actions: int, render_mode: str | None) -> None:
        super().__init__()
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise unknown("render mode", render_mode, RENDER_MODES)
        if not isinstance(actions, int) or actions < 1:
            raise InputError(f"actions cannot be {actions!r}", "Give a whole number of at least 1.")
        self.metadata = {
            "name": f"evenhand_{game.name}",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode, self._size = render_mode, actions
        self._table = table_for(game, compiled=False)  # a step at a time, compiling does not pay
        self._features = Features(self._table)
        self.feature_names = self._features.names
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._new_space() for agent in self.possible_agents}
        self._seed, self._games = secrets.randbits(53), 0  # unseeded copies must not play alike
        self._play: Play | None = None
        self._offered: dict[int, int] = {}

    def _new_space(self) -> spaces.Dict:
        whole = np.iinfo(np.int64)
        return spaces.Dict(
            observation=spaces.Box(-LARGEST, LARGEST, (len(self.feature_names),), np.float32),
            action_mask=spaces.Box(0, 1, (self._size,), np.int8),
            actions=spaces.Box(whole.min, whole.max, (self._size,), np.int64),
        )

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    @property
    def play(self) -> Play:
        """The game in hand, with all that is hidden."""
        if self._play is None:
            raise InputError("no game has started", "Call reset() first.")
        return self._play

    def reset(self, seed: int | None = None, options: Mapping[str, object] | None = None) -> None:
        """Start game 0 of a seed, or else the next game of the last seed."""
        if seed is not None:
            self._seed, self._games = int(seed), 0
        self._play = Play(self._table, self._seed, self._games)
        self._games += 1
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self._move_on()

    def observe(self, agent: str) -> Observation:
        seat = self.possible_agents.index(agent)
        mask, actions = np.zeros(self._size, np.int8), np.zeros(self._size, np.int64)
        if seat == self.play.seat:  # another seat's moves would tell what it holds
            mask[list(self._offered)] = 1
            actions[list(self._offered)] = list(self._offered.values())
        row = self._features.row(self.play, seat)
        return {"observation": row, "action_mask": mask, "actions": actions}

    def step(self, action: int | np.integer | None) -> None:
        if self.play.over:
            if not self.agents:
                raise InputError("the game is over", "Call reset() to start another.")
            self._was_dead_step(action)
            return
        index = np.asarray(action)
        if index.shape or index.dtype.kind not in "iu" or int(index) not in self._offered:
            fix = f"Choose one that action_mask marks, such as {sorted(self._offered)[:20]}."
            raise InputError(f"the action {action!r} is not legal", fix)
        self.play.advance(self._offered[int(index)])
        self._move_on()

    def _move_on(self) -> None:
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        if self.play.over:
            self._end()
        else:
            self._offer()
        if self.render_mode == "human":
            self.render()

    def _offer(self) -> None:
        play, game = self.play, self._table
        if not (moves := play.moves):
            cause = f"{game.name} gives seat {play.seat} no legal action"
            raise InputError(cause, "List a pass, or have turn() return OVER.")
        self._offered = numbered(moves, self._size)
        self.agent_selection = self.possible_agents[play.seat]
        words = {index: game.say(play.state, move) for index, move in self._offered.items()}
        self.infos[self.agent_selection] = {"words": words}

    def _end(self) -> None:
        play = self.play
        ending = ending_of(play)
        stopped = bool(ending.unfinished[0])
        for seat, agent in enumerate(self.agents):
            points, score = float(ending.points[0, seat]), float(ending.scores[0, seat])
            self.rewards[agent] = points if stopped else float(play.game.reward(play.state, seat))
            self.terminations[agent], self.truncations[agent] = not stopped, stopped
            self.infos[agent] = {"points": points, "score": score}
        self._accumulate_rewards()

    def render(self) -> str | None:
        """The whole state as text: for an onlooker, not for a player."""
        if self.render_mode != "human":
            return str(self.play)
        print(self.play)
        return None

    def close(self) -> None:
        """It holds nothing that needs closing."""
