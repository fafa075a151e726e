"""Positions of Knights and Crosses, written as they look."""

from pathlib import Path

from evenhand import Play, load_game
from evenhand.engine.bridge import table_for
from evenhand.loading.decks import with_pool
from evenhand_plugins.knights_and_crosses.state import (
    DISCARD,
    PASS,
    PICK,
    PLACE,
    PLAY,
    action_for,
    object_of,
    verb_of,
)

EMPTY = ".... .... .... ...."
VERBS = {"place": PLACE, "pick": PICK, "play": PLAY, "discard": DISCARD, "pass": PASS}


EXPANSION = Path(__file__).parents[1] / "config/designs/knights_expansion.csv"


class Position(Play):
    """k is the mover's piece and x the other's, in capitals if shielded; * is frost and # rock."""

    def __init__(self, board=EMPTY, hand=(), deck=(), their_hand=(), their_deck=(), **options):
        game = with_pool(load_game("knights_and_crosses", **options))
        super().__init__(table_for(game, compiled=False))
        self.board, names = self.state.board, list(self.game.parts)
        for cell, mark in enumerate(board.replace(" ", "")):
            if mark in "kKxX":
                self.board.pieces[int(mark in "xX")] |= 1 << cell
                self.board.shielded |= mark.isupper() << cell
            self.board.frost[cell], self.board.rock[cell] = 2 * (mark == "*"), 2 * (mark == "#")
            self.board.frozen |= (mark == "*") << cell
            self.board.rocky |= (mark == "#") << cell
        piles = (hand, deck), (their_hand, their_deck)
        for player, (held, left) in zip(self.state.players, piles, strict=True):
            player.in_hand, player.in_deck = 0, len(left)
            player.deck[: len(left)] = [names.index(card) for card in reversed(left)]
            for card in held:
                player.take(names.index(card))
        self.state.targets = self.board.free()

    def do(self, *steps):
        for step in steps:
            verb, _, thing = step.partition(" ")
            number = (
                self.game.parts.index(thing) if verb in ("play", "discard") else int(thing or 0)
            )
            self.apply(action_for(VERBS[verb], number))
        return self

    def words(self, action):
        verb, thing = list(VERBS)[verb_of(action)], object_of(action)
        return f"{verb} {self.game.parts[thing] if verb in ('play', 'discard') else thing}"

    def open(self, verb):
        return [object_of(move) for move in self.moves if verb_of(move) == VERBS[verb]]

    def hand(self, seat=0):
        return self.observe(seat)["hand"]

    def marks(self):
        seen = self.observe(0)
        marks = [
            "#" if seen["rock"][cell] else "*" if seen["frost"][cell] else "kx."[owner]
            for cell, owner in enumerate(seen["owners"])
        ]
        text = "".join(m.upper() if cell in seen["shields"] else m for cell, m in enumerate(marks))
        return " ".join(text[row : row + 4] for row in range(0, 16, 4))
