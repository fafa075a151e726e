"""Cutting a card's text into words, each in one spelling and with its place in the text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from evenhand_plugins.card_frames.text.meaning import KEYWORDS

NUMBER, DICE, TOKEN_NAME = "0", "%", "@"
_PIECE = re.compile(
    r"(?P<markup></?\w+/?>|\[x\]|\\n)|\d*d\d+\b|\d+|[^\W\d_]+(?:['\u2019]\w+)?|\S", re.I
)
_DECORATION = '{}[]*_#"“”'
_MARKS = {"\u2212": "-", "\u2013": "-", "—": "-", "!": "."}
_MARKS |= {DICE: "percent", TOKEN_NAME: "at-sign"}  # or they would pass for what they stand for
_COUNTING = "zero one two three four five six seven eight nine ten"
_NUMBERS = {word: number for number, word in enumerate(_COUNTING.split())}
_VERBS = "gain get lose take draw discard trash scrap banish put have control"
_THIRD_PERSON = {f"{verb}s": verb for verb in _VERBS.split()}
_THIRD_PERSON |= {"has": "have", "trashes": "trash", "banishes": "banish"}
_CREATURES = ("minion", "unit", "monster", "follower")
_SPELLINGS = {
    **dict.fromkeys(_CREATURES, "creature"),
    **{f"{word}s": "creatures" for word in _CREATURES},
    "an": "a",
    "cards": "card",
    "piles": "pile",
    "whenever": "when",
    "every": "each",
    "it's": "its",
    "you've": "you",
    "heroes": "players",
    "hero": "player",
}
_OPENERS, _JOINERS = ("You", "If"), ("and", "then", "or", "if", "when", "after", "to")
_AFTER_NAME = {"with", "and", "then", "for", ",", ".", ";"}
_NO_NAME = {"copy", "copies", "instead", "random", "that", "of", "if", "to", "or", "in", "on"}


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int
    written: str = ""
    own: bool = True
    """False if it comes from a phrase's meaning, and so is not in the card's text."""

    @property
    def value(self) -> int:
        written = self.written.casefold()
        return int(written[:9]) if written.isdecimal() else _NUMBERS.get(written, 1)


def _spelled(piece: str) -> list[str]:
    word = piece.casefold().replace("\u2019", "'")
    if word.isdecimal() or word in _NUMBERS:
        return [NUMBER]
    if re.fullmatch(r"\d*d\d+", word):
        return [DICE]
    if word in _THIRD_PERSON:
        return ["does", _THIRD_PERSON[word]]
    return [] if word in _DECORATION else [_MARKS.get(word) or _SPELLINGS.get(word, word)]


def words_in(text: str) -> list[Word]:
    return [
        Word(word, *piece.span(), piece[0])
        for piece in _PIECE.finditer(text)
        for word in (() if piece["markup"] else _spelled(piece[0]))
    ]


def plain(text: str) -> str:
    return " ".join(word.text for word in words_in(text))


def _is_blank(word: Word) -> bool:
    """In a phrase, N, X and Y stand for any number."""
    return word.written in ("N", "X", "Y")


def _matches(phrase: Sequence[Word], words: Sequence[Word]) -> bool:
    return len(phrase) <= len(words) and all(
        word.text in (NUMBER, DICE)
        if _is_blank(wanted)
        else (wanted.text, wanted.value) == (word.text, word.value)
        for wanted, word in zip(phrase, words, strict=False)
    )


def _trimmed(text: str) -> list[Word]:
    return words_in(text.strip().removesuffix("."))


class Phrasebook:
    """The designer's own phrases. The longest that fits is replaced, once, by its meaning."""

    def __init__(self, phrases: Mapping[str, str]) -> None:
        pairs = [(_trimmed(phrase), _trimmed(meaning)) for phrase, meaning in phrases.items()]
        self._pairs = sorted((pair for pair in pairs if pair[0]), key=lambda pair: -len(pair[0]))

    def applied(self, words: Sequence[Word]) -> Iterator[Word]:
        at = 0
        while at < len(words):
            rest = words[at:]
            phrase, meaning = next((p for p in self._pairs if _matches(p[0], rest)), (None, ()))
            if phrase is None:
                yield words[at]
                at += 1
                continue
            numbers = {p.written: w for p, w in zip(phrase, rest, strict=False) if _is_blank(p)}
            start, end = rest[0].start, rest[len(phrase) - 1].end
            for word in meaning:
                yield numbers.get(word.written) or replace(word, start=start, end=end, own=False)
            at += len(phrase)


def _with_token_names(words: list[Word]) -> list[Word]:
    """`Summon a 1/1 Dire Wolf` may name its creature anything, so the name becomes one word."""
    texts = [word.text for word in words]
    for at in reversed(range(2, len(words) - 3)):
        if texts[at : at + 3] != [NUMBER, "/", NUMBER] or texts[at - 2] != "summon":
            continue
        start = at + 3
        end = next((n for n in range(start, len(texts)) if texts[n] in _AFTER_NAME), len(texts))
        name = " ".join(word.written for word in words[start:end])
        odd = {*texts[start:end]} & {*_NO_NAME, *map(str.casefold, KEYWORDS), NUMBER}
        if 0 < end - start <= 3 and not odd:
            words[start:end] = [Word(TOKEN_NAME, words[start].start, words[end - 1].end, name)]
    return words


def _may_end(word: Word) -> bool:
    """A cell's line breaks are read as spaces, so a capital may be all that starts a sentence."""
    return word.text[-1].isalnum() and word.text not in _JOINERS


def sentences_in(text: str, phrases: Phrasebook) -> list[list[Word]]:
    found: list[list[Word]] = [[]]
    for word in phrases.applied(words_in(text)):
        if word.text == ".":
            found.append([])
        elif word.written in _OPENERS and found[-1] and _may_end(found[-1][-1]):
            found.append([word])
        else:
            found[-1].append(word)
    return [_with_token_names(sentence) for sentence in found if sentence]
