"""What a swap cleared, step by step, and the rules in brief."""

import copy
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from evenhand import Guide, Picture, words
from evenhand_plugins.match3 import mechanics as m
from evenhand_plugins.match3 import view
from evenhand_plugins.match3.rules.clearing import clear, strike_matches, strike_swap
from evenhand_plugins.match3.rules.falling import settle
from evenhand_plugins.match3.rules.state import State

if TYPE_CHECKING:
    from evenhand_plugins.match3.rules.game import Match3

STEPS_SHOWN = 10  # of one cascade
_ALWAYS = {
    "Striped piece": "Made by four in a line. When matched, it clears its row or column.",
    "Bomb": "Made by an L or a T. When matched, it clears the pieces around it.",
    "Colour bomb": "Made by five in a line. Swap it with a piece to clear that colour.",
}
_MEANINGS = {
    "ice": "A pale tile. It loses a layer when the piece on it is cleared.",
    "sand": "A yellow tile. It loses a layer when the piece on it is cleared.",
    "objects": "Gold chests under the sand. Clear all the sand over one to collect it.",
    "locks": "A chain pins its piece. Match the piece, or blast it, to open the lock.",
    "coating": "Amber tiles. A match that touches one coats all of its cells.",
    "divers": "Brass helmets. Clear the pieces under one until it falls out at an arrow.",
}


def outcome(game: "Match3", before: State, after: State) -> str:
    gained = dict(zip(m.THINGS, (after.collected - before.collected).tolist(), strict=True))
    points, specials = gained.pop("score"), gained.pop("specials")
    cleared = [view.amount(thing, count) for thing, count in gained.items() if count]
    said = [
        f"Cleared {words.listed(cleared)}, for {points:,} points."
        if cleared
        else f"{points:,} points."
    ]
    if specials:
        said.append(f"Made {view.amount('specials', specials)}.")
    arrived = zip(m.THINGS, (after.added - before.added).tolist(), strict=True)
    said += [f"New on the board: {view.amount(thing, n)}." for thing, n in arrived if n]
    if after.shuffles > before.shuffles:
        said.append("No swap was left, so the board is shuffled.")
    for thing in game.played.goals:
        if game.left(before, m.THINGS.index(thing)) and not game.left(after, m.THINGS.index(thing)):
            said.append(f"The goal for {thing} is met.")
    return " ".join(said)


def frames(game: "Match3", state: State, action: int, chance: Any) -> Iterator[Picture]:
    """The steps of `Match3.apply`: each match lit up, and then the gaps that it leaves."""
    strike_swap(game, state, action)
    for step in range(1, STEPS_SHOWN + 1):
        if not state.strikes:
            return
        matched = copy.deepcopy(state)
        clear(game, state, step)
        points = state.collected[m.SCORE] - matched.collected[m.SCORE]
        caption = f"{'Match' if step == 1 else f'Cascade ×{step}'}: +{points:,}"  # noqa: RUF001
        yield view.frame(game, matched, caption, view.changed(game, matched.board, state.board))
        yield view.frame(game, state, caption)
        settle(game, state, step, chance.spawns)
        strike_matches(game, state)


def _blocker(blocker: m.Blocker) -> str:
    return f"It {blocker.about}. A match beside it, or a blast, takes a layer off."


def guide(game: "Match3") -> Guide:
    wanted = {thing: int(game.wanted[m.THINGS.index(thing)]) for thing in game.played.goals}
    goals = [
        view.amount(thing, count) + " and any that appear" * _grows(game, thing)
        for thing, count in wanted.items()
    ]
    meanings = _MEANINGS | {blocker.name: _blocker(blocker) for blocker in m.BLOCKERS}
    here = [t for t in meanings if t in wanted or game.supply[m.THINGS.index(t)]]
    if "boss" in here:
        here.append(m.THINGS[game.boss_adds + m.BLOCKER_COUNT])
    return Guide(
        f"Get {words.listed(goals)}, within {words.counted(game.move_limit, 'move')}.",
        [
            "Swap two neighbours to make a line of three or more of one colour. Swipe a piece, or"
            " click it and then its neighbour.",
            "Pieces fall into the gaps. Lines that they make clear too, and score more.",
            "Swap two special pieces with each other for a larger blast.",
        ],
        {thing.capitalize(): meanings[thing] for thing in here} | _ALWAYS,
    )


def _grows(game: "Match3", thing: str) -> bool:
    spreads = any(blocker.name == thing and blocker.spreads for blocker in m.BLOCKERS)
    return spreads and bool(game.wants_all[m.THINGS.index(thing)])
