"""The whole table as one seat sees it: the board, the pieces, the score sheet and its hand."""

from typing import Any, NamedTuple

from evenhand import NOBODY, Picture
from evenhand_plugins.catan.rules.board import ENDS, nodes_in
from evenhand_plugins.catan.rules.bundles import KINDS, RESOURCES, count, counts, size
from evenhand_plugins.catan.rules.state import CARDS, ENDED, KNIGHT, State
from evenhand_plugins.catan.view import art, controls, island, words
from evenhand_plugins.catan.view.island import HEX_POINTS, NODE_POINTS, WIDTH

TOP, GAINS, ROW, HAND = 46, 36, 30, 112
SHEET = TOP + island.HEIGHT + GAINS
FIRST_RESOURCE, RESOURCE_STEP = 232, 42
COLUMNS = {"Points": 172, "Cards": 474, "Knights": 562, "Road": 650}
CARD_LABELS = ("Knight", "Point", "Roads", "Plenty", "Mono")


def _pieces(
    pieces: Picture, roads: tuple[int, ...], buildings: tuple[int, ...], cities: int
) -> None:
    for edge, owner in enumerate(roads):
        if owner != NOBODY:
            (x1, y1), (x2, y2) = (NODE_POINTS[node] for node in ENDS[edge])
            dx, dy = (x2 - x1) / 6, (y2 - y1) / 6
            for colour, width in ((art.INK, 12), (art.SEATS[owner], 8)):
                ends = x1 + dx, y1 + dy, x2 - dx, y2 - dy
                pieces.line(*ends, stroke=colour, stroke_width=width, stroke_linecap="round")
    for seat, nodes in enumerate(buildings):
        for node in nodes_in(nodes):
            art.building(pieces.group(*NODE_POINTS[node]), seat, bool(cities >> node & 1))


def _gains(strip: Picture, roll: int, gains: tuple[int, ...]) -> None:
    """The last roll, and the cards that it brought each player."""
    strip.rect(0, 0, WIDTH, GAINS, fill=art.SAND)
    if not roll:
        return
    strip.text(14, 25, f"Rolled {roll}{'' if any(gains) else ': no cards'}", 20, fill=art.INK)
    x, step = 150.0, min(30, 380 / max(sum(map(size, gains)), 1))
    for seat, cards in enumerate(gains):
        if cards:
            art.building(strip.group(x, 19, 0.85), seat, False)
            for kind in (kind for kind, held in enumerate(counts(cards)) for _ in range(held)):
                x += step
                _icon(strip.group(x, 18, 0.52, tip=RESOURCES[kind]), kind)
            x += 44


def _icon(icon: Picture, kind: int) -> None:
    icon.rect(-27, -23, 54, 46, rx=8, fill=art.LAND[kind])
    art.resource(icon, kind)


def _headings(sheet: Picture) -> None:
    for name, x in COLUMNS.items():
        sheet.text(x, 25, name, 20, "middle", fill="#6b6252")
    for kind, name in enumerate(RESOURCES):
        _icon(sheet.group(FIRST_RESOURCE + kind * RESOURCE_STEP, 18, 0.66, tip=name), kind)


def _amounts(row: Picture, cards: int) -> None:
    for kind, held in enumerate(counts(cards)):
        row.text(FIRST_RESOURCE + kind * RESOURCE_STEP, 22, held or "·", 20, "middle")


class _Line(NamedTuple):
    """A player's line of the score sheet. Hidden cards are 0 in `hand` and `cards`."""

    seat: int
    active: bool
    points: int
    hand: int
    hand_size: int
    cards: int
    card_count: int
    knights: int
    road: int
    awards: tuple[bool, bool]


def _line_of(state: State, seat: int, open_: bool) -> _Line:
    player = state.players[seat]
    return _Line(
        seat,
        seat == state.active,
        state.points(seat) if open_ else state.public_points(seat),
        player.hand * open_,
        size(player.hand),
        player.cards * open_,
        size(player.cards),
        count(player.played, KNIGHT),
        player.road_length,
        (state.army_holder == seat, state.road_holder == seat),
    )


def _player(row: Picture, line: _Line) -> None:
    if line.active:
        row.rect(4, 0, WIDTH - 8, ROW, rx=6, fill=art.SAND)
    art.building(row.group(22, 16, 0.85), line.seat, False)
    row.text(40, 22, f"Player {line.seat + 1}", 20)
    row.text(COLUMNS["Points"], 22, line.points, 22, "middle", font_weight=700)
    if line.hand or not line.hand_size:
        _amounts(row, line.hand)
    else:
        row.text(FIRST_RESOURCE + 2 * RESOURCE_STEP, 22, f"{line.hand_size} in hand", 20, "middle")
    tip = words.listed(line.cards, CARDS) if line.cards else None
    row.text(COLUMNS["Cards"], 22, line.card_count, 20, "middle", tip=tip)
    for x, number, held, award in (
        (COLUMNS["Knights"], line.knights, line.awards[0], "Largest army"),
        (COLUMNS["Road"], line.road, line.awards[1], "Longest road"),
    ):
        if held:
            row.rect(x - 24, 2, 48, 26, rx=13, fill=art.GOLD, stroke=art.INK, tip=award)
        row.text(x, 22, number, 20, "middle")


def _bank(row: Picture, bank: int, deck: int) -> None:
    row.text(40, 22, "Bank", 20)
    row.text(COLUMNS["Cards"], 22, deck, 20, "middle")
    _amounts(row, bank)


def _dice(dice: Picture, *faces: int) -> None:
    for place, face in enumerate(filter(None, faces)):
        art.die(dice.group(44 * place, 0), face)


def _hand(hand: Picture, state: State, seat: int, clicks: controls.Controls) -> None:
    player = state.players[seat]
    for kind in range(KINDS):
        held = count(player.hand, kind)
        face = hand.group(39 + 64 * kind, 54, tip=RESOURCES[kind], **clicks.on_resource(kind))
        face.stamp(controls.card, kind, int(held))
    held_cards = [(kind, held) for kind, held in enumerate(counts(player.cards)) if held]
    for place, (kind, held) in enumerate(held_cards):
        click = clicks.on_card(kind)
        face = hand.group(370 + 73 * place, 54, tip=CARDS[kind], **click)
        edge = art.GOLD if click else art.INK
        face.rect(
            -35, -44, 70, 88, rx=8, fill="#5a4a86", stroke=edge, stroke_width=4 if click else 1
        )
        face.text(
            0,
            -8,
            CARD_LABELS[kind],
            20,
            "middle",
            fill="white",
            textLength=58,
            lengthAdjust="spacingAndGlyphs",
        )
        face.text(0, 32, held, 26, "middle", fill="white", font_weight=700)


def picture(game: Any, state: State, seat: int, picked: tuple[int, ...]) -> Picture:
    bottom = SHEET + 38 + ROW * (state.seats + 1)
    canvas = Picture(WIDTH, bottom + (HAND if seat != NOBODY else 6))
    canvas.rect(0, 0, WIDTH, canvas.height, fill=art.PAPER)
    centre = WIDTH / 2, TOP + island.HEIGHT / 2
    island.draw(canvas.group(*centre), state.board)
    buildings = tuple(int(player.buildings) for player in state.players[: state.seats])
    roads = tuple(state.road_owner.tolist())
    canvas.group(*centre).stamp(_pieces, roads, buildings, int(state.cities))
    x, y = HEX_POINTS[state.robber]
    art.robber(canvas.group(centre[0] + x - 33, centre[1] + y + 4, tip="The robber"))
    canvas.group(WIDTH - 76, TOP + 32).stamp(_dice, *state.dice.tolist())
    gains = tuple(player.gained for player in state.players[: state.seats])
    canvas.group(0, SHEET - GAINS).stamp(_gains, int(state.dice.sum()), gains)
    task = words.prompt(state, seat)
    canvas.text(14, 31, task, 24, font_weight=700, fill=art.INK)
    canvas.group(0, SHEET).stamp(_headings)
    for other in range(state.seats):
        open_ = seat in (other, NOBODY) or state.step == ENDED
        line = _line_of(state, other, open_)
        canvas.group(0, SHEET + 38 + ROW * other, fill=art.INK).stamp(_player, line)
    canvas.group(0, bottom - ROW, fill="#6b6252").stamp(_bank, int(state.bank), size(state.deck))
    clicks = controls.Controls(game, state, seat, picked)
    if seat != NOBODY:
        _hand(canvas.group(0, bottom), state, seat, clicks)
    clicks.draw(canvas, canvas.group(*centre))
    return canvas
