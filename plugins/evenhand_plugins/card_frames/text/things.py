"""The rules of the grammar that name things: amounts, targets, cards and counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lark import Token, Transformer, v_args

from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.meaning import (
    Amount,
    Count,
    Figure,
    NotUnderstood,
    Selection,
)
from evenhand_plugins.card_frames.text.vocabulary import CARDS, Vocabulary, keyword_named
from evenhand_plugins.card_frames.text.words import Word

Span = tuple[int, int]
THIS_CARD = Selection(m.YOU, m.IN_PLAY, m.THIS)
_BOTH = m.PLAYER | m.IN_PLAY


@dataclass(frozen=True)
class Written:
    """An amount, with the word that gave it."""

    amount: Amount
    word: Word | None = None
    count: Count | None = None


@dataclass(frozen=True)
class Limit:
    stat: int = m.NO_STAT
    span: Span = (0, m.LARGEST)
    keywords: int = 0

    def on(self, selection: Selection) -> Selection:
        least, most = self.span
        return replace(selection, stat=self.stat, least=least, most=most, keywords=self.keywords)


def _span(number: int, words: str) -> Span:
    upward = words.endswith(("more", "higher", "least", "+"))
    return (number, m.LARGEST) if upward else (0, number)


def _stat(word: str) -> int:
    return m.ATTACK_STAT if word == "attack" else m.HEALTH_STAT


@v_args(inline=True)
class Things(Transformer[Token, object]):
    """Each public method is named for a rule, and gets its parts."""

    def __init__(self, words: Sequence[Word], vocabulary: Vocabulary) -> None:
        super().__init__(visit_tokens=False)
        self._words, self._vocabulary = words, vocabulary
        self._text = " ".join(word.text for word in words)
        self.figures: list[Figure] = []

    def _word(self, token: Token) -> Word:
        return self._words[self._text.count(" ", 0, token.start_pos)]

    def _note(self, word: Word | None, role: str) -> None:
        if word and word.own:
            self.figures.append(Figure(role, word.value, word.start, word.end))

    def _number(self, token: Token, role: str = "") -> int:
        """With a role, a study may change it."""
        if (word := self._word(token)).value > m.LARGEST:
            raise NotUnderstood(f"has a number over {m.LARGEST}")
        self._note(word if role else None, role)
        return word.value

    def amount(self, first: Token, plus: Token | None = None) -> Written:
        if first.type == "THAT_MANY":
            return Written(Amount(), count=Count(m.DONE))
        if first.type != "DICE":
            return Written(Amount(self._number(first)), self._word(first))
        dice, _, sides = self._word(first).written.casefold().partition("d")
        if not (0 < int(dice[:9] or 1) <= 20 and 1 < int(sides[:9]) <= 100):
            raise NotUnderstood("needs 1 to 20 dice, of 2 to 100 sides")
        return Written(Amount(int(dice or 1), int(sides), self._number(plus) if plus else 0))

    def resource(self, word: Token) -> int:
        known = {"LIFE": m.LIFE, "POINTS": m.POINTS}
        return known[word.type] if word.type in known else self._vocabulary.resources[str(word)]

    def keyword(self, word: Token) -> int:
        return keyword_named(word)

    def keywords(self, *each: int) -> int:
        return sum(set(each))

    def range(self, first: Token, second: Token) -> Span:
        number, words = (first, second) if first.type == "N" else (second, first)
        return _span(self._number(number, "limit"), words)

    def limit(self, first: Token, second: Token, more: Token | None = None) -> Limit:
        if first.type == "N":
            return Limit(m.COST, self.range(first, second))
        return Limit(m.COST_ABOVE if more else m.COST, (0, self._number(second, "limit")))

    def having(self, first: int | Span | Limit | Token, *rest: Token) -> Limit:
        if isinstance(first, Token):
            return Limit(_stat(rest[0]), self.range(first, rest[1]))
        if isinstance(first, tuple):
            return Limit(_stat(rest[0]), first)
        return first if isinstance(first, Limit) else Limit(keywords=first)

    def you(self) -> Selection:
        return Selection()

    def opponent(self) -> Selection:
        return Selection(m.OPPONENT)

    def others(self) -> Selection:
        return Selection(m.OTHERS)

    def everyone(self) -> Selection:
        return Selection(m.EVERYONE)

    def this(self) -> Selection:
        return THIS_CARD

    def it(self) -> Selection:
        return Selection(m.EVERYONE, _BOTH, m.IT)

    def any_target(self) -> Selection:
        return Selection(m.EVERYONE, _BOTH, m.CHOSEN)

    def group(self, *parts: Token | Limit | None) -> Selection:
        words = {part.type: str(part) for part in parts if isinstance(part, Token)}
        noun = words.get("ONE") or words.get("MANY") or "creature"
        side = words.get("SIDE") or words.get("CONTROL") or ("enemy" if "enem" in noun else "")
        whose = m.YOU if side in ("friendly", "allied", "you control") else m.OTHERS
        where = {"cre": m.IN_PLAY, "pla": m.PLAYER}.get(noun[:3], _BOTH)
        tag = self._vocabulary.tags.get(words.get("TAG", ""), "")
        found = Selection(whose if side else m.EVERYONE, where, tag=tag, others="OTHER" in words)
        limit = next((part for part in parts if isinstance(part, Limit)), Limit())
        if (tag or limit != Limit()) and where != m.IN_PLAY:
            raise NotUnderstood
        return limit.on(found)

    plain_group = group

    def one_of(self, word: Token, random: Token | None, group: Selection) -> Selection:
        others = group.others or word.type == "ANOTHER"
        return replace(group, how=m.AT_RANDOM if random else m.CHOSEN, others=others)

    def all_of(self, *parts: Token | Selection) -> Selection:
        *yours, group = parts
        assert isinstance(group, Selection)
        if yours and group.whose == m.OTHERS:  # "your enemies"
            return group
        return replace(group, whose=m.YOU) if yours else group

    def cards(self, word: Token | None = None) -> Selection:
        names = self._vocabulary
        if word and word.type == "CARD":
            return Selection(card=names.cards[str(word)])
        return Selection(tag=names.tags[str(word)] if word else "")

    def some(self, *parts: Written | Token | Selection | None) -> tuple[Written, Selection]:
        first, *_, random, cards = parts
        assert isinstance(cards, Selection)
        if isinstance(first, Written):
            return first, replace(cards, how=m.AT_RANDOM if random else m.CHOSEN)
        if random:
            raise NotUnderstood
        written = (
            self.amount(parts[1]) if isinstance(parts[1], Token) else Written(Amount(m.LARGEST))
        )
        return written, replace(cards, how=m.UP_TO)

    def hand(self) -> int:
        return m.HAND

    def discards(self) -> int:
        return m.DISCARDS

    def deck(self) -> int:
        return m.DECK

    def market(self) -> int:
        return m.MARKET

    def owned(self) -> int:
        return m.OWNED

    def in_play(self) -> int:
        return m.IN_PLAY

    def places(self, *each: int) -> int:
        return sum(set(each))

    def count(self, group: Selection) -> Count:
        """A deck-builder has only its mover's cards in play."""
        own = not self._vocabulary.has_creatures and group.whose == m.EVERYONE
        return Count(m.THINGS, replace(group, whose=m.YOU) if own else group)

    def cards_there(self, *parts: Token | Selection | int) -> Count:
        *other, cards, where = parts
        assert isinstance(cards, Selection) and isinstance(where, int)
        return Count(m.THINGS, replace(cards, where=where, others=bool(other)))

    def empty_piles(self) -> Count:
        return Count(m.EMPTY_PILES)

    def done(self) -> Count:
        return Count(m.DONE)

    def held(self, resource: int) -> Count:
        if resource == CARDS:
            raise NotUnderstood("does not say where the cards are")
        return Count(m.RESOURCE, resource=resource)

    def per(self, every: Token | None, count: Count) -> Count:
        return replace(count, every=max(1, self._number(every, "per")) if every else 1)

    def you_did(self) -> tuple[Count, Span]:
        return Count(m.DONE), (1, m.LARGEST)

    def rolled(self, *parts: Token | Span) -> tuple[Count, Span]:
        assert isinstance(parts[-1], tuple)
        return Count(m.DONE), parts[-1]

    def has(self, holder: Selection, *parts: Token | Span | Count) -> tuple[Count, Span]:
        many, count = parts[-2:]
        assert isinstance(count, Count) and not isinstance(many, Count)
        of = replace(count.of, whose=holder.whose, others=count.of.others or many == "another")
        if isinstance(many, Token):
            many = (0, 0) if many == "no" else (1, m.LARGEST)
        return replace(count, of=of), many
