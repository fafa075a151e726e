"""The base of PyCatan's agents, and the modules that they import."""

import math
import random
from typing import Any

from evenhand_plugins.catan.pycatan import goods
from evenhand_plugins.catan.pycatan.board import Board
from evenhand_plugins.catan.pycatan.goods import (
    BuildConstants,
    DevelopmentCardsHand,
    DevelopmentDeck,
    Hand,
    Materials,
    TradeOffer,
)
from evenhand_plugins.catan.rules.bundles import KINDS
from evenhand_plugins.catan.rules.trading import MAX_OFFERS


class AgentInterface:
    """Every trigger is neutral."""

    def __init__(self, agent_id: int) -> None:
        self.id, self.board = agent_id, Board()
        self.hand, self.development_cards_hand = Hand(), DevelopmentCardsHand()

    def on_game_start(self, board_instance: Board) -> Any:
        self.board = board_instance
        node = random.choice(board_instance.valid_starting_nodes())
        return node, random.choice(board_instance.nodes[node]["adjacent"])

    def on_turn_start(self) -> Any:
        return None

    def on_commerce_phase(self) -> Any:
        return None

    def on_trade_offer(
        self, board_instance: Board, offer: Any = None, player_id: Any = None
    ) -> Any:
        return False

    def on_build_phase(self, board_instance: Board) -> Any:
        return None

    def on_turn_end(self) -> Any:
        return None

    def on_having_more_than_7_materials_when_thief_is_called(self) -> Any:
        return self.hand

    def on_moving_thief(self) -> Any:
        """Naming the thief's own hex leaves the choice to the game."""
        return {
            "terrain": next(t["id"] for t in self.board.terrain if t["has_thief"]),
            "player": -1,
        }

    def on_monopoly_card_use(self) -> Any:
        return None

    def on_road_building_card_use(self) -> Any:
        return None

    def on_year_of_plenty_card_use(self) -> Any:
        return None


class BotInterface(AgentInterface):
    """Its name until May 2024."""

    def __init__(self, bot_id: int) -> None:
        super().__init__(bot_id)


class RandomAgent(AgentInterface):
    """Stands in for PyCatan's, for an agent that extends it and does not have it beside it."""

    def on_turn_start(self) -> Any:
        return random.choice([None, *self.development_cards_hand.hand])

    def on_trade_offer(
        self, board_instance: Board, offer: Any = None, player_id: Any = None
    ) -> Any:
        return random.random() < 0.5

    def on_commerce_phase(self) -> Any:
        if not (held := [kind for kind in range(KINDS) if self.hand.resources[kind]]):
            return None
        gives = random.choice(held)
        receives = (gives + random.randrange(1, KINDS)) % KINDS
        if self.hand.resources[gives] >= 4:
            return {"gives": gives, "receives": receives}
        return random.choice(
            [None, TradeOffer(Materials.from_ids(gives), Materials.from_ids(receives))]
        )

    def on_build_phase(self, board_instance: Board) -> Any:
        roads = board_instance.valid_road_nodes(self.id)
        places: dict[str, list[dict[str, int]]] = {
            BuildConstants.TOWN: [{"node_id": n} for n in board_instance.valid_town_nodes(self.id)],
            BuildConstants.CITY: [{"node_id": n} for n in board_instance.valid_city_nodes(self.id)],
            BuildConstants.ROAD: [
                {"node_id": r["starting_node"], "road_to": r["finishing_node"]} for r in roads
            ],
            BuildConstants.CARD: [{}],
        }
        kinds = [
            kind for kind, found in places.items() if found and self.hand.resources.has_more(kind)
        ]
        kind = random.choice([None, *kinds])
        return kind and {"building": kind, **random.choice(places[kind])}


class GameManager:
    """Agents import and make one. It has a board and a deck of its own, and plays no games."""

    MAX_COMMERCE_DEPTH = MAX_COMMERCE_TRADES = MAX_OFFERS

    def __init__(self, for_test: Any = False, agents: Any = None) -> None:
        self.board, self.development_cards_deck = Board(), DevelopmentDeck()

    def get_board_nodes(self) -> Any:
        return self.board.nodes

    def get_board_terrain(self) -> Any:
        return self.board.terrain


def is_even(num: int) -> bool:
    return num % 2 == 0


def _named(*things: Any) -> dict[str, Any]:
    return {thing.__name__: thing for thing in things}


# Agents use `import *`, and count on the names that each module passes on from its own imports.
_CONSTANTS = {name: value for name, value in vars(goods).items() if name.endswith("Constants")}
_CARDS = _named(goods.DevelopmentCard, DevelopmentCardsHand, DevelopmentDeck, math, random)
_CARDS["Dcc"] = goods.DevelopmentCardConstants
_AGENT = _CARDS | _named(AgentInterface, Board, Hand, TradeOffer)
MODULES: dict[str, dict[str, Any]] = {
    "Classes.Constants": _CONSTANTS,
    "Classes.Materials": _named(Materials),
    "Classes.TradeOffer": _named(TradeOffer, Materials),
    "Classes.Hand": _named(Hand, Materials),
    "Classes.Board": _CONSTANTS | _named(Board, is_even, random),
    "Classes.DevelopmentCards": _CARDS,
    "Classes.Utilities": _named(is_even),
    "Interfaces.AgentInterface": _AGENT,
    "Interfaces.BotInterface": _AGENT | _named(BotInterface),
    "Managers.GameManager": _AGENT | _CONSTANTS | _named(GameManager, Materials),
    "Agents.RandomAgent": _AGENT | _CONSTANTS | _named(RandomAgent, Materials),
    "Bots.RandomBot": _AGENT | _CONSTANTS | _named(Materials) | {"RandomBot": RandomAgent},
}
