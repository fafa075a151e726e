"""The words that a sheet adds to the language: its cards, their types and its own resources."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.words import plain

CARDS = -1
"""As in `+2 cards`, which reads like a resource and is a draw."""
_RESOURCES = {
    **dict.fromkeys(("coin", "coins", "money", "trade", "gold"), m.COINS),
    **dict.fromkeys(("attack", "combat", "damage"), m.ATTACK),
    **dict.fromkeys(("card", "draw"), CARDS),
    "mana": m.MANA,
    "heal": m.LIFE,
    "action": m.ACTIONS,
    "actions": m.ACTIONS,
    "buy": m.BUYS,
    "buys": m.BUYS,
}
KEYWORD_WORDS = {name.casefold(): 1 << number for number, name in enumerate(m.KEYWORDS)}
KEYWORD_WORDS |= {"taunt": m.GUARD, "haste": m.CHARGE, "lifesteal": m.DRAIN, "deathtouch": m.LETHAL}
KEYWORD_WORDS |= {"poisonous": m.LETHAL, "divine shield": m.WARD, "trample": m.BREAKTHROUGH}
KEYWORD_WORDS["can't attack"] = m.DEFENDER


def keyword_named(word: str) -> int:
    return KEYWORD_WORDS[word]


def _by_spelling(names: Iterable[str]) -> dict[str, str]:
    """As one and as several. A name with a number in it cannot be told from another."""
    spelled = {plain(name): name for name in names if not any(map(str.isdigit, name))}
    several = {plain(f"{name}{end}"): name for name in spelled.values() for end in ("s", "es")}
    several |= {plain(f"{name[:-1]}ies"): name for name in spelled.values() if name.endswith("y")}
    return {words: name for words, name in (several | spelled).items() if words}


@dataclass(frozen=True)
class Vocabulary:
    has_creatures: bool
    card_names: tuple[str, ...] = ()
    tag_names: tuple[str, ...] = ()
    own_resources: tuple[str, ...] = ()

    @cached_property
    def cards(self) -> dict[str, str]:
        return {k: name for k, name in _by_spelling(self.card_names).items() if k not in self.tags}

    @cached_property
    def tags(self) -> dict[str, str]:
        return _by_spelling(self.tag_names)

    @cached_property
    def resource_names(self) -> tuple[str, ...]:
        return (*m.RESOURCES, *self.own_resources)

    @cached_property
    def resources(self) -> dict[str, int]:
        """`Gain a Gold` is of the card, where there is one."""
        found = {word: number for word, number in _RESOURCES.items() if word != "gold"}
        found |= {} if "gold" in self.cards else {"gold": m.COINS}
        for number, name in enumerate(self.own_resources, len(m.RESOURCES)):
            found |= dict.fromkeys(_by_spelling([name, name.removesuffix("s")]), number)
        return found
