"""The rules of the grammar that say what happens, and when."""

from dataclasses import dataclass, replace

from lark import Token, v_args

from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.meaning import (
    Ability,
    Amount,
    Count,
    Effect,
    NotUnderstood,
    Selection,
)
from evenhand_plugins.card_frames.text.things import THIS_CARD, Limit, Span, Things, Written
from evenhand_plugins.card_frames.text.vocabulary import CARDS

Effects = tuple[Effect, ...]
Some = tuple[Written, Selection]
_OWN_DEEDS = (m.GAIN, m.LOSE, m.DRAW, m.MOVE)
_MULTIPLIED = (*_OWN_DEEDS, m.DAMAGE, m.RESTORE, m.GIVE, m.SUMMON)


@dataclass(frozen=True)
class Clause:
    effect: Effect
    subject: Selection | None = None
    follows: bool = False
    """Whether it has the subject of the clause before, as `and draws a card` has."""
    bare: bool = False
    """Whether it has that one's verb too, as `and 2 coins` has."""


def _if_done(effects: Effects) -> Effect:
    return Effect(m.IF, count=Count(m.DONE), stats=(1, m.LARGEST), branches=(effects,))


def _optional(first: Effect, rest: Effects) -> Effects:
    """Picking up to one card needs no question first, and what cannot be paid is not offered."""
    if first.verb in (m.MOVE, m.REPLAY) and first.on.how == m.CHOSEN and first.amount == Amount():
        some = replace(first, on=replace(first.on, how=m.UP_TO))
        return (some, _if_done(rest)) if rest else (some,)
    choice = Effect(m.CHOICE, branches=((first, *rest), ()))
    if first.verb != m.PAY:
        return (choice,)
    held, enough = Count(m.RESOURCE, resource=first.thing), (first.amount.value, m.LARGEST)
    return (Effect(m.IF, count=held, stats=enough, branches=((choice,),)),)


def _done_by(effect: Effect, subject: Selection) -> Effect:
    if subject.whose == m.YOU:
        return effect
    is_taken = effect.verb == m.DAMAGE and effect.on == Selection()
    if not (is_taken or effect.verb in _OWN_DEEDS) or effect.on.how == m.THIS:
        raise NotUnderstood
    return replace(effect, on=replace(effect.on, whose=subject.whose))


def _scaled(effect: Effect, count: Count | None) -> Effect:
    if count and (effect.count or effect.verb not in _MULTIPLIED or effect.on.how == m.DOWN_TO):
        raise NotUnderstood
    return replace(effect, count=count) if count else effect


def _when(trigger: int) -> object:
    return lambda self: Ability(trigger, ())


@v_args(inline=True)
class Reading(Things):
    """`start` gives keywords as numbers, abilities with no effects yet, and effects, in order."""

    played, dies, turn_starts = _when(m.PLAYED), _when(m.DIES), _when(m.TURN_STARTS)
    turn_ends, attacks, is_damaged = _when(m.TURN_ENDS), _when(m.ATTACKS), _when(m.IS_DAMAGED)
    scrapped, bought = _when(m.SCRAPPED), _when(m.BOUGHT)

    def start(self, *parts: int | Ability | Effects | None) -> list[int | Ability | Effects]:
        return [part for part in parts if part is not None]

    def preamble(self, *words: Token) -> None:
        for word, role in zip(words, ("Attack", "Health"), strict=False):
            if word.type == "N":
                self._number(word, role)

    def blocks(self) -> int:
        return m.BLOCKS

    def another_dies(self, which: Selection) -> Ability:
        return Ability(m.ANOTHER_DIES, (), replace(which, how=m.ALL, others=True))

    def you_play(self, article: Token, cards: Selection) -> Ability:
        return Ability(m.YOU_PLAY, (), cards)

    def you_play_first(self, article: Token, cards: Selection) -> Ability:
        return Ability(m.YOU_PLAY, (), cards, first_only=True)

    def ally(self, faction: Token | None) -> Ability:
        return Ability(m.ALLY, (), self.cards(faction) if faction else None)

    def conditional(self, condition: tuple[Count, Span], effects: Effects) -> Effects:
        return (Effect(m.IF, count=condition[0], stats=condition[1], branches=(effects,)),)

    def on_a_roll(self, span: Span, effects: Effects) -> Effects:
        return self.conditional((Count(m.DONE), span), effects)

    def for_each(self, count: Count, effects: Effects) -> Effects:
        return tuple(_scaled(effect, count) for effect in effects)

    def choose_one(self, number: Token, *branches: Effects) -> Effects:
        if self._number(number) != 1:
            raise NotUnderstood
        return (Effect(m.CHOICE, branches=branches),)

    def either(self, *clauses: Clause) -> Effects:
        return (Effect(m.CHOICE, branches=tuple((each,) for each in self.clauses(*clauses))),)

    def worth(self, minus: Token | None, number: Token, unit: Token, per: Count | None) -> Ability:
        amount = Amount(self._number(number, "points"))
        effect = Effect(m.LOSE if minus else m.GAIN, amount, thing=m.POINTS, count=per)
        return Ability(m.WORTH, (effect,))

    def may_to(self, price: Clause, effects: Effects) -> Effects:
        (first,) = self.clauses(price)
        if first.verb not in (m.PAY, m.MOVE) or (first.verb == m.MOVE and first.amount != Amount()):
            raise NotUnderstood
        return _optional(first, effects)

    def may(self, effects: Effects) -> Effects:
        return _optional(effects[0], effects[1:])

    def clauses(self, *clauses: Clause) -> Effects:
        found: list[Effect] = []
        subject = Selection()
        for clause in clauses:
            if clause.follows and subject.whose == m.YOU:
                raise NotUnderstood
            if clause.bare and found and found[-1].verb not in (m.GAIN, m.DRAW):
                raise NotUnderstood
            if not (clause.follows or clause.bare):
                subject = clause.subject or Selection()
            found.append(_done_by(clause.effect, subject))
        return tuple(found)

    def clause(
        self, subject: Selection | None, does: Token | None, effect: Effect, per: Count | None
    ) -> Clause:
        if subject and effect.verb == m.GIVE:
            raise NotUnderstood
        return Clause(_scaled(effect, per), subject, follows=bool(does and not subject))

    def bare_clause(self, effect: Effect, per: Count | None) -> Clause:
        return Clause(_scaled(effect, per), bare=True)

    def gets(self, target: Selection, *parts: Token | Effect | Count | None) -> Clause:
        boons, per = parts[-2:]
        assert isinstance(boons, Effect) and not isinstance(per, Token | Effect)
        if target.how == m.ALL and not boons.brief:
            raise NotUnderstood("might last only while the card is in play; write it with 'give'")
        return Clause(_scaled(self.give(target, boons), per))

    def _effect(
        self, verb: int, written: Written, role: str, on: Selection | None = None
    ) -> Effect:
        """Of all the uses of `a`, only `draw a card` reads well with a number in its place."""
        is_article = written.word is not None and written.word.text == "a"
        self._note(None if is_article and verb != m.DRAW else written.word, role)
        return Effect(verb, written.amount, on or Selection(), count=written.count)

    def _changed(self, verb: int, written: Written, resource: int) -> Effect:
        if resource == CARDS and verb != m.GAIN:
            raise NotUnderstood
        if resource == CARDS:
            return self.draw(written)
        role = self._vocabulary.resource_names[resource] + " lost" * (verb != m.GAIN)
        return replace(self._effect(verb, written, role), thing=resource)

    def bare(self, written: Written, resource: int = m.COINS) -> Effect:
        return self._changed(m.GAIN, written, resource)

    def gaining(self, plus: Token | None, written: Written, resource: int) -> Effect:
        """`Gain +1 health` is the creature's, `gain 1 health` its player's."""
        if plus and self._vocabulary.has_creatures and resource in (m.ATTACK, m.LIFE):
            raise NotUnderstood(
                "could mean the creature or its player; write 'Gain +1/+0' or 'You gain 1 life'"
            )
        if resource == CARDS and not plus:
            raise NotUnderstood("does not say what card may be gained")
        return self.bare(written, resource)

    def gain_coins(self, *parts: Token | Written) -> Effect:
        assert isinstance(parts[-1], Written)
        return self.bare(parts[-1])

    def lose(self, written: Written, resource: int) -> Effect:
        return self._changed(m.LOSE, written, resource)

    def pay(self, written: Written, resource: int) -> Effect:
        if written.count or written.amount.sides:
            raise NotUnderstood
        return self._changed(m.PAY, written, resource)

    def take_damage(self, written: Written) -> Effect:
        return self._effect(m.DAMAGE, written, "damage taken")

    def draw(self, written: Written | Token) -> Effect:
        return self._effect(
            m.DRAW, self.amount(written) if isinstance(written, Token) else written, "cards"
        )

    def damage(self, written: Written, target: Selection | None) -> Effect:
        usual = Selection(m.OPPONENT)
        if self._vocabulary.has_creatures:
            usual = Selection(m.OTHERS, m.PLAYER | m.IN_PLAY, m.CHOSEN)
        return self._effect(m.DAMAGE, written, "damage", target or usual)

    def restore(self, written: Written, unit: Token, target: Selection | None) -> Effect:
        usual = Selection()
        if self._vocabulary.has_creatures:
            usual = Selection(m.YOU, m.PLAYER | m.IN_PLAY, m.CHOSEN)
        return self._effect(m.RESTORE, written, "healing", target or usual)

    def heal(self, written: Written, unit: Token | None = None) -> Effect:
        return self.bare(written, m.LIFE)

    def heal_target(self, target: Selection, written: Written, unit: Token | None = None) -> Effect:
        return self._effect(m.RESTORE, written, "healing", target)

    def signed(self, sign: Token, number: Token) -> tuple[int, Token]:
        return -1 if sign == "-" else 1, number

    def both_stats(self, attack: tuple[int, Token], health: tuple[int, Token]) -> Effect:
        both = zip((attack, health), ("attack given", "health given"), strict=True)
        one, two = (sign * self._number(number, role) for (sign, number), role in both)
        return Effect(m.GIVE, stats=(one, two))

    def one_stat(self, signed: tuple[int, Token], stat: Token) -> Effect:
        is_attack = stat == "attack"
        value = signed[0] * self._number(signed[1], "attack given" if is_attack else "health given")
        return Effect(m.GIVE, stats=(value, 0) if is_attack else (0, value))

    def boon(self, keyword: int) -> Effect:
        return Effect(m.GIVE, thing=keyword)

    def boons(self, *parts: Effect | Token | None) -> Effect:
        each = [part for part in parts if isinstance(part, Effect)]
        stats = sum(e.stats[0] for e in each), sum(e.stats[1] for e in each)
        found = Effect(
            m.GIVE, thing=sum({e.thing for e in each}), stats=stats, brief=bool(parts[-1])
        )
        if found.brief and (found.thing or stats[1]):
            raise NotUnderstood("lasts one turn, which only attack can")
        return found

    def give(self, target: Selection, boons: Effect) -> Effect:
        return replace(boons, on=target)

    def gain_boons(self, boons: Effect) -> Effect:
        return self.give(THIS_CARD, boons)

    def remove(self, keywords: int, target: Selection) -> Effect:
        return Effect(m.REMOVE, on=target, thing=keywords)

    def silence(self, target: Selection) -> Effect:
        return Effect(m.SILENCE, on=target)

    def destroy(self, target: Selection) -> Effect:
        return Effect(m.DESTROY, on=target)

    def freeze(self, target: Selection) -> Effect:
        return Effect(m.FREEZE, on=target)

    def bounce(self, target: Selection) -> Effect:
        return Effect(m.BOUNCE, on=target)

    def summon_token(
        self, many: Written, attack: Token, health: Token, name: Token, keywords: int | None
    ) -> Effect:
        stats = self._number(attack, "summoned attack"), self._number(health, "summoned health")
        if not stats[1]:
            raise NotUnderstood("summons a creature with no health")
        effect = Effect(m.SUMMON, many.amount, count=many.count, stats=stats, thing=keywords or 0)
        return replace(effect, name=self._word(name).written)

    def summon_card(self, many: Written, card: Token) -> Effect:
        return Effect(m.SUMMON, many.amount, self.cards(card), count=many.count)

    def _moved(self, some: Some, where: int, to: int, role: str) -> Effect:
        return replace(self._effect(m.MOVE, some[0], role, replace(some[1], where=where)), thing=to)

    def discard(self, some: Some, random: Token | None) -> Effect:
        cards = replace(some[1], how=m.AT_RANDOM) if random else some[1]
        return self._moved((some[0], cards), m.HAND, m.DISCARDS, "cards discarded")

    def discard_down(self, number: Token) -> Effect:
        some = self.amount(number), Selection(how=m.DOWN_TO)
        return self._moved(some, m.HAND, m.DISCARDS, "cards kept")

    def trash(self, some: Some, where: int) -> Effect:
        return self._moved(some, where, m.TRASH, "cards trashed")

    def trash_this(self) -> Effect:
        return self.put_this(m.TRASH)

    def put_this(self, to: int) -> Effect:
        return Effect(m.MOVE, on=THIS_CARD, thing=to)

    def gain_cards(self, some: Some, to: int | None, limit: Limit | None) -> Effect:
        cards = (limit or Limit()).on(some[1])
        return self._moved((some[0], cards), m.MARKET, to or m.DISCARDS, "cards gained")

    def gain_cards_to(self, some: Some, limit: Limit, to: int) -> Effect:
        return self.gain_cards(some, to, limit)

    def put(self, some: Some, where: int, to: int) -> Effect:
        if where & to:
            raise NotUnderstood
        return self._moved(some, where, to, "cards moved")

    def replay(self, some: Some) -> Effect:
        if some[0].amount != Amount() or some[0].count:
            raise NotUnderstood
        return Effect(m.REPLAY, on=replace(some[1], where=m.HAND), thing=m.IN_PLAY)

    def roll(self, *words: Token) -> Effect:
        is_named = words[-1].type == "DICE"
        return Effect(m.ROLL, self.amount(words[-1]).amount if is_named else Amount(1, 6))
