"""The class that a student subclasses."""

import random

from evenhand_plugins.catan.triggers.terms import (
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
from evenhand_plugins.catan.triggers.view import View


class TriggerBot:
    """Fill in any of the eleven triggers. Returning None, as these do, is the neutral move.

    Each game gets a new instance, made with no arguments, so attributes are memory for that game.
    """

    view: View
    """The game as this seat sees it, always up to date. It is there from `__init__` on."""
    rng: random.Random
    """Chance of the bot's own, which the study's seed repeats."""

    def on_game_start(self) -> Road | None:
        """Twice in the set-up: a settlement goes at the road's `start`. None takes any site."""
        return None

    def on_turn_start(self) -> Card | None:
        """Before the dice: a development card to play."""
        return None

    def on_commerce_phase(self) -> Offer | BankTrade | Card | None:
        """After the dice, and again after each trade or card, until it returns None.

        An offer beyond `view.offers_left` ends the phase too.
        """
        return None

    def on_trade_offer(self, offer: Offer, seat: int) -> bool | Offer | None:
        """`seat` would give you `offer.gives` for `offer.receives`. Accept, refuse or counter.

        A counter-offer says what you give and receive. Accepting what you cannot pay, or
        countering a counter-offer, counts as refusing.
        """
        return None

    def on_build_phase(self) -> Road | Settlement | City | BuyCard | Card | None:
        """After trading, and again after each purchase or card, until it returns None."""
        return None

    def on_turn_end(self) -> Card | None:
        """After building: a development card to play."""
        return None

    def on_having_more_than_7_materials(self, count: int) -> Materials | None:
        """On a 7: the `count` cards to discard. None discards at random."""
        return None

    def on_moving_thief(self) -> Robbery | None:
        """On a 7 or a knight: where the robber goes, and whom it robs. None is random."""
        return None

    def on_monopoly_card_use(self) -> Resource | None:
        """The resource to take from every other player. None is random."""
        return None

    def on_road_building_card_use(self) -> tuple[Road, ...] | None:
        """Two free roads, of which the second may extend the first. Any not named are random."""
        return None

    def on_year_of_plenty_card_use(self) -> Materials | None:
        """Two cards to take from the bank. None is random."""
        return None
