"""What the mover can click: places on the board, buttons, and dialogues for the larger choices.

A pick names a dialogue and what has been chosen in it so far. It comes from the player, so an
action is offered only once the game has allowed it.
"""

from typing import Any

from evenhand import Picture
from evenhand_plugins.catan.rules import actions as act
from evenhand_plugins.catan.rules.board import ENDS
from evenhand_plugins.catan.rules.building import CARD_COST, CITY_COST, ROAD_COST, SETTLEMENT_COST
from evenhand_plugins.catan.rules.bundles import KINDS, bundle, count, counts, covers, one, size
from evenhand_plugins.catan.rules.cards import card_in
from evenhand_plugins.catan.rules.state import (
    ANSWERING,
    ANSWERING_COUNTER,
    FULL_BANK,
    MONOPOLY,
    TRADING,
    YEAR_OF_PLENTY,
    State,
)
from evenhand_plugins.catan.rules.trading import open_offer
from evenhand_plugins.catan.view import art, words
from evenhand_plugins.catan.view.island import HEX_POINTS, NODE_POINTS, SIDE, hexagon

NONE, TRADE, VICTIM, PLENTY, MONOPOLISE, BUILD = range(6)
PIECES = {act.CITY: CITY_COST, act.SETTLEMENT: SETTLEMENT_COST, act.ROAD: ROAD_COST}
Click = dict[str, Any]
SPOT: Click = {"fill": "white", "fill_opacity": 0.75, "stroke": art.INK, "stroke_width": 2}
BUTTONS = {
    act.ROLL: "Roll the dice",
    act.BUY_CARD: f"Buy a development card ({words.listed(CARD_COST)})",
    act.ACCEPT: "Accept",
    act.REFUSE: "Refuse",
    act.END_TURN: "End turn",
}


def card(face: Picture, kind: int, label: int | str) -> None:
    faded = 0.4 if label == 0 else None
    face.rect(-29, -44, 58, 88, rx=8, fill=art.LAND[kind], stroke=art.INK, opacity=faded)
    art.resource(face.group(0, -15, 1.1, opacity=faded), kind)
    face.text(0, 34, label, 26, "middle", font_weight=700, fill=art.INK)


def _dialogue(board: Picture, title: str, height: int) -> Picture:
    box = board.group(0, -height / 2, fill=art.INK)
    box.rect(-270, 0, 540, height, rx=14, fill=art.PAPER, stroke=art.INK, stroke_width=2)
    box.text(0, 36, title, 22, "middle", font_weight=700)
    return box


def _spot(board: Picture, state: State, move: int) -> None:
    """A finger needs more than is drawn: the rim is as wide as the next spot allows."""
    kind, place = act.kind_in(move), act.detail_in(move)
    nodes = ENDS[place] if kind == act.ROAD else (place, place)
    (x1, y1), (x2, y2) = (NODE_POINTS[node] for node in nodes)
    spot = board.group((x1 + x2) / 2, (y1 + y2) / 2, action=move, tip=words.said(state, move))
    spot.circle(0, 0, 27 if kind == act.ROAD else 31, fill_opacity=0)
    gold = {"fill": art.GOLD, "fill_opacity": 0.3 if kind == act.CITY else 0.6}
    spot.circle(0, 0, 23, **SPOT | ({} if kind == act.ROAD else gold))


def _row(box: Picture, y: float, labels: list[Any], clicks: list[Click]) -> None:
    for kind in range(KINDS):
        card(box.group(76 * kind - 100, y, **clicks[kind]), kind, labels[kind])


class Controls:
    def __init__(self, game: Any, state: State, seat: int, picked: tuple[int, ...]) -> None:
        self.game, self.state, self.hand = game, state, 0
        self.moves: list[int] = []
        if seat == state.mover and seat >= 0:
            game.legal(state, self.moves)
            self.hand = state.players[seat].hand
        self.dialogue, *chosen = (*picked, NONE, 0, 0)[:3] if self.moves else (NONE, 0, 0)
        self.chosen = [max(number, 0) for number in chosen]

    def of_kind(self, kind: int) -> list[int]:
        return [move for move in self.moves if act.kind_in(move) == kind]

    def take(self, action: int) -> Click:
        return {"action": action} if self.game.allows(self.state, action, self.moves) else {}

    def may_trade(self) -> bool:
        offers = self.state.step == ANSWERING or self.game.may_offer(self.state)
        return bool(self.hand and (offers or self.of_kind(act.BANK_TRADE)))

    def on_resource(self, kind: int) -> Click:
        """What a click on a resource in the hand does."""
        if self.may_trade() and count(self.hand, kind):
            return {"pick": (TRADE, one(kind), 0)}
        return self.take(act.action_for(act.DISCARD, one(kind))) if self.moves else {}

    def on_card(self, kind: int) -> Click:
        plays = [move for move in self.moves if card_in(move) == kind]
        if plays and kind in (YEAR_OF_PLENTY, MONOPOLY):
            return {"pick": (PLENTY if kind == YEAR_OF_PLENTY else MONOPOLISE, 0)}
        return {"action": plays[0]} if plays else {}

    def standing_orders(self, canvas: Picture) -> None:
        refusal = act.REFUSE if self.state.step == ANSWERING and self.moves else None
        unpayable = (
            act.REFUSE if act.REFUSE in self.moves and act.ACCEPT not in self.moves else None
        )
        canvas.standing_order("Refuse offers that I cannot pay", unpayable, ticked=True)
        asks = counts(act.asked_in(self.state.offer))
        last = any(0 < asked == count(self.hand, kind) for kind, asked in enumerate(asks))
        canvas.standing_order("Refuse offers for my last card of a kind", refusal if last else None)
        canvas.standing_order("Refuse all offers", refusal)

    def draw(self, canvas: Picture, board: Picture) -> None:
        if self.game.player_trades:
            self.standing_orders(canvas)
        if self.dialogue == TRADE and self.may_trade():
            self.trade(canvas, board)
        elif self.dialogue == PLENTY and self.on_card(YEAR_OF_PLENTY):
            self.plenty(canvas, board)
        elif self.dialogue == MONOPOLISE and self.on_card(MONOPOLY):
            clicks = [self.take(act.action_for(act.PLAY_MONOPOLY, kind)) for kind in range(KINDS)]
            box = _dialogue(board, "Monopoly", 170)
            box.text(-250, 112, "Take all", 22)
            _row(box, 104, [""] * KINDS, clicks)
        elif self.dialogue == VICTIM and (thefts := self.thefts(self.chosen[0])):
            self.victims(board, thefts)
        else:
            self.places(board)
            self.building(canvas, board)
            self.offer(board)
            if self.may_trade():
                canvas.button(
                    "Trade" if self.state.step == TRADING else "Counter", pick=(TRADE, 0, 0)
                )
            for action, label in BUTTONS.items():
                if action in self.moves:
                    canvas.button(label, action)
            return
        canvas.button("Cancel", pick=(NONE,))

    def thefts(self, tile: int) -> list[int]:
        return [move for move in self.of_kind(act.MOVE_ROBBER) if act.hex_in(move) == tile]

    def places(self, board: Picture) -> None:
        for tile, point in enumerate(HEX_POINTS):
            if thefts := self.thefts(tile):
                click: Click = (
                    {"action": thefts[0]} if len(thefts) == 1 else {"pick": (VICTIM, tile)}
                )
                style = SPOT | {"fill_opacity": 0.12, "stroke": "white", "stroke_width": 3}
                board.polygon(hexagon(*point, SIDE - 14), **style, **click)

    def building(self, canvas: Picture, board: Picture) -> None:
        """The spots of one kind of piece at a time, as those of two would overlap."""
        if not (kinds := [kind for kind in PIECES if self.of_kind(kind)]):
            return
        shown = self.chosen[0] if self.dialogue == BUILD and self.chosen[0] in kinds else kinds[0]
        for move in self.of_kind(shown):
            _spot(board, self.state, move)
        for kind in kinds:
            if kind != shown:
                label = f"Build a {act.NAMES[kind]} ({words.listed(PIECES[kind])})"
                canvas.button(label, pick=(BUILD, kind))

    def offer(self, board: Picture) -> None:
        """The open offer, which the whole table sees."""
        state = self.state
        if state.step in (ANSWERING, ANSWERING_COUNTER):
            maker = state.active if state.step == ANSWERING else state.asked
            offer, box = open_offer(state), board.group(0, 246, fill=art.INK)
            box.rect(-345, 0, 690, 60, rx=10, fill=art.PAPER, stroke=art.INK)
            gives, asks = words.listed(act.given_in(offer)), words.listed(act.asked_in(offer))
            box.text(0, 25, f"Player {maker + 1} offers {gives}", 20, "middle", font_weight=700)
            box.text(0, 50, f"for {asks}", 20, "middle")

    def victims(self, board: Picture, thefts: list[int]) -> None:
        box = _dialogue(board, "Steal from", 170)
        for place, theft in enumerate(thefts):
            victim = act.victim_in(theft)
            choice = box.group(160 * place - 80 * (len(thefts) - 1), 104, action=theft)
            choice.rect(-70, -44, 140, 88, rx=8, fill=art.SAND, stroke=art.INK)
            art.building(choice.group(0, -14, 1.5), max(victim, 0), False)
            choice.text(0, 32, f"Player {victim + 1}" if victim >= 0 else "Nobody", 20, "middle")

    def plenty(self, canvas: Picture, board: Picture) -> None:
        first, bank = self.chosen[0], self.state.bank
        first = first if first in map(one, range(KINDS)) and covers(bank, first) else 0
        clicks: list[Click] = []
        for kind in range(KINDS):
            click = self.take(act.action_for(act.PLAY_YEAR_OF_PLENTY, first + one(kind)))
            clicks.append(
                {"pick": (PLENTY, one(kind))} if click and not first and size(bank) > 1 else click
            )
        box = _dialogue(board, "Year of plenty", 170)
        box.text(-250, 112, "Second" if first else "First card", 22)
        _row(box, 104, [count(first, k) or ("" if clicks[k] else 0) for k in range(KINDS)], clicks)

    def trade(self, canvas: Picture, board: Picture) -> None:
        gives, asks = (bundle(counts(cards)) for cards in self.chosen)
        if not (covers(self.hand, gives) and covers(FULL_BANK, asks)):
            gives = asks = 0
        countering = self.state.step == ANSWERING
        box = _dialogue(
            board, f"Click the cards to {'counter with' if countering else 'trade'}", 310
        )
        self.offer(board)
        more_given: list[Click] = [{}] * KINDS
        more_asked: list[Click] = [{}] * KINDS
        for kind in range(KINDS):  # a card on one side clears its kind from the other
            given, asked = count(gives, kind) * one(kind), count(asks, kind) * one(kind)
            if covers(self.hand, gives + one(kind)):
                more_given[kind] = {"pick": (TRADE, gives + one(kind), asks - asked)}
            if covers(FULL_BANK, asks + one(kind)):
                more_asked[kind] = {"pick": (TRADE, gives - given, asks + one(kind))}
        box.text(-250, 110, "You give", 22)
        labels = [n or ("" if count(self.hand, k) else 0) for k, n in enumerate(counts(gives))]
        _row(box, 102, labels, more_given)
        box.text(-250, 176, "Bank", 20, fill="#6b6252")
        for kind, rate in enumerate(counts(self.state.players[self.state.mover].rates)):
            box.text(76 * kind - 100, 176, f"{rate}:1", 20, "middle", fill="#6b6252")
        box.text(-250, 250, "You get", 22)
        _row(box, 242, [n or "" for n in counts(asks)], more_asked)
        for kind, label in ((act.BANK_TRADE, "Trade with the bank"), (act.OFFER, "Make the offer")):
            if click := self.take(act.exchange(kind, gives, asks)):
                canvas.button(label, **click)
        if gives or asks:
            canvas.button("Clear", pick=(TRADE, 0, 0))
