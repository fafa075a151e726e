"""Bots written as the paper's eleven triggers. A student's file imports what it needs from here."""

from evenhand_plugins.catan.triggers.interface import TriggerBot
from evenhand_plugins.catan.triggers.remembering import Remembering, Result
from evenhand_plugins.catan.triggers.terms import (
    CARD_COST,
    CITY_COST,
    ROAD_COST,
    SETTLEMENT_COST,
    BankTrade,
    BuyCard,
    Card,
    City,
    Materials,
    Offer,
    Resource,
    Road,
    Robbery,
    Settlement,
)
from evenhand_plugins.catan.triggers.view import Hex, Node, Player, View

__all__ = [
    "CARD_COST",
    "CITY_COST",
    "ROAD_COST",
    "SETTLEMENT_COST",
    "BankTrade",
    "BuyCard",
    "Card",
    "City",
    "Hex",
    "Materials",
    "Node",
    "Offer",
    "Player",
    "Remembering",
    "Resource",
    "Result",
    "Road",
    "Robbery",
    "Settlement",
    "TriggerBot",
    "View",
]
