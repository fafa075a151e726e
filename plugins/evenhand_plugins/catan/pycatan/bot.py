"""The bot `pycatan`: it puts each trigger to a PyCatan agent, and translates the answer.

The agent gets copies of the board and of its hands, brought up to date before every call. What
PyCatan's protocol leaves to its engine, such as which cards to discard, is no fault here either.
"""

import inspect
import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from evenhand import NOBODY, param
from evenhand_plugins.catan import triggers
from evenhand_plugins.catan.pycatan.board import Board
from evenhand_plugins.catan.pycatan.goods import (
    BuildConstants,
    DevelopmentCard,
    DevelopmentCardsHand,
    Hand,
    Materials,
    TradeOffer,
    card_of,
)
from evenhand_plugins.catan.pycatan.modules import MODULES, AgentInterface
from evenhand_plugins.catan.rules.board import ADJACENT, ENDS, NODES, nodes_in
from evenhand_plugins.catan.rules.bundles import KINDS, beyond, bundle, count, counts, dealt, size
from evenhand_plugins.catan.rules.cards import card_in
from evenhand_plugins.catan.rules.state import State
from evenhand_plugins.catan.triggers.answers import Illegal, unexpected, whole
from evenhand_plugins.catan.triggers.bot import Triggers

START_TRIES = 3
_IMPORTS = re.compile(r"(?m)^\s*(from|import)\s+[\w.]*\b(Interfaces|Classes|Agents|Bots)\b")
_AGENT = re.compile(
    r"(?m)^\s+def on_\w+\(|^class\s+\w+\s*\([^)]*(Agent|AgentInterface|BotInterface)\s*\)"
)


def _fields(answer: Any, *keys: str) -> list[Any]:
    if not (isinstance(answer, dict) and all(map(answer.__contains__, keys))):
        raise unexpected(answer, f"a dict with {' and '.join(keys)}")
    return list(map(answer.__getitem__, keys))


def _amounts(materials: Any) -> list[int]:
    if not (isinstance(materials, tuple | list) and len(materials) == KINDS):
        raise unexpected(materials, "Materials")
    return [
        whole(int(n) if isinstance(n, float) and n.is_integer() else n, 96, "an amount")
        for n in materials
    ]


@lru_cache(4096)
def _held(cards: int) -> tuple[int, ...]:
    return tuple(counts(cards))


@lru_cache(256)
def _takes_only_the_offer(agent: type[AgentInterface]) -> bool:
    """As in early 2024."""
    parameters = inspect.signature(agent.on_trade_offer).parameters.values()
    return len(parameters) == 2 and all(each.kind != each.VAR_POSITIONAL for each in parameters)


@lru_cache(4096)
def _ours(materials: tuple[Any, ...]) -> triggers.Materials:
    return triggers.Materials(*_amounts(materials))


@lru_cache(4096)
def _plays(moves: tuple[int, ...]) -> frozenset[int]:
    return frozenset(map(card_in, moves))


def _offer(offer: TradeOffer) -> triggers.Offer | None:
    try:
        return _netted(tuple(offer.gives), tuple(offer.receives))
    except (TypeError, AttributeError):
        raise Illegal("its offer does not hold two Materials") from None


@lru_cache(65536)
def _netted(*sides: tuple[Any, ...]) -> triggers.Offer | None:
    """Cards that are on both sides cancel. An offer of nothing for nothing is none."""
    gives, receives = map(_ours, sides)
    if any(map(min, gives, receives)):
        gives, receives = gives - receives, receives - gives
    return triggers.Offer(gives, receives) if gives != receives else None


class PyCatan(Triggers):
    """Runs an agent that was written for PyCatan, unchanged."""

    name = "pycatan"
    base = AgentInterface
    provided = MODULES

    file: Path = param("../samples/pycatan_agent.py", help="by default, a small sample")

    @classmethod
    def runs(cls, source: str) -> bool:
        return bool(_IMPORTS.search(source) and _AGENT.search(source))

    def enter(self, view: triggers.View) -> Any:
        board, self._board = self._state.board, Board()
        ports = [(board.port_nodes[n], int(board.port_kind[n])) for n in range(board.ports)]
        harbors = {node: kind for nodes, kind in ports for node in nodes_in(int(nodes))}
        self._board.lay(board.terrain.tolist(), board.number.tolist(), harbors)
        self._pieces: tuple[Any, int, int] = (NOBODY, 0, 0)  # the roads, buildings and cities on it
        self._shown = (-1, -1, -1)  # the pieces placed, the robber and the cards, as last copied
        self._cards: list[DevelopmentCard] = []
        self._hand, self._card_hand = Hand(), DevelopmentCardsHand()
        cls = self.script().subclass_of(self.base)
        if issubclass(cls, triggers.Remembering):
            agent = self.initialised(cls.__new__(cls), self.seat)
        else:
            agent = self.attempt(cls, self.seat)
        if agent is not None:
            agent.board = self._board
            vars(agent).setdefault("id", self.seat)
        return agent

    def _show_pieces(self) -> None:
        """Only those that are new: pieces never leave the board."""
        state, nodes, (roads, buildings, cities) = self._state, self._board.nodes, self._pieces
        self._pieces = state.road_owner.copy(), state.buildings, state.cities
        for edge in (state.road_owner != roads).nonzero()[0].tolist():
            self._board.add_road(int(state.road_owner[edge]), *ENDS[edge])
        for node in nodes_in(state.buildings & ~buildings):
            nodes[node]["player"] = self._view.owner(node)
        for node in nodes_in(state.cities & ~cities):
            nodes[node]["has_city"] = True

    def _show_cards(self, held: int) -> None:
        """A card stays the same object for as long as it is held."""
        for kind, number in enumerate(counts(held)):
            alike = [card for card in self._cards if card.effect == kind]
            self._cards = [card for card in self._cards if card not in alike[number:]]
            for _ in range(number - len(alike)):
                self._cards.append(card_of(kind, self._cards))

    def _show(self, placed: int, robber: int, cards: int) -> None:
        if placed != self._shown[0]:
            self._show_pieces()
        if robber != self._shown[1]:
            for number, tile in enumerate(self._board.terrain):
                tile["has_thief"] = number == robber
        if cards != self._shown[2]:
            self._show_cards(cards)
        self._shown = placed, robber, cards

    def _catch_up(self, state: State) -> None:
        player = state.players[self.seat]
        self._held = _held(player.hand)
        if (now := (state.placed, state.robber, player.cards)) != self._shown:
            self._show(*now)

    def decide(self, state: State) -> int | None:
        self._catch_up(state)
        return super().decide(state)

    def call(
        self, trigger: str, *arguments: Any, cards: list[DevelopmentCard] | None = None
    ) -> Any:
        agent = self._student
        self._hand.resources = Materials(*self._held)
        self._card_hand.hand = self._cards[:] if cards is None else cards
        agent.hand, agent.development_cards_hand = self._hand, self._card_hand
        return self.attempt(getattr(agent, trigger), *arguments)

    def ask(self, trigger: str, *arguments: Any) -> Any:
        return getattr(self, trigger)(*arguments)

    def may_play(self, card: DevelopmentCard) -> bool:
        return card.effect in _plays(tuple(self._moves))

    def card(self, card: DevelopmentCard) -> triggers.Card | None:
        """An agent cannot tell which cards it may play now, so naming another is only a pass."""
        if card not in self._cards:
            raise Illegal("it played a card that it does not hold")
        if not self.may_play(card):
            return None
        self._cards.remove(card)
        self._cards.append(card)  # the last of a kind is the one that goes
        return triggers.Card(card.effect)

    def in_phase(self, trigger: str, *arguments: Any) -> Any:
        """One that names a card it may not play is asked again without it, and keeps its phase."""
        answer = self.call(trigger, *arguments)
        if (
            isinstance(answer, DevelopmentCard)
            and answer in self._cards
            and not self.may_play(answer)
        ):
            answer = self.call(trigger, *arguments, cards=list(filter(self.may_play, self._cards)))
        return self.card(answer) if isinstance(answer, DevelopmentCard) else answer

    def on_game_start(self) -> triggers.Road | None:
        """As in PyCatan, it gets more tries at a site, and a bad road is replaced by any."""
        for _ in range(START_TRIES):
            if (answer := self.call("on_game_start", self._board)) is None:
                return None
            if not (isinstance(answer, tuple | list) and len(answer) == 2):
                raise unexpected(answer, "a node and the end of its road")
            if answer[0] in nodes_in(self._state.sites):
                break
        node, end = whole(answer[0], NODES, "a node"), answer[1]
        if end not in ADJACENT[node]:
            end = self.rng.choice(ADJACENT[node])
        return triggers.Road(node, end)

    def on_game_end(self, result: triggers.Result) -> None:
        self._catch_up(self._state)
        self.call("on_game_end", result)

    def on_turn_start(self) -> triggers.Card | None:
        answer = self.call("on_turn_start")
        return self.card(answer) if isinstance(answer, DevelopmentCard) else None

    def on_turn_end(self) -> triggers.Card | None:
        answer = self.call("on_turn_end")
        return self.card(answer) if isinstance(answer, DevelopmentCard) else None

    def on_commerce_phase(self) -> Any:
        answer = self.in_phase("on_commerce_phase")
        if isinstance(answer, TradeOffer):
            return _offer(answer) if self._game.may_offer(self._state) else None
        if isinstance(answer, dict):
            trade = triggers.BankTrade(*_fields(answer, "gives", "receives"))
            # PyCatan's bank never runs out, so its agents cannot know that this one has.
            stocked = count(self._state.bank, whole(trade.receives, KINDS, "a resource"))
            return trade if stocked else None
        return answer or None

    def on_trade_offer(self, offer: triggers.Offer, seat: int) -> Any:
        terms = TradeOffer(Materials(*offer.gives), Materials(*offer.receives))
        agent: type = type(self._student)
        arguments = [terms] if _takes_only_the_offer(agent) else [self._board, terms, seat]
        answer = self.call("on_trade_offer", *arguments)
        if isinstance(answer, TradeOffer):
            return _offer(answer) if self._state.active != self.seat else None
        return bool(answer)

    def on_build_phase(self) -> Any:
        answer = self.in_phase("on_build_phase", self._board)
        if not isinstance(answer, dict):
            return answer or None
        (building,) = _fields(answer, "building")
        if building == BuildConstants.ROAD:
            return triggers.Road(*_fields(answer, "node_id", "road_to"))
        if building in (BuildConstants.TOWN, BuildConstants.CITY):
            kind = triggers.City if building == BuildConstants.CITY else triggers.Settlement
            return kind(*_fields(answer, "node_id"))
        if building == BuildConstants.CARD:  # it cannot see whether any are left
            return triggers.BuyCard() if self._state.deck else None
        raise unexpected(building, "town, city, road or card")

    def on_having_more_than_7_materials(self, owed: int) -> triggers.Materials | None:
        """What it took out of its hand goes first, and chance settles any difference."""
        kept = self.call("on_having_more_than_7_materials_when_thief_is_called")
        if kept is None:
            return None
        hand = self._state.players[self.seat].hand
        amounts = _amounts(getattr(kept, "resources", kept))
        cards = beyond(hand, bundle(map(min, amounts, counts(hand))))
        cards = dealt(cards, min(size(cards), owed), self.rng)
        return triggers.Materials(
            *counts(cards + dealt(hand - cards, owed - size(cards), self.rng))
        )

    def on_moving_thief(self) -> triggers.Robbery | None:
        if (answer := self.call("on_moving_thief")) is None:
            return None
        tile, victim = _fields(answer, "terrain", "player")
        return None if tile == self._state.robber else triggers.Robbery(tile, victim)

    def on_monopoly_card_use(self) -> Any:
        return self.call("on_monopoly_card_use")

    def on_road_building_card_use(self) -> list[triggers.Road] | None:
        if (answer := self.call("on_road_building_card_use")) is None:
            return None
        roads = [
            _fields(answer, "node_id", "road_to"),
            [answer.get("node_id_2"), answer.get("road_to_2")],
        ]
        return [triggers.Road(*ends) for ends in roads if None not in ends]

    def on_year_of_plenty_card_use(self) -> triggers.Materials | None:
        if (answer := self.call("on_year_of_plenty_card_use")) is None:
            return None
        kinds = [whole(n, KINDS, "a resource") for n in _fields(answer, "material", "material_2")]
        wanted = bundle(map(kinds.count, range(KINDS)))
        stocked = wanted - beyond(wanted, self._state.bank)
        return triggers.Materials(*counts(stocked)) if stocked else None
