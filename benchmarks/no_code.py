"""The two card frames beside pyminion and gym-locm, and drafting by their prices.

    python benchmarks/no_code.py [CHECKOUT_OF_GYM_LOCM]

The duel's parts need ../shared/data/locm.
"""

import json
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

import common
import numpy as np
import yaml

from evenhand import Game, Play
from evenhand_plugins.card_frames.agenda import PLAY, TARGET, USE, action_for
from evenhand_plugins.card_frames.duel.state import FACE, target_at
from evenhand_plugins.card_frames.text import meaning as m

sys.path.append(str(common.ROOT / "tests"))
from frames import END, LISTS, LOCM, LOCM_RULES, dominion, flags_of, kingdom_for, locm
from helpers import play
from minions import pyminion_games

ROUNDS, SEED = 5, 101
FOLDER = Path(tempfile.mkdtemp())
PLANTED = {"Foulbeast": 1, "Murgling": 7}  # they cost 5 and 2


def rate(games: int, work) -> float:
    return games / common.cpu_seconds(partial(work, games))


def against_pyminion() -> None:
    print("Dominion: the first seat's share of the wins, its points, and turns; ours, then theirs")
    for lists in LISTS:
        game, bots = (
            dominion(FOLDER, kingdom_for(lists), players=len(lists)),
            map("buyer:wants={}".format, lists),
        )
        played = play(game, *bots, games=100_000, rotate=False, seed=SEED)
        ours = np.column_stack([played.points[:, 0], played.scores[:, 0], played.metrics[:, 0]])
        theirs = pyminion_games(game, lists, 10_000, SEED)
        errors = ours.std(axis=0) * np.sqrt(1 / len(ours) + 1 / len(theirs))
        apart = (ours.mean(axis=0) - theirs.mean(axis=0)) / errors
        print(
            " ",
            ours.mean(axis=0).round(3),
            theirs.mean(axis=0).round(3),
            "errors apart:",
            apart.round(1),
        )
    game, bots = dominion(FOLDER, kingdom_for(LISTS[0])), [f"buyer:wants={w}" for w in LISTS[0]]
    rates = {
        "pyminion, Smithy against money": partial(
            rate, 100, partial(pyminion_games, game, LISTS[0])
        ),
        "deck_builder": partial(rate, 30_000, lambda games: play(game, *bots, games=games)),
    }
    common.race(rates, ROUNDS, "games/s")


def their_random_games(games: int) -> None:
    from gym_locm.engine import State

    for seed in range(games):
        state = State(seed=seed, version="1.2")
        while state.winner is None:
            state.act(random.choice(state.available_actions))


class Twin:
    """One of their games, after its draft, and ours with the same decks."""

    def __init__(self, game: Game, theirs) -> None:
        self.theirs, self.ours, self.slots = theirs, Play(game, 1), {}
        for seat, player in enumerate(theirs.players):
            self.ours.state.hand[seat].cards()[:] = [card.id - 1 for card in player.hand]
            self.ours.state.deck[seat].cards()[:] = [card.id - 1 for card in player.deck]

    def translated(self, action) -> tuple[int, int | None]:
        """Our action, and the target that we may then ask for."""
        seat, kind = int(self.theirs.current_player.id), action.type.name
        if kind == "PASS":
            return END, None
        if kind == "ATTACK":
            other = FACE if action.target is None else self.slots[action.target] % 16
            return action_for(USE, self.slots[action.origin] % 16, other), None
        (card,) = (
            c.id - 1 for c in self.theirs.current_player.hand if c.instance_id == action.origin
        )
        if kind == "SUMMON":
            return action_for(PLAY, card, action.target), None
        return action_for(PLAY, card, 0), self.slots.get(action.target, target_at(1 - seat, FACE))

    def take(self, action) -> None:
        assert {self.translated(each)[0] for each in self.theirs.available_actions} == {
            *self.ours.moves
        }
        (own, target), s = self.translated(action), self.ours.state
        if action.type.name == "SUMMON":
            slot = self.ours.game.free_slot(s, s.mover, action.target)
            self.slots[action.origin] = target_at(s.mover, slot)
        self.ours.apply(own)
        if s.task.at:
            self.ours.apply(action_for(TARGET, target, 0))
        self.theirs.act(action)

    def compare(self) -> None:
        s = self.ours.state
        assert self.ours.over == (self.theirs.winner is not None)
        for seat, player in enumerate(self.theirs.players):
            ours = s.has[seat, m.LIFE], s.has[seat, m.MANA], s.next_rune[seat], s.deck[seat].size
            assert ours == (player.health, player.mana, player.next_rune, len(player.deck))
            assert sorted(s.hand[seat].cards()) == sorted(card.id - 1 for card in player.hand)
            assert np.count_nonzero(s.full_health[seat]) == sum(map(len, player.lanes))
            for card in (card for lane in player.lanes for card in lane):
                at = divmod(self.slots[card.instance_id], 16)
                assert (s.attack[at], s.health[at]) == (card.attack, card.defense)
                assert {*flags_of(s.keywords[at])} - {"-"} == card.keywords


def against_gym_locm() -> None:
    from gym_locm.engine import State

    game, rng, actions, items = locm(decks="random"), random.Random(SEED), 0, 0
    for seed in range(200):
        theirs = State(seed=seed, version="1.2")
        for _ in range(60):
            theirs.act(rng.choice(theirs.available_actions))
        twin = Twin(game, theirs)
        while theirs.winner is None:
            twin.take(action := rng.choice(theirs.available_actions))
            twin.compare()
            actions, items = actions + 1, items + (action.type.name == "USE")
    print(
        f"gym-locm: 200 games agree in moves and state at {actions:,} actions; {items:,} use items"
    )
    drafted = locm()
    rates = {
        "gym-locm, random drafts and moves": partial(rate, 100, their_random_games),
        "card_duel": partial(rate, 20_000, lambda games: play(drafted, "random", games=games)),
    }
    common.race(rates, ROUNDS, "games/s")


def prices_of(design: Path) -> Path:
    study = {"kind": "playtest", "game": "card_duel", "design": str(design), "rules": LOCM_RULES}
    study |= {
        "seed": SEED,
        "ladder": False,
        "skills": ["duellist"],
        "bans": False,
        "replays": False,
    }
    (path := FOLDER / f"{design.stem}.yaml").write_text(yaml.safe_dump(study))
    seconds, _ = common.command("run", path, "--out", FOLDER / design.stem)
    print(f"  The prices of {design.name} took {seconds:.0f} s")
    return FOLDER / design.stem / "summary.json"


def drafting() -> None:
    print("Drafting those 160 cards by their fair prices, with the same pilot")
    bot = f"duellist:prices={prices_of(LOCM / 'cardlist.txt')}"
    for rival in ("random", "stats"):
        played = play(locm(), bot, f"duellist:draft={rival}", games=20_000, seed=SEED)
        own = played.points[np.arange(20_000), np.arange(20_000) % 2]
        reach = 1.96 * own.std() / len(own) ** 0.5
        print(f"  Against drafting by {rival}: {own.mean():.1%} ± {reach:.1%}")
    rows = [line.split(" ; ") for line in (LOCM / "cardlist.txt").read_text().splitlines()]
    lines = (" ; ".join([*row[:3], str(PLANTED.get(row[1], row[3])), *row[4:]]) for row in rows)
    (planted := FOLDER / "planted.txt").write_text("\n".join(lines))
    first = list(json.loads(prices_of(planted).read_text())["prices"].items())[:5]
    for name, card in first:
        print(f"  {name} costs {card['price']:g}, and is worth {card['fair']['mean']:.1f}")


if __name__ == "__main__":
    against_pyminion()
    if sys.argv[1:]:
        sys.path.append(sys.argv[1])
        against_gym_locm()
    if LOCM.is_dir():
        drafting()
