"""Cells that hold several things: words such as `Guard, Ward`, or amounts such as `2 attack`."""

import re
from collections.abc import Sequence

from evenhand.sheets import vocabulary

_NUMBER = r"[+\-\u2212]?\d{1,9}"
_AMOUNT_FIRST = re.compile(rf"({_NUMBER})\s*(?:[x\u00d7]\s+)?([^\W\d][^\d:=]*)")
_NAME_FIRST = re.compile(rf"([^\W\d][^\d:=]*?)[\s:=]*({_NUMBER})")


def is_blank(text: str) -> bool:
    return text.strip().casefold() in vocabulary.BLANKS


def _amounts_apart(item: str) -> list[str]:
    """A line break in a cell is read as a space, so `2 attack 1 draw` is two items."""
    gap = rf" (?={_NUMBER} ?[^\W\d])" if re.match(_NUMBER, item) else r"(?<=\d) (?=[^\W\d])"
    pieces = re.split(gap, item)
    return pieces if all(map(amount_in, pieces)) else [item]


def items_in(text: str) -> list[str]:
    items = (" ".join(item.split()).rstrip(".") for item in re.split(r"[,;/|\n]|\.\s", text))
    return [piece for item in items if not is_blank(item) for piece in _amounts_apart(item)]


def words_apart(item: str, words: Sequence[str]) -> list[str]:
    """The same for known words, as in `First Strike Flying`."""
    any_one = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\S)(?:{any_one})(?!\S)", re.IGNORECASE)
    return [item] if pattern.sub("", item).strip() else pattern.findall(item)


def whole(text: str) -> int | None:
    return int(text.replace("\u2212", "-")) if re.fullmatch(_NUMBER, text) else None


def amount_in(item: str) -> tuple[str, int] | None:
    """From `2 attack`, `+2 attack` or `Attack: 2`."""
    if found := _AMOUNT_FIRST.fullmatch(item):
        return found[2].strip(), whole(found[1]) or 0
    if found := _NAME_FIRST.fullmatch(item):
        return found[1].strip(), whole(found[2]) or 0
    return None
