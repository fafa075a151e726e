"""A duel's sheet."""

import re
from collections.abc import Iterator
from typing import Any, Self

from evenhand import Picture, column
from evenhand_plugins.card_frames.sheet import BLANK, Fault, Knob, TextSheet
from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.meaning import Effect, Meaning
from evenhand_plugins.card_frames.text.wording import Wording

CREATURE, SPELL, TOKEN, UNKNOWN = range(4)
_SPELLS = {"spell", "item", "sorcery", "instant", "action", "event", "trick"}
_ON_CREATURES = (m.GIVE, m.REMOVE, m.SILENCE, m.DESTROY, m.FREEZE, m.BOUNCE)
_TRIGGERS = (m.PLAYED, m.DIES, m.TURN_STARTS, m.TURN_ENDS, m.ATTACKS, m.IS_DAMAGED)
_RESOURCES = (m.LIFE, m.MANA, *range(len(m.RESOURCES), len(m.RESOURCES) + m.MOST_OWN))
_WORDINGS = """Guard, Charge, Rush, Drain, Lethal, Ward, Breakthrough, Stealth, Windfury, Defender.
Summon: Draw a card.
Death: Deal 2 damage to your opponent.
At the start of your turn, gain 1 mana.
At the end of your turn, give another random friendly creature +1/+1.
When this attacks, you gain 2 life.
When this takes damage, draw a card.
When you play a spell, give this +1/+0 this turn.
When another friendly creature dies, your opponent loses 1 life.
Deal 2 damage to an enemy creature.
Deal 1d6 damage to a random enemy.
Deal 1 damage to all creatures.
Deal 3 damage to any target.
Restore 3 health to a friendly character.
Give a friendly creature +1/+2 and Ward.
Give your other creatures +1/+1.
Give an enemy creature -2/-2.
Remove Guard from an enemy creature.
Remove all abilities from an enemy creature, then deal 2 damage to it.
Destroy an enemy creature with 3 or less attack.
Freeze an enemy creature.
Return a creature to its owner's hand.
Summon two 1/1 Wolves with Rush.
Your opponent discards a random card.
Draw a card for each friendly creature.
If you have 10 or less life, gain 4 life.
If you control no creatures, draw 2 cards.
Choose one: deal 3 damage; or gain 5 life.
You may discard a card to draw 2 cards.
You may pay 2 mana to draw a card.
Roll a d6. On a 4 or more, draw a card."""


def _fits(effect: Effect) -> bool:
    on, count = effect.on, effect.count
    if count and count.of.where & (m.DISCARDS | m.DECK):
        of = count.of
        if of.where != m.DECK or of.tag or of.card:  # no discards are kept, and a deck is secret
            return False
    if count and (count.what == m.EMPTY_PILES or count.resource not in _RESOURCES):
        return False
    if effect.verb in (m.GAIN, m.LOSE, m.PAY):
        return effect.thing in _RESOURCES
    if effect.verb in _ON_CREATURES:
        return bool(on.where & m.IN_PLAY) and not effect.thing & m.BLOCKS
    is_discard = effect.verb == m.MOVE and (on.where, effect.thing) == (m.HAND, m.DISCARDS)
    return is_discard or effect.verb not in (m.MOVE, m.REPLAY)


class DuelSheet(TextSheet):
    has_creatures, wordings = True, _WORDINGS.splitlines()
    usual_tags = ("Creature", "Spell")
    text_columns = {"keywords": m.PLAYED, "text": m.PLAYED}

    kind, cost = column.text(title="Type"), column.number(blank=BLANK)
    attack, health = column.number(blank=BLANK), column.number(blank=BLANK)
    keywords, text = column.text(), column.text()
    tribe, faction, copies = column.text(), column.label(), column.number()
    optional = ("kind", "keywords", "text", "tribe", "faction", "copies")
    other_titles = {
        "kind": ("Card type",),
        "cost": ("Mana", "Mana cost", "Price"),
        "attack": ("Atk", "Power", "Strength"),
        "health": ("HP", "Defence", "Defense", "Toughness", "Life"),
        "keywords": ("Keyword",),
        "text": (
            "Effect",
            "Effects",
            "Ability",
            "Abilities",
            "Rules text",
            "Card text",
            "Description",
        ),
        "tribe": ("Race", "Subtype"),
        "faction": ("Class", "Colour", "Color"),
        "copies": ("Qty", "Quantity", "Count"),
    }

    built = False
    """Whether players bring decks of their own."""

    def kind_of(self, card: int) -> int:
        if not (written := self.entries("kind")[card]):
            return CREATURE if self.entries("health")[card] > 0 else SPELL
        apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written)
        words = {
            word for text in (written, apart) for word in self.language.translated(text).split()
        }
        if "token" in words:
            return TOKEN
        return CREATURE if "creature" in words else SPELL if words & _SPELLS else UNKNOWN

    def is_creature(self, card: int) -> bool:
        return self.kind_of(card) != SPELL

    def tags(self, card: int) -> list[str]:
        tribes = re.split(r"\s*[,/]\s*", self.entries("tribe")[card].title())
        own = ["Creature" if self.is_creature(card) else "Spell", *tribes, self.faction_of(card)]
        return [tag for tag in dict.fromkeys(own) if any(map(str.isalpha, tag))]

    def check_numbers(self, card: int) -> Iterator[Fault]:
        kind = self.kind_of(card)
        wanted = {"cost": 0} if kind != TOKEN else {}
        wanted |= {"attack": 0, "health": 1} if kind != SPELL else {}
        for name, least in wanted.items():
            if not least <= self.entries(name)[card] <= m.LARGEST:
                cause = f"{self.names[card]} needs a number here"
                yield Fault(name, cause, f"Give one from {least} to {m.LARGEST}.")
        if not 0 <= self.entries("copies")[card] <= m.LARGEST:
            yield Fault("copies", "that is no number of copies", f"Give 0 to {m.LARGEST}.")
        for figure in self._read(card, "text").figures:
            if (
                not figure.role.islower()
                and figure.value != self.entries(figure.role.lower())[card]
            ):
                cause = f"its text and its column {self.title(figure.role.lower())} differ"
                yield Fault("text", cause, "Make them agree.")

    def objections(self, card: int) -> Iterator[Fault]:
        kind, meaning = self.kind_of(card), self.meaning(card)
        if kind == UNKNOWN:
            yield Fault("kind", f"'{self.entries('kind')[card]}' is not creature, spell or token")
        if meaning.keywords & (m.BLOCKS if kind != SPELL else -1):
            yield Fault("text", "this kind of card cannot have that keyword")
        for ability in meaning.abilities:
            watches = ability.trigger in (m.YOU_PLAY, m.ANOTHER_DIES) and not ability.first_only
            if ability.trigger not in _TRIGGERS and not watches:
                yield Fault("text", "a duel has no such trigger")
            if kind == SPELL and ability.trigger != m.PLAYED:
                yield Fault("text", "a spell does not stay in play, so it can have no trigger")
        has_target = kind != SPELL
        for effect in self.effects(card):
            said = Wording(self.language.vocabulary).effect(effect)
            if not _fits(effect):
                yield Fault("text", f"a duel has no way to '{said}'")
            if (effect.on.how == m.THIS and kind == SPELL) or (
                effect.on.how == m.IT and not has_target
            ):
                yield Fault("text", f"'{said}' does not say which creature")
            summoned = effect.on.card if effect.verb == m.SUMMON else ""
            if summoned and not self.is_creature(self.names.index(summoned)):
                yield Fault("text", f"{summoned} is no creature")
            has_target |= effect.verb == m.SUMMON or effect.on.how in (m.CHOSEN, m.AT_RANDOM)

    def number_knobs(self, card: int) -> Iterator[Knob]:
        if self.kind_of(card) != TOKEN:
            yield self.knob(card, "cost", 0, max(10, *self.entries("cost")))
        if self.is_creature(card):
            yield self.knob(card, "attack", 0, max(self.entries("attack")) + 2)
            yield self.knob(card, "health", 1, max(self.entries("health")) + 2)

    def heading(self, card: int) -> str:
        if not self.is_creature(card):
            return "Spell"
        noun = self.entries("tribe")[card].title() or "Creature"
        return f"{self.entries('attack')[card]}/{self.entries('health')[card]} {noun}"

    def abilities(self, card: int) -> str:
        """What a creature still does once it is in play. Its keywords may have changed."""
        lasting = tuple(a for a in self.meaning(card).abilities if a.trigger != m.PLAYED)
        return Wording(self.language.vocabulary).card(Meaning(0, lasting), True)

    def printed(self, game: object) -> list[Picture]:
        counts = self.entries("copies") if any(self.entries("copies")) else [1] * len(self.names)
        faces = zip(self.pictures(game).values(), counts, strict=True)
        return [face for face, count in faces for _ in range(count)]

    def for_building(self) -> Self:
        sheet = self.edited({})
        sheet.built = True
        return sheet

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"built": self.built}

    @classmethod
    def restore(cls, described: dict[str, Any], game: object) -> Self:
        sheet = super().restore(described, game)
        return sheet.for_building() if described["built"] else sheet
