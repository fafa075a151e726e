"""A deck-builder's sheet."""

import re
from collections.abc import Iterator

from evenhand import Picture, column, extra_card
from evenhand_plugins.card_frames.program import Compiler
from evenhand_plugins.card_frames.sheet import BLANK, NO_COST, Face, Fault, Knob, TextSheet
from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.meaning import Ability, Amount, Effect, Meaning
from evenhand_plugins.card_frames.text.wording import Wording

ACTION, ATTACKING = "Action", "Attack"
STARTERS = {
    "Penny": Ability(m.PLAYED, (Effect(m.GAIN, thing=m.COINS),)),
    "Dagger": Ability(m.PLAYED, (Effect(m.GAIN, thing=m.ATTACK),)),
    "Acre": Ability(m.WORTH, (Effect(m.GAIN, thing=m.POINTS),)),
}
"""For a sheet that has no starting deck of its own. They come after its cards."""
USUAL_PILE, USUAL_COPIES = 10, 2
_GAINS = {
    "coins": m.COINS,
    "attack": m.ATTACK,
    "heal": m.LIFE,
    "actions": m.ACTIONS,
    "buys": m.BUYS,
}
_NUMBERS = (*_GAINS, "draw", "points")
_LASTING = {"Base", "Outpost", "Duration", "Champion", "Construct", "Reserve", "Location"}
_TRIGGERS = (m.PLAYED, m.YOU_PLAY, m.ALLY, m.SCRAPPED, m.BOUGHT, m.WORTH, m.TURN_ENDS)
_DEEDS = (m.GAIN, m.LOSE, m.PAY, m.DRAW, m.MOVE, m.REPLAY, m.ROLL, m.IF, m.CHOICE)
_WORDINGS = """+1 card, +2 actions, +1 buy, +2 coins.
Gain 3 attack and 2 life.
Draw 2 cards.
Worth 3 points.
Worth 1 point per 10 cards you have.
Gain 2 points.
Ally: Gain 2 coins.
Trash this: Gain 4 attack.
When you buy this, gain 3 life.
When you play a card, gain 1 attack.
The first time you play a card this turn, +1 coin.
At the end of your turn, gain 1 life.
Deal 1d6 damage to each other player.
Your opponent discards a card.
Each other player discards down to 3 cards.
Each other player draws a card.
Each other player gains a card costing 0 or less.
Each other player puts a card from their hand onto their deck.
Blocks attacks.
Trash up to 2 cards from your hand.
You may trash a card from your hand or discard pile.
You may trash a card from the market.
You may trash a card from your hand for +3 coins.
Gain a card costing up to 4.
Gain a card to your hand costing up to 2 more than it.
Discard any number of cards, then draw that many.
You may put a card from your discard pile onto your deck.
You may play a card from your hand twice.
Gain 1 coin for each card in your hand.
Discard a card for each empty pile.
If you have 3 or more cards in play, draw a card.
Choose one: gain 3 coins; or gain 5 attack.
You may pay 2 coins to draw a card.
Roll a d6. On a 4 or more, gain 2 coins."""


def _fits(effect: Effect) -> bool:
    on, count = effect.on, effect.count
    if count and count.what == m.RESOURCE and count.resource == m.MANA:
        return False
    if count and count.what == m.THINGS and (count.of.where & m.PLAYER or count.of.keywords):
        return False
    if count and count.of.stat not in (m.NO_STAT, m.COST):
        return False
    if effect.verb in (m.DAMAGE, m.RESTORE):
        return on.where == m.PLAYER and on.how == m.ALL
    if effect.verb in (m.GAIN, m.LOSE, m.PAY):
        of_the_turn = effect.thing in (m.COINS, m.ATTACK, m.ACTIONS, m.BUYS)
        return effect.thing != m.MANA and not (of_the_turn and on.whose != m.YOU)
    return effect.verb in _DEEDS and not (effect.verb == m.REPLAY and on.whose != m.YOU)


class BuilderSheet(TextSheet):
    has_creatures, wordings = False, _WORDINGS.splitlines()
    text_columns = {"text": m.PLAYED, "ally": m.ALLY, "scrap": m.SCRAPPED}

    kind, cost, faction = column.text(title="Type"), column.number(blank=BLANK), column.label()
    copies, start, always = column.numbers(3), column.number(), column.text()
    text, ally, scrap = column.text(), column.text(), column.text()
    coins, attack, heal, draw = column.number(), column.number(), column.number(), column.number()
    actions, buys, points = column.number(), column.number(), column.number()
    optional = ("kind", "faction", "copies", "start", "always", *text_columns, *_NUMBERS)
    other_titles = {
        "kind": ("Types", "Card type"),
        "cost": ("Price",),
        "faction": ("Colour", "Color", "Guild"),
        "copies": ("Qty", "Quantity", "Count"),
        "start": ("Starting deck", "Starter"),
        "always": ("Basic",),
        "text": ("Effect", "Effects", "Ability", "Rules text", "Card text", "Description"),
        "ally": ("Ally bonus", "Ally ability"),
        "scrap": ("Scrap ability", "Trash ability"),
        "coins": ("Gold", "Money", "Trade"),
        "attack": ("Combat", "Damage"),
        "heal": ("Life", "Health", "Authority"),
        "draw": ("Cards",),
        "points": ("VP", "Victory points"),
    }
    penny, dagger, acre = extra_card(), extra_card(), extra_card()

    def types(self, card: int) -> list[str]:
        return re.findall(r"[^\W\d_]+", self.entries("kind")[card].title())

    def tags(self, card: int) -> list[str]:
        return list(filter(None, dict.fromkeys([*self.types(card), self.faction_of(card)])))

    def is_basic(self, card: int) -> bool:
        return self.entries("always")[card].casefold() in ("yes", "y", "x", "true", "1", "✓")

    def supply(self, card: int, players: int, as_pile: bool) -> int:
        """A starting card, or one with no cost, is for sale only if it is given copies."""
        if copies := self.entries("copies")[card]:
            return copies[min(players - 2, len(copies) - 1)] if self.is_priced(card) else 0
        if self.entries("start")[card] or not self.is_priced(card):
            return 0
        return USUAL_PILE if as_pile else USUAL_COPIES

    def is_priced(self, card: int) -> bool:
        return self.entries("cost")[card] != BLANK

    def column_effects(self, card: int) -> list[Ability]:
        own = {name: value for name in _NUMBERS if (value := self.entries(name)[card])}

        def change(name: str, resource: int) -> Effect:
            return Effect(
                m.GAIN if own[name] > 0 else m.LOSE, Amount(abs(own[name])), thing=resource
            )

        effects = [Effect(m.DRAW, Amount(own["draw"]))] if "draw" in own else []
        effects += [change(name, resource) for name, resource in _GAINS.items() if name in own]
        found = [Ability(m.PLAYED, tuple(effects))] if effects else []
        return found + (
            [Ability(m.WORTH, (change("points", m.POINTS),))] if "points" in own else []
        )

    def check_numbers(self, card: int) -> Iterator[Fault]:
        if not (self.is_priced(card) or self.entries("start")[card]):
            yield Fault("cost", f"{self.names[card]} has no cost", "Give it one, or a Start.")
        for name in ("cost", "start", *_NUMBERS):
            least = 0 if name in ("start", "draw") else BLANK if name == "cost" else -m.LARGEST
            if not least <= self.entries(name)[card] <= m.LARGEST:
                yield Fault(name, "that is out of range", f"Give {max(least, 0)} to {m.LARGEST}.")
        if not all(0 <= count <= m.LARGEST for count in self.entries("copies")[card]):
            yield Fault("copies", "that is no number of copies", f"Give 0 to {m.LARGEST}.")
        if not self.is_basic(card) and self.entries("always")[card].casefold() not in (
            "",
            "no",
            "false",
            "0",
        ):
            yield Fault("always", "that is neither yes nor no", "Write yes, or leave it empty.")

    def objections(self, card: int) -> Iterator[Fault]:
        meaning = self.meaning(card)
        for word in _LASTING.intersection(self.types(card)):
            yield Fault("kind", f"a {word} would stay in play, and here no card does")
        if meaning.keywords & ~m.BLOCKS:
            yield Fault("text", "that keyword is for creatures")
        for ability in meaning.abilities:
            if ability.trigger not in _TRIGGERS:
                yield Fault("text", "a deck-builder has no such trigger")
            if ability.trigger == m.ALLY and not self.faction_of(card):
                yield Fault("faction", "it has an ally bonus, but no faction")
            if ability.trigger == m.ALLY and ability.of and ability.of.tag != self.faction_of(card):
                yield Fault("text", "its ally must be of its own faction")
        for effect in self.effects(card):
            if not _fits(effect):
                said = Wording(self.language.vocabulary).effect(effect)
                yield Fault("text", f"a deck-builder has no way to '{said}'")

    def number_knobs(self, card: int) -> Iterator[Knob]:
        """A card that is free, or in the starting deck, has no price to judge."""
        cost = self.entries("cost")
        if cost[card] > 0 and not self.entries("start")[card] and self.supply(card, 2, False):
            yield self.knob(card, "cost", 1, max(cost) + 1)
        for name in _NUMBERS:
            if self.entries(name)[card] > 0:
                yield self.knob(card, name, 1, max(self.entries(name)) + 1)

    def heading(self, card: int) -> str:
        return ", ".join(self.types(card))

    def all_names(self) -> list[str]:
        return [*self.names, *STARTERS]

    def meanings(self) -> list[Meaning]:
        own = map(self.meaning, range(len(self.names)))
        return [*own, *(Meaning(0, (ability,)) for ability in STARTERS.values())]

    def compiled(self) -> Compiler:
        tags = [*map(self.tags, range(len(self.names)))]
        return Compiler(self.meanings(), self.names, tags)

    def more_faces(self) -> list[Face]:
        bodies = map(Wording(self.language.vocabulary).card, self.meanings()[len(self.names) :])
        return [
            Face(name, NO_COST, "", "", body) for name, body in zip(STARTERS, bodies, strict=True)
        ]

    def printed(self, game: object) -> list[Picture]:
        players, as_piles = getattr(game, "players", 2), getattr(game, "market", "") == "piles"
        return [
            face
            for card, face in enumerate(self.pictures(game).values())
            for _ in range(
                self.supply(card, players, as_piles or self.is_basic(card))
                + players * self.entries("start")[card]
            )
        ]
