"""catanatron's random games, replayed step by step with its boards, dice, steals and cards."""

import random
from collections import Counter

import pytest

from catan_table import brute_force
from evenhand import NOBODY, Play, load_game
from evenhand.engine.bridge import table_for
from evenhand_plugins.catan.design import Island
from evenhand_plugins.catan.rules import actions as act
from evenhand_plugins.catan.rules.board import ANY, CENTRES, DESERT, EDGE_BETWEEN, RINGS
from evenhand_plugins.catan.rules.bundles import bundle, counts, one

catanatron = pytest.importorskip("catanatron")
from catanatron.models.map import PORT_DIRECTION_TO_NODEREFS  # noqa: E402

GAMES = 200
RESOURCES = ["WHEAT", "ORE", "BRICK", "WOOD", "SHEEP"]
CARDS = ["KNIGHT", "VICTORY_POINT", "ROAD_BUILDING", "YEAR_OF_PLENTY", "MONOPOLY"]
CORNERS = ["NORTH", "NORTHEAST", "SOUTHEAST", "SOUTH", "SOUTHWEST", "NORTHWEST"]
PLAYS = {
    "PLAY_KNIGHT_CARD": "KNIGHT",
    "PLAY_ROAD_BUILDING": "ROAD_BUILDING",
    "PLAY_YEAR_OF_PLENTY": "YEAR_OF_PLENTY",
    "PLAY_MONOPOLY": "MONOPOLY",
}
PLAIN = {
    "ROLL": act.ROLL,
    "END_TURN": act.END_TURN,
    "BUY_DEVELOPMENT_CARD": act.BUY_CARD,
    "PLAY_KNIGHT_CARD": act.PLAY_KNIGHT,
    "PLAY_ROAD_BUILDING": act.PLAY_ROAD_BUILDING,
}
COMPARED = {
    "BUILD_ROAD": act.ROAD,
    "BUILD_SETTLEMENT": act.SETTLEMENT,
    "BUILD_CITY": act.CITY,
    "BUY_DEVELOPMENT_CARD": act.BUY_CARD,
    "MARITIME_TRADE": act.BANK_TRADE,
    "MOVE_ROBBER": act.MOVE_ROBBER,
}
OURS_COMPARED = set(COMPARED.values())
KEYS = [[[f"P{n}_{x}_IN_HAND" for x in names] for names in (RESOURCES, CARDS)] for n in range(4)]


def resources(names):
    return sum(one(RESOURCES.index(name)) for name in names if name)


class Replay:
    def __init__(self, seed):
        colours = list(catanatron.Color)[: 3 if seed % 4 == 0 else 4]
        self.game = catanatron.Game([catanatron.RandomPlayer(c) for c in colours], seed=seed)
        self.theirs, self.rng = self.game.state, random.Random(seed)
        self.seats = range(len(colours))
        self.play = Play(table_for(self.table(), compiled=False))
        self.ours, self.bought, self.steps, self.was_cut = self.play.state, Counter(), 0, False

    def table(self):
        island = self.theirs.board.map
        self.hexes = {(x, y, z): CENTRES.index((2 * x + z, 3 * z)) for x, y, z in island.land_tiles}
        tiles = [island.land_tiles[place] for place in sorted(self.hexes, key=self.hexes.get)]
        self.nodes = {
            node: ring[CORNERS.index(corner.value)]
            for tile, ring in zip(tiles, RINGS, strict=True)
            for corner, node in tile.nodes.items()
        }
        ports = list(island.ports_by_id.values())
        design = Island(
            tuple(RESOURCES.index(t.resource) if t.resource else DESERT for t in tiles),
            tuple(tile.number or 0 for tile in tiles),
            tuple(
                tuple(self.nodes[p.nodes[end]] for end in PORT_DIRECTION_TO_NODEREFS[p.direction])
                for p in ports
            ),
            tuple(RESOURCES.index(p.resource) if p.resource else ANY for p in ports),
        )
        rules = {"players": len(self.seats), "player_trades": False, "trade_after_building": True}
        return load_game("catan", design, **rules)

    def translated(self, action):
        name, value = action.action_type.value, action.value
        if name == "BUILD_ROAD":
            return act.action_for(
                act.ROAD, EDGE_BETWEEN[self.nodes[value[0]], self.nodes[value[1]]]
            )
        if name in ("BUILD_SETTLEMENT", "BUILD_CITY"):
            return act.action_for(COMPARED[name], self.nodes[value])
        if name == "MARITIME_TRADE":
            return act.exchange(act.BANK_TRADE, resources(value[:4]), resources(value[4:]))
        if name == "MOVE_ROBBER":
            return act.robbery(
                self.hexes[value[0]], self.theirs.color_to_index.get(value[1], NOBODY)
            )
        if name == "PLAY_MONOPOLY":
            return act.action_for(act.PLAY_MONOPOLY, RESOURCES.index(value))
        if name in ("DISCARD", "PLAY_YEAR_OF_PLENTY"):
            return act.action_for(getattr(act, name), resources(value))
        return PLAIN[name]

    def choice(self):
        """Any of its actions but a card bought this turn, which it allows against rule 7."""
        held, seat = self.theirs.player_state, self.theirs.current_player_index
        actions = [
            action
            for action in self.theirs.playable_actions
            if (card := PLAYS.get(action.action_type.value)) is None
            or held[f"P{seat}_{card}_IN_HAND"] > self.bought[card]
        ]
        return self.rng.choice(sorted(actions, key=repr) if len(actions) > 1 else actions)

    def script(self, action):
        name, value, chance = action.action_type.value, action.value, self.play.chance
        if name == "ROLL":
            chance.dice.script = [die - 1 for die in value]
        elif name == "BUY_DEVELOPMENT_CARD":
            chance.deck.script = [sum(counts(self.ours.deck)[: CARDS.index(value)])]
            self.bought[value] += 1
        elif name == "MOVE_ROBBER" and value[1]:
            hand = self.ours.players[self.theirs.color_to_index[value[1]]].hand
            chance.steals.script = [sum(counts(hand)[: RESOURCES.index(value[2])])]
        elif name == "END_TURN":
            self.bought.clear()

    def run(self):
        """The departure at which the comparison stopped, or None if the games ended alike."""
        while (colour := self.game.winning_color()) is None and self.theirs.num_turns < 1000:
            assert self.play.seat == self.theirs.current_player_index
            moves = self.play.moves
            listed = [a for a in self.theirs.playable_actions if a.action_type.value in COMPARED]
            ours = {move for move in moves if act.kind_in(move) in OURS_COMPARED}
            assert set(map(self.translated, listed)) == ours
            done = self.game.execute(self.choice(), validate_action=False)
            self.script(done)
            action = self.translated(done)
            assert self.play.game.allows(self.ours, action, moves)
            self.play.advance(action)
            if act.kind_in(action) == act.SETTLEMENT:
                self.was_cut |= self.cuts(done.value, done.color)
            if departure := self.departure(done):
                return departure
            self.steps += 1
        if colour and self.theirs.color_to_index[colour] != self.ours.active:
            assert not self.play.over
            return "rule 6: it lets a player win on another's turn"
        assert self.ours.winner == self.theirs.color_to_index.get(colour, NOBODY)
        return None

    def cuts(self, node, colour):
        beside = Counter(c for (end, _), c in self.theirs.board.roads.items() if end == node)
        return any(times == 2 for other, times in beside.items() if other != colour)

    def departure(self, done):
        """Fails unless the two agree, or differ in a way that a named departure explains."""
        held, players = self.theirs.player_state, self.ours.players
        for seat in self.seats:
            hand, cards = (bundle([held[key] for key in keys]) for keys in KEYS[seat])
            assert cards == players[seat].cards
            if hand != players[seat].hand:
                extra = counts(players[seat].hand - hand)
                short = [
                    left for left, more in zip(counts(self.ours.bank), extra, strict=True) if more
                ]
                assert done.action_type.value == "ROLL" and not any(short)
                return "rule 9: it pays a sole claimant nothing from a short bank"
        points = [held[f"P{seat}_ACTUAL_VICTORY_POINTS"] for seat in self.seats]
        if points == [self.ours.points(seat) for seat in self.seats]:
            return None
        board, lengths = self.theirs.board, []
        for seat, colour in enumerate(self.theirs.colors):
            awards = 2 * held[f"P{seat}_HAS_ROAD"], 2 * (self.ours.road_holder == seat)
            assert points[seat] - awards[0] == self.ours.points(seat) - awards[1]
            roads = {pair for pair, c in board.roads.items() if c == colour and pair[0] < pair[1]}
            blocked = {node for node, (owner, _) in board.buildings.items() if owner != colour}
            lengths.append(brute_force(roads, blocked))
            assert lengths[-1] == players[seat].road_length
        if any(
            max(n, 4) != max(board.road_lengths[c], 4)
            for n, c in zip(lengths, self.theirs.colors, strict=True)
        ):
            return "rule 2: it drops segments that end at an opponent's building"
        assert self.was_cut
        return "rule 4: it gives the longest road wrongly after a cut"


def test_its_games_replay_with_the_same_hands_points_and_legal_builds():
    endings, steps = Counter(), 0
    for seed in range(1, GAMES + 1):
        replay = Replay(seed)
        endings[replay.run()] += 1
        steps += replay.steps
    print(steps, "steps;", endings)
    assert endings[None] > GAMES / 3 and steps > 500 * GAMES
