# mypy: ignore-errors
"""A small agent in PyCatan's style. The bot `pycatan` provides the modules that it imports."""

import random

from Classes.Constants import BuildConstants, DevelopmentCardConstants
from Interfaces.AgentInterface import AgentInterface


class SampleAgent(AgentInterface):
    def on_turn_start(self):
        cards = self.development_cards_hand
        return next(iter(cards.find_card_by_effect(DevelopmentCardConstants.KNIGHT_EFFECT)), None)

    def on_commerce_phase(self):
        held = list(self.hand.resources)
        if max(held) >= 5 and min(held) < 2:
            return {"gives": held.index(max(held)), "receives": held.index(min(held))}
        return None

    def on_build_phase(self, board):
        affords = self.hand.resources.has_more
        if affords(BuildConstants.CITY) and (nodes := board.valid_city_nodes(self.id)):
            return {"building": BuildConstants.CITY, "node_id": random.choice(nodes)}
        if affords(BuildConstants.TOWN) and (nodes := board.valid_town_nodes(self.id)):
            return {"building": BuildConstants.TOWN, "node_id": random.choice(nodes)}
        if affords(BuildConstants.ROAD) and (roads := board.valid_road_nodes(self.id)):
            road = random.choice(roads)
            ends = {"node_id": road["starting_node"], "road_to": road["finishing_node"]}
            return {"building": BuildConstants.ROAD, **ends}
        return {"building": BuildConstants.CARD} if affords(BuildConstants.CARD) else None
