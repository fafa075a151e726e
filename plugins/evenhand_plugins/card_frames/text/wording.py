"""A meaning in the language's own words. They read back as the same meaning."""

import re
from collections.abc import Sequence

from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.meaning import Ability, Count, Effect, Meaning, Selection
from evenhand_plugins.card_frames.text.vocabulary import Vocabulary

_PLAYERS = {m.YOU: "you", m.OPPONENT: "your opponent", m.OTHERS: "each other player"}
_PLAYERS[m.EVERYONE] = "each player"
_PLACES = {m.HAND: "hand", m.DISCARDS: "discard pile", m.DECK: "deck"}
_STATS = {m.ATTACK_STAT: "attack", m.HEALTH_STAT: "health"}
_TRIGGERS = {
    m.DIES: "Death:",
    m.TURN_STARTS: "At the start of your turn,",
    m.TURN_ENDS: "At the end of your turn,",
    m.ATTACKS: "When this attacks,",
    m.IS_DAMAGED: "When this takes damage,",
    m.ALLY: "Ally:",
    m.SCRAPPED: "Trash this:",
    m.BOUGHT: "When you buy this,",
}
_ON_CREATURES = {
    m.SILENCE: "remove all abilities from {}",
    m.DESTROY: "destroy {}",
    m.FREEZE: "freeze {}",
    m.BOUNCE: "return {} to its owner's hand",
}


def keyword_names(keywords: int) -> list[str]:
    return [name for number, name in enumerate(m.KEYWORDS) if keywords >> number & 1]


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _a(words: str) -> str:
    return f"an {words}" if words[0].lower() in "aeiou" else f"a {words}"


def _range(least: int, most: int) -> str:
    return f"{least} or more" if most == m.LARGEST else f"{most} or less"


def _number(effect: Effect) -> str:
    amount = effect.amount
    if effect.count == Count(m.DONE) and amount == m.Amount():
        return "that many"
    dice = f"d{amount.sides}{f' + {amount.plus}' if amount.plus else ''}" if amount.sides else ""
    return f"{amount.value}{dice}"


def _limit(of: Selection) -> str:
    if of.keywords:
        return f" with {keyword_names(of.keywords)[0]}"
    if of.stat in _STATS:
        return f" with {_range(of.least, of.most)} {_STATS[of.stat]}"
    if of.stat == m.COST_ABOVE:
        return f" costing up to {of.most} more than it"
    return f" costing {_range(of.least, of.most)}" if of.stat else ""


def _group(of: Selection, sided: bool = True) -> str:
    side = {m.YOU: "friendly ", m.EVERYONE: ""}.get(of.whose, "enemy ") if sided else ""
    noun = {m.IN_PLAY: "creature", m.PLAYER: "player"}.get(of.where, "character")
    return f"{side}{f'{of.tag} ' if of.tag else ''}{noun}{_limit(of)}"


def _target(of: Selection) -> str:
    if of.how in (m.THIS, m.IT):
        return "this" if of.how == m.THIS else "it"
    if of.how == m.ALL and of.where == m.PLAYER:
        return _PLAYERS[of.whose]
    if of.how == m.ALL:
        return f"each {'other ' * of.others}{_group(of)}"
    words = f"{'random ' * (of.how == m.AT_RANDOM)}{_group(of)}"
    return f"another {words}" if of.others else _a(words)


def _cards(of: Selection, many: bool = False) -> str:
    return of.card or f"{of.tag} card{'s' * many}".strip()


def _some(effect: Effect) -> str:
    on, many = effect.on, effect.amount != m.Amount() or effect.count == Count(m.DONE)
    cards = f"{'random ' * (on.how == m.AT_RANDOM)}{_cards(on, many)}"
    if on.how == m.UP_TO:
        number = "any number of" if effect.amount.value == m.LARGEST else f"up to {_number(effect)}"
        return f"{number} {cards}"
    return f"{_number(effect)} {cards}" if many else _a(cards)


def _move(effect: Effect, s: str, own: str) -> str:
    on, to = effect.on, effect.thing
    goes = {m.HAND: f" into {own} hand", m.DECK: f" onto {own} deck"}.get(to, "")
    if on.how == m.THIS:
        return f"put this{goes}" if goes else "trash this"
    if on.how == m.DOWN_TO:
        return f"discard{s} down to {_number(effect)} cards"
    places = [f"{own} {name}" for place, name in _PLACES.items() if on.where & place]
    source = " or ".join(places + ["the market"] * bool(on.where & m.MARKET))
    if to == m.TRASH:
        return f"trash{'es' * bool(s)} {_some(effect)} from {source}"
    if on.where == m.MARKET:
        return f"gain{s} {_some(effect)}{_limit(on)}{goes}"
    return f"put{s} {_some(effect)} from {source}{goes}" if goes else f"discard{s} {_some(effect)}"


def _boons(effect: Effect) -> str:
    attack, health = effect.stats
    stats = [f"{attack:+}/{health:+}"] if attack or health or not effect.thing else []
    return " and ".join(stats + keyword_names(effect.thing)) + " this turn" * effect.brief


class Wording:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def _resource(self, resource: int, number: str = "") -> str:
        name = self._vocabulary.resource_names[resource]
        return name.removesuffix("s") if number == "1" else name

    def _count(self, count: Count, sided: bool = True) -> str:
        of = count.of
        if count.what != m.THINGS:
            fixed = {m.EMPTY_PILES: "empty pile", m.DONE: "card discarded"}
            return fixed.get(count.what) or self._resource(count.resource)
        if self._vocabulary.has_creatures and not of.where & ~(m.IN_PLAY | m.PLAYER):
            return f"{'other ' * of.others}{_group(of, sided)}"
        own = "your" if of.whose == m.YOU else "their"
        where = {m.IN_PLAY: "in play", m.OWNED: "you have"}.get(of.where)
        return f"{'other ' * of.others}{_cards(of)} {where or f'in {own} {_PLACES[of.where]}'}"

    def _per(self, effect: Effect) -> str:
        if not (count := effect.count) or _number(effect) == "that many":
            return ""
        if count.every == 1:
            return f" for each {self._count(count)}"
        several = re.sub(r"\b(card|creature|pile)\b", r"\1s", self._count(count), count=1)
        return f" for each {count.every} {several}"

    def _deed(self, effect: Effect) -> str:
        """One that a player does."""
        number, whose = _number(effect), effect.on.whose
        s, own = ("", "your") if whose == m.YOU else ("s", "their")
        subject = "" if whose == m.YOU else f"{_PLAYERS[whose]} "
        if effect.verb == m.MOVE:
            return subject + _move(effect, s, own)
        if effect.verb == m.DRAW:
            return f"{subject}draw{s} {'a card' if number == '1' else f'{number} cards'}"
        verb = {m.GAIN: "gain", m.LOSE: "lose", m.PAY: "pay"}[effect.verb]
        return f"{subject}{verb}{s} {number} {self._resource(effect.thing, number)}"

    def _summon(self, effect: Effect) -> str:
        number = "a" if _number(effect) == "1" else _number(effect)
        keywords = " and ".join(keyword_names(effect.thing))
        token = f"{effect.stats[0]}/{effect.stats[1]} {effect.name}"
        return f"summon {number} {effect.on.card or token}{f' with {keywords}' * bool(keywords)}"

    def _condition(self, effect: Effect, rolled: bool) -> str:
        assert effect.count
        if effect.count.what == m.DONE:
            is_plain = effect.stats == (1, m.LARGEST) and not rolled
            return "you do" if is_plain else f"you roll {_range(*effect.stats)}"
        holder = "you have" if effect.count.of.whose == m.YOU else "your opponent has"
        many = "no" if effect.stats == (0, 0) else _range(*effect.stats)
        return f"{holder} {many} {self._count(effect.count, sided=False)}"

    def _steering(self, effect: Effect, rolled: bool) -> str:
        first, *others = effect.branches
        if effect.verb == m.IF and first[0].verb == m.CHOICE:  # an offer to pay
            return self.effect(first[0])
        if effect.verb == m.IF:
            return f"if {self._condition(effect, rolled)}, {self.effects(first)}"
        if others == [()] and first[0].verb == m.PAY and first[1:]:
            return f"you may {self.effect(first[0])} to {self.effects(first[1:])}"
        if others == [()]:
            return f"you may {self.effects(first)}"
        return f"choose one: {'; or '.join(map(self.effects, effect.branches))}"

    def effect(self, effect: Effect, rolled: bool = False) -> str:
        verb, number = effect.verb, _number(effect).replace("many", "much")
        if effect.branches:
            return self._steering(effect, rolled)
        if verb in _ON_CREATURES:
            return _ON_CREATURES[verb].format(_target(effect.on))
        if verb == m.REMOVE:
            return f"remove {' and '.join(keyword_names(effect.thing))} from {_target(effect.on)}"
        if verb == m.REPLAY:
            return f"play {_some(effect)} from your hand twice"
        if verb == m.ROLL:
            return f"roll {number}"
        if verb == m.DAMAGE:
            words = f"deal {number} damage to {_target(effect.on)}"
        elif verb == m.RESTORE:
            words = f"restore {number} health to {_target(effect.on)}"
        elif verb == m.GIVE:
            words = f"give {_target(effect.on)} {_boons(effect)}"
        else:
            words = self._summon(effect) if verb == m.SUMMON else self._deed(effect)
        return words + self._per(effect)

    def effects(self, effects: Sequence[Effect]) -> str:
        return ", then ".join(map(self.effect, effects)) or "do nothing"

    def _trigger(self, ability: Ability) -> str:
        if ability.trigger == m.PLAYED:
            return "Summon:"
        if ability.trigger == m.ANOTHER_DIES and ability.of:
            return f"When another {_group(ability.of)} dies,"
        if ability.trigger == m.YOU_PLAY and ability.of:
            cards = _a(_cards(ability.of))
            first = f"The first time you play {cards} this turn,"
            return first if ability.first_only else f"When you play {cards},"
        return _TRIGGERS[ability.trigger]

    def _ability(self, ability: Ability, headed: bool) -> str:
        if ability.trigger == m.WORTH:
            (effect,) = ability.effects
            number, sign = _number(effect), "-" * (effect.verb == m.LOSE)
            return f"Worth {sign}{number} {self._resource(m.POINTS, number)}{self._per(effect)}."
        rolled = any(effect.verb == m.ROLL for effect in ability.effects)
        text = " ".join(f"{_capital(self.effect(each, rolled))}." for each in ability.effects)
        if not headed:
            return text
        trigger = self._trigger(ability)
        return f"{trigger} {text if trigger[-1] == ':' else text[0].lower() + text[1:]}"

    def card(self, meaning: Meaning, is_creature: bool = False) -> str:
        found = [f"{', '.join(keyword_names(meaning.keywords))}."] * bool(meaning.keywords)
        for ability in sorted(meaning.abilities, key=lambda each: each.trigger != m.PLAYED):
            found.append(self._ability(ability, is_creature or ability.trigger != m.PLAYED))
        return " ".join(found)
