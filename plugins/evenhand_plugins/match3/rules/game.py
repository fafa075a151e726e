"""The game: one level of a pack, played until its goals are met or its moves run out."""

from collections.abc import Iterable, Sequence
from typing import Any

from evenhand import NOBODY, OVER, Array, Guide, NarratedGame, Picture, Stream, array, kernel, param
from evenhand_plugins.match3 import narration, view
from evenhand_plugins.match3.design import Pack
from evenhand_plugins.match3.levels import MAX_GOALS, MAX_MOVES, MAX_SIDE, MAX_TACTICS, MAX_WEIGHT
from evenhand_plugins.match3.mechanics import BARE, COLOUR_BOMB, COLOURS, DIVER, HOLE, SCORE, THINGS
from evenhand_plugins.match3.rules.clearing import clear, strike_matches, strike_swap
from evenhand_plugins.match3.rules.dealing import has_move, make_playable
from evenhand_plugins.match3.rules.falling import settle
from evenhand_plugins.match3.rules.layout import lay_out
from evenhand_plugins.match3.rules.state import (
    ACROSS,
    CELLS,
    DOWN,
    Board,
    State,
    cell_at,
    swap_of,
)
from evenhand_plugins.match3.rules.threats import threaten

LONGEST_CASCADE = 200  # with few colours one might never end; the board is then shuffled
METRICS = ("completion", "stars", "shuffles", "dead_board")
FIRST_GOAL = len(METRICS)
MATCH, PAIR, COLOUR_BLAST = range(3)


@kernel
class Match3(NarratedGame[State]):
    """Swap pieces into lines of three, and meet a level's goals within its moves."""

    name = "match3"
    state = State
    design_type = Pack
    streams = ("deal", "spawns", "threats")
    effort = 60.0
    short_loops = True
    slim_loop = False
    default_bot = "tactics"
    ladder = ("random", "tactics:deviation=0.2", "tactics")
    players: int = 1
    actions = ("match", "pair of specials", "colour bomb")

    level: str = param("", help="the level's name; by default the first, and in a study all")
    tactics: list[str] = param([], help="the bot's priorities, in place of the level's own")
    extra_moves: int = param(0, 0, MAX_MOVES, "moves on top of the level's limit", tunable=False)
    map_cells: bool = param(False, help="add a metric per cell: left uncleared", tunable=False)

    rows: int
    columns: int
    end: int
    """One past the last cell."""
    move_limit: int
    start: Board
    first_cell = array("int16", CELLS)
    """Of the large blocker that starts out on each cell."""
    object_at = array("int8", CELLS)
    to_exit = array("int16", CELLS)
    """How far a diver is from leaving."""
    spawner = array("int8", MAX_SIDE)
    bag = array("int8", len(COLOURS) * MAX_WEIGHT)
    """Each colour, as many times as its weight."""
    bag_size: int
    boss_every: int
    boss_adds: int
    boss_layers: int
    supply = array("int64", len(THINGS))
    """How much of each thing the level starts with."""
    goals: int
    goal_thing = array("int64", MAX_GOALS)
    wanted = array("int64", len(THINGS))
    wants_all = array("bool", len(THINGS))
    stars = array("int64", 3)
    priorities: int
    serves = array("int8", MAX_TACTICS, len(THINGS) + 1)
    """For each of the bot's tactics in order, its things, and then -1."""
    has_blockers: bool
    has_coating: bool
    has_divers: bool
    has_shelter: bool
    """Whether anything could keep pieces from falling straight."""
    has_obstacles: bool

    def prepare(self) -> None:
        self.played = level = self.design.find(self.level)
        lay_out(self, level)
        self.metrics = [*METRICS, *(f"left_{name}" for name in level.goals)]
        if self.map_cells:
            self.metrics += [
                f"uncleared_{row + 1}_{column + 1}"
                for row in range(self.rows)
                for column in range(self.columns)
            ]

    def any_colour(self, rng: Stream) -> int:
        return self.bag[rng.below(self.bag_size)]

    def needed(self, state: State, thing: int) -> int:
        """What the goal for a thing asks, or 0. "All" includes those that arrive during play."""
        return self.wanted[thing] + (state.added[thing] if self.wants_all[thing] else 0)

    def left(self, state: State, thing: int) -> int:
        return max(self.needed(state, thing) - state.collected[thing], 0)

    def completion(self, state: State) -> float:
        total = 0.0
        for goal in range(self.goals):
            thing = self.goal_thing[goal]
            total += 1 - self.left(state, thing) / self.needed(state, thing)
        return total / self.goals

    def setup(self, state: State, chance: Any) -> None:
        state.board.become(self.start)
        settle(self, state, state.moves, chance.deal)  # as step 0, which scores nothing
        make_playable(self, state, chance.deal)

    def turn(self, state: State) -> int:
        return OVER if state.won or state.dead or state.moves >= self.move_limit else 0

    def legal(self, state: State, moves: Any) -> None:
        for row in range(self.rows):
            for cell in range(cell_at(row, 0), cell_at(row, self.columns)):
                if state.board.can_swap(cell, ACROSS):
                    moves.append(swap_of(cell, cell + ACROSS))
                if state.board.can_swap(cell, DOWN):
                    moves.append(swap_of(cell, cell + DOWN))

    def apply(self, state: State, action: int, chance: Any) -> None:
        strike_swap(self, state, action)
        step = 0
        while state.strikes:
            step += 1
            clear(self, state, step)
            settle(self, state, step, chance.spawns)
            if step < LONGEST_CASCADE:
                strike_matches(self, state)
        state.moves += 1
        state.won = self.completion(state) == 1
        if self.turn(state) == OVER:
            return
        if self.has_blockers:
            threaten(self, state, chance.threats)
        if step == LONGEST_CASCADE or not has_move(self, state.board):
            state.shuffles += 1
            make_playable(self, state, chance.deal)

    def score(self, state: State, seat: int) -> float:
        return state.collected[SCORE]

    def winner(self, state: State) -> int:
        return 0 if state.won else NOBODY

    def evaluate(self, state: State, seat: int) -> float:
        return self.completion(state)

    def reward(self, state: State, seat: int) -> float:
        """Random play rarely wins, so a search needs credit for coming close."""
        return 1.0 if state.won else 0.8 * self.completion(state)

    def stars_won(self, state: State) -> int:
        """A win earns at least one."""
        earned = 0
        for star in range(3):
            earned += int(0 < self.stars[star] <= state.collected[SCORE])
        return max(earned, 1) if state.won else 0

    def uncleared(self, state: State, cell: int) -> bool:
        """Whether an obstacle is still there; on a level with none, whether nothing cleared."""
        board = state.board
        if not self.has_obstacles:
            return board.movable(cell) and not state.swept[cell]
        covered = board.ice[cell] > 0 or board.sand[cell] > 0 or board.coating[cell] == BARE
        return board.kind[cell] != HOLE and (
            covered or board.locked[cell] or board.kind[cell] >= DIVER
        )

    def measure(self, state: State, out: Array) -> None:
        out[0], out[1] = self.completion(state), self.stars_won(state)
        out[2], out[3] = state.shuffles, state.dead
        for goal in range(self.goals):
            out[FIRST_GOAL + goal] = self.left(state, self.goal_thing[goal])
        for index in range(self.rows * self.columns if self.map_cells else 0):
            cell = cell_at(index // self.columns, index % self.columns)
            out[FIRST_GOAL + self.goals + index] = self.uncleared(state, cell)

    def kind_of(self, state: State, action: int) -> int:
        board, first, second = state.board, action // CELLS, action % CELLS
        if board.special(first) and board.special(second):
            return PAIR
        return COLOUR_BLAST if max(board.kind[first], board.kind[second]) == COLOUR_BOMB else MATCH

    def say(self, state: State, action: int) -> str:
        return view.say(state, action)

    def outcome(self, before: State, action: int, after: State, seat: int) -> str:
        return narration.outcome(self, before, after)

    def frames(self, state: State, action: int, chance: Any, seat: int) -> Iterable[Picture]:
        return narration.frames(self, state, action, chance)

    def guide(self) -> Guide:
        return narration.guide(self)

    def show(self, state: State) -> str:
        return view.show(self, state)

    def draw(self, state: State, seat: int, picked: tuple[int, ...] = ()) -> Picture:
        return view.draw(self, state, seat, picked)

    def choices(self) -> dict[str, Sequence[Any]]:
        return {"level": [level.name for level in self.design.levels], "map_cells": []}

    def when(self, state: State) -> dict[str, int | str]:
        return {"move": int(state.moves) + 1}

    def facts(self, state: State) -> dict[str, Any]:
        return view.facts(self, state)
