"""Reading a card's whole text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedInput, VisitError

from evenhand_plugins.card_frames.text import meaning as m
from evenhand_plugins.card_frames.text.meaning import (
    Ability,
    Effect,
    Figure,
    Meaning,
    NotUnderstood,
)
from evenhand_plugins.card_frames.text.reading import Reading
from evenhand_plugins.card_frames.text.vocabulary import Vocabulary
from evenhand_plugins.card_frames.text.words import Phrasebook, Word, sentences_in

LONGEST, MOST_WORDS = 600, 60
_NOUN = re.compile(r"\s+(?:extra )?(card|coin|action|buy|point)(s?)\b", re.I)
Part = int | Ability | tuple[Effect, ...]


class Unread(Exception):
    """Some sentences of a text, each with why it was not understood, if that is known."""

    def __init__(self, sentences: Sequence[tuple[str, str]]) -> None:
        self.sentences = sentences


def _any_of(words: Iterable[str]) -> str:
    spelled = (re.escape(word).replace("/", r"\/") for word in sorted(words, key=len, reverse=True))
    return f"/({'|'.join(spelled) or '~~'})(?![^ ])/"


@lru_cache(8)
def _parser(vocabulary: Vocabulary) -> Lark:
    own: dict[str, Iterable[str]] = {
        "CARD": vocabulary.cards,
        "TAG": vocabulary.tags,
        "RESOURCE": vocabulary.resources,
    }
    terminals = "".join(f"{name}: {_any_of(words)}\n" for name, words in own.items())
    return Lark(Path(__file__).with_name("grammar.lark").read_text("utf-8") + terminals)


@lru_cache(8192)
def _tree(vocabulary: Vocabulary, sentence: str) -> Tree[Token] | None:
    """Numbers are all spelled alike, so an edit to one needs no new parse."""
    try:
        return _parser(vocabulary).parse(sentence)
    except UnexpectedInput:
        return None


def _read(words: Sequence[Word], vocabulary: Vocabulary) -> tuple[list[Part], list[Figure]]:
    if len(words) > MOST_WORDS:
        raise NotUnderstood(f"has over {MOST_WORDS} words")
    if (tree := _tree(vocabulary, " ".join(word.text for word in words))) is None:
        raise NotUnderstood
    reading = Reading(words, vocabulary)
    try:
        parts = reading.transform(tree)
    except VisitError as error:
        raise error.orig_exc from None
    assert isinstance(parts, list)
    return parts, reading.figures


def _gathered(parts: Iterable[Part]) -> Meaning:
    """A trigger holds until the next one. What comes before any happens when the card is played."""
    keywords, worths, abilities = 0, [], [Ability(m.PLAYED, ())]
    for part in parts:
        if isinstance(part, int):
            keywords |= part
        elif isinstance(part, tuple):
            abilities[-1] = replace(abilities[-1], effects=abilities[-1].effects + part)
        elif part.trigger == m.WORTH:
            worths.append(part)
        else:
            abilities.append(part)
    if not all(ability.effects for ability in abilities[1:]):
        raise NotUnderstood("has a trigger with no effect")
    return Meaning(keywords, tuple(each for each in [*abilities, *worths] if each.effects))


class Language:
    def __init__(self, vocabulary: Vocabulary, phrases: Mapping[str, str] | None = None) -> None:
        self.vocabulary, self._phrases = vocabulary, Phrasebook(phrases or {})
        self._known: dict[str, Meaning] = {}

    def __deepcopy__(self, memo: object) -> "Language":
        return self

    def translated(self, text: str) -> str:
        """In plain spelling, with the designer's phrases replaced."""
        return " ".join(word.text for some in sentences_in(text, self._phrases) for word in some)

    def read(self, text: str) -> Meaning:
        """Raises `Unread`."""
        if text not in self._known:
            self._known[text] = self._meaning(text)
        return self._known[text]

    def _meaning(self, text: str) -> Meaning:
        if len(text) > LONGEST:
            raise Unread([(f"{text[:40]}…", f"has over {LONGEST} characters")])
        parts, figures, faults = list[Part](), dict[int, Figure](), []
        for words in sentences_in(text, self._phrases):
            try:
                more, found = _read(words, self.vocabulary)
            except NotUnderstood as error:
                faults.append((text[words[0].start : max(w.end for w in words)], str(error)))
            else:
                parts += more
                figures |= {figure.start: figure for figure in found}
        if faults:
            raise Unread(faults)
        try:
            return replace(_gathered(parts), figures=tuple(figures[at] for at in sorted(figures)))
        except NotUnderstood as error:
            raise Unread([(text, str(error))]) from None


def rewritten(text: str, numbers: Mapping[Figure, int]) -> str:
    """With other numbers, and with the noun after each as one or as several."""
    for figure in sorted(numbers, key=lambda figure: -figure.start):
        if (new := numbers[figure]) == figure.value:
            continue
        rest = text[figure.end :]
        if noun := _NOUN.match(rest):
            ending = "" if new == 1 else "S" if noun[1].isupper() else "s"
            rest = rest[: noun.start(2)] + ending + rest[noun.end(2) :]
        text = f"{text[: figure.start]}{new}{rest}"
    return text
