"""Monsters of Darwin in words, data and pictures, for people."""

from collections.abc import Sequence
from typing import Any

from evenhand import NOBODY, OVER, Picture
from evenhand_plugins.monsters_of_darwin import art
from evenhand_plugins.monsters_of_darwin.genes import BODY, FOUNDERS, FULL_FORCE, HEAD
from evenhand_plugins.monsters_of_darwin.state import (
    ANSWERING,
    COUPLE,
    DECIDING,
    DUEL,
    PICKING,
    SHOWING,
    State,
)

WIDTH, PER_ROW, PER_PAGE = 700, 4, 8
_PHASES = ("pick a deck", "show a card", "answer", "duel or couple")
_GLOW, _FAINT = "#f2c14e", "#d5c9b3"


def name_of(founders: Sequence[str], genes: Sequence[int], monster: int) -> str:
    """A child is named after its head and its body, and numbered."""
    if monster < FOUNDERS:
        return founders[genes[HEAD]]
    return f"{founders[genes[HEAD]].split()[0]} {founders[genes[BODY]].split()[-1]} {monster + 1}"


def monster_name(game: Any, player: Any, monster: int) -> str:
    return name_of(game.design.names, player.genes[monster].tolist(), monster)


def _hand(state: State, holder: int, seat: int) -> list[int]:
    """Those of a seat's living cards that another can see."""
    player = state.players[holder]
    hand = player.hand[: player.cards].tolist()
    return [monster for monster in hand if seat in (holder, NOBODY) or player.shown[monster]]


def _on_table(state: State) -> list[int]:
    if state.actor == OVER:
        return []
    return {ANSWERING: [state.mover], DECIDING: [0, 1]}.get(state.phase, [])


def when(game: Any, state: State) -> dict[str, int | str]:
    match = {"match": int(state.match) + 1} if game.matches > 1 else {}
    session = {"session": int(state.session) + 1, "turn": int(state.turn) + 1}
    return {**match, **session, "phase": _PHASES[state.phase]}


def observe(game: Any, state: State, seat: int) -> dict[str, Any]:
    players = [
        {
            "collection": player.genes[: player.size].tolist(),
            "cards": int(player.cards),
            "seen": [[m, int(player.force[m])] for m in _hand(state, holder, seat)],
            "on_table": int(player.played) if holder in _on_table(state) else None,
            "sessions": int(player.sessions),
            "matches": int(player.matches),
        }
        for holder, player in enumerate(state.players)
    ]
    return {**when(game, state), "mover": int(state.mover), "players": players}


def say(game: Any, state: State, action: int) -> str:
    own, other = state.players[state.actor], state.players[1 - state.actor]
    if action == DUEL:
        return f"duels for {game.damage(own, other)} damage"
    if action == COUPLE:
        failure = f"fails to couple, and takes {game.damage(other, own)} damage"
        return "couples" if game.compatible(own, other) else failure
    verb = {PICKING: "picks", SHOWING: "shows", ANSWERING: "answers with"}[state.phase]
    return f"{verb} {monster_name(game, own, action)}"


def announce(game: Any, state: State, action: int, seat: int) -> str:
    return "picks a card" if state.phase == PICKING else say(game, state, action)


def show(game: Any, state: State) -> str:
    lines = []
    for seat, player in enumerate(state.players):
        cards = [
            f"{monster_name(game, player, m)} ({player.force[m]})" for m in _hand(state, seat, seat)
        ]
        lines.append(f"Player {seat + 1}, {player.sessions} sessions: {', '.join(cards)}")
    return "\n".join(lines)


def _card(game: Any, at: Picture, player: Any, monster: int, force: int | None = None) -> None:
    genes, name = player.genes[monster].tolist(), monster_name(game, player, monster)
    face = at.group(tip=f"{name}: {art.described(genes)}")
    force = int(player.force[monster]) if force is None else force
    face.stamp(art.draw_card, name, tuple(genes), force)


def _draw_name(game: Any, picture: Picture, state: State, seat: int, y: float) -> None:
    at, player = picture.group(0, y), state.players[seat]
    colour = _GLOW if state.actor == seat else art.PAPER
    at.text(20, 0, f"Player {seat + 1}", 24, fill=colour, font_weight=700)
    won = f"sessions {player.sessions}" + f", matches {player.matches}" * (game.matches > 1)
    at.text(WIDTH - 20, 0, f"{won}, collection {player.size}", 20, "end", fill=_FAINT)


def _draw_small(game: Any, at: Picture, state: State, holder: int, seat: int) -> None:
    player, seen = state.players[holder], _hand(state, holder, seat)
    for place in range(player.cards):
        spot = at.group(place * 84, 0, 0.51)
        if place < len(seen):
            _card(game, spot, player, seen[place])
        else:
            spot.stamp(art.card_back)


def _prompt(game: Any, state: State) -> list[str]:
    if state.actor == OVER:
        winner = game.winner(state)
        return ["A draw" if winner == NOBODY else f"Player {winner + 1} wins"]
    own, other = state.players[state.actor], state.players[1 - state.actor]
    lines = [f"Player {state.actor + 1}: {_PHASES[state.phase]}"]
    if state.phase == DECIDING:
        lines.append(f"A duel deals {game.damage(own, other)}")
        lines += [
            f"Coupling would {'succeed' if game.compatible(own, other) else 'fail'}"
        ] * game.coupling
    return lines + [f"{own.wanted} to go"] * (state.phase == PICKING)


def draw(game: Any, state: State, seat: int, picked: tuple[int, ...] = ()) -> Picture:
    near = max(seat, 0)
    own, moves = state.players[near], list[int]()
    if seat == state.actor != OVER:
        game.legal(state, moves)
    picture = Picture(WIDTH, 920)
    picture.rect(0, 0, WIDTH, picture.height, rx=14, fill="#3b2f2a")
    picture.rect(12, 170, WIDTH - 24, 240, rx=12, fill="#2b211d")
    _draw_name(game, picture, state, 1 - near, 32)
    _draw_small(game, picture.group(15, 46), state, 1 - near, seat)
    middle = picture.group(0, 178)
    for holder in _on_table(state):
        player = state.players[holder]
        _card(game, middle.group(20 if holder == near else 520), player, int(player.played))
    if state.phase == SHOWING and state.turn:  # the last pair stays in sight, as it was left
        for holder, player in enumerate(state.players):
            spot = middle.group(20 if holder == near else 520, opacity=0.55)
            _card(game, spot, player, int(player.played))
    picking = bool(moves) and state.phase == PICKING
    for row, line in enumerate(_prompt(game, state)):
        top = 40 if picking else 96
        middle.text(
            WIDTH / 2, top + 30 * row, line, 22, "middle", fill=_FAINT if row else art.PAPER
        )
    _draw_name(game, picture, state, near, 442)
    cards = _hand(state, near, near)
    if picking:
        _draw_small(game, middle.group(15, 104), state, near, near)
        pages = -(-len(moves) // PER_PAGE)
        page = picked[0] % pages if picked else 0
        newest_first = sorted(moves, key=lambda m: m if m < FOUNDERS else -m)
        cards = newest_first[page * PER_PAGE :][:PER_PAGE]
        if pages > 1:
            picture.button(f"More monsters ({page + 1} of {pages})", pick=((page + 1) % pages,))
    hand = picture.group(15, 456)
    for place, monster in enumerate(cards):
        row, column = divmod(place, PER_ROW)
        spot = hand.group(170 * column, 230 * row, action=monster if monster in moves else None)
        _card(game, spot, own, monster, FULL_FORCE if picking else None)
        if picking and monster >= FOUNDERS:
            spot.rect(6, 36, 64, 28, rx=14, fill=_GLOW)
            spot.text(38, 57, "born", 20, "middle", fill=art.INK, font_weight=700)
    for label, action in (("Duel", DUEL), ("Couple", COUPLE)):
        if action in moves:
            picture.button(label, action)
    return picture
