"""Decks as players write them: lines such as `3 Fire Blast`, or a table of cards and counts."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from evenhand.errors import InputError
from evenhand.files import read_text
from evenhand.sheets import vocabulary
from evenhand.sheets.columns import Column
from evenhand.sheets.lists import is_blank
from evenhand.sheets.table import Table

LIST_SUFFIXES = (".txt", ".dec", ".deck", "")
MAX_LIST_BYTES = 200_000
_TIMES = "[x\u00d7*]"
_COUNT = r"(?P<count>-?\d{1,9}(?:[.,]\d{1,9})?)"
_FORMS = (
    re.compile(rf"{_COUNT} ?{_TIMES}? (?P<card>.+)", re.IGNORECASE),
    re.compile(rf"(?P<card>.+) (?:{_TIMES} ?|\(){_COUNT}\)?", re.IGNORECASE),
)
_PRINTING = re.compile(r" \(\w{2,6}\)( \S+)?$")  # a set and a number, as card games export them
_HEADING = re.compile(r"(main ?)?(deck|board|team)( ?list)?:?|.*:|.* \(\d+\)", re.IGNORECASE)
_SIDEBOARD = re.compile(r"(// ?)?(side ?board|maybe ?board)\b.*|SB:.*", re.IGNORECASE)
_DECK_COLUMN = re.compile(r"(deck|team|list|army|archetype)([\W_]?name)?", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    deck: str
    card: str
    count: str
    place: str | None


def folded(name: str) -> str:
    """The same for every way of typing a name."""
    return " ".join(normalize("NFKC", name).replace("\u2019", "'").casefold().split())


def copies_in(text: str) -> int | None:
    """From `3`, `3x` or `3.0`; None for what is no count."""
    with suppress(ValueError):
        count = float(text.rstrip("xX\u00d7 ").replace(",", "."))
        return int(count) if count.is_integer() and 0 <= count < 1e9 else None
    return None


def _list_lines(path: Path, known: Collection[str]) -> Iterator[Line]:
    for number, raw in enumerate(read_text(path, MAX_LIST_BYTES)[0].splitlines(), 1):
        text, place = " ".join(raw.split()).removeprefix("- "), f"line {number}"
        found = [(text, "1")]
        for each in (text, _PRINTING.sub("", text)):
            found += [(m["card"], m["count"]) for form in _FORMS if (m := form.fullmatch(each))]
        if cards := [each for each in found if folded(each[0]) in known]:
            yield Line(path.stem, *cards[0], place)
        elif _SIDEBOARD.fullmatch(text):
            return
        elif text and not text.startswith(("#", "//")) and not _HEADING.fullmatch(text):
            yield Line(path.stem, *found[-1], place)


def _count_columns(others: list[Column]) -> list[Column]:
    """The one that is headed as counts; or else each column of numbers is a deck."""
    if headed := [column for column in others if vocabulary.COPIES.fullmatch(column.name)]:
        return headed[:1]
    return [
        column
        for column in others
        if any(text[:1].isdigit() for text in column.texts)
        if not (vocabulary.LABEL.fullmatch(column.name) or vocabulary.PRICE.search(column.name))
    ]


def _table_lines(path: Path, known: Collection[str]) -> Iterator[Line]:
    table = Table._read_declared(path, ())
    cards = max(table.columns, key=lambda column: sum(folded(t) in known for t in column.texts))
    if not any(folded(text) in known for text in cards.texts):
        raise InputError("has no column of this game's cards", "Give a row to each card.", path)
    others = [column for column in table.columns if column is not cards]
    decks = next((c for c in others if _DECK_COLUMN.fullmatch(c.name) and not c.numeric), None)
    counts, deck = _count_columns([column for column in others if column is not decks]), path.stem
    for row, card in enumerate(map(str, cards.texts)):
        if decks:  # a deck's name may stand only beside its first card
            deck = str(decks.texts[row]) or deck
        if not counts:
            yield Line(deck, card, "1", table.error(row, cards, "", "").place)
        for column in counts:
            if not is_blank(count := str(column.texts[row])):
                place = table.error(row, column if folded(card) in known else cards, "", "").place
                name = f"{deck} {column.name}" if decks else column.name
                yield Line(name if len(counts) > 1 else deck, card, count, place)


def read_lines(path: Path, names: Collection[str]) -> list[Line]:
    """`names` are the cards that there are, which tells a name that has digits from a count."""
    reader = _list_lines if path.suffix.lower() in LIST_SUFFIXES else _table_lines
    return list(reader(path, set(map(folded, names))))
