"""What each card did to the board and the hands, and the rules in brief."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from evenhand import NOBODY, OVER, Guide, words
from evenhand_plugins.knights_and_crosses import effects as fx
from evenhand_plugins.knights_and_crosses.board import CELLS, FROST_TURNS, ROCK_TURNS
from evenhand_plugins.knights_and_crosses.state import (
    DISCARD,
    PLACE,
    PLAY,
    State,
    object_of,
    verb_of,
)
from evenhand_plugins.knights_and_crosses.view import cell_name, hand_of

if TYPE_CHECKING:
    from evenhand_plugins.knights_and_crosses.rules import KnightsAndCrosses

_KEYWORDS = {
    "Damage": ((fx.DAMAGE, fx.DAMAGE_ALL), "Removes a piece, or its shield if it has one."),
    "Destroy": ((fx.DESTROY, fx.DESTROY_ALL), "Removes a piece, shielded or not."),
    "Shield": ((fx.SHIELD, fx.UNSHIELD), "Takes one damage in place of its piece."),
    "Freeze": ((fx.FREEZE, fx.FREEZE_ALL), f"Closes an empty square for {FROST_TURNS} turns."),
    "Thaw": ((fx.THAW,), "Opens a frozen square."),
    "Block": ((fx.BLOCK,), f"Puts a rock on an empty square for {ROCK_TURNS} turns."),
    "Claim": ((fx.CLAIM,), "Turns a rock of yours into your piece, unless that would win."),
    "Discard": ((fx.DISCARD,), "Give up a card from your hand."),
}


def _board(before: State, action: int, after: State) -> Iterator[str]:
    old, new = before.board, after.board
    placed = 1 << object_of(action) if verb_of(action) == PLACE else 0
    gone = old.occupied() & ~new.occupied()
    changes = [
        *((f"Player {n + 1} loses {{}}.", old.pieces[n] & gone) for n in range(2)),
        (f"Player {before.mover + 1} now holds {{}}.", new.occupied() & ~old.occupied() & ~placed),
        ("The shield breaks at {}.", old.shielded & ~new.shielded & ~gone),
        ("A shield goes up at {}.", new.shielded & ~old.shielded),
        ("Frost closes {}.", new.frozen & ~old.frozen),
        ("A rock closes {}.", new.rocky & ~old.rocky),
        ("Open again: {}.", (old.frozen | old.rocky) & new.free()),
    ]
    for sentence, cells in changes:
        if names := [cell_name(cell) for cell in range(CELLS) if cells >> cell & 1]:
            yield sentence.format(words.listed(names))


def _draws(
    game: "KnightsAndCrosses", before: State, action: int, after: State, seat: int
) -> Iterator[str]:
    for holder in range(2):
        new = Counter(hand_of(after, holder))
        new.subtract(hand_of(before, holder))
        if holder == before.mover and verb_of(action) in (PLAY, DISCARD):
            new[object_of(action)] += 1
        cards = [game.parts[card] for card in sorted(new.elements())]
        if cards and seat in (holder, NOBODY):
            yield f"Player {holder + 1} draws {words.listed(cards)}."
        elif cards and verb_of(action) == PLAY:  # the draw of every turn goes without saying
            yield f"Player {holder + 1} draws {words.counted(len(cards), 'card')}."


def outcome(game: "KnightsAndCrosses", before: State, action: int, after: State, seat: int) -> str:
    said = [*_board(before, action, after), *_draws(game, before, action, after, seat)]
    if after.mover == OVER and after.winner != NOBODY:
        said.append(f"Player {after.winner + 1} has four in a row.")
    return " ".join(said)


def guide(game: "KnightsAndCrosses") -> Guide:
    kinds = {effect.kind for card in game.design.dealt for effect in card.effects}
    return Guide(
        "Get four of your pieces in a row: across, down or diagonally.",
        [
            "On your turn you draw a card, may play one, and then place a piece on an open square.",
            "A card's number says how many pieces, squares or cards you choose for it.",
            "Player 1 has the knights, and Player 2 the crosses.",
        ],
        {word: text for word, (used_by, text) in _KEYWORDS.items() if kinds & set(used_by)},
    )
