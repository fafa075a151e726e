"""Knights and Crosses in words, data and pictures, for people."""

from collections import Counter
from typing import Any

from evenhand import NOBODY, OVER, Picture
from evenhand_plugins.knights_and_crosses import art
from evenhand_plugins.knights_and_crosses import effects as fx
from evenhand_plugins.knights_and_crosses.board import CELLS, LINE_MASKS, SIDE
from evenhand_plugins.knights_and_crosses.state import (
    CHOOSING,
    DISCARD,
    PASS,
    PICK,
    PLACE,
    PLAY,
    RESOLVING,
    State,
    action_for,
    object_of,
    verb_of,
)

WIDTH, SQUARE = 700, 108
HELD, LAST = 334, 216  # the widths of a card in the hand, and of the last one played
LEAST_HAND = 230  # so that the board seldom changes its size on a screen
_PHASES = ("play a card", "resolve the card", "place a piece")
_VERBS = {
    fx.DISCARD: "discard",
    fx.DAMAGE: "damage",
    fx.DESTROY: "destroy",
    fx.SHIELD: "shield",
    fx.UNSHIELD: "unshield",
    fx.FREEZE: "freeze",
    fx.THAW: "thaw",
    fx.BLOCK: "block",
    fx.CLAIM: "claim",
}
_GLOW = "#f2b705"


def cell_name(cell: int) -> str:
    return f"{'ABCD'[cell % SIDE]}{cell // SIDE + 1}"


def _owner(state: State, cell: int) -> int:
    return next((seat for seat in range(2) if state.board.pieces[seat] >> cell & 1), NOBODY)


def hand_of(state: State, seat: int) -> list[int]:
    return state.players[seat].hand[: state.players[seat].in_hand].tolist()


def _verb(game: Any, state: State) -> str:
    return _VERBS[int(game.rules[state.card].kind[state.step])]


def observe(game: Any, state: State, seat: int) -> dict[str, Any]:
    board = state.board
    return {
        **when(game, state),
        "owners": [_owner(state, cell) for cell in range(CELLS)],
        "shields": [cell for cell in range(CELLS) if board.shielded >> cell & 1],
        "frost": board.frost.tolist(),
        "rock": board.rock.tolist(),
        "hand": [game.parts[card] for card in hand_of(state, seat)],
        "hand_sizes": [int(player.in_hand) for player in state.players],
        "deck_sizes": [int(player.in_deck) for player in state.players],
        "last_card": None if state.card == NOBODY else game.parts[state.card],
        "picks_left": int(state.picks_left),
    }


def when(game: Any, state: State) -> dict[str, int | str]:
    return {"round": int(state.turns) // 2 + 1, "phase": _PHASES[state.phase]}


def say(game: Any, state: State, action: int) -> str:
    verb, thing = verb_of(action), object_of(action)
    if verb in (PLAY, DISCARD):
        return f"{'plays' if verb == PLAY else 'discards'} {game.parts[thing]}"
    if verb == PASS:
        return "passes"
    return f"{'places at' if verb == PLACE else _verb(game, state) + 's'} {cell_name(thing)}"


def show(game: Any, state: State) -> str:
    def square(cell: int) -> str:
        board = state.board
        if (owner := _owner(state, cell)) != NOBODY:
            return "KX"[owner] + (")" if board.shielded >> cell & 1 else " ")
        if board.rock[cell] or board.frost[cell]:
            return f"#{board.rock[cell]}" if board.rock[cell] else f"*{board.frost[cell]}"
        return ". "

    lines = [" ".join(map(square, range(row, row + SIDE))) for row in range(0, CELLS, SIDE)]
    for seat in range(2):
        hand = ", ".join(game.parts[card] for card in hand_of(state, seat)) or "no cards"
        lines.append(f"Player {seat + 1}: {hand}; {state.players[seat].in_deck} in the deck")
    return "\n".join(lines)


def _prompt(game: Any, state: State) -> list[str]:
    if state.mover == OVER:
        return ["A draw" if state.winner == NOBODY else f"Player {state.winner + 1} wins"]
    if state.phase == RESOLVING:
        task = [f"{_verb(game, state)} {state.picks_left}"]
    elif state.phase == CHOOSING:
        task = ["play a card, or", "place a piece" if state.targets else "pass"]
    else:
        task = ["place a piece"]
    return [f"Player {state.mover + 1}:", *task]


def _draw_board(picture: Picture, state: State, moves: list[int]) -> None:
    board, verb = state.board, PICK if state.phase == RESOLVING else PLACE
    lines = [int(m) for m in LINE_MASKS if any(m & pieces == m for pieces in board.pieces)]
    for cell in range(CELLS):
        row, column = divmod(cell, SIDE)
        action = action_for(verb, cell) if action_for(verb, cell) in moves else None
        x, y = 24 + (column + 0.5) * SQUARE, 8 + (row + 0.5) * SQUARE
        at = picture.group(x, y, action=action)
        fill = "#cfe9f7" if board.frost[cell] else ("#f1e4c3", "#e6d4a8")[(row + column) % 2]
        fill = "#ffe98a" if any(line >> cell & 1 for line in lines) else fill
        edge = _GLOW if action is not None and verb == PICK else None
        at.rect(-51, -51, 102, 102, rx=8, fill=fill, stroke=edge, stroke_width=6)
        at.text(-47, -31, cell_name(cell), 20, fill="#8a7648")
        if board.shielded >> cell & 1:
            plate = at.group(0, 0, 1.6)
            plate.path(art.SHIELD_OUTLINE, fill="#fff4c9", stroke="#b08a1a", stroke_width=2.5)
        if (owner := _owner(state, cell)) != NOBODY:
            art.piece(at.group(0, 0, 0.9 if board.shielded >> cell & 1 else 1.15), owner)
        elif turns := int(board.rock[cell] or board.frost[cell]):
            (art.rock if board.rock[cell] else art.snowflake)(at.group(0, -4, 1.1))
            at.text(44, 44, turns, 22, "end", fill=art.INK, font_weight=700)
        elif action is not None:
            at.circle(0, 0, 7, fill="#b9a26b")


def _draw_name(picture: Picture, state: State, seat: int, y: float) -> None:
    at, player = picture.group(0, y), state.players[seat]
    at.circle(42, 0, 20, fill=art.PAPER)
    art.piece(at.group(42, 1, 0.48), seat)
    colour = _GLOW if state.mover == seat else art.PAPER
    at.text(72, 8, f"Player {seat + 1}", 24, fill=colour, font_weight=700)
    counts = f"{player.in_hand} in hand, {player.in_deck} in the deck"
    at.text(WIDTH - 20, 8, counts, 20, "end", fill="#d8cfbd")


def _draw_hand(game: Any, hand: Picture, held: list[int], moves: list[int]) -> float:
    """In two columns, so that a phone can show their text. Gives its height."""
    tops = [0.0, 0.0]
    for card, copies in Counter(held).items():
        action = next((a for v in (PLAY, DISCARD) if (a := action_for(v, card)) in moves), None)
        column = tops.index(min(tops))
        at = hand.group(column * (HELD + 8), tops[column], action=action)
        tops[column] += art.wide_card(at, game.design.dealt[card], HELD, copies) + 8
    return max(tops)


def draw(game: Any, state: State, seat: int, picked: tuple[int, ...] = ()) -> Picture:
    cards, near = game.design.dealt, max(seat, 0)
    moves: list[int] = []
    if seat == state.mover != OVER:
        game.legal(state, moves)
    picture = Picture(WIDTH)
    cloth = picture.group()
    _draw_name(picture, state, 1 - near, 30)
    top = 60 + (
        _draw_hand(game, picture.group(12, 60), hand_of(state, 1), []) if seat == NOBODY else 0
    )
    table = picture.group(0, top)
    table.rect(16, 0, SIDE * SQUARE + 16, SIDE * SQUARE + 16, rx=12, fill="#5d4129")
    _draw_board(table, state, moves)
    side = table.group(580, 32)
    for row, line in enumerate(_prompt(game, state)):
        side.text(0, row * 28, line, 22, "middle", fill=art.PAPER, font_weight=600)
    if state.card != NOBODY:
        side.text(0, 112, "Last card played", 20, "middle", fill="#d8cfbd")
        art.wide_card(side.group(-LAST / 2, 128), cards[state.card], LAST)
    _draw_name(table, state, near, 480)
    height = _draw_hand(game, table.group(12, 510), hand_of(state, near), moves)
    picture.height = top + 514 + max(height, LEAST_HAND)
    cloth.rect(0, 0, WIDTH, picture.height, rx=14, fill="#34453a")
    if action_for(PASS, 0) in moves:
        picture.button("Pass", action_for(PASS, 0))
    return picture
