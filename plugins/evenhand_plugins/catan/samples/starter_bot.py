"""A bot to start from. Copy this file, change it, and see how it does:

    evenhand simulate catan --bot triggers:file=my_bot.py --bot random --bot random --bot heuristic

Any trigger may be deleted, or return None: the game then makes a neutral move for you.
"""

from evenhand_plugins.catan.triggers import (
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
    TriggerBot,
)


class StarterBot(TriggerBot):
    """Saves for one thing at a time. `self.view` is all that it can see."""

    def pips(self, node: int) -> int:
        """In how many of 36 rolls a node produces. Try counting ports and variety too."""
        return self.view.nodes[node].pips

    def goal(self) -> Materials:
        """The cost of what it is saving for."""
        if self.view.settlement_sites():
            return SETTLEMENT_COST
        if self.view.city_sites():
            return CITY_COST
        return ROAD_COST if self.view.road_sites() else CARD_COST

    def on_game_start(self) -> Road:
        # The settlement goes at the road's start.
        node = max(self.view.open_sites(), key=self.pips)
        return Road(node, self.rng.choice(self.view.nodes[node].neighbours))

    def on_turn_start(self) -> Card | None:
        # One card a turn. `playable` leaves out those that the rules do not allow now.
        return self.view.playable[0] if self.view.playable else None

    def on_commerce_phase(self) -> Offer | BankTrade | None:
        # This is called again after every trade, until it returns None.
        view = self.view
        missing, spare = self.goal() - view.hand, view.hand - self.goal()
        if not (missing and spare):
            return None
        wanted, plenty = self.rng.choice(missing.each()), max(Resource, key=lambda r: spare[r])
        if view.offers_left:
            return Offer(gives=Materials.of(plenty), receives=Materials.of(wanted))
        if spare[plenty] >= view.rates[plenty] and view.bank[wanted]:
            return BankTrade(gives=plenty, receives=wanted)
        return None

    def on_trade_offer(self, offer: Offer, seat: int) -> bool:
        # `offer.gives` is what the other player gives. Return an Offer to counter.
        hand, goal = self.view.hand, self.goal()
        return (goal - (hand + offer.gives - offer.receives)).total < (goal - hand).total

    def on_build_phase(self) -> Road | Settlement | City | BuyCard | None:
        # This too is called until it returns None.
        view = self.view
        if view.hand.covers(SETTLEMENT_COST) and view.settlement_sites():
            return Settlement(max(view.settlement_sites(), key=self.pips))
        if view.hand.covers(CITY_COST) and view.city_sites():
            return City(max(view.city_sites(), key=self.pips))
        if view.hand.covers(ROAD_COST) and view.road_sites() and not view.settlement_sites():
            return self.best_roads()[0]
        spare = view.hand if self.goal() == CARD_COST else view.hand - self.goal()
        return BuyCard() if spare.covers(CARD_COST) and view.deck else None

    def best_roads(self) -> list[Road]:
        """Those that end at the best open sites come first."""
        sites = self.view.open_sites()
        return sorted(self.view.road_sites(), key=lambda r: -self.pips(r.end) * (r.end in sites))

    def on_turn_end(self) -> Card | None:
        return None

    def on_having_more_than_7_materials(self, count: int) -> Materials:
        # Spare cards go first.
        spare = self.view.hand - self.goal()
        return Materials.of(*(spare.each() + (self.view.hand - spare).each())[:count])

    def on_moving_thief(self) -> Robbery:
        view = self.view

        def harm(tile: int) -> int:
            owners = [view.owner(node) for node in view.hexes[tile].nodes]
            rivals = len(owners) - owners.count(None)
            return -1 if view.seat in owners else rivals * view.hexes[tile].pips

        return Robbery(max((tile.id for tile in view.hexes if tile.id != view.robber), key=harm))

    def on_monopoly_card_use(self) -> Resource:
        # What is neither in the bank nor in this hand is in the others'.
        return min(Resource, key=lambda r: self.view.bank[r] + self.view.hand[r])

    def on_road_building_card_use(self) -> tuple[Road, ...]:
        return tuple(self.best_roads()[:2])

    def on_year_of_plenty_card_use(self) -> Materials | None:
        wanted = Materials.of(*((self.goal() - self.view.hand).each() + self.goal().each())[:2])
        return wanted if self.view.bank.covers(wanted) else None
