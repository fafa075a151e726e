"""Cells that hold several things: words such as `Guard, Ward`, or amounts such as `2 attack`."""

import re

from evenhand.sheets import vocabulary

_NUMBER = r"[+\-\u2212]?\d{1,9}"
_AMOUNT_FIRST = re.compile(rf"({_NUMBER})\s*(?:[x\u00d7]\s+)?([^\W\d][^\d:=]*)")
_NAME_FIRST = re.compile(rf"([^\W\d][^\d:=]*?)[\s:=]*({_NUMBER})")


def is_blank(text: str) -> bool:
    return text.strip().casefold() in vocabulary.BLANKS


def items_in(text: str) -> list[str]:
    items = (" ".join(item.split()).rstrip(".") for item in re.split(r"[,;/|\n]|\.\s", text))
    return [item for item in items if not is_blank(item)]


def whole(text: str) -> int | None:
    return int(text.replace("\u2212", "-")) if re.fullmatch(_NUMBER, text) else None


def amount_in(item: str) -> tuple[str, int] | None:
    """From `2 attack`, `+2 attack` or `Attack: 2`."""
    if found := _AMOUNT_FIRST.fullmatch(item):
        return found[2].strip(), whole(found[1]) or 0
    if found := _NAME_FIRST.fullmatch(item):
        return found[1].strip(), whole(found[2]) or 0
    return None
