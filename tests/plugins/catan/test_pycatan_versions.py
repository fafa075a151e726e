"""Agents written for PyCatan as it was in 2024, or inside a package."""

import copy

import pytest

from evenhand import load_game
from evenhand.protocol.faults import collecting
from evenhand_plugins.catan.pycatan.goods import DevelopmentCard, DevelopmentDeck, TradeOffer
from evenhand_plugins.catan.pycatan.materials import Materials
from helpers import play

OF_2024 = """
from Classes.Constants import BuildConstants
from Classes.Materials import Materials
from Classes.TradeOffer import TradeOffer
from Interfaces.{base} import {base}

class Heron({base}):
    def on_turn_start(self):
        cards = self.development_cards_hand.check_hand()
        assert len({{card["id"] for card in cards}}) == len(cards)
        held = self.development_cards_hand
        first = held.select_card_by_array_index(0)
        assert first is None or held.select_card_by_id(cards[0]["id"]) is first
        return first

    def on_trade_offer(self, {arguments}):
        return sum(offer.gives.array_ids) > sum(offer.receives.array_ids)

    def on_commerce_phase(self):
        offer = TradeOffer()
        offer.gives.add_wool(1)
        offer.receives.mineral += 1
        could = self.hand.resources.has_this_more_materials(offer.gives)
        self.hand.resources.add_clay(5)
        return offer if could else None

    def on_build_phase(self, board):
        assert board.is_it_a_coastal_node(0) and self.hand.resources.clay <= 19
        sites = board.valid_city_nodes(self.id)
        if self.hand.resources.has_this_more_materials(BuildConstants.CITY) and sites:
            assert board.adjacent_nodes_dont_have_towns(sites[0])
            return {{"building": BuildConstants.CITY, "node_id": sites[0]}}
        if self.hand.resources.has_this_more_materials("card"):
            return {{"building": BuildConstants.CARD}}
"""
BUILDER = """
class Otter(AgentInterface):
    def on_build_phase(self, board):
        return {"building": CARD} if self.hand.resources.has_more(CARD) else None
"""


def outcome(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    with collecting() as log:
        played = play(load_game("catan"), str(path), "random", "random", "random", games=2)
    return played.by_bot(played.scores)[:, 0].max(), log.json()


@pytest.mark.parametrize(
    "base, arguments", [("AgentInterface", "board, offer, seat"), ("BotInterface", "offer")]
)
def test_an_agent_of_2024_plays(tmp_path, base, arguments):
    points, faults = outcome(tmp_path / "Heron.py", OF_2024.format(base=base, arguments=arguments))
    assert faults == [] and points > 2


@pytest.mark.parametrize(
    "imports",
    [
        "from PyCatan.Interfaces.AgentInterface import *\nfrom PyCatan.Agents.tools import CARD",
        "import PyCatan.Interfaces.AgentInterface, PyCatan.terms\n"
        "AgentInterface = PyCatan.Interfaces.AgentInterface.AgentInterface\n"
        "CARD = PyCatan.terms.CARD",
        "from my_fork.Interfaces.AgentInterface import *\nfrom .tools import CARD",
        "from ..Interfaces.AgentInterface import *\nfrom ..terms import CARD",
    ],
)
def test_an_agent_may_import_through_its_checkouts_name(tmp_path, imports):
    (folder := tmp_path / "checkout/Agents").mkdir(parents=True)
    for path in (folder / "tools.py", folder.parent / "terms.py"):
        path.write_text(
            "from PyCatan.Classes import Constants\nCARD = Constants.BuildConstants.CARD"
        )
    points, faults = outcome(folder / "Otter.py", imports + BUILDER)
    assert faults == [] and points >= 2


def test_materials_change_in_place_only_as_they_did_in_2024():
    held = same = Materials(1, 2, wool=3)
    same += Materials.from_ids(0)
    twin = copy.deepcopy(held)
    twin.add_wood(4)
    assert (tuple(held), same.cereal, twin.array_ids) == ((1, 2, 0, 0, 3), 2, [1, 2, 0, 4, 3])
    assert list(held == same) == [False, True, True, True, True] and held != same
    assert not held != (1, 2, 0, 0, 3) and held._replace(clay=1).clay == 1  # noqa: SIM202
    assert (
        not held.has_this_more_materials("castle") and TradeOffer().gives is not TradeOffer().gives
    )


def test_cards_have_the_ids_of_2024():
    cards = sorted(DevelopmentDeck().deck, key=lambda card: card.id)
    assert [card.id for card in cards] == list(range(25))
    assert [card.effect for card in cards] == [0] * 14 + [1] * 5 + [2, 2, 3, 3, 4, 4]
    assert vars(DevelopmentCard(7, 2, 4)) == vars(DevelopmentCard(2, 4, id=7))
